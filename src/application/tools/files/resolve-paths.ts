import { errAsync, okAsync, Result, ResultAsync } from 'neverthrow';
import { z } from 'zod';
import type { AsyncResult, Failure } from '../../../domain/failure';
import { isWithinDirectory } from '../../../domain/permission/path-pattern';
import type { ResolvedPath } from '../../../domain/permission/permission';
import type { Files, FileStat } from '../../../ports/files';
import type { PlannedToolCall, ToolContext } from '../../turns/tool';
import { resolveLookalikePath } from './lookalike-paths';

export type FileDependencies = Readonly<{ files: Files }>;

/** A move or a deletion needs `preservesFinalLink`: a symbolic link at the end of the path is then not followed. */
type ResolveOptions = Readonly<{ preservesFinalLink: boolean }>;

export const pathArgument = z.string().min(1);

export const resolveExactPath = (
  { files }: FileDependencies,
  { turn }: ToolContext,
  path: string,
  options: ResolveOptions = { preservesFinalLink: false },
): AsyncResult<ResolvedPath> => files.resolvePath(path, turn.roots, options);

/** Resolves a `path` from the model. A missing path with exactly one existing lookalike resolves to that lookalike. */
export const resolvePath = (
  dependencies: FileDependencies,
  context: ToolContext,
  path: string,
  options?: ResolveOptions,
): AsyncResult<ResolvedPath> =>
  resolveExactPath(dependencies, context, path, options).andThen((exactPath) =>
    ResultAsync.fromSafePromise(resolveLookalikePath(dependencies, exactPath.path)).andThen((lookalikePath) =>
      lookalikePath === exactPath.path
        ? okAsync(exactPath)
        : resolveExactPath(dependencies, context, lookalikePath, options),
    ),
  );

/** Keeps the exact spelling of `path` if its lookalike is within `source`: the move then changes that spelling. */
export const resolveDestination = (
  dependencies: FileDependencies,
  context: ToolContext,
  source: ResolvedPath,
  path: string,
): AsyncResult<ResolvedPath> =>
  resolvePath(dependencies, context, path, { preservesFinalLink: true }).andThen((destination) =>
    isWithinDirectory(destination.path, source.path)
      ? resolveExactPath(dependencies, context, path, { preservesFinalLink: true })
      : okAsync(destination),
  );

/** A path with a trailing separator denotes a directory, and must not be used as a file name. */
export const hasTrailingSeparator = (path: string): boolean => /[\\/]$/.test(path);

export const isWorkspacePath = (path: string): boolean => ['', '.', './', '.\\'].includes(path);

/** Skips a root that cannot be resolved, unless none can. */
const resolveWorkspaceRoots = (dependencies: FileDependencies, context: ToolContext): AsyncResult<ResolvedPath[]> =>
  ResultAsync.fromSafePromise(
    Promise.all(context.turn.roots.map((root) => resolveExactPath(dependencies, context, root.path))),
  ).andThen((results) => {
    const successes = results.filter((result) => result.isOk());
    return Result.combine(successes.length > 0 ? successes : results);
  });

/** Returns the directory at `path`, or every workspace root if `path` denotes the workspace. */
export const resolveDirectories = (
  dependencies: FileDependencies,
  context: ToolContext,
  path = '.',
): AsyncResult<ResolvedPath[]> =>
  isWorkspacePath(path) && context.turn.roots.length > 0
    ? resolveWorkspaceRoots(dependencies, context)
    : resolvePath(dependencies, context, path).map((directory) => [directory]);

/** Returns the display path of `relativePath` under `directory`. */
export const joinDisplayPath = (directory: ResolvedPath, relativePath: string): string =>
  directory.label === '.' ? relativePath : `${directory.label.replace(/[\\/]$/, '')}/${relativePath}`;

/** Replaces the absolute `params.path` of a failure by its display path, so requests omit the workspace's location. */
export const useDisplayPathInFailure =
  (...resolvedPaths: readonly ResolvedPath[]) =>
  (failure: Failure): Failure => {
    const resolvedPath = resolvedPaths.find(({ path }) => path === failure.params?.path);
    return resolvedPath ? { ...failure, params: { ...failure.params, path: resolvedPath.label } } : failure;
  };

export const createPathFailure = (kind: Failure['kind'], resolvedPath: ResolvedPath): Failure => ({
  kind,
  params: { path: resolvedPath.label },
});

/** Creates a planned call that only reads `resolvedPaths`. */
export const createReadAction = (
  target: string,
  resolvedPaths: readonly ResolvedPath[],
  run: PlannedToolCall['run'],
): PlannedToolCall => ({
  target,
  touches: resolvedPaths.map((resolvedPath) => ({ place: resolvedPath, access: 'read' })),
  run: () => run().mapErr(useDisplayPathInFailure(...resolvedPaths)),
});

/** Fails if a symbolic link was retargeted during confirmation: the approval applies only to the planned `realPath`. */
export const verifyRealPathsUnchanged = (
  dependencies: FileDependencies,
  context: ToolContext,
  resolvedPaths: readonly ResolvedPath[],
  options?: ResolveOptions,
): AsyncResult<unknown> =>
  ResultAsync.combine(
    resolvedPaths.map((resolvedPath) =>
      resolveExactPath(dependencies, context, resolvedPath.path, options).andThen(({ realPath }) =>
        realPath === resolvedPath.realPath
          ? okAsync(undefined)
          : errAsync(createPathFailure('files.changed', resolvedPath)),
      ),
    ),
  );

/** Allows a case-only rename: only the file system can tell whether `source` and `destination` are the same file. */
export const verifyDestinationAbsent = (
  { files }: FileDependencies,
  source: ResolvedPath,
  destination: ResolvedPath,
): AsyncResult =>
  files
    .readStat(destination.path)
    .andThen((stat) =>
      stat && source.path.toLowerCase() !== destination.path.toLowerCase()
        ? errAsync(createPathFailure('files.exists', destination))
        : okAsync(undefined),
    );

/** Reads the stat of a path to be moved or deleted. Fails if it is missing, or is or contains a workspace root. */
export const readRemovableStat = (
  dependencies: FileDependencies,
  context: ToolContext,
  entry: ResolvedPath,
): AsyncResult<FileStat> =>
  resolveWorkspaceRoots(dependencies, context).andThen((roots) =>
    roots.some(
      ({ path, realPath }) => isWithinDirectory(realPath, entry.realPath) || isWithinDirectory(path, entry.path),
    )
      ? errAsync(createPathFailure('files.isRoot', entry))
      : dependencies.files
          .readStat(entry.path)
          .andThen((stat) => (stat ? okAsync(stat) : errAsync(createPathFailure('files.notFound', entry)))),
  );

export const formatPathTarget = (resolvedPaths: readonly ResolvedPath[]): string =>
  [...new Set(resolvedPaths.map((resolvedPath) => resolvedPath.label))].join(', ');
