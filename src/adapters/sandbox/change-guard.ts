import { randomBytes } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { mkdir, rename, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { attempt, difference, filterAsync } from 'es-toolkit';
import { isAutoExecutedPath } from '../../domain/permission/minimum-risk';
import type { ProtectedFileChanges } from '../../ports/sandbox';
import { ignoreErrors, ignoreNotFound } from '../disk/errors';
import { waitForAllSettled } from '../disk/scheduling';
import { readSmallFile } from '../disk/read-small-file';
import { runGit, splitNullSeparated } from '../git/run-git';
import { findRealPath, isInAnyDirectory, listEntries, readEntryStats } from './file-lookup';
import { findCommonDirectory } from './git-directories';
import { listNestedRepositoryPaths, listProtectedPaths, type WritableScope } from './protected-paths';

/** `content` is a link's target, and undefined for a special or very large file, which `ctimeMs` stands in for. */
type FileState = Readonly<{
  isLink: boolean;
  mode: number;
  linkCount: number;
  ctimeMs: number;
  content: Buffer | undefined;
}>;

const inertFilePattern = /\.(sample|blocked)$/;

/** These hold deny rules and hooks that refuse calls, so deleting one lifts restrictions. */
const restrictingFilePattern = /\/\.claude\/settings(\.local)?\.json$/i;

/** The settings that `git init`, `clone`, `remote add` and `push -u` write. None names a program or a file. */
const inertGitSettingPattern =
  /^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol|sparsecheckout)|extensions\.(objectformat|refstorage)|user\.(name|email)|pull\.(rebase|ff)|init\.defaultbranch|lfs\.repositoryformatversion|branch\..+\.(remote|merge|rebase|vscode-merge-base|github-pr-[a-z-]+)|remote\..+\.(url|fetch|tagopt)|submodule\..+\.(url|active))\n(?!.*::).*$/;

const captureStates = async (scope: WritableScope): Promise<Map<string, FileState>> => {
  const writableDirectories = [...scope.workspaceRoots, ...scope.commonGitDirectories];
  const statesByPath = new Map<string, FileState>();
  const visitedPaths = new Set<string>();
  const visitPath = (unresolvedPath: string): void => {
    const stats = readEntryStats(unresolvedPath);
    const parent = stats && findRealPath(dirname(unresolvedPath));
    // A link can lead out of the workspace, where `revert` must never write.
    if (!parent || !isInAnyDirectory(writableDirectories, parent)) return;
    const path = join(parent, basename(unresolvedPath));
    if (visitedPaths.has(path)) return;
    visitedPaths.add(path);
    if (stats.isDirectory()) {
      // Of `.vscode`, only some entries are auto-executed.
      const isPartial = isAutoExecutedPath(basename(path)) && !isAutoExecutedPath(`${basename(path)}/file`);
      for (const { name } of listEntries(path)) {
        if (!inertFilePattern.test(name) && (!isPartial || isAutoExecutedPath(join(path, name))))
          visitPath(join(path, name));
      }
      return;
    }
    const isLink = stats.isSymbolicLink();
    const content = isLink ? (attempt(() => readlinkSync(path, 'buffer'))[1] ?? undefined) : readSmallFile(path);
    statesByPath.set(path, { isLink, mode: stats.mode, linkCount: stats.nlink, ctimeMs: stats.ctimeMs, content });
    const targetPath = isLink && findRealPath(path);
    if (targetPath) visitPath(targetPath);
  };
  for (const path of [...listProtectedPaths(scope), ...(await listNestedRepositoryPaths(scope))]) visitPath(path);
  return statesByPath;
};

const isSameState = (left: FileState, right: FileState): boolean =>
  left.mode === right.mode &&
  (left.content && right.content ? left.content.equals(right.content) : left.ctimeMs === right.ctimeMs);

const parseGitConfig = async (content: Buffer | undefined): Promise<string[]> =>
  splitNullSeparated(await runGit('/', ['config', '--file', '-', '--list', '-z'], content?.toString() ?? ''));

/** Whether ordinary Git commands make this change, and it cannot cause a program to run. */
const isInertGitChange = async (path: string, state: FileState, previous: FileState | undefined): Promise<boolean> => {
  const { content, isLink } = state;
  if (!content || isLink) return false;
  // The two files of `git worktree add`.
  if (basename(path) === '.git') return !previous && findCommonDirectory(dirname(path)) !== undefined;
  if (basename(path) === 'commondir')
    return /\/worktrees\/[^/]+\/commondir$/.test(path) && String(content) === '../..\n';
  if (basename(path) !== 'config' || !readEntryStats(join(dirname(path), 'HEAD'))) return false;
  const [settings, previousSettings] = await Promise.all([parseGitConfig(content), parseGitConfig(previous?.content)]);
  return difference(settings, previousSettings).every((setting) => inertGitSettingPattern.test(setting));
};

const revertFile = async (path: string, previous: FileState | undefined): Promise<void> => {
  const directory = dirname(path);
  const blockEntry = (entryPath: string) =>
    ignoreNotFound(rename(entryPath, `${entryPath}.${randomBytes(3).toString('hex')}.blocked`));
  // A deleted file's directory may be gone too, or replaced by a link.
  if (!readEntryStats(directory)?.isDirectory() && findRealPath(dirname(directory)) === dirname(directory)) {
    await blockEntry(directory);
    await mkdir(directory);
  }
  if (findRealPath(directory) !== directory) return;
  await blockEntry(path);
  if (!previous?.content) return;
  await (previous.isLink
    ? symlink(previous.content, path)
    : writeFile(path, previous.content, { flag: 'wx', mode: previous.mode }));
};

const readFileIdentity = (path: string): string | undefined => {
  const stats = readEntryStats(path);
  return stats && `${stats.dev}:${stats.ino}:${stats.birthtimeMs}`;
};

/**
 * Records the auto-executed files in `scope`. The returned function finds those created or modified since. It omits
 * changes under `readOnlyMountPaths`, which were made outside the sandbox, as when the user saves a workspace setting.
 */
export const monitorProtectedFiles = async (
  scope: WritableScope,
  readOnlyMountPaths: readonly string[],
): Promise<() => Promise<ProtectedFileChanges>> => {
  const mountIdentities = readOnlyMountPaths.map(readFileIdentity);
  const previousStates = await captureStates(scope);
  return async () => {
    const states = await captureStates(scope);
    const removedFiles = [...previousStates].filter(([path]) => !states.has(path));
    // Replacing a mount point from outside the sandbox detaches its mount.
    const attachedMountPaths = readOnlyMountPaths.filter(
      (path, index) => readFileIdentity(path) === mountIdentities[index],
    );
    const changedFiles = await filterAsync([...states], async ([path, state]) => {
      // A second hard link may be writable, and the command may have deleted it since.
      const hasOtherLinks = Math.max(state.linkCount, previousStates.get(path)?.linkCount ?? 1) > 1;
      if (isInAnyDirectory(attachedMountPaths, path) && !hasOtherLinks) return false;
      // A file is unchanged if only its repository was moved.
      const previous =
        previousStates.get(path) ??
        removedFiles.find(
          ([removedPath, removedState]) => basename(removedPath) === basename(path) && isSameState(removedState, state),
        )?.[1];
      if (previous && isSameState(previous, state)) return false;
      return !(await ignoreErrors(isInertGitChange(path, state, previous)));
    });
    const deletedSettings = removedFiles.filter(([path]) => restrictingFilePattern.test(path));
    const paths = [...changedFiles, ...deletedSettings].map(([path]) => path);
    return {
      paths,
      revert: (revertedPaths = paths) =>
        waitForAllSettled(revertedPaths.map((path) => revertFile(path, previousStates.get(path)))),
    };
  };
};
