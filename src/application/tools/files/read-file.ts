import { basename } from 'node:path';
import { ok, okAsync, type Result } from 'neverthrow';
import { z } from 'zod';
import { hasImageExtension, messageLimits } from '../../../domain/draft/draft';
import { fail, type AsyncResult, type Failure } from '../../../domain/failure';
import { parseNotebook, type Notebook } from '../../../domain/notebook/notebook';
import { buildNotebookView } from '../../../domain/notebook/notebook-view';
import { splitLines } from '../../../domain/patch/lines';
import type { ResolvedPath } from '../../../domain/permission/permission';
import { hasBinaryExtension, hasDocumentExtension, hasNotebookExtension } from '../../../domain/text/file-types';
import { takeEnd, takeStart } from '../../../domain/text/truncate';
import { convertSlicesToRanges, type LineSlice } from '../../../domain/tools/read-version';
import { isSavedOutputPath } from '../../../domain/tools/saved-output';
import type { ToolCallOutput } from '../../../domain/turn/tool-call';
import { maxDocumentBytes, type DocumentText } from '../../../ports/document-text';
import { storeToolImage, type ToolImageDependencies } from '../../images/store-tool-image';
import { defineTool, type ToolContext } from '../../turns/tool';
import { extractDocumentText } from '../../workspace/document-text';
import { createCellVersion } from './cell-versions';
import {
  createReadAction,
  pathArgument,
  resolvePath,
  verifyRealPathsUnchanged,
  type FileDependencies,
} from './resolve-paths';
import { maxResultBytes, takeLinesWithinBytes } from './result-format';
import { planSavedOutputRead } from './saved-output';

type Dependencies = FileDependencies & ToolImageDependencies & Readonly<{ documentText: DocumentText }>;

const maxLineCount = 2000;
const maxLineLength = 2000;
/** Applies when a single line is requested. At 3 bytes per character, it still fits in `maxResultBytes`. */
const maxSingleLineLength = 16_000;
/** Reserved in a result for the line number, the truncation marker and the footer. */
const markerLength = 200;

const argsSchema = z
  .object({
    path: pathArgument,
    offset: z.int().min(0).optional().describe('First line, from 1'),
    limit: z.int().min(1).optional().describe('Number of lines'),
    column: z.int().min(0).optional().describe('First character, to go on in a line that was cut'),
  })
  .refine(
    ({ path, offset = 0, limit, column = 0 }) =>
      !hasImageExtension(path) || (offset <= 1 && column <= 1 && limit === undefined),
    {
      path: ['path'],
      message: 'an image is read whole, without offset, limit or column',
    },
  );

type ReadRange = Omit<z.infer<typeof argsSchema>, 'path'>;

const sliceLine = (
  line: string,
  lineIndex: number,
  column: number,
  maxLength: number,
): LineSlice & { text: string } => {
  const lineNumber = lineIndex + 1;
  const remainingText = takeEnd(line, Math.max(0, line.length - column + 1));
  const visibleText = takeStart(remainingText, maxLength);
  const start = line.length - remainingText.length;
  if (visibleText.length === remainingText.length) return { lineIndex, start, text: `${lineNumber}: ${visibleText}` };
  const end = start + visibleText.length;
  const marker = `[... line has ${line.length} characters; more: offset=${lineNumber} limit=1 column=${end + 1}]`;
  return { lineIndex, start, end, text: `${lineNumber}: ${visibleText}${marker}` };
};

/** `slices` are the parts of `lines` that `result` shows. */
type Page = Readonly<{ result: string; slices: readonly LineSlice[] }>;

const buildPage = (
  { maxResultLength }: ToolContext,
  displayPath: string,
  lines: readonly string[],
  { offset, limit = maxLineCount, column }: ReadRange,
): Result<Page, Failure> => {
  const firstLineNumber = offset || 1;
  if (lines.length === 0) return ok({ result: '[The file is empty.]', slices: [] });
  if (firstLineNumber > lines.length) return fail('files.pastEnd', { path: displayPath, lines: lines.length });

  // The pipeline truncates the middle of a result over `maxResultLength`, and the page would then count as unread.
  const maxBytes = Math.min(maxResultBytes, maxResultLength - markerLength);
  const firstLineIndex = firstLineNumber - 1;
  const requestedLines = lines.slice(firstLineIndex, firstLineIndex + Math.min(limit, maxLineCount));
  const maxSliceLength = Math.min(
    requestedLines.length === 1 ? maxSingleLineLength : maxLineLength,
    Math.floor((maxBytes - markerLength) / 3),
  );
  const slices = requestedLines.map((line, index) =>
    sliceLine(line, firstLineIndex + index, (index === 0 && column) || 1, maxSliceLength),
  );
  const rows = takeLinesWithinBytes(
    slices.map((slice) => slice.text),
    maxBytes,
  );
  const lastLineNumber = firstLineIndex + rows.length;
  const footer =
    lastLineNumber < lines.length
      ? `\n[Lines ${firstLineNumber}-${lastLineNumber} of ${lines.length}. More: offset=${lastLineNumber + 1}]`
      : '';
  return ok({ result: rows.join('\n') + footer, slices: slices.slice(0, rows.length) });
};

const readImage = (
  { files, storage }: Dependencies,
  { turn }: ToolContext,
  file: ResolvedPath,
): AsyncResult<ToolCallOutput> =>
  files
    .readBytes(file.path, messageLimits.maxPickedBytes)
    .andThen((bytes) => storeToolImage({ storage }, turn, basename(file.path), bytes))
    .map(({ image }) => ({
      result: `${file.label} is an image of ${image.width}x${image.height} pixels.`,
      images: [image],
    }));

const readDocument = (
  dependencies: Dependencies,
  context: ToolContext,
  file: ResolvedPath,
  range: ReadRange,
): AsyncResult<ToolCallOutput> =>
  dependencies.files
    .readBytes(file.path, maxDocumentBytes)
    .andThen((bytes) => extractDocumentText(dependencies, bytes, file.label, context.signal))
    .andThen((text) => buildPage(context, file.label, splitLines(text), range))
    .map(({ result }) => ({ result }));

const readNotebook = (
  dependencies: Dependencies,
  context: ToolContext,
  file: ResolvedPath,
  notebook: Notebook,
  version: string,
  range: ReadRange,
): Result<ToolCallOutput, Failure> => {
  const { lines, cellLineIndexes } = buildNotebookView(notebook);
  return buildPage(context, file.label, lines, range).map(({ result, slices }) => {
    const visibleLineIndexes = new Set(slices.map(({ lineIndex }) => lineIndex));
    const cellVersions = notebook.cells.flatMap(({ source }, index) =>
      visibleLineIndexes.has(cellLineIndexes[index] ?? -1)
        ? createCellVersion(dependencies, file, index, source, 'read')
        : [],
    );
    // The view's lines have no offsets in the JSON, so only a complete view counts as having read the file.
    const isComplete = slices.length === lines.length && slices.every(({ end }) => end === undefined);
    const ranges = isComplete ? [[0, notebook.text.length] as const] : [];
    return { result, readVersions: [{ type: 'read', path: file.realPath, version, ranges }, ...cellVersions] };
  });
};

const readText = (
  dependencies: Dependencies,
  context: ToolContext,
  file: ResolvedPath,
  range: ReadRange,
): AsyncResult<ToolCallOutput> =>
  dependencies.files.readFile(file.path).andThen(({ text, version }) => {
    if (text.startsWith('%PDF-')) return readDocument(dependencies, context, file, range);
    const notebook = hasNotebookExtension(file.path) ? parseNotebook(text) : undefined;
    if (notebook) return readNotebook(dependencies, context, file, notebook, version, range);
    const lines = splitLines(text);
    return buildPage(context, file.label, lines, range).map(({ result, slices }): ToolCallOutput => ({
      result,
      readVersions: [{ type: 'read', path: file.realPath, version, ranges: convertSlicesToRanges(lines, slices) }],
    }));
  });

const readByFileType: typeof readText = (dependencies, context, file, range) => {
  if (hasImageExtension(file.path)) return readImage(dependencies, context, file);
  if (hasDocumentExtension(file.path)) return readDocument(dependencies, context, file, range);
  if (!hasBinaryExtension(file.path)) return readText(dependencies, context, file, range);
  return dependencies.files
    .readStat(file.path)
    .andThen((stat) => fail(stat ? 'files.binary' : 'files.notFound', { path: file.path }));
};

export const readFileTool = defineTool({
  name: 'read_file',
  description:
    'Read a text, PDF, DOCX or notebook file, as "number: text" lines, or look at an image file. ' +
    'Gives up to 2000 lines and says how to get more. In a large file, search first and read only the range you need.',
  effect: 'read',
  args: argsSchema,
  plan: (dependencies: Dependencies, { path, ...range }, context) =>
    isSavedOutputPath(path)
      ? okAsync(
          planSavedOutputRead(dependencies, context, {
            path,
            target: path,
            formatResult: (text) => buildPage(context, path, splitLines(text), range).map(({ result }) => result),
          }),
        )
      : resolvePath(dependencies, context, path).map((file) =>
          createReadAction(file.label, [file], () =>
            verifyRealPathsUnchanged(dependencies, context, [file])
              .andThen(() => readByFileType(dependencies, context, file, range))
              .map((output) => ({
                ...output,
                detail: { type: 'file', label: file.label, line: range.offset || undefined },
              })),
          ),
        ),
});
