import { realpathSync } from 'node:fs';
import { isAbsolute, join, resolve, sep } from 'node:path';
import { attempt } from 'es-toolkit';
import { FailureError } from '../../../domain/failure';
import type { WorkspaceRoot } from '../../../domain/chat/workspace-binding';
import { isOutsideWorkspace } from '../../../domain/snapshot/display-path';
import { computeSha256 } from '../../disk/file-operations';

/** A workspace root with symbolic links resolved. Its files' display paths start with `prefix`. */
export type RealRoot = Readonly<{ path: string; prefix: string }>;

export const resolveRealRoots = (roots: readonly WorkspaceRoot[]): RealRoot[] =>
  roots.map(({ path, alias }) => ({
    path: attempt(() => realpathSync.native(path))[1] ?? path,
    prefix: roots.length > 1 ? `${alias}/` : '',
  }));

/** Matches an empty, `.` or `..` segment, and a name that the platform rejects or alters. */
const unsafePathPattern = sep === '\\' ? /(^|\/|[. ])(\/|$)|[\\:\0]/ : /(^|\/)\.{0,2}(\/|$)|\0/;

export const isSafeRelativePath = (displayPath: string): boolean => !unsafePathPattern.test(displayPath);

/** `displayPath` comes from a stored file, so one that escapes its root throws `undo.badLabel`. */
export const resolveDisplayPath = (roots: readonly RealRoot[], displayPath: string): string => {
  if (isOutsideWorkspace(displayPath) && isAbsolute(displayPath) && resolve(displayPath) === displayPath)
    return displayPath;
  const root = roots.find(({ prefix }) => `${displayPath}/`.startsWith(prefix));
  if (!root || !isSafeRelativePath(displayPath)) throw new FailureError('undo.badLabel', { label: displayPath });
  return join(root.path, displayPath.slice(root.prefix.length));
};

export const joinDisplayPath = (directory: string, name: string): string =>
  `${directory}${isOutsideWorkspace(directory) ? sep : '/'}${name}`;

/** Hashes an `id` that could name another directory, or a shared one, whose names start with a dot. */
const encodeDirectoryName = (id: string): string => (/^[\w-]{1,200}$/.test(id) ? id : `~${computeSha256(id)}`);

export const getChatDirectory = (storeDirectory: string, chatId: string): string =>
  join(storeDirectory, encodeDirectoryName(chatId));

export const getRecordsDirectory = (chatDirectory: string): string => `${chatDirectory}${sep}.snapshot`;

// A revert builds the next paths three times for each file, so they are concatenated: `join` would normalize them.
export const getTurnDirectory = (
  storeDirectory: string,
  { chatId, turnId }: Readonly<{ chatId: string; turnId: string }>,
): string =>
  [getRecordsDirectory(getChatDirectory(storeDirectory, chatId)), 'turns', encodeDirectoryName(turnId)].join(sep);

export const getVersionPath = (turnDirectory: string, hash: string): string =>
  [turnDirectory, 'versions', hash].join(sep);

export const poolDirectoryName = '.pool-v1';

export const getPoolDirectory = (storeDirectory: string): string => join(storeDirectory, poolDirectoryName);

export const getPoolPath = (storeDirectory: string, hash: string): string =>
  `${getPoolDirectory(storeDirectory)}${sep}${hash.slice(0, 2)}${sep}${hash.slice(2)}`;

/** Matches the temporary file that is written beside a workspace file while it is replaced. */
export const isTempFileName = (name: string): boolean => /^\.deepseek-[0-9a-f]{12}\.tmp$/.test(name);

/** Snapshots never reduce the disk's free space below this. */
export const minFreeDiskBytes = 100 * 1024 * 1024;
