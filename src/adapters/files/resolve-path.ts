import type { PlatformPath } from 'node:path';
import { err, ok, type Result } from 'neverthrow';
import type { WorkspaceRoot } from '../../domain/chat/workspace-binding';
import { fail, type Failure } from '../../domain/failure';
import { maxPathLength } from '../../domain/permission/path-pattern';
import type { ResolvedPath } from '../../domain/permission/permission';
import type { Files } from '../../ports/files';
import { createPathFailure, mapFileErrors } from './failures';

/** A platform's path operations, injected so that the Windows rules can be tested on any platform. */
export type PathSystem = Readonly<{
  path: PlatformPath;
  getHomeDirectory(): string;
  /** Undefined unless the whole path exists. */
  findRealPath(path: string): Promise<string | undefined>;
  /** Undefined unless `path` is a symbolic link. */
  findLinkTarget(path: string): Promise<string | undefined>;
}>;

const maxLinkDepth = 40;

// Windows reads these names as something else: `a.txt.` is `a.txt`, `a.txt:x` a hidden stream and `nul.txt` a device.
const unsafeWindowsNamePattern = /[<>:"|?*]|[. ]$|^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)/i;

const stripLongPathPrefix = (path: string): string =>
  path.replace(/^[\\/]{2}\?[\\/]UNC[\\/]/i, '\\\\').replace(/^[\\/]{2}\?[\\/](?=[a-z]:)/i, '');

const isSafeWindowsPath = (path: string): boolean =>
  !/^[\\/]{2}\.[\\/]/.test(path) &&
  path
    .replace(/^[a-z]:[\\/]/i, '')
    .split(/[\\/]/)
    .every((name) => name === '.' || name === '..' || !unsafeWindowsNamePattern.test(name));

const toAbsolutePath = (
  system: PathSystem,
  inputPath: string,
  roots: readonly WorkspaceRoot[],
): Result<string, Failure> => {
  const { path } = system;
  const isWindows = path.sep === '\\';
  const normalizedPath = isWindows ? stripLongPathPrefix(inputPath) : inputPath;
  if (normalizedPath.length > maxPathLength || /\p{Cc}/u.test(normalizedPath))
    return fail('files.badPath', { limit: maxPathLength });
  if (isWindows && !isSafeWindowsPath(normalizedPath)) return err(createPathFailure('files.badWindowsPath', inputPath));

  const [firstSegment, ...otherSegments] = normalizedPath.split(isWindows ? /[\\/]/ : '/');
  if (firstSegment === '~') return ok(path.resolve(path.join(system.getHomeDirectory(), ...otherSegments)));
  const [firstRoot] = roots;
  if (path.isAbsolute(normalizedPath))
    return ok(path.resolve(firstRoot?.path ?? system.getHomeDirectory(), normalizedPath));
  if (!firstRoot) return fail('files.noFolder');
  if (roots.length === 1) return ok(path.resolve(firstRoot.path, normalizedPath));

  const [alias = '', ...segments] = [firstSegment, ...otherSegments].filter(
    (name): name is string => !!name && name !== '.',
  );
  const root =
    roots.find((root) => root.alias === alias) ??
    roots.find((root) => root.alias.toLowerCase() === alias.toLowerCase());
  if (root) return ok(path.resolve(root.path, ...segments));
  const aliases = roots.map((root) => `./${root.alias}/`).join(', ');
  return fail('files.needsAlias', { path: inputPath, aliases });
};

/** The real path that a write to `path` would reach, even if `path` does not exist yet or is a dangling link. */
export const followLinks = async (system: PathSystem, path: string, linkDepth = 0): Promise<string> => {
  const existingRealPath = await system.findRealPath(path);
  if (existingRealPath !== undefined) return existingRealPath;
  const entryPath = await resolveParentLinks(system, path, linkDepth);
  const target = await system.findLinkTarget(entryPath);
  if (target === undefined) return entryPath;
  if (linkDepth === maxLinkDepth) throw Object.assign(new Error('Too many links'), { code: 'ELOOP' });
  return followLinks(system, system.path.resolve(system.path.dirname(entryPath), target), linkDepth + 1);
};

/** Like `followLinks`, but does not follow a link in the last segment. */
export const resolveParentLinks = async (system: PathSystem, path: string, linkDepth = 0): Promise<string> => {
  const parent = system.path.dirname(path);
  if (parent === path) return path;
  return system.path.join(await followLinks(system, parent, linkDepth), system.path.basename(path));
};

/** Returns `path` relative to `directory`, with forward slashes: '' for `directory` itself, undefined if outside it. */
export const findRelativePath = (pathApi: PlatformPath, directory: string, path: string): string | undefined => {
  const relative = pathApi.relative(directory, path);
  const segments = relative.split(pathApi.sep);
  return segments[0] === '..' || pathApi.isAbsolute(relative) ? undefined : segments.join('/');
};

const buildResolvedPath = async (
  system: PathSystem,
  path: string,
  roots: readonly WorkspaceRoot[],
  preservesFinalLink: boolean,
): Promise<ResolvedPath> => {
  const isRoot = roots.some((root) => findRelativePath(system.path, root.path, path) === '');
  // A Windows 8.3 short name such as `ENV~1` can be `.env`, which only its real path reveals.
  const isShortName = /~\d/.test(system.path.basename(path)) && (await system.findLinkTarget(path)) === undefined;
  const [realPath, ...realRoots] = await Promise.all([
    preservesFinalLink && !isRoot && !isShortName ? resolveParentLinks(system, path) : followLinks(system, path),
    // An unreachable root, such as one on a removed drive, must not fail paths in the other roots.
    ...roots.map((root) => followLinks(system, root.path).catch(() => root.path)),
  ]);
  const [innermostRoot] = roots
    .flatMap(({ alias, path: rootPath }, index) => {
      const relative = findRelativePath(system.path, realRoots[index] ?? rootPath, realPath);
      return relative === undefined ? [] : [{ alias, relative }];
    })
    .sort((a, b) => a.relative.length - b.relative.length);
  if (!innermostRoot) return { label: realPath, path, realPath, inside: false };
  const displayPath =
    [roots.length > 1 && innermostRoot.alias, innermostRoot.relative].filter(Boolean).join('/') || '.';
  return { label: displayPath, path, realPath, inside: true };
};

export const createPathResolver =
  (system: PathSystem): Files['resolvePath'] =>
  (inputPath, roots, options) =>
    toAbsolutePath(system, inputPath, roots).asyncAndThen((path) =>
      mapFileErrors(inputPath, buildResolvedPath(system, path, roots, options?.preservesFinalLink ?? false)),
    );
