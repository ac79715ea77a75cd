import { basename, delimiter, isAbsolute, join } from 'node:path';
import which from 'which';

/** The directories of a PATH value. A relative one is skipped, because it could resolve into the workspace. */
export const listSearchDirectories = (searchPath = ''): string[] =>
  searchPath.replaceAll('"', '').split(delimiter).filter(isAbsolute);

/**
 * Finds the executable for `program`, which is a path or a name to look up in `searchPath`. `which` gets only whole paths:
 * on Windows it would search the working directory first, where a workspace could put an `npx.cmd`.
 */
export const findProgram = (program: string, searchPath?: string): string | undefined => {
  const candidatePaths =
    basename(program) === program
      ? listSearchDirectories(searchPath).map((directory) => join(directory, program))
      : [program];
  for (const candidatePath of candidatePaths) {
    const path = which.sync(candidatePath, { nothrow: true });
    if (path) return path;
  }
  return undefined;
};
