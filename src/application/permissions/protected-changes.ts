import { difference, filterAsync } from 'es-toolkit';
import type { WorkspaceRoot } from '../../domain/chat/workspace-binding';
import { describeError } from '../../domain/failure';
import type { LocalizedMessage } from '../../domain/i18n';
import type { Clock } from '../../ports/clock';
import type { Consent } from '../../ports/consent';
import type { Files } from '../../ports/files';
import type { Log } from '../../ports/log';
import type { ProtectedFileChanges } from '../../ports/sandbox';
import type { Translator } from '../shared/translator';
import type { KnownChanges } from '../snapshots/known-changes';
import type { TurnContext } from '../turns/turn-context';

export type ProtectedChangeDependencies = Readonly<{
  files: Pick<Files, 'resolvePath'>;
  knownChanges: Pick<KnownChanges, 'isChangedByUser'>;
  consent: Consent;
  clock: Clock;
  log: Log;
  translator: Translator;
}>;

const maxListedPathCount = 10;

const formatPaths = (roots: readonly WorkspaceRoot[], paths: readonly string[]): string => {
  const rootPrefix = roots.length === 1 ? `${roots[0]?.path}/` : '';
  const displayPaths = paths.map((path) => (path.startsWith(rootPrefix) ? path.slice(rootPrefix.length) : path));
  return [...displayPaths.slice(0, maxListedPathCount), ...(paths.length > maxListedPathCount ? ['…'] : [])].join(', ');
};

/** Never rejects. Returns the message for the user and the model. */
const revertChanges = (roots: readonly WorkspaceRoot[], changes: ProtectedFileChanges): Promise<LocalizedMessage> => {
  const paths = formatPaths(roots, changes.paths);
  return changes.revert(changes.paths).then(
    (): LocalizedMessage => ({ kind: 'sandbox.reverted', params: { paths } }),
    (error): LocalizedMessage => ({ kind: 'sandbox.revertFailed', params: { paths, cause: describeError(error) } }),
  );
};

/** For changes that the user may have made, as during a process that outlived its tool call: the user decides. */
export const confirmProtectedChanges = async (
  { consent, log, translator }: ProtectedChangeDependencies,
  roots: readonly WorkspaceRoot[],
  changes: ProtectedFileChanges,
): Promise<void> => {
  const request = { type: 'protectedChanges', paths: formatPaths(roots, changes.paths) } as const;
  const answer = await consent.requestConsent(request, translator.getLanguage()).catch(() => 'dismissed');
  if (answer !== 'granted') log('warn', translator.translate(await revertChanges(roots, changes)));
};

/**
 * Reverts the `changes` of a command, except in files that the user has saved in the editor since `startTime`. The
 * command may have overwritten those too, so the user is asked about them, without delaying the turn.
 */
export const revertCommandChanges = async (
  dependencies: ProtectedChangeDependencies,
  { chatId, roots }: TurnContext,
  changes: ProtectedFileChanges,
  startTime: number,
): Promise<LocalizedMessage | undefined> => {
  const { files, knownChanges } = dependencies;
  const savedPaths = await filterAsync([...changes.paths], (path) =>
    files
      .resolvePath(path, roots, { preservesFinalLink: true })
      .map(({ label }) => knownChanges.isChangedByUser(label, chatId, startTime))
      .unwrapOr(false),
  );
  if (savedPaths.length > 0) void confirmProtectedChanges(dependencies, roots, { ...changes, paths: savedPaths });
  const otherPaths = difference(changes.paths, savedPaths);
  return otherPaths.length > 0 ? revertChanges(roots, { ...changes, paths: otherPaths }) : undefined;
};
