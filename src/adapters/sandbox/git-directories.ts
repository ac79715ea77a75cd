import { dirname, join, resolve } from 'node:path';
import { readFileSignature } from '../disk/file-signature';
import { readSmallFile } from '../disk/read-small-file';
import { runGit, splitNullSeparated } from '../git/run-git';
import { findRealPath, listEntries, readEntryStats } from './file-lookup';

/** The real path that the file at `path` names, relative to `baseDirectory`. */
const readPointer = (path: string, pattern = /^(.+)$/m, baseDirectory = dirname(path)): string | undefined => {
  const target = pattern.exec(readSmallFile(path)?.toString() ?? '')?.[1];
  return target && findRealPath(resolve(baseDirectory, target));
};

/** The Git directory of the checkout at `checkoutRoot`, whose `.git` may be a directory or a file that names one. */
export const findGitDirectory = (checkoutRoot: string): string | undefined =>
  readPointer(join(checkoutRoot, '.git'), /^gitdir: (.+)$/m) ?? findRealPath(join(checkoutRoot, '.git'));

export const findCheckoutRoot = (directory: string): string | undefined => {
  if (readEntryStats(join(directory, '.git'))) return directory;
  return dirname(directory) === directory ? undefined : findCheckoutRoot(dirname(directory));
};

/**
 * The directory that a commit in `checkoutRoot` writes to. An external one must refer back to `checkoutRoot`: a command
 * could otherwise gain access to any directory by naming it in a `.git` file.
 */
export const findCommonDirectory = (checkoutRoot: string): string | undefined => {
  const dotGitPath = join(checkoutRoot, '.git');
  const gitDirectory = findGitDirectory(checkoutRoot);
  if (!gitDirectory) return undefined;
  if (gitDirectory === dotGitPath) return readEntryStats(dotGitPath)?.isDirectory() ? dotGitPath : undefined;
  const isSubmodule = readPointer(join(gitDirectory, 'config'), /^\s*worktree = (.+)$/m) === checkoutRoot;
  if (isSubmodule) return gitDirectory;
  const commonDirectory = dirname(dirname(gitDirectory));
  const isLinkedWorktree =
    dirname(gitDirectory) === join(commonDirectory, 'worktrees') &&
    readPointer(join(gitDirectory, 'gitdir')) === dotGitPath &&
    readEntryStats(join(commonDirectory, 'objects')) !== undefined;
  return isLinkedWorktree ? commonDirectory : undefined;
};

/** The paths may not exist. `protectedPaths` are within `objectDirectories`. */
type GitAccess = Readonly<Record<'gitDirectories' | 'objectDirectories' | 'protectedPaths', readonly string[]>>;

/**
 * What a command in `checkoutRoot` may write of its repository. With `protectsSharedRepository`, a linked worktree can
 * commit to its detached HEAD, but cannot change the refs, the packs, or the HEAD and index of another checkout.
 */
export const getGitAccess = (checkoutRoot: string, protectsSharedRepository = false): GitAccess => {
  const commonDirectory = findCommonDirectory(checkoutRoot);
  const gitDirectory = protectsSharedRepository ? findGitDirectory(checkoutRoot) : commonDirectory;
  if (!commonDirectory || !gitDirectory || gitDirectory === commonDirectory)
    return { gitDirectories: commonDirectory ? [commonDirectory] : [], objectDirectories: [], protectedPaths: [] };
  return {
    gitDirectories: [gitDirectory],
    objectDirectories: ['objects', 'lfs'].map((name) => join(commonDirectory, name)),
    protectedPaths: ['pack', 'info'].map((name) => join(commonDirectory, 'objects', name)),
  };
};

/** The entries of a Git directory that name programs, or redirect Git to another configuration. */
export const listGitControlPaths = (gitDirectory: string): string[] =>
  ['hooks', 'config', 'config.worktree', 'commondir'].map((name) => join(gitDirectory, name));

/** `directory` if it is a Git directory, and those of its linked worktrees and submodules. */
export const listNestedGitDirectories = (directory: string): string[] => {
  const isGitDirectory = ['HEAD', 'config'].some((name) => readEntryStats(join(directory, name))?.isFile());
  const parents = isGitDirectory ? [join(directory, 'worktrees'), join(directory, 'modules')] : [directory];
  const children = parents.flatMap((parent) =>
    listEntries(parent).flatMap((entry) => (entry.isDirectory() ? join(parent, entry.name) : [])),
  );
  return [...(isGitDirectory ? [directory] : []), ...children.flatMap(listNestedGitDirectories)];
};

const gitlinksByRoot = new Map<string, Readonly<{ signature: string; paths: Promise<string[]> }>>();

/** The submodules in the index. `git status` enters each of them, and obeys its configuration. */
export const listGitlinks = (checkoutRoot: string): Promise<string[]> => {
  const indexPath = join(findGitDirectory(checkoutRoot) ?? checkoutRoot, 'index');
  if (!readEntryStats(indexPath)) return Promise.resolve([]);
  const signature = readFileSignature(indexPath);
  const cached = gitlinksByRoot.get(checkoutRoot);
  if (cached?.signature === signature) return cached.paths;
  const paths = runGit(checkoutRoot, ['ls-files', '--stage', '-z']).then(
    (output) =>
      splitNullSeparated(output)
        .filter((entry) => entry.startsWith('160000 '))
        .map((entry) => join(checkoutRoot, entry.slice(entry.indexOf('\t') + 1))),
    () => [],
  );
  gitlinksByRoot.set(checkoutRoot, { signature, paths });
  return paths;
};
