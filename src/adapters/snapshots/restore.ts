import { lstatSync, unlinkSync } from 'node:fs';
import { chmod, lstat, mkdir, realpath, rmdir, symlink, unlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Mutex } from 'async-mutex';
import { attempt } from 'es-toolkit';
import { FailureError } from '../../domain/failure';
import {
  absentState,
  getContentHash,
  isDirectoryState,
  isLinkState,
  isUnreadState,
  getFileMode,
  type FileState,
} from '../../domain/snapshot/file-state';
import type { FileTransition } from '../../domain/snapshot/snapshot';
import type { RestoreOptions } from '../../ports/snapshots';
import { forEachInBatches, forEachInTimeSlices } from '../disk/scheduling';
import { renameWithRetry, computeSha256 } from '../disk/file-operations';
import { ignoreErrors, hasErrorCode, ignoreNotFound, isDiskFull } from '../disk/errors';
import { tryRenameOver, writeInPlace, writeTempFile } from '../files/replace-file';
import { resolveDisplayPath, type RealRoot } from './store/paths';
import { readFileState } from './file-states';
import { tryRestoreSmallFile } from './restore-small-file';
import { readLinkStatsSync } from './store/small-file-io';

type FileRestore = FileTransition & Readonly<{ path: string }>;
type ReadContent = (state: FileState) => Promise<Uint8Array>;

/** From this many paths on, files are not flushed one by one, which would take most of the time. */
const minBulkPathCount = 100;

const createChangedError = ({ label: displayPath }: FileRestore): Error =>
  new FailureError('undo.changedMeanwhile', { label: displayPath });

/** Deterministic, so that `removeRestoreTempFiles` finds the file after a crash. */
const getTempPath = (path: string): string =>
  join(dirname(path), `.deepseek-${computeSha256(basename(path)).slice(0, 12)}.tmp`);

/** Includes a file that is too large to hash, which its size and mtime identify. */
const isFileState = (state: FileState): boolean => !!getContentHash(state) || isUnreadState(state);

const isRealPath = async (directory: string): Promise<boolean> =>
  (await ignoreNotFound(realpath(directory)))?.normalize() === directory.normalize();

/** Returns `isRealPath` with a cache of the last real path, since the files of a directory are restored in a row. */
const createRealPathCheck = (): typeof isRealPath => {
  let lastCheck: Readonly<{ directory: string; result: Promise<boolean> }> | undefined;
  return async (directory) => {
    if (directory !== lastCheck?.directory) lastCheck = { directory, result: isRealPath(directory) };
    const isReal = await lastCheck.result;
    if (!isReal) lastCheck = undefined;
    return isReal;
  };
};

/** Creates `directory` and its ancestors. Throws at a symbolic link, which could point outside the workspace. */
const createParentDirectories = async (
  fileRestore: FileRestore,
  directory = dirname(fileRestore.path),
): Promise<void> => {
  if (await isRealPath(directory)) return;
  if (dirname(directory) !== directory) await createParentDirectories(fileRestore, dirname(directory));
  await mkdir(directory).catch((error: unknown) => {
    if (!hasErrorCode(error, 'EEXIST')) throw error;
  });
  if (!(await isRealPath(directory))) throw createChangedError(fileRestore);
};

const verifyFileState = async (fileRestore: FileRestore, expected: FileState): Promise<void> => {
  if ((await readFileState(fileRestore.path, await ignoreNotFound(readLinkStatsSync(fileRestore.path)))) !== expected)
    throw createChangedError(fileRestore);
};

const removeFile = async (fileRestore: FileRestore, isRealDirectory: typeof isRealPath): Promise<void> => {
  if (!(await isRealDirectory(dirname(fileRestore.path)))) throw createChangedError(fileRestore);
  await verifyFileState(fileRestore, fileRestore.before);
  unlinkSync(fileRestore.path);
};

/** A directory that is not empty is kept. */
const removeDirectory = async (fileRestore: FileRestore): Promise<void> => {
  if (await isRealPath(fileRestore.path)) await ignoreErrors(rmdir(fileRestore.path));
};

const createDirectory = async (fileRestore: FileRestore): Promise<void> => {
  await createParentDirectories(fileRestore, fileRestore.path);
  await ignoreErrors(chmod(fileRestore.path, getFileMode(fileRestore.after) | 0o700));
};

const restoreFile = async (fileRestore: FileRestore, bytes: Uint8Array): Promise<void> => {
  const { path, before, after } = fileRestore;
  await createParentDirectories(fileRestore);
  const expected = isDirectoryState(before) ? absentState : before;
  const stats = isFileState(before) && !isLinkState(before) ? await ignoreNotFound(lstat(path)) : undefined;
  // Restoring another hard link to this file has restored it too.
  if (stats && stats.nlink > 1 && (await readFileState(path, stats)) === after) return;
  const tempPath = getTempPath(path);
  try {
    await ignoreErrors(unlink(tempPath));
    if (isLinkState(after)) {
      await symlink(Buffer.from(bytes), tempPath);
      await verifyFileState(fileRestore, expected);
      return await renameWithRetry(tempPath, path);
    }
    const isStaged = await writeTempFile(tempPath, bytes, stats).catch((error: unknown) => {
      // A full disk has no space for `tempPath`, but a file that does not grow can be overwritten in place.
      if (isDiskFull(error) && stats && stats.size >= bytes.length) return false;
      throw error;
    });
    const canRenameOver = isStaged && (stats?.nlink ?? 1) === 1;
    // Some file systems, such as FAT, have no modes to set.
    await ignoreErrors(chmod(tempPath, getFileMode(after)));
    await verifyFileState(fileRestore, expected);
    if (!stats) return await renameWithRetry(tempPath, path);
    if (canRenameOver && (await tryRenameOver(tempPath, path))) return;
    await writeInPlace(path, bytes);
    await ignoreErrors(chmod(path, getFileMode(after)));
  } finally {
    await ignoreErrors(unlink(tempPath));
  }
};

export const removeRestoreTempFiles = (roots: readonly RealRoot[], displayPaths: readonly string[]): Promise<void> =>
  forEachInTimeSlices(displayPaths, (displayPath) => {
    const tempPath = getTempPath(resolveDisplayPath(roots, displayPath));
    attempt(() => lstatSync(tempPath, { throwIfNoEntry: false }) && unlinkSync(tempPath));
  });

/** Removes before it writes: a new entry may reuse a removed path, with another type or letter case. */
export const restoreFiles = async (
  roots: readonly RealRoot[],
  edits: readonly FileTransition[],
  readContent: ReadContent,
  { signal, onProgress }: RestoreOptions = {},
): Promise<void> => {
  const fileRestores = edits.map((edit) => ({ ...edit, path: resolveDisplayPath(roots, edit.label) }));
  const directoryRestores = fileRestores.filter(
    ({ before, after }) => isDirectoryState(before) || isDirectoryState(after),
  );
  directoryRestores.sort((a, b) => a.path.length - b.path.length);
  const removals = fileRestores.filter(({ before, after }) => isFileState(before) && !getContentHash(after));
  const writes = fileRestores.filter(({ after }) => getContentHash(after));
  let doneCount = 0;
  const beginStep = (): void => {
    if (signal?.aborted) throw new FailureError('undo.cancelled');
    onProgress?.({ done: doneCount++, total: removals.length + directoryRestores.length + writes.length });
  };

  const isRealRemovalDirectory = createRealPathCheck();
  await forEachInTimeSlices(removals, (fileRestore) => {
    beginStep();
    return removeFile(fileRestore, isRealRemovalDirectory);
  });
  for (const fileRestore of directoryRestores.toReversed())
    if (isDirectoryState(fileRestore.before)) await removeDirectory(fileRestore);
  for (const fileRestore of directoryRestores) {
    beginStep();
    if (isDirectoryState(fileRestore.after)) await createDirectory(fileRestore);
  }
  const hardLinkMutex = new Mutex();
  const isBulk = edits.length >= minBulkPathCount;
  const isRealWriteDirectory = createRealPathCheck();
  await forEachInBatches(writes, async (fileRestore) => {
    beginStep();
    const { path, after } = fileRestore;
    const bytes = await readContent(after);
    const isRestored =
      isBulk &&
      (await isRealWriteDirectory(dirname(path))) &&
      (await tryRestoreSmallFile(path, getTempPath(path), fileRestore, bytes));
    if (isRestored) return;
    // Two hard links to one file must not be restored concurrently: the second would be reported as changed.
    const stats = await ignoreErrors(readLinkStatsSync(path));
    await (stats && stats.nlink > 1
      ? hardLinkMutex.runExclusive(() => restoreFile(fileRestore, bytes))
      : restoreFile(fileRestore, bytes));
  });
};
