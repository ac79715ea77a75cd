import { ok, okAsync, safeTry } from 'neverthrow';
import { getChatTitle } from '../../domain/chat/chat';
import type { WorkspaceRoot } from '../../domain/chat/workspace-binding';
import { fail, failAsync, attachCleanup, type AsyncResult } from '../../domain/failure';
import { addStep, setTurnActivity } from '../../domain/turn/turn';
import type { Workspace } from '../../ports/workspace';
import type { Worktrees } from '../../ports/worktrees';
import type { WritableChat } from '../chats/writable-chat';
import type { SettingsReader } from '../settings/settings-service';
import { createId } from '../shared/create-id';
import type { EventBus } from '../shared/events';
import { isFromWorkspace } from './worktree-status';

export type WorktreePreparationDependencies = Readonly<{
  worktrees: Worktrees;
  workspace: Pick<Workspace, 'getRoots' | 'isTrusted'>;
  settings: SettingsReader;
  events: EventBus;
}>;

const recreationNote =
  'This chat has a new worktree, copied from the workspace just now. It lacks any earlier change of yours that the user did not apply, so read files again.';

/** Fails if a turn of the chat could neither use its worktree nor create one. */
export const verifyWorktreeUse = (dependencies: WorktreePreparationDependencies, chatId: string): AsyncResult => {
  const { worktrees, workspace } = dependencies;
  // A checkout runs the repository's filter programs.
  if (!workspace.isTrusted()) return failAsync('worktree.untrusted');
  const worktree = worktrees.findWorktree(chatId);
  if (!worktree?.initialTree) return worktrees.verifyRepository(workspace.getRoots());
  return isFromWorkspace(dependencies, worktree)
    ? worktrees.verifyCheckout(worktree)
    : failAsync('worktree.otherWorkspace', { path: worktree.sourcePath });
};

/** The roots of a turn. A chat with `usesWorktree` gets a worktree if it has none, as after a fork or Discard. */
export const prepareTurnRoots = (
  dependencies: WorktreePreparationDependencies,
  { chat, turnId }: Readonly<{ chat: WritableChat; turnId: string }>,
  signal: AbortSignal,
): AsyncResult<readonly WorkspaceRoot[]> => {
  const { worktrees, workspace, settings, events } = dependencies;
  const { id: chatId, usesWorktree, turns } = chat.getChat();
  if (!usesWorktree) return okAsync(workspace.getRoots());
  return safeTry(async function* () {
    const existingWorktree = worktrees.findWorktree(chatId);
    if (existingWorktree?.initialTree) return verifyWorktreeUse(dependencies, chatId).map(() => existingWorktree.roots);
    // A compaction uses no files.
    if (turns.at(-1)?.status !== 'running') return ok(workspace.getRoots());
    if (!workspace.isTrusted()) return fail('worktree.untrusted');

    chat.updateTurn(turnId, (turn) => setTurnActivity(turn, { kind: 'worktree.creating' }));
    const title = settings.getSettings().historyEnabled ? getChatTitle(chat.getChat()) : '';
    const { roots } = yield* attachCleanup(
      worktrees.createWorktree({ chatId, title, sourceRoots: workspace.getRoots() }, signal),
      () => chat.updateTurn(turnId, (turn) => setTurnActivity(turn, undefined)),
    );
    if (turns.some(({ steps }) => steps.some(({ type }) => type === 'round'))) {
      const notice = { type: 'notice', id: createId(), message: { kind: 'worktree.recreated' } } as const;
      const note = { type: 'note', id: createId(), text: recreationNote } as const;
      chat.updateTurn(turnId, (turn) => addStep(addStep(turn, notice), note));
    }
    events.emit('worktreesUpdated');
    return ok(roots);
  });
};
