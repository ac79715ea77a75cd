import type { ChatSummary } from '../../domain/chat/summary';
import { getBaseTree, isFileChange, type Worktree } from '../../domain/chat/worktree';
import { limitConcurrency } from '../../domain/concurrency';
import type { AsyncResult } from '../../domain/failure';
import type { Clock } from '../../ports/clock';
import type { WorktreeReader } from '../../ports/worktrees';

const maxResultAgeMs = 10_000;

export type WorktreeReadiness = Readonly<{
  /** `summaries`, with the status `ready` for each idle chat whose worktree has unapplied changes. */
  markReadyChats(summaries: readonly ChatSummary[]): Promise<ChatSummary[]>;
}>;

type CachedResult = Readonly<{ version: string; time: number; isReady: boolean }>;

/**
 * While a chat runs, its checkpoints make a client list the chats every second, and each list would scan every file of
 * every worktree. So only then is a result reused, for up to `maxResultAgeMs`.
 */
export const createWorktreeReadiness = ({
  worktrees,
  clock,
}: Readonly<{ worktrees: WorktreeReader; clock: Clock }>): WorktreeReadiness => {
  const resultsByChatId = new Map<string, CachedResult>();
  const hasFileChanges = limitConcurrency((worktree: Worktree): AsyncResult<boolean> =>
    worktrees.readDiff(worktree).map(({ changes }) => changes.some(isFileChange)),
  );

  const isReadyToApply = async (
    worktree: Worktree,
    { updatedAt }: ChatSummary,
    canReuse: boolean,
  ): Promise<boolean> => {
    const version = `${updatedAt} ${getBaseTree(worktree)}`;
    const cached = resultsByChatId.get(worktree.chatId);
    if (canReuse && cached?.version === version && clock.getTime() - cached.time < maxResultAgeMs)
      return cached.isReady;
    const isReady = await hasFileChanges(worktree).unwrapOr(false);
    resultsByChatId.set(worktree.chatId, { version, time: clock.getTime(), isReady });
    return isReady;
  };

  return {
    async markReadyChats(summaries) {
      const records = await worktrees.listWorktrees().unwrapOr([]);
      const worktreesByChatId = new Map(records.map((worktree) => [worktree.chatId, worktree]));
      const canReuse = summaries.some(({ status }) => status === 'running');
      return Promise.all(
        summaries.map(async (summary): Promise<ChatSummary> => {
          const worktree = summary.status === 'idle' ? worktreesByChatId.get(summary.id) : undefined;
          return worktree && (await isReadyToApply(worktree, summary, canReuse))
            ? { ...summary, status: 'ready' }
            : summary;
        }),
      );
    },
  };
};
