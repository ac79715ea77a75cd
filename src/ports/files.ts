import type { WorkspaceRoot } from '../domain/chat/workspace-binding';
import type { AsyncResult } from '../domain/failure';
import type { ResolvedPath } from '../domain/permission/permission';

type EntryType = 'file' | 'directory';
export type FileStat = Readonly<{ type: EntryType; size: number; modifiedAt: number; isSymbolicLink: boolean }>;
export type DirectoryEntry = Readonly<{ name: string; type: EntryType; isSymbolicLink: boolean }>;

/** An opaque hash of a file's text, from `computeVersion`. */
export type FileVersion = string;

/** The text that the editor shows, unsaved changes included, with no BOM. */
export type TextFile = Readonly<{ text: string; version: FileVersion; hasUnsavedChanges: boolean }>;

/** `expectedVersion` is the version that the file must currently have; `null` means that it must not exist. */
export type FileChange = Readonly<
  | { type: 'write'; path: string; text: string; expectedVersion: FileVersion | null }
  | { type: 'move'; path: string; destination: string }
  | { type: 'delete'; path: string; expectedVersion?: FileVersion }
>;

export const maxTextFileBytes = 64 * 1024 * 1024;

/** Every path is absolute, except the argument of `resolvePath`. A failure has its path in `params.path`. */
export interface Files {
  /**
   * Resolves a path as the user or the model writes it, which need not exist. With `preservesFinalLink`, a link in
   * the last segment is not followed, as a move or a deletion requires.
   */
  resolvePath(
    path: string,
    roots: readonly WorkspaceRoot[],
    options?: Readonly<{ preservesFinalLink: boolean }>,
  ): AsyncResult<ResolvedPath>;
  /** Undefined if `path` does not exist. */
  readStat(path: string): AsyncResult<FileStat | undefined>;
  listDirectory(path: string): AsyncResult<readonly DirectoryEntry[]>;
  /** Fails on a binary file, and on one that exceeds `maxTextFileBytes` or `maxFileLineCount`. */
  readFile(path: string): AsyncResult<TextFile>;
  /** Reads the disk, ignoring unsaved changes. Fails on a file larger than `maxBytes`. */
  readBytes(path: string, maxBytes: number): AsyncResult<Uint8Array>;
  /**
   * Decodes as the editor would for `path`, which may be a bare name. Fails on binary data or beyond
   * `maxFileLineCount`.
   */
  decodeText(bytes: Uint8Array, path?: string): AsyncResult<string>;
  /** `applyChanges` with a single write. */
  writeFile(path: string, text: string, expectedVersion: FileVersion | null): AsyncResult<FileVersion>;
  /**
   * Applies `changes` in order, all or none, creating parent directories as needed. A write preserves the file's
   * encoding, BOM, mode and links. A move never overwrites. A deletion removes one file permanently.
   */
  applyChanges(changes: readonly FileChange[]): AsyncResult;
  /** Removes a file, a link or a directory tree. Fails if an editor has unsaved changes there. */
  removePath(path: string, mode: 'trash' | 'permanent'): AsyncResult;
  /** False on a remote host, where `removePath` can only delete permanently. */
  readonly hasTrash: boolean;
  computeVersion(text: string): FileVersion;
}
