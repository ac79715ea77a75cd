import { isAbsolute, join, relative, sep } from 'node:path';
import { ok, ResultAsync, safeTry } from 'neverthrow';
import type { WorkspaceRoot } from '../../domain/chat/workspace-binding';
import type { ConflictResolution, Worktree, WorktreeChange, WorktreeEntryType } from '../../domain/chat/worktree';
import { limitConcurrency } from '../../domain/concurrency';
import { fail, type AsyncResult, type Failure } from '../../domain/failure';
import {
  absentState,
  createDirectoryState,
  createLinkState,
  createRegularFileState,
  getContentHash,
  getFileMode,
  isDirectoryState,
  isSameFileState,
  type FileState,
} from '../../domain/snapshot/file-state';
import { isRegularFile } from '../../domain/snapshot/merge';
import type { FileTransition } from '../../domain/snapshot/snapshot';
import { buildUndoPlan, type RestoreTarget } from '../../domain/snapshot/undo-plan';
import type { SnapshotScope } from '../../ports/snapshots';
import type { MergeInputs, Worktrees } from '../../ports/worktrees';
import type { SnapshotService } from '../snapshots/snapshot-service';

type Dependencies = Readonly<{ worktrees: Worktrees; snapshotService: SnapshotService }>;

/** Conflict markers are possible only if `isText`: not for a binary file, a link, or a file that one side deleted. */
export type ApplyConflict = Readonly<{ displayPath: string; isText: boolean }>;

/** `transitions` must not be applied while `conflicts` has an element. */
type ApplyPlan = Readonly<{ transitions: readonly FileTransition[]; conflicts: readonly ApplyConflict[] }>;

type PlanContext = Readonly<{ worktree: Worktree; scope: SnapshotScope; resolution?: ConflictResolution }>;

type PlannedChange = Readonly<{ target?: RestoreTarget; conflict?: ApplyConflict }>;

/** The display path in the workspace of `path`, which is relative to the checkout. Absolute outside the roots. */
export const getDisplayPath = ({ path: checkoutPath, roots, sourcePath }: Worktree, path: string): string => {
  const toDisplayPath = (root: WorkspaceRoot): string[] => {
    const relativePath = relative(root.path, join(checkoutPath, path));
    const segments = relativePath.split(sep);
    if (relativePath === '' || segments[0] === '..' || isAbsolute(relativePath)) return [];
    return [[...(roots.length > 1 ? [root.alias] : []), ...segments].join('/')];
  };
  return roots.flatMap(toDisplayPath)[0] ?? join(sourcePath, path);
};

const isEqualIgnoringLineEndings = (a: Uint8Array, b: Uint8Array): boolean => {
  const normalize = (bytes: Uint8Array): string => Buffer.from(bytes).toString('latin1').replaceAll('\r\n', '\n');
  return normalize(a) === normalize(b);
};

/** Git stores only the executable bit, so a file that exists in the workspace keeps its other bits. */
const getTargetMode = ({ before, after }: WorktreeChange, currentMode: number): number => {
  if (before === after) return currentMode;
  return after === 'executable' ? currentMode | ((currentMode & 0o444) >> 2) : currentMode & ~0o111;
};

const storeState = (
  { snapshotService }: Dependencies,
  scope: SnapshotScope,
  { type, bytes, mode }: Readonly<{ type?: WorktreeEntryType; bytes: Uint8Array; mode: number }>,
): AsyncResult<FileState> =>
  safeTry(async function* () {
    if (type === undefined) return ok(absentState);
    if (type === 'directory') return ok(createDirectoryState(0o755));
    const state = yield* snapshotService.getStore().storeContent(scope, bytes, createRegularFileState(mode, ''));
    return ok(type === 'link' ? createLinkState(getContentHash(state) ?? '') : state);
  });

const planChange = (
  dependencies: Dependencies,
  { worktree, scope, resolution }: PlanContext,
  change: WorktreeChange,
  currentState: FileState,
): AsyncResult<PlannedChange> =>
  safeTry<PlannedChange, Failure>(async function* () {
    const { worktrees, snapshotService } = dependencies;
    const label = getDisplayPath(worktree, change.path);
    const contents = yield* worktrees.readContents(worktree, change);
    const isCurrentFile = isRegularFile(currentState);
    const mode = isCurrentFile ? getFileMode(currentState) : contents.afterMode;
    const afterMode = isCurrentFile ? getTargetMode(change, mode) : mode;
    const before = yield* storeState(dependencies, scope, { type: change.before, bytes: contents.before, mode });
    const after = yield* storeState(dependencies, scope, {
      type: change.after,
      bytes: contents.after,
      mode: afterMode,
    });
    const replaceWith = (state: FileState): PlannedChange => ({
      target: { label, before: currentState, after: state },
    });
    if (isSameFileState(currentState, before) || isSameFileState(currentState, after)) return ok(replaceWith(after));
    // The user has replaced a directory that the worktree deleted.
    if (isDirectoryState(before) && after === absentState) return ok({});

    const mergedState = await snapshotService.mergeIntoFile(scope, { label, before, after }, currentState);
    if (mergedState) return ok(replaceWith(mergedState));
    const currentBytes = isCurrentFile ? yield* snapshotService.readContent(scope, currentState) : undefined;
    // With `core.autocrlf`, the base content can have other line endings than the file that it was made from.
    if (currentBytes && isRegularFile(before) && isEqualIgnoringLineEndings(currentBytes, contents.before))
      return ok(replaceWith(after));

    const inputs: MergeInputs | undefined = currentBytes && {
      base: contents.before,
      worktree: contents.after,
      workspace: currentBytes,
    };
    const isText = !!inputs && isRegularFile(after) && Object.values(inputs).every((bytes) => !bytes.includes(0));
    if (resolution && inputs && isText) {
      const resolvedBytes = yield* worktrees.resolveConflicts(inputs, resolution);
      return ok(replaceWith(yield* snapshotService.getStore().storeContent(scope, resolvedBytes, after)));
    }
    if (resolution === 'worktree') return ok(replaceWith(after));
    return ok(resolution === 'workspace' ? {} : { conflict: { displayPath: label, isText } });
  });

/** Merges `changes` three ways with the workspace's files, into the content store. It changes no workspace file. */
export const planApply = (
  dependencies: Dependencies,
  context: PlanContext,
  changes: readonly WorktreeChange[],
): AsyncResult<ApplyPlan> =>
  safeTry<ApplyPlan, Failure>(async function* () {
    const { worktree, scope } = context;
    const toDisplayPath = ({ path }: WorktreeChange): string => getDisplayPath(worktree, path);
    const replacingFiles = changes.filter(({ after }) => after !== undefined && after !== 'directory');
    const currentStates = yield* dependencies.snapshotService
      .getStore()
      .captureStates(scope, changes.map(toDisplayPath), replacingFiles.map(toDisplayPath));
    const [unsavedPath] = currentStates.unsavedPaths;
    if (unsavedPath !== undefined) return fail('worktree.unsaved', { path: unsavedPath });

    const planLimited = limitConcurrency((change: WorktreeChange) =>
      planChange(dependencies, context, change, currentStates.statesByPath.get(toDisplayPath(change)) ?? absentState),
    );
    const plannedChanges = yield* ResultAsync.combine(changes.map(planLimited));
    const conflicts = plannedChanges.flatMap(({ conflict }) => conflict ?? []);
    if (conflicts.length > 0) return ok({ transitions: [], conflicts });

    const targets = plannedChanges.flatMap(({ target }) => target ?? []);
    const { items, transitions } = buildUndoPlan(targets, currentStates, new Set());
    const blockedItem = items.find(({ conflictReason }) => conflictReason);
    return blockedItem ? fail('worktree.blocked', { path: blockedItem.displayPath }) : ok({ transitions, conflicts });
  });
