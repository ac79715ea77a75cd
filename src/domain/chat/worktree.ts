import type { WorkspaceRoot } from './workspace-binding';

/** One Apply. `id` names its undo journal, and `tree` is the Git tree that it applied, set once it has finished. */
export type WorktreeApply = Readonly<{ id: string; tree?: string }>;

/** A chat's own checkout of the workspace's repository. Its record outlives the chat. */
export type Worktree = Readonly<{
  chatId: string;
  /** The chat's title at creation. Empty in incognito. */
  title: string;
  createdAt: number;
  /** The top-level directory of the checkout. */
  path: string;
  /** The counterparts of `sourceRoots` in the checkout, with the same aliases. */
  roots: readonly WorkspaceRoot[];
  /** The top-level directory of the user's checkout. */
  sourcePath: string;
  sourceRoots: readonly WorkspaceRoot[];
  headCommit: string;
  /** The Git tree of the workspace at creation, with uncommitted changes. Undefined until creation has finished. */
  initialTree?: string;
  /** The Applies that have not been reverted, oldest first. */
  applies: readonly WorktreeApply[];
}>;

export type WorktreeEntryType = 'file' | 'executable' | 'link' | 'directory';

/** `path` is relative to the checkout, with forward slashes. A side is undefined where the path does not exist. */
export type WorktreeChange = Readonly<{ path: string; before?: WorktreeEntryType; after?: WorktreeEntryType }>;

export const conflictResolutions = ['markers', 'worktree', 'workspace'] as const;

/** Whether conflicting lines get Git's conflict markers, the worktree's version or the workspace's. */
export type ConflictResolution = (typeof conflictResolutions)[number];

/** Only text files can have conflict markers. */
export const listResolutions = (conflicts: readonly Readonly<{ isText: boolean }>[]): ConflictResolution[] =>
  conflictResolutions.filter((resolution) => resolution !== 'markers' || conflicts.every(({ isText }) => isText));

/** The tree that unapplied changes are relative to. */
export const getBaseTree = ({ applies, initialTree }: Worktree): string | undefined =>
  applies.findLast(({ tree }) => tree)?.tree ?? initialTree;

export const isApplyInterrupted = ({ applies }: Worktree): boolean => applies.length > 0 && !applies.at(-1)?.tree;

export const hasContent = (type: WorktreeEntryType | undefined): boolean => type !== undefined && type !== 'directory';

export const isFileChange = ({ before, after }: WorktreeChange): boolean => hasContent(before) || hasContent(after);
