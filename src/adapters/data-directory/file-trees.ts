import { constants } from 'node:fs';
import { copyFile, lstat, open, readFile, readlink, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import {
  createWithParentDirectory,
  createPrivateDirectory,
  renameWithRetry,
  listEntryNames,
  removeTree,
  syncDirectory,
} from '../disk/file-operations';
import { ignoreErrors, hasErrorCode, ignoreNotFound } from '../disk/errors';

// Symbolic links are copied and compared as links, never followed.

export const isExistingPath = async (path: string): Promise<boolean> =>
  (await ignoreNotFound(lstat(path))) !== undefined;

export const isRealDirectory = async (path: string): Promise<boolean> =>
  (await ignoreNotFound(lstat(path)))?.isDirectory() ?? false;

const copyTree = async (sourcePath: string, destinationPath: string, shouldSync: boolean): Promise<void> => {
  const stats = await ignoreNotFound(lstat(sourcePath));
  if (stats?.isSymbolicLink()) await symlink(await readlink(sourcePath), destinationPath);
  else if (stats?.isDirectory()) {
    await createPrivateDirectory(destinationPath);
    for (const name of await listEntryNames(sourcePath))
      await copyTree(join(sourcePath, name), join(destinationPath, name), shouldSync);
  } else if (stats?.isFile()) {
    await copyFile(sourcePath, destinationPath, constants.COPYFILE_FICLONE);
    const file = shouldSync ? await ignoreErrors(open(destinationPath, 'r+')) : undefined;
    await file?.sync().finally(() => file.close());
  }
};

/** Copies to a temporary name, then renames. Pass `shouldSync` if the source is about to be deleted. */
export const copyTreeAtomically = async (
  sourcePath: string,
  destinationPath: string,
  shouldSync: boolean,
): Promise<void> => {
  const partialPath = join(dirname(destinationPath), `.${basename(destinationPath)}.partial`);
  await createPrivateDirectory(dirname(destinationPath));
  await removeTree(partialPath);
  await copyTree(sourcePath, partialPath, shouldSync);
  await ignoreNotFound(renameWithRetry(partialPath, destinationPath));
  if (shouldSync) await syncDirectory(dirname(destinationPath));
};

/** Whether every entry of `subsetPath` exists in `supersetPath` with the same content. */
export const containsTree = async (supersetPath: string, subsetPath: string): Promise<boolean> => {
  const [supersetStats, subsetStats] = await Promise.all([ignoreNotFound(lstat(supersetPath)), lstat(subsetPath)]);
  if (supersetStats?.isSymbolicLink() && subsetStats.isSymbolicLink())
    return (await readlink(supersetPath)) === (await readlink(subsetPath));
  if (supersetStats?.isFile() && subsetStats.isFile())
    return supersetStats.size === subsetStats.size && (await readFile(supersetPath)).equals(await readFile(subsetPath));
  if (!supersetStats?.isDirectory() || !subsetStats.isDirectory()) return false;
  for (const name of await listEntryNames(subsetPath))
    if (!(await containsTree(join(supersetPath, name), join(subsetPath, name)))) return false;
  return true;
};

/** Resolves to false, changing nothing, if `destinationPath` exists with different content. */
export const moveTreeAtomically = async (sourcePath: string, destinationPath: string): Promise<boolean> => {
  if (!(await isExistingPath(destinationPath))) {
    await createWithParentDirectory(destinationPath, () => renameWithRetry(sourcePath, destinationPath)).catch(
      (error: unknown) => {
        if (!hasErrorCode(error, 'EXDEV')) throw error;
        return copyTreeAtomically(sourcePath, destinationPath, true);
      },
    );
  } else if (!(await containsTree(destinationPath, sourcePath))) return false;
  await removeTree(sourcePath);
  return true;
};

/** Entries that matter only to a running window, or that are rebuilt when missing. */
const isTransient = (name: string): boolean => /^\.(leases|index|changes|swept|trash|pending-.*)$|\.lock$/.test(name);

/**
 * The relative paths that are moved or copied atomically: top-level files and the entries of top-level directories.
 * Splitting further would mix the files of two chats with the same id.
 */
export const listTransferUnits = async (directory: string): Promise<string[]> => {
  const listChildPaths = async (path: string): Promise<string[]> =>
    (await listEntryNames(join(directory, path))).filter((name) => !isTransient(name)).map((name) => join(path, name));
  const expandPath = async (path: string): Promise<string[]> => {
    const isContainer = dirname(path) === '.' || path === join('history', '.segments');
    if (!isContainer || !(await isRealDirectory(join(directory, path)))) return [path];
    return (await Promise.all((await listChildPaths(path)).map(expandPath))).flat();
  };
  return (await Promise.all((await listChildPaths('.')).map(expandPath))).flat();
};
