import nodePath from 'node:path';
import { err, ok, okAsync, Result } from 'neverthrow';
import type { Failure, AsyncResult } from '../../domain/failure';
import { checkLineLimit } from '../../domain/patch/lines';
import { maxTextFileBytes, type FileChange, type Files, type TextFile } from '../../ports/files';
import { createPathFailure, createTooLargeFailure } from '../files/failures';
import { createPathResolver, findRelativePath } from '../files/resolve-path';
import { computeVersion } from '../files/version';

type FakeFile = Readonly<{ bytes: Uint8Array; modifiedAt: number }>;
type FakeDisk = Map<string, FakeFile | 'directory'>;

const toAsyncResult = <T>(result: Result<T, Failure>): AsyncResult<T> => okAsync(undefined).andThen(() => result);
const resolveUndefined = (): Promise<undefined> => Promise.resolve(undefined);

const setEntry = (disk: FakeDisk, path: string, entry: FakeFile | 'directory'): Result<void, Failure> => {
  const parent = nodePath.dirname(path);
  if (typeof disk.get(parent) === 'object') return err(createPathFailure('files.notFolder', path));
  disk.set(path, entry);
  return parent === path || disk.has(parent) ? ok() : setEntry(disk, parent, 'directory');
};

/** Removes `path` and its descendants from `disk`, and returns them keyed by relative path. */
const extractTree = (disk: FakeDisk, path: string): Result<FakeDisk, Failure> => {
  if (!disk.has(path)) return err(createPathFailure('files.notFound', path));
  const extracted: FakeDisk = new Map();
  for (const [entryPath, entry] of disk) {
    const relative = findRelativePath(nodePath, path, entryPath);
    if (relative !== undefined && disk.delete(entryPath)) extracted.set(relative, entry);
  }
  return ok(extracted);
};

const getBytes = (disk: FakeDisk, path: string, maxBytes: number): Result<Uint8Array, Failure> => {
  const entry = disk.get(path);
  if (typeof entry !== 'object') return err(createPathFailure(entry ? 'files.isFolder' : 'files.notFound', path));
  return entry.bytes.length > maxBytes ? err(createTooLargeFailure(path, maxBytes)) : ok(entry.bytes);
};

const decodeText = (bytes: Uint8Array, path: string): Result<string, Failure> =>
  bytes.includes(0)
    ? err(createPathFailure('files.binary', path))
    : checkLineLimit(path, new TextDecoder().decode(bytes));

const getTextFile = (disk: FakeDisk, path: string): Result<TextFile, Failure> =>
  getBytes(disk, path, maxTextFileBytes)
    .andThen((bytes) => decodeText(bytes, path))
    .map((text) => ({ text, version: computeVersion(text), hasUnsavedChanges: false }));

/** UTF-8 files with no symbolic links and no editors. The keys of `initialFiles` are absolute paths. */
export const createFakeFiles = (initialFiles: Readonly<Record<string, string | Uint8Array>> = {}): Files => {
  let disk: FakeDisk = new Map();
  let clock = 0;
  const createFile = (content: string | Uint8Array): FakeFile => ({ bytes: Buffer.from(content), modifiedAt: ++clock });
  for (const [path, content] of Object.entries(initialFiles)) setEntry(disk, path, createFile(content));

  const applyChange = (stagedDisk: FakeDisk, change: FileChange): Result<unknown, Failure> => {
    const { path } = change;
    if (change.type === 'move') {
      const { destination } = change;
      if (stagedDisk.has(destination)) return err(createPathFailure('files.exists', destination));
      if (findRelativePath(nodePath, path, destination) !== undefined)
        return err(createPathFailure('files.intoItself', path));
      return extractTree(stagedDisk, path).andThen((extracted) => {
        return Result.combine(
          Array.from(extracted, ([relativePath, entry]) =>
            setEntry(stagedDisk, nodePath.join(destination, relativePath), entry),
          ),
        );
      });
    }
    const { expectedVersion } = change;
    if (expectedVersion === null && stagedDisk.has(path)) return err(createPathFailure('files.exists', path));
    if (stagedDisk.get(path) === 'directory') return err(createPathFailure('files.isFolder', path));
    if (expectedVersion && getTextFile(stagedDisk, path).unwrapOr(undefined)?.version !== expectedVersion)
      return err(createPathFailure('files.changed', path));
    return change.type === 'write'
      ? setEntry(stagedDisk, path, createFile(change.text))
      : extractTree(stagedDisk, path);
  };

  const applyChanges: Files['applyChanges'] = (changes) => {
    const stagedDisk = new Map(disk);
    const result = changes.reduce<Result<unknown, Failure>>(
      (previousResult, change) => previousResult.andThen(() => applyChange(stagedDisk, change)),
      ok(),
    );
    return toAsyncResult(result.map(() => void (disk = stagedDisk)));
  };

  const getStats = (path: string) => {
    const entry = disk.get(path);
    if (typeof entry !== 'object')
      return entry && { type: 'directory' as const, size: 0, modifiedAt: 0, isSymbolicLink: false };
    return { type: 'file' as const, size: entry.bytes.length, modifiedAt: entry.modifiedAt, isSymbolicLink: false };
  };

  return {
    resolvePath: createPathResolver({
      path: nodePath,
      getHomeDirectory: () => nodePath.resolve('/home'),
      findRealPath: resolveUndefined,
      findLinkTarget: resolveUndefined,
    }),
    readStat: (path) => okAsync(getStats(path)),
    listDirectory(path) {
      if (disk.get(path) !== 'directory')
        return toAsyncResult(err(createPathFailure(disk.has(path) ? 'files.notFolder' : 'files.notFound', path)));
      return okAsync(
        [...disk]
          .filter(([entryPath]) => entryPath !== path && nodePath.dirname(entryPath) === path)
          .map(([entryPath, entry]) => ({
            name: nodePath.basename(entryPath),
            type: entry === 'directory' ? ('directory' as const) : ('file' as const),
            isSymbolicLink: false,
          })),
      );
    },
    readFile: (path) => toAsyncResult(getTextFile(disk, path)),
    readBytes: (path, maxBytes) => toAsyncResult(getBytes(disk, path, maxBytes)),
    decodeText: (bytes, path = '') => toAsyncResult(decodeText(bytes, path)),
    writeFile: (path, text, expectedVersion) =>
      applyChanges([{ type: 'write', path, text, expectedVersion }]).map(() => computeVersion(text)),
    applyChanges,
    removePath: (path) => toAsyncResult(extractTree(disk, path).map(() => undefined)),
    hasTrash: true,
    computeVersion,
  };
};
