import { isEqual } from 'es-toolkit';
import { ok, okAsync, ResultAsync, safeTry, type Result } from 'neverthrow';
import { isApplyInterrupted, isFileChange, type Worktree } from '../../domain/chat/worktree';
import { limitConcurrency } from '../../domain/concurrency';
import { fail, type AsyncResult, type Failure } from '../../domain/failure';
import type { SnapshotScope } from '../../ports/snapshots';
import type { Workspace } from '../../ports/workspace';
import type { WorktreeReader } from '../../ports/worktrees';
import type { SnapshotReader } from '../snapshots/snapshot-service';

export type WorktreeStatus = Pick<Worktree, 'chatId' | 'title' | 'path' | 'sourcePath'> &
  Readonly<{
    /** Whether it was made from this window's workspace, the only one that it can be applied to. */
    isFromWorkspace: boolean;
    /** The count of files with unapplied changes. */
    changedFileCount: number;
    /** It has unapplied changes. The chat may still be running. */
    isReadyToApply: boolean;
    canRevertApply: boolean;
    /** Why its changes cannot be read, or that an Apply was interrupted. */
    problem?: Failure;
  }>;

export type WorktreeStatusDependencies = Readonly<{
  worktrees: WorktreeReader;
  workspace: Pick<Workspace, 'getRoots' | 'isTrusted'>;
  snapshotService: Pick<SnapshotReader, 'findSnapshot'>;
}>;

/** An Apply is journaled like a turn of the chat, with the roots of the workspace. */
export const getApplyScope = ({ chatId, sourceRoots }: Worktree, applyId: string): SnapshotScope => ({
  chatId,
  turnId: applyId,
  roots: sourceRoots,
});

/** False without an Apply, and once its journal is gone: with the chat, or because of the snapshot quota. */
export const hasApplyJournal = (
  { snapshotService }: WorktreeStatusDependencies,
  worktree: Worktree,
): AsyncResult<boolean> => {
  const latestApply = worktree.applies.at(-1);
  return latestApply
    ? snapshotService.findSnapshot(getApplyScope(worktree, latestApply.id)).map(Boolean)
    : okAsync(false);
};

export const requireWorktree = (
  { worktrees }: Readonly<{ worktrees: Pick<WorktreeReader, 'findWorktree'> }>,
  chatId: string,
): Result<Worktree, Failure> => {
  const worktree = worktrees.findWorktree(chatId);
  return worktree ? ok(worktree) : fail('worktree.none');
};

export const isFromWorkspace = (
  { workspace }: Pick<WorktreeStatusDependencies, 'workspace'>,
  { sourceRoots }: Worktree,
): boolean =>
  isEqual(
    sourceRoots.map(({ uri }) => uri).toSorted(),
    workspace
      .getRoots()
      .map(({ uri }) => uri)
      .toSorted(),
  );

export const readWorktreeStatus = (
  dependencies: WorktreeStatusDependencies,
  worktree: Worktree,
): AsyncResult<WorktreeStatus> =>
  safeTry(async function* () {
    const { chatId, title, path, sourcePath } = worktree;
    const diff = await dependencies.worktrees.readDiff(worktree);
    const changedFileCount = diff.isOk() ? diff.value.changes.filter(isFileChange).length : 0;
    const interruption = isApplyInterrupted(worktree) ? ({ kind: 'worktree.applyInterrupted' } as const) : undefined;
    return ok({
      chatId,
      title,
      path,
      sourcePath,
      isFromWorkspace: isFromWorkspace(dependencies, worktree),
      changedFileCount,
      isReadyToApply: changedFileCount > 0,
      canRevertApply: yield* hasApplyJournal(dependencies, worktree).orElse(() => ok(false)),
      problem: diff.isErr() ? diff.error : interruption,
    });
  });

/** The worktrees of all workspaces and windows, those of deleted chats included. It runs Git in each one. */
export const listWorktreeStatuses = (dependencies: WorktreeStatusDependencies): AsyncResult<WorktreeStatus[]> => {
  const readStatus = limitConcurrency((worktree: Worktree) => readWorktreeStatus(dependencies, worktree));
  return dependencies.worktrees.listWorktrees().andThen((worktrees) => ResultAsync.combine(worktrees.map(readStatus)));
};
