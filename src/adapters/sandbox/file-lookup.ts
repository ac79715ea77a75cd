import { lstatSync, readdirSync, realpathSync, type Dirent, type Stats } from 'node:fs';
import { attempt } from 'es-toolkit';

// A launch needs about a hundred small lookups, which take several times longer through the thread pool.

const ignoreLookupErrors = <Value>(lookup: () => Value): Value | undefined => attempt(lookup)[1] ?? undefined;

/** Does not follow a symbolic link. */
export const readEntryStats = (path: string): Stats | undefined =>
  ignoreLookupErrors(() => lstatSync(path, { throwIfNoEntry: false }));

export const findRealPath = (path: string): string | undefined =>
  readEntryStats(path) && ignoreLookupErrors(() => realpathSync.native(path));

export const listEntries = (directory: string): Dirent[] =>
  (readEntryStats(directory) && ignoreLookupErrors(() => readdirSync(directory, { withFileTypes: true }))) ?? [];

/** Unlike `isWithinDirectory`, it is case-sensitive, since its result grants access. Both must be real paths. */
export const containsPath = (directory: string, path: string): boolean =>
  directory === '/' || path === directory || path.startsWith(`${directory}/`);

export const isInAnyDirectory = (directories: readonly string[], path: string): boolean =>
  directories.some((directory) => containsPath(directory, path));

/** `paths` without duplicates and without the descendants of other entries. */
export const removeNestedPaths = (paths: readonly string[]): string[] =>
  [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && containsPath(other, path)));
