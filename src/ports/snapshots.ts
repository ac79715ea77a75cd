import type { WorkspaceRoot } from '../domain/chat/workspace-binding';
import type { Failure, AsyncResult } from '../domain/failure';
import type { CurrentFileStates } from '../domain/snapshot/undo-plan';
import type { FileState } from '../domain/snapshot/file-state';
import type { FileTransition, JournalEntry, Snapshot } from '../domain/snapshot/snapshot';

/** A turn, and the workspace roots against which its display paths are resolved. */
export type SnapshotScope = Readonly<{ chatId: string; turnId: string; roots: readonly WorkspaceRoot[] }>;

export type ScanProgress = Readonly<{ done: number; total: number }>;

/** After `signal` aborts, `restoreFiles` fails with `undo.cancelled` before its next path. */
export type RestoreOptions = Readonly<{ signal?: AbortSignal; onProgress?: (progress: ScanProgress) => void }>;

/** Which files have no copy, so that a change to them cannot be reverted. */
export type BackupCoverage = Readonly<{
  /** The display paths of the files that did not fit, largest first. */
  skippedPaths: readonly string[];
  /** Why `skippedPaths` were not copied. */
  backupFailure?: Failure;
  /** No file is copied, as in incognito. */
  isDetectionOnly?: boolean;
}>;

/**
 * A file tool's call that is about to run. `before` is the result of `captureStates` for the display paths `labels`.
 */
type PendingWrite = Readonly<{
  entryId: string;
  labels: readonly string[];
  before: ReadonlyMap<string, FileState>;
}>;

/** Detects all changes in the workspace. After a crash before `close`, `recoverInterruptedCalls` records them. */
export type ChangeScan = BackupCoverage &
  Readonly<{
    /** The changes since `beginScan` or the previous call. The content of both states is stored where possible. */
    collectChanges(): AsyncResult<readonly FileTransition[]>;
    /** Call it after recording the result of `collectChanges`, so that crash recovery finds only later changes. */
    saveCheckpoint(): Promise<void>;
    close(): Promise<void>;
  }>;

export type ChangeQuery = Readonly<{
  since: number;
  /** The time assigned to a change that this scan detects first, unless the file's own timestamp is later. */
  now: number;
  /** A file that is still in its state in this map is not reported. */
  knownStates: ReadonlyMap<string, FileState>;
}>;

/** Stored versions of workspace files, and each turn's journal of changes. */
export interface Snapshots {
  /** Whether `captureStates` is expected to succeed for these files. */
  canCapture(scope: SnapshotScope, displayPaths: readonly string[]): Promise<boolean>;
  /** The states of `displayPaths`, their ancestors, and the descendants of `recursivePaths`. Links are not followed. */
  readStates(
    scope: SnapshotScope,
    displayPaths: readonly string[],
    recursivePaths?: readonly string[],
  ): AsyncResult<CurrentFileStates>;
  /** Like `readStates`, but also stores the contents, ignoring the quota. Unsaved text replaces the content on disk. */
  captureStates(
    scope: SnapshotScope,
    displayPaths: readonly string[],
    recursivePaths?: readonly string[],
  ): AsyncResult<CurrentFileStates>;
  /** Stores `bytes` and returns their state, with the file mode of `templateState`. */
  storeContent(scope: SnapshotScope, bytes: Uint8Array, templateState: FileState): AsyncResult<FileState>;
  /** The stored content of `state`. Fails if it is missing or does not match its hash. */
  readContent(scope: SnapshotScope, state: FileState): AsyncResult<Uint8Array>;
  /** Those of `states` for which `readContent` would fail. */
  findDamagedStates(scope: SnapshotScope, states: readonly FileState[]): AsyncResult<ReadonlySet<FileState>>;
  /** Changes each path from `before` to `after`. Fails at the first path whose current state is not `before`. */
  restoreFiles(scope: SnapshotScope, transitions: readonly FileTransition[], options?: RestoreOptions): AsyncResult;
  /** Removes the temporary files that an interrupted `restoreFiles` may have left for these paths. */
  removeTempFiles(scope: SnapshotScope, displayPaths: readonly string[]): AsyncResult;
  /** Records `write` for `recoverInterruptedCalls`. Call the returned function after `recordEntry`. */
  beginWrite(scope: SnapshotScope, write: PendingWrite): AsyncResult<() => Promise<void>>;
  /**
   * For each call in `roots` whose process crashed, records the changes since its start as a scan entry of its turn.
   */
  recoverInterruptedCalls(roots: readonly WorkspaceRoot[], quotaBytes: number): AsyncResult;
  /** If the disk is full, `entry` stays in memory, where `loadSnapshot` sees it, and is written when there is space. */
  recordEntry(scope: SnapshotScope, entry: JournalEntry): AsyncResult;
  /** Undefined for a turn that changed nothing. */
  loadSnapshot(scope: SnapshotScope): AsyncResult<Snapshot | undefined>;
  /** Copies every file that has no stored copy yet. The first scan copies the whole workspace. */
  beginScan(
    scope: SnapshotScope,
    quotaBytes: number,
    onProgress: (progress: ScanProgress) => void,
  ): AsyncResult<ChangeScan>;
  /** The display paths of the files that were modified, created or deleted. It copies nothing. */
  listChangedPaths(roots: readonly WorkspaceRoot[], query: ChangeQuery): AsyncResult<readonly string[]>;
  /** Updates the chat's mirror of the workspace, or if the turn recorded no entry, deletes the content that it captured. */
  finishTurn(scope: SnapshotScope, quotaBytes: number): AsyncResult;
  /** Deletes the chats' snapshots, and all content that no other chat references. */
  deleteChatSnapshots(chatIds: readonly string[]): AsyncResult;
  /** Waits for pending operations. */
  close(): Promise<void>;
}
