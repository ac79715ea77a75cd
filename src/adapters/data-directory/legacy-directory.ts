import { realpath, rmdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { ConflictingPaths } from '../../ports/data-directory';
import { listEntryNames, removeTree } from '../disk/file-operations';
import { ignoreErrors, ignoreNotFound } from '../disk/errors';
import { decodeChatIds, fileNames, type HistoryPaths } from '../history/format/paths';
import { readJsonFile } from '../history/format/json-file';
import { runWithDirectoryLock } from '../locks/directory-lock';
import { hasDirectoryOverlap } from '../in-memory/locks';
import { readFlatChat } from './flat-chats';
import { isExistingPath, isRealDirectory, moveTreeAtomically, listTransferUnits } from './file-trees';

const legacySettingsSchema = z.object({ permissionMode: z.string() });

/**
 * Whether the legacy extension has stored chats in `directory`. This extension's files do not count: it writes them in
 * any directory that the user chooses.
 */
const hasLegacyChats = async (directory: string): Promise<boolean> => {
  if (await isRealDirectory(join(directory, 'generation-checkpoints'))) return true;
  const history = join(directory, 'history');
  const names = await listEntryNames(history);
  for (const name of names) {
    if (name.endsWith('.json') && (await readFlatChat(join(history, name)))) return true;
    const hasFile = (file: string): Promise<boolean> => isExistingPath(join(history, name, file));
    if (decodeChatIds([name])[0] && (await hasFile(fileNames.manifest)) && !(await hasFile(fileNames.metadata)))
      return true;
  }
  return false;
};

/** Checks the content, because another program may use a directory of the same name. */
const isLegacyDataDirectory = async (directory: string): Promise<boolean> =>
  (await isExistingPath(directory)) &&
  (legacySettingsSchema.safeParse((await readJsonFile(join(directory, 'settings.json')))?.value).success ||
    hasLegacyChats(directory));

const removeRuntimeDirectories = async (
  directory: string,
  isDataDirectory: (directory: string) => Promise<boolean>,
): Promise<void> => {
  for (const path of ['runtimes', 'runtime-state'].map((name) => join(directory, name))) {
    if ((await isRealDirectory(path)) && (await isDataDirectory(directory))) await removeTree(path);
  }
};

export const removeLegacyRuntimes = async (
  { data }: HistoryPaths,
  legacyDirectory: string,
): Promise<ConflictingPaths> => {
  await removeRuntimeDirectories(
    data,
    async (directory) => basename(directory) === '.ycrasy-agent' || hasLegacyChats(directory),
  );
  if (await isRealDirectory(legacyDirectory)) await removeRuntimeDirectories(legacyDirectory, isLegacyDataDirectory);
  return [];
};

export const migrateLegacyDirectory = async (
  paths: HistoryPaths,
  legacyDirectory: string,
): Promise<ConflictingPaths> => {
  const resolveRealPaths = async (path: string): Promise<string[]> => [(await ignoreNotFound(realpath(path))) ?? path];
  // After a partial move, `isLegacyDataDirectory` may no longer recognize the remaining files.
  const moveMarkerPath = join(legacyDirectory, '.moving');
  if (
    !(await isExistingPath(legacyDirectory)) ||
    hasDirectoryOverlap(await resolveRealPaths(legacyDirectory), await resolveRealPaths(paths.data))
  )
    return [];
  const isEmpty = (await isRealDirectory(legacyDirectory)) && (await listEntryNames(legacyDirectory)).length === 0;
  if (!isEmpty && !(await isExistingPath(moveMarkerPath)) && !(await isLegacyDataDirectory(legacyDirectory))) return [];
  return runWithDirectoryLock(join(paths.history, '.legacy-migration.lock'), async () => {
    if (!(await isExistingPath(legacyDirectory))) return [];
    await writeFile(moveMarkerPath, '');
    const conflicts = [];
    for (const unit of await listTransferUnits(legacyDirectory)) {
      const sourcePath = join(legacyDirectory, unit);
      if (sourcePath !== moveMarkerPath && !(await moveTreeAtomically(sourcePath, join(paths.data, unit))))
        conflicts.push(sourcePath);
    }
    const directories = [join('history', '.segments'), ...(await listEntryNames(legacyDirectory))];
    for (const directory of directories) await ignoreErrors(rmdir(join(legacyDirectory, directory)));
    if (conflicts.length > 0) return conflicts;
    await removeTree(moveMarkerPath);
    await ignoreErrors(rmdir(legacyDirectory));
    return [];
  });
};
