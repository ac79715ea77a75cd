import { err, ok, safeTry } from 'neverthrow';
import type { Worktree } from '../../domain/chat/worktree';
import { fail, attachCleanup, type AsyncResult, type Failure } from '../../domain/failure';
import type { WorkspaceLocks } from '../../ports/locks';
import type { Worktrees } from '../../ports/worktrees';
import type { ChatRepository } from '../chats/chat-repository';
import type { EventBus } from '../shared/events';
import type { Translator } from '../shared/translator';
import { acquireLockForUser } from '../snapshots/user-lock';
import type { ActiveTurnReader } from '../turns/active-turns';
import { requireWorktree } from './worktree-status';

export type IdleWorktreeDependencies = Readonly<{
  worktrees: Worktrees;
  chats: Pick<ChatRepository, 'acquireChat'>;
  activeTurns: ActiveTurnReader;
  locks: WorkspaceLocks;
  translator: Translator;
  events: EventBus;
}>;

/** Runs `work` while no window runs a turn of the chat, under the lock of its worktree. The chat may be deleted. */
export const runWithIdleWorktree = <T>(
  dependencies: IdleWorktreeDependencies,
  { chatId, locksWorkspace = false }: Readonly<{ chatId: string; locksWorkspace?: boolean }>,
  work: (worktree: Worktree, isChatDeleted: boolean) => AsyncResult<T>,
): AsyncResult<T> => {
  const { chats, activeTurns, locks, translator, events } = dependencies;
  const runLocked = (isChatDeleted: boolean): AsyncResult<T> =>
    safeTry<T, Failure>(async function* () {
      if (activeTurns.hasActiveTurn(chatId)) return fail('turn.busy');
      const { roots, sourceRoots } = yield* requireWorktree(dependencies, chatId);
      const holder = translator.translate({ kind: 'worktree.title' });
      const releaseLock = yield* acquireLockForUser(locks, locksWorkspace ? [...roots, ...sourceRoots] : roots, holder);
      // The record may have changed during the wait for the lock.
      return attachCleanup(
        requireWorktree(dependencies, chatId).asyncAndThen((worktree) => work(worktree, isChatDeleted)),
        releaseLock,
      );
    });
  return chats
    .acquireChat(chatId)
    .orElse((failure) => (failure.kind === 'turn.chatGone' ? ok(undefined) : err(failure)))
    .andThen((chat) =>
      attachCleanup(runLocked(!chat), async () => {
        await chat?.release();
        events.emit('worktreesUpdated');
      }),
    );
};
