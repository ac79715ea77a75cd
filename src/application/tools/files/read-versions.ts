import { err, ok, type Result } from 'neverthrow';
import { buildModelContext, listTranscriptEntries, type TranscriptEntry } from '../../../domain/context/transcript';
import type { Failure } from '../../../domain/failure';
import { normalizeLineEndings } from '../../../domain/patch/lines';
import type { ResolvedPath } from '../../../domain/permission/permission';
import { countLineBreaks } from '../../../domain/text/ranges';
import { computeReadRanges, findUnreadRange, type ReadVersion } from '../../../domain/tools/read-version';
import type { Files, TextFile } from '../../../ports/files';
import type { ToolContext } from '../../turns/tool';
import { createPathFailure } from './resolve-paths';

type Dependencies = Readonly<{ files: Pick<Files, 'computeVersion'> }>;

/** Lists the file versions in `entries`, oldest first. Excludes subagent calls, which their parent call holds. */
const listReadVersions = (
  { files }: Dependencies,
  { callId }: ToolContext,
  entries: readonly TranscriptEntry[],
): ReadVersion[] =>
  entries.flatMap((entry, index): ReadVersion[] => {
    if ('prompt' in entry) {
      // An excerpt or a selection hashes differently from its file, so only a complete attachment matches a version.
      return entry.prompt.references.flatMap(({ content }) =>
        content
          ? [{ type: 'read', path: '', version: files.computeVersion(content), ranges: [[0, content.length]] }]
          : [],
      );
    }
    if (entry.type !== 'round') return [];
    const records = entry.calls.flatMap(({ readVersions = [] }) => readVersions);
    // The model wrote the arguments of `callId` before it received any result of the same round.
    const isCurrentRound =
      entry.calls.some(({ id }) => id === callId) && index === entries.findLastIndex(({ type }) => type === 'round');
    return isCurrentRound ? records.filter(({ type }) => type !== 'read') : records;
  });

export const listChatReadVersions = (dependencies: Dependencies, context: ToolContext): ReadVersion[] =>
  listReadVersions(dependencies, context, listTranscriptEntries(context.turn.getHistory()));

export const hasReadVersion = (dependencies: Dependencies, context: ToolContext, { realPath }: ResolvedPath): boolean =>
  listChatReadVersions(dependencies, context).some(({ path }) => path === realPath);

/** Whether the version that the model last read or wrote differs from `textFile.version`. */
export const isStale = (
  dependencies: Dependencies,
  context: ToolContext,
  { realPath }: ResolvedPath,
  textFile: TextFile,
): boolean => {
  const latestRecord = listChatReadVersions(dependencies, context).findLast(
    ({ path, version }) => path === realPath || version === textFile.version,
  );
  return latestRecord !== undefined && latestRecord.version !== textFile.version;
};

/**
 * Fails unless all of `textFile.text` is in the model's context. The failure contains the `read_file` arguments for the
 * first unread range.
 */
export const verifyFullyRead = (
  dependencies: Dependencies,
  context: ToolContext,
  file: ResolvedPath,
  textFile: TextFile,
): Result<void, Failure> => {
  if (isStale(dependencies, context, file, textFile)) return err(createPathFailure('files.changed', file));
  const text = normalizeLineEndings(textFile.text);
  const records = listReadVersions(dependencies, context, buildModelContext(context.turn.getHistory()));
  const unseenRange = findUnreadRange(computeReadRanges(records, textFile.version), text.length);
  if (!unseenRange) return ok();

  const [start, end] = unseenRange;
  const column = start - text.slice(0, start).lastIndexOf('\n');
  const offset = countLineBreaks(text, 0, start) + 1;
  const limit = countLineBreaks(text, start, end - 1) + 1;
  const range = `offset=${offset} limit=${limit}${column > 1 ? ` column=${column}` : ''}`;
  return err({ kind: 'files.unread', params: { path: file.label, range } });
};
