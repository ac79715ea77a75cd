import { closeSync, fchmodSync, fchownSync, lstatSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { attempt } from 'es-toolkit';
import { absentState, createRegularFileState, getFileMode, isLinkState } from '../../domain/snapshot/file-state';
import type { FileTransition } from '../../domain/snapshot/snapshot';
import { computeSha256 } from '../disk/file-operations';
import { maxSyncIoBytes, readSmallFileSync } from './store/small-file-io';

const replaceFile = async (
  path: string,
  tempPath: string,
  { before, after }: FileTransition,
  bytes: Uint8Array,
): Promise<boolean> => {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && !(stats.isFile() && stats.nlink === 1)) return false;
  const descriptor = openSync(tempPath, 'wx', 0o600);
  try {
    writeFileSync(descriptor, bytes);
    if (stats) fchownSync(descriptor, stats.uid, stats.gid);
    fchmodSync(descriptor, getFileMode(after));
  } finally {
    closeSync(descriptor);
  }
  const currentBytes = stats && readSmallFileSync(path);
  const currentState = stats
    ? currentBytes && createRegularFileState(stats.mode, computeSha256(currentBytes))
    : absentState;
  if (currentState !== before) return false;
  // Freeing the replaced file waits for the disk. The thread pool does that while the next file is staged.
  await rename(tempPath, path);
  return true;
};

/**
 * The fast path of a bulk restore, for a small regular file whose directory exists. It renames `tempPath` over `path`
 * like `restoreFile`, but stages it synchronously and does not flush. False means that `path` is unchanged, and
 * `restoreFile` must run.
 */
export const tryRestoreSmallFile = async (
  path: string,
  tempPath: string,
  transition: FileTransition,
  bytes: Uint8Array,
): Promise<boolean> => {
  if (isLinkState(transition.after) || bytes.length >= maxSyncIoBytes) return false;
  const isRestored = await replaceFile(path, tempPath, transition, bytes).catch(() => false);
  if (!isRestored) attempt(() => rmSync(tempPath, { force: true }));
  return isRestored;
};
