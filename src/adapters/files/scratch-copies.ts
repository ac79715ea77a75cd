import { constants, type Stats } from 'node:fs';
import * as fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { chunk } from 'es-toolkit';
import { FailureError } from '../../domain/failure';
import { isWithinDirectory } from '../../domain/permission/path-pattern';
import { scratchCopyLimits, type ScratchCopies, type ScratchCopy } from '../../ports/scratch-copies';
import { catchFileErrors, ignoreErrors, ignoreNotFound } from '../disk/errors';
import { listEntryNames, removeTree } from '../disk/file-operations';
import { relocateScript } from '../disk/relocate-script';
import { waitForAllSettled } from '../disk/scheduling';

const namePrefix = 'deepseek-agent-verify-';
const abandonedAgeMs = 86_400_000;
const batchSize = 32;
/** Caches such as Python's compare modification times in whole seconds. */
const minTimestampStepMs = 2000;

type Entry = Readonly<{ rootPath: string; path: string; stats: Stats }>;

/** Every directory precedes its entries. */
const listEntries = async (rootPaths: readonly string[], signal: AbortSignal): Promise<Entry[]> => {
  const entries: Entry[] = [];
  const directories = rootPaths.map((path) => ({ rootPath: path, path }));
  let byteCount = 0;
  const addEntry = async (rootPath: string, path: string): Promise<void> => {
    const stats = await ignoreNotFound(fs.lstat(path));
    if (!stats) return;
    entries.push({ rootPath, path, stats });
    if (stats.isFile()) byteCount += stats.size;
    if (stats.isDirectory()) directories.push({ rootPath, path });
  };
  for (const { rootPath, path: directory } of directories) {
    signal.throwIfAborted();
    const names = (await listEntryNames(directory)).filter((name) => name !== '.git');
    await Promise.all(names.map((name) => addEntry(rootPath, join(directory, name))));
    if (entries.length > scratchCopyLimits.maxEntryCount || byteCount > scratchCopyLimits.maxGibibytes * 2 ** 30)
      throw new FailureError('verify.tooLarge', scratchCopyLimits);
  }
  return entries;
};

const copyLink = async (path: string, mapPath: (path: string) => string): Promise<void> => {
  const target = (await ignoreErrors(fs.realpath(path))) ?? resolve(dirname(path), await fs.readlink(path));
  if (process.platform !== 'win32') return fs.symlink(mapPath(target), mapPath(path));
  // Windows allows only junctions without elevation.
  if ((await fs.stat(target)).isDirectory()) await fs.symlink(mapPath(target), mapPath(path), 'junction');
  else await fs.copyFile(target, mapPath(path));
};

/**
 * Unlike a worktree's copier, it keeps modification times, so that build caches stay valid, and keeps a launcher that
 * cannot be relocated, so that the tests can start.
 */
const copyEntry = async ({ rootPath, path, stats }: Entry, mapPath: (path: string) => string): Promise<void> => {
  if (stats.isSymbolicLink()) return copyLink(path, mapPath);
  if (!stats.isFile()) return;
  await fs.copyFile(path, mapPath(path), constants.COPYFILE_FICLONE);
  await relocateScript(mapPath(path), rootPath, mapPath(rootPath));
  await ignoreErrors(fs.utimes(mapPath(path), stats.atime, stats.mtime));
};

const replaceFile = async (
  copyDirectory: string,
  path: string,
  file: Parameters<ScratchCopy['replaceFile']>[1],
): Promise<void> => {
  let ancestor = dirname(path);
  while (!(await ignoreNotFound(fs.lstat(ancestor))) && ancestor !== dirname(ancestor)) ancestor = dirname(ancestor);
  // A link in the copy can point to any directory of the user's.
  if (!isWithinDirectory(await fs.realpath(ancestor), copyDirectory))
    throw new FailureError('verify.cannotRestore', { path });
  const previousTime = (await ignoreNotFound(fs.lstat(path)))?.mtimeMs ?? 0;
  await removeTree(path);
  if (!file) return;
  await fs.mkdir(dirname(path), { recursive: true });
  await fs.writeFile(path, file.bytes, { mode: file.mode });
  const time = new Date(Math.max(Date.now(), previousTime + minTimestampStepMs));
  await ignoreErrors(fs.utimes(path, time, time));
};

/** Removes the copies that a killed process left in `parentDirectory`. */
const removeAbandonedCopies = async (parentDirectory: string): Promise<void> => {
  for (const name of (await listEntryNames(parentDirectory)).filter((entryName) => entryName.startsWith(namePrefix))) {
    const path = join(parentDirectory, name);
    const stats = await ignoreErrors(fs.lstat(path));
    if (stats && Date.now() - stats.mtimeMs > abandonedAgeMs) await ignoreErrors(removeTree(path));
  }
};

const createCopy = async (
  parentDirectory: string,
  rootPaths: readonly string[],
  signal: AbortSignal,
): Promise<ScratchCopy> => {
  await removeAbandonedCopies(parentDirectory);
  const realRoots = await Promise.all(rootPaths.map((path) => fs.realpath(path)));
  const outermostRoots = [...new Set(realRoots)].filter(
    (root) => !realRoots.some((other) => other !== root && isWithinDirectory(root, other)),
  );
  const entries = await listEntries(outermostRoots, signal);
  const copyDirectory = await fs.realpath(await fs.mkdtemp(join(parentDirectory, namePrefix)));
  const remove = async (): Promise<void> => void (await ignoreErrors(removeTree(copyDirectory)));
  const mapPath = (path: string): string => {
    const index = outermostRoots.findIndex((root) => isWithinDirectory(path, root));
    const root = outermostRoots[index];
    return root === undefined ? path : join(copyDirectory, String(index), basename(root), relative(root, path));
  };
  try {
    const directories = entries.filter(({ stats }) => stats.isDirectory()).map(({ path }) => path);
    for (const path of [...outermostRoots, ...directories]) await fs.mkdir(mapPath(path), { recursive: true });
    for (const batch of chunk(entries, batchSize)) {
      signal.throwIfAborted();
      await waitForAllSettled(batch.map((entry) => ignoreNotFound(copyEntry(entry, mapPath))));
    }
  } catch (error) {
    await remove();
    throw error;
  }
  return {
    rootPaths: realRoots.map(mapPath),
    replaceFile: (path, file) => catchFileErrors(copyDirectory, () => replaceFile(copyDirectory, path, file)),
    remove,
  };
};

export const createScratchCopies = (parentDirectory = tmpdir()): ScratchCopies => ({
  createCopy: (rootPaths, signal) =>
    catchFileErrors(parentDirectory, () => createCopy(parentDirectory, rootPaths, signal)),
});
