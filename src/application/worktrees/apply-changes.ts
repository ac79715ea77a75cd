import { err, ok, ResultAsync, safeTry } from 'neverthrow';
import { isApplyInterrupted, type ConflictResolution, type Worktree } from '../../domain/chat/worktree';
import { fail, attachCleanup, type AsyncResult, type Failure } from '../../domain/failure';
import { formatPathList } from '../../domain/snapshot/display-path';
import { formatTransitionPath, omitImpliedDirectories, type FileTransition } from '../../domain/snapshot/snapshot';
import type { SnapshotScope } from '../../ports/snapshots';
import { createId } from '../shared/create-id';
import type { ChangeAttribution } from '../snapshots/change-attribution';
import type { SnapshotService } from '../snapshots/snapshot-service';
import { applyUndoPlan, planUndo, recoverInterruptedUndo } from '../snapshots/undo-plan';
import { planApply, type ApplyConflict } from './apply-plan';
import { runWithIdleWorktree, type IdleWorktreeDependencies } from './idle-worktree';
import { getApplyScope, hasApplyJournal, isFromWorkspace, type WorktreeStatusDependencies } from './worktree-status';

const maxReportedPathCount = 10;

type ApplyDependencies = IdleWorktreeDependencies &
  WorktreeStatusDependencies &
  Readonly<{ snapshotService: SnapshotService; changeAttribution: ChangeAttribution }>;

/** If `conflicts` has an element, nothing was changed. */
type ApplyOutcome = Readonly<{ appliedPaths: readonly string[]; conflicts: readonly ApplyConflict[] }>;

/** The `claim` of `runAttributedChange`: keeps `transitions` out of the journals of background processes. */
type Claim = (transitions: readonly FileTransition[]) => void;

const listFilePaths = (transitions: readonly FileTransition[]): string[] =>
  omitImpliedDirectories(transitions).map(formatTransitionPath);

/** Runs `work` under the lock of the workspace, apart from the changes of its background processes. */
const changeWorkspace = <T>(
  dependencies: ApplyDependencies,
  chatId: string,
  work: (worktree: Worktree, claim: Claim) => AsyncResult<T>,
): AsyncResult<T> =>
  runWithIdleWorktree(dependencies, { chatId, locksWorkspace: true }, (worktree) =>
    safeTry<T, Failure>(async function* () {
      const { workspace, snapshotService, changeAttribution } = dependencies;
      if (!workspace.isTrusted()) return fail('worktree.untrusted');
      if (!isFromWorkspace(dependencies, worktree))
        return fail('worktree.otherWorkspace', { path: worktree.sourcePath });
      await snapshotService.recoverInterruptedCalls(worktree.sourceRoots);
      yield* removeInterruptedTempFiles(dependencies, worktree);
      return new ResultAsync(
        changeAttribution.runAttributedChange(worktree.sourceRoots, async (claim) => work(worktree, claim)),
      );
    }),
  );

const removeInterruptedTempFiles = ({ snapshotService }: ApplyDependencies, worktree: Worktree): AsyncResult =>
  safeTry(async function* () {
    if (!isApplyInterrupted(worktree)) return ok();
    const scope = getApplyScope(worktree, worktree.applies.at(-1)?.id ?? '');
    const snapshot = yield* snapshotService.findSnapshot(scope);
    const displayPaths = snapshot?.entries.flatMap(({ edits }) => edits.map(({ label }) => label)) ?? [];
    return snapshotService.getStore().removeTempFiles(scope, displayPaths);
  });

/** Reverts every file of the Apply, or none. Edits that the user has made to other lines since are kept. */
const revertJournal = (dependencies: ApplyDependencies, scope: SnapshotScope, claim: Claim): AsyncResult<string[]> =>
  safeTry<string[], Failure>(async function* () {
    const snapshot = yield* recoverInterruptedUndo(dependencies, scope);
    const plan = yield* planUndo(dependencies, scope, snapshot, { direction: 'revert' });
    const conflictPaths = plan.items.flatMap(({ displayPath, conflictReason }) => (conflictReason ? displayPath : []));
    if (conflictPaths.length > 0)
      return fail('worktree.revertConflict', { paths: formatPathList(conflictPaths, maxReportedPathCount) });
    claim(plan.transitions);
    yield* applyUndoPlan(dependencies, scope, 'revert', plan);
    return ok(listFilePaths(plan.transitions));
  });

/**
 * Merges the worktree's unapplied changes into the workspace. The journal and the record are written before any file,
 * so an interrupted Apply can be reverted or repeated.
 */
export const applyWorktree = (
  dependencies: ApplyDependencies,
  { chatId, resolution }: Readonly<{ chatId: string; resolution?: ConflictResolution }>,
): AsyncResult<ApplyOutcome> =>
  changeWorkspace(dependencies, chatId, (worktree, claim) => {
    const { worktrees, snapshotService } = dependencies;
    const store = snapshotService.getStore();
    const id = createId();
    const scope = getApplyScope(worktree, id);
    let isJournaled = false;
    const result = safeTry<ApplyOutcome, Failure>(async function* () {
      yield* worktrees.verifyRepository(worktree.sourceRoots);
      const { tree, changes } = yield* worktrees.readDiff(worktree);
      if (changes.length === 0) return fail('worktree.noChanges');
      const { transitions, conflicts } = yield* planApply(dependencies, { worktree, scope, resolution }, changes);
      if (conflicts.length > 0) return ok({ appliedPaths: [], conflicts });

      yield* store.recordEntry(scope, { id, by: 'tool', edits: transitions });
      isJournaled = true;
      yield* worktrees.saveApplies(worktree, [...worktree.applies, { id }]);
      claim(transitions);
      const restoreResult = await store.restoreFiles(scope, transitions);
      if (restoreResult.isErr()) {
        await revertJournal(dependencies, scope, claim).andThen(() =>
          worktrees.saveApplies(worktree, worktree.applies),
        );
        return err(restoreResult.error);
      }
      yield* worktrees.saveApplies(worktree, [...worktree.applies, { id, tree }]);
      return ok({ appliedPaths: listFilePaths(transitions), conflicts });
    });
    // Without a journal entry, `finishTurn` deletes the contents that the plan has stored.
    return attachCleanup(result, () => isJournaled || store.finishTurn(scope, snapshotService.getQuotaBytes()));
  });

/** Reverts the latest Apply, whose changes then count as unapplied again. Resolves to the reverted display paths. */
export const revertWorktreeApply = (
  dependencies: ApplyDependencies,
  { chatId }: Readonly<{ chatId: string }>,
): AsyncResult<string[]> =>
  changeWorkspace(dependencies, chatId, (worktree, claim) =>
    safeTry<string[], Failure>(async function* () {
      const { applies } = worktree;
      if (!(yield* hasApplyJournal(dependencies, worktree))) return fail('worktree.notApplied');
      // The interrupted attempts that the latest Apply repeated are reverted with it.
      const remainingCount = applies.slice(0, -1).findLastIndex(({ tree }) => tree) + 1;
      const revertedPaths: string[] = [];
      for (const [index, { id }] of [...applies.entries()].slice(remainingCount).reverse()) {
        revertedPaths.push(...(yield* revertJournal(dependencies, getApplyScope(worktree, id), claim)));
        yield* dependencies.worktrees.saveApplies(worktree, applies.slice(0, index));
      }
      return ok(revertedPaths);
    }),
  );
