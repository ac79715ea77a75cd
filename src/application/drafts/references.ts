import { join } from 'node:path';
import { ok, okAsync, safeTry } from 'neverthrow';
import { estimateTokens } from '../../domain/context/token-budget';
import { getBaseName, type Reference } from '../../domain/draft/draft';
import { allocateFairShares, buildExcerpt } from '../../domain/draft/excerpt';
import { hasParentSegment } from '../../domain/draft/mention';
import { fail, failAsync, type AsyncResult, type Failure } from '../../domain/failure';
import { renderIfNotebook } from '../../domain/notebook/notebook-view';
import type { ResolvedPath } from '../../domain/permission/permission';
import { hasBinaryExtension, hasDocumentExtension } from '../../domain/text/file-types';
import { truncateMiddle } from '../../domain/text/truncate';
import { maxDocumentBytes, type DocumentText } from '../../ports/document-text';
import type { EditorArea } from '../../ports/editor-area';
import type { Files } from '../../ports/files';
import type { Workspace } from '../../ports/workspace';
import { extractDocumentText } from '../workspace/document-text';
import type { SensitivePathReader, SensitivePathService } from '../workspace/sensitive-paths';

/** About 30,000 tokens of code. */
export const maxReferenceLength = 100_000;

/** Reserved per reference for its enclosing tag and a truncation marker. */
const wrapperTokens = 100;

/** The token estimate for non-ASCII text, which is the highest. */
const maxTokensPerCharacter = 0.6;

type PathDependencies = Readonly<{ files: Pick<Files, 'resolvePath'>; workspace: Pick<Workspace, 'getRoots'> }>;

export type ActiveFileDependencies = PathDependencies &
  Readonly<{ editorArea: Pick<EditorArea, 'getActiveFile'>; sensitivePaths: SensitivePathReader }>;

export type ReadReferenceDependencies = ActiveFileDependencies &
  Readonly<{
    files: Pick<Files, 'readStat' | 'readFile' | 'readBytes' | 'listDirectory'>;
    documentText: DocumentText;
    sensitivePaths: SensitivePathService;
  }>;

/** The `path` of a reference: `./relative/path` inside the workspace, and only the base name outside it. */
export const formatReferencePath = ({ inside, label: displayPath, path }: ResolvedPath): string =>
  inside ? `./${displayPath === '.' ? '' : displayPath}` : getBaseName(path);

/** The `name` of a reference, such as `a.ts:3-7`, or `a.ipynb[2]:3-7` in a notebook's second cell. */
export const formatReferenceName = (path: string, lines: Reference['lines']): string =>
  getBaseName(path) +
  (lines?.cell ? `[${lines.cell}]` : '') +
  (lines ? `:${lines.start}${lines.end > lines.start ? `-${lines.end}` : ''}` : '');

export const resolvePathInWorkspace = (
  { files, workspace }: PathDependencies,
  path: string,
): AsyncResult<ResolvedPath> =>
  hasParentSegment(path)
    ? failAsync('composer.parentPath')
    : files
        .resolvePath(path, workspace.getRoots())
        .andThen((resolvedPath) => (resolvedPath.inside ? ok(resolvedPath) : fail('composer.outside', { name: path })));

/** Lists directories first, with a trailing slash, and omits `.git` and sensitive files. */
export const listNonSensitiveNames = (
  { files, sensitivePaths }: Readonly<{ files: Pick<Files, 'listDirectory'>; sensitivePaths: SensitivePathReader }>,
  directory: ResolvedPath,
): AsyncResult<string[]> =>
  files.listDirectory(directory.realPath).map(async (entries) => {
    const { isSensitiveFile } = await sensitivePaths.loadPolicy();
    return entries
      .filter(({ name }) => name !== '.git' && !isSensitiveFile(join(directory.realPath, name)))
      .sort((a, b) =>
        a.type === b.type ? (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1) : a.type === 'directory' ? -1 : 1,
      )
      .map(({ name, type }) => (type === 'file' ? name : `${name}/`));
  });

/** The editor's active file with its selected text. Undefined if the file is sensitive or outside the workspace. */
export const findActiveFileReference = async ({
  editorArea,
  files,
  workspace,
  sensitivePaths,
}: ActiveFileDependencies): Promise<Reference | undefined> => {
  const activeFile = editorArea.getActiveFile();
  if (!activeFile) return undefined;
  const resolvedPath = await files.resolvePath(activeFile.path, workspace.getRoots()).unwrapOr(undefined);
  if (!resolvedPath || (await sensitivePaths.loadPolicy()).isSensitiveOrExternal(resolvedPath)) return undefined;
  const [path, lines] = [formatReferencePath(resolvedPath), activeFile.selection?.lines];
  const name = formatReferenceName(path, lines);
  const content =
    activeFile.selection?.text ?? "Open in the user's editor. It may have nothing to do with the message.";
  return { id: `active ${path.slice(-200)} ${name}`, kind: 'active-file', path, name, lines, content };
};

const readPathContent = (dependencies: ReadReferenceDependencies, path: string): AsyncResult<string> =>
  safeTry<string, Failure>(async function* () {
    const { files, sensitivePaths } = dependencies;
    const resolvedPath = yield* resolvePathInWorkspace(dependencies, path);
    const stat = yield* files.readStat(resolvedPath.realPath);
    if (!stat) return fail('composer.gone', { name: path });
    if (stat.type === 'directory')
      return listNonSensitiveNames(dependencies, resolvedPath).map((names) => names.join('\n'));
    yield* sensitivePaths.requestReadConsent(resolvedPath);
    if (hasDocumentExtension(path))
      return files
        .readBytes(resolvedPath.realPath, maxDocumentBytes)
        .andThen((bytes) => extractDocumentText(dependencies, bytes, path));
    if (hasBinaryExtension(path)) return fail('composer.notText', { name: path });
    return files
      .readFile(resolvedPath.path)
      .map(({ text }) => renderIfNotebook(path, text))
      .mapErr((failure): Failure =>
        failure.kind === 'files.binary' ? { kind: 'composer.notText', params: { name: path } } : failure,
      );
  });

/**
 * Returns `reference` with its untruncated `content`, or undefined for an active-file reference whose file or selected
 * lines are no longer the editor's.
 */
export const readReference = (
  dependencies: ReadReferenceDependencies,
  reference: Reference,
): AsyncResult<Reference | undefined> => {
  if (reference.content !== undefined) return okAsync(reference);
  if (reference.kind === 'active-file') {
    return okAsync().map(async () => {
      const activeReference = await findActiveFileReference(dependencies);
      return activeReference?.id === reference.id ? activeReference : undefined;
    });
  }
  return readPathContent(dependencies, reference.path).map((content) => ({ ...reference, content }));
};

/** Truncates `references` to `availableTokens` in total. A file keeps the parts most relevant to `question`. */
export const truncateReferences = (
  references: readonly Reference[],
  question: string,
  availableTokens: number,
): Reference[] => {
  const tokenCounts = references.map(({ content = '' }) => estimateTokens(content.slice(0, maxReferenceLength)));
  const tokenShares = allocateFairShares(tokenCounts, availableTokens - references.length * wrapperTokens);
  const continuationHint = 'Use search_content, or read_file with offset and limit, for the rest.';
  return references.map((reference, index) => {
    const { kind, content = '' } = reference;
    const tokenShare = tokenShares[index] ?? 0;
    const truncateContent = (maxLength: number): string =>
      kind === 'file'
        ? buildExcerpt(content, { maxLength, question, continuationHint })
        : truncateMiddle(content, maxLength);
    // Other kinds were truncated to maxReferenceLength when attached; their marker must not cause a second truncation.
    const boundedContent = truncateContent(kind === 'file' ? maxReferenceLength : maxReferenceLength + wrapperTokens);
    const isWithinShare = estimateTokens(boundedContent) <= tokenShare + wrapperTokens / 2;
    return {
      ...reference,
      content: isWithinShare ? boundedContent : truncateContent(Math.floor(tokenShare / maxTokensPerCharacter)),
    };
  });
};
