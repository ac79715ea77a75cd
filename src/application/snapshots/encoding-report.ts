import { formatPathList } from '../../domain/snapshot/display-path';
import { absentState, isDirectoryState, isUnreadState } from '../../domain/snapshot/file-state';
import type { FileTransition } from '../../domain/snapshot/snapshot';
import { findEncodingChange, canWriteText, type EncodingChange } from '../../domain/text/encoding-change';
import type { Shell } from '../../ports/shell';
import type { PlannedToolCall } from '../turns/tool';
import { appendUserNotice, type TurnContext } from '../turns/turn-context';
import { getTurnScope } from './change-recorder';
import type { SnapshotService } from './snapshot-service';

export type EncodingReportDependencies = Readonly<{
  snapshotService: Pick<SnapshotService, 'readContent'>;
  shell: Pick<Shell, 'dialect'>;
}>;

type FileEncodingChange = EncodingChange & Readonly<{ displayPath: string }>;

const maxCheckedFileCount = 2000;
const maxCheckedFileBytes = 8 * 1024 * 1024;
const maxListedFileCount = 10;

/** The shell keeps a file's encoding only for its main cmdlets, and only if the command line names no encoding. */
export const canTranscodeFiles = ({ shell }: EncodingReportDependencies, { command }: PlannedToolCall): boolean =>
  shell.dialect === 'powershell' && canWriteText(command?.line ?? '');

/** Undefined if either content is not stored, cannot be read or exceeds `maxCheckedFileBytes`. */
const readContents = async (
  { snapshotService }: EncodingReportDependencies,
  turn: TurnContext,
  { before, after }: FileTransition,
): Promise<readonly [Uint8Array, Uint8Array] | undefined> => {
  const [beforeBytes, afterBytes] = await Promise.all(
    [before, after].map(async (state) => {
      if (isUnreadState(state)) return undefined;
      const bytes = await snapshotService.readContent(getTurnScope(turn), state).unwrapOr(undefined);
      return bytes && bytes.length <= maxCheckedFileBytes ? bytes : undefined;
    }),
  );
  return beforeBytes && afterBytes && [beforeBytes, afterBytes];
};

const reportChangedFiles = (turn: TurnContext, changes: readonly FileEncodingChange[]): string => {
  if (changes.length === 0) return '';
  const damagedPaths = changes.filter(({ isTextLost }) => isTextLost).map(({ displayPath }) => displayPath);
  if (damagedPaths.length > 0)
    appendUserNotice(turn, {
      kind: 'undo.textLost',
      params: { files: formatPathList(damagedPaths, maxListedFileCount) },
    });
  return [
    `\n\nWarning: this command affected the encoding of ${changes.length} file(s):`,
    ...changes
      .toSorted((a, b) => Number(b.isTextLost) - Number(a.isTextLost))
      .slice(0, maxListedFileCount)
      .map(({ displayPath, description }) => `- ${displayPath}: ${description}`),
    damagedPaths.length > 0
      ? "Replaced characters cannot be recovered from the file. Do not guess them: tell the user, who can revert the file in this turn's changes."
      : 'If that was not intended, convert back with [IO.File]::WriteAllText, which writes UTF-8 without a BOM unless it is passed an encoding.',
    "Edit with the file tools, which keep a file's encoding.",
  ].join('\n');
};

const describeUncheckedFiles = (displayPaths: readonly string[]): string =>
  displayPaths.length === 0
    ? ''
    : `\n\nThe encoding of ${displayPaths.length} written file(s) was not checked (the limit is ${maxCheckedFileCount} readable files of ${maxCheckedFileBytes / 1024 ** 2} MiB each): ${formatPathList(displayPaths, maxListedFileCount)}`;

/** Returns the text to append to the command's result, which may be empty. Lost text is also reported to the user. */
export const reportEncodingChanges = async (
  dependencies: EncodingReportDependencies,
  turn: TurnContext,
  transitions: readonly FileTransition[],
): Promise<string> => {
  // Only a file that existed can lose text, so new files are checked last.
  const writes = transitions
    .filter(({ after, doubtful }) => !doubtful && after !== absentState && !isDirectoryState(after))
    .toSorted((a, b) => Number(a.before === absentState) - Number(b.before === absentState));
  const changes: FileEncodingChange[] = [];
  const uncheckedPaths: string[] = [];
  for (const [index, transition] of writes.entries()) {
    const contents = index < maxCheckedFileCount ? await readContents(dependencies, turn, transition) : undefined;
    const change = contents && findEncodingChange(...contents);
    if (!contents) uncheckedPaths.push(transition.label);
    if (change) changes.push({ ...change, displayPath: transition.label });
  }
  return reportChangedFiles(turn, changes) + describeUncheckedFiles(uncheckedPaths);
};
