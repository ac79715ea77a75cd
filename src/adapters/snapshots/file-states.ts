import { subtle } from 'node:crypto';
import type { Stats } from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { memoize } from 'es-toolkit';
import { FailureError } from '../../domain/failure';
import { listAncestorDirectories } from '../../domain/snapshot/display-path';
import type { CurrentFileStates } from '../../domain/snapshot/undo-plan';
import {
  absentState,
  createRegularFileState,
  createDirectoryState,
  isDirectoryState,
  maxCopiedFileBytes,
  createLinkState,
  createUnreadState,
  type FileState,
} from '../../domain/snapshot/file-state';
import { forEachInBatches, forEachInTimeSlices } from '../disk/scheduling';
import { computeSha256 } from '../disk/file-operations';
import { ignoreNotFound } from '../disk/errors';
import { nodePathSystem } from '../files/read-disk';
import type { Documents, UnsavedDocument } from '../../ports/documents';
import { followLinks } from '../files/resolve-path';
import { encodeInFileEncoding, readDiskContent } from '../files/text-content';
import { joinDisplayPath, resolveDisplayPath, type RealRoot } from './store/paths';
import { maxSyncIoBytes, readLinkStatsSync, readFileSyncIfSmall } from './store/small-file-io';

const maxDirectoryEntryCount = 20_000;

const createTooLargeError = (): Error =>
  new FailureError('undo.folderTooLarge', { limit: maxDirectoryEntryCount, megabytes: maxCopiedFileBytes / 2 ** 20 });

/** Hashes large content on the thread pool, so that the event loop is not blocked. */
export const hashBytes = async (bytes: Uint8Array): Promise<string> =>
  bytes.length < maxSyncIoBytes
    ? computeSha256(bytes)
    : Buffer.from(await subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>)).toString('hex');

type StoreContent = (hash: string, bytes: Uint8Array) => Promise<void>;

export const readFileState = async (
  path: string,
  stats: Stats | undefined,
  storeContent?: StoreContent,
  unsavedBytes?: Uint8Array,
): Promise<FileState> => {
  if (!stats) return absentState;
  if (stats.isDirectory()) return createDirectoryState(stats.mode);
  const isSymbolicLink = stats.isSymbolicLink();
  if (!isSymbolicLink && (!stats.isFile() || stats.size > maxCopiedFileBytes))
    return createUnreadState(stats.size, stats.mtimeMs);
  const bytes = isSymbolicLink ? await readlink(path, 'buffer') : (unsavedBytes ?? (await readFileSyncIfSmall(path)));
  const hash = await hashBytes(bytes);
  await storeContent?.(hash, bytes);
  return isSymbolicLink ? createLinkState(hash) : createRegularFileState(stats.mode, hash);
};

const indexUnsavedDocuments = async (documents: Documents): Promise<Map<string, UnsavedDocument>> =>
  new Map(
    await Promise.all(
      documents
        .listUnsaved()
        .map(
          async (document) =>
            [await followLinks(nodePathSystem, document.path).catch(() => document.path), document] as const,
        ),
    ),
  );

const encodeUnsavedDocument = async (
  documents: Documents,
  document: UnsavedDocument,
): Promise<Uint8Array | undefined> =>
  encodeInFileEncoding(
    documents,
    document.path,
    readDiskContent(documents, document.path),
    await document.getText(),
  ).unwrapOr(undefined);

type FileStatesRequest = Readonly<{
  displayPaths: readonly string[];
  recursivePaths: readonly string[];
  storeContent?: StoreContent;
}>;

export const readFileStates = async (
  documents: Documents,
  roots: readonly RealRoot[],
  { displayPaths, recursivePaths, storeContent }: FileStatesRequest,
): Promise<CurrentFileStates> => {
  const unsavedByPath = await indexUnsavedDocuments(documents);
  const states = new Map<string, FileState>();
  const unsaved = new Set<string>();
  const listNormalizedNames = memoize(
    async (directory: string) => new Set((await readdir(directory)).map((name) => name.normalize())),
  );
  // On a case-insensitive file system, a case-only rename would otherwise leave both names reported as present.
  const hasExactCase = async (path: string): Promise<boolean> =>
    process.platform === 'linux' ||
    roots.some((root) => root.path === path) ||
    (await listNormalizedNames(dirname(path)).then(
      (names) => names.has(basename(path).normalize()),
      () => true,
    ));

  const visitPath = memoize(async (displayPath: string): Promise<FileState> => {
    const path = resolveDisplayPath(roots, displayPath);
    const [parentDirectory] = listAncestorDirectories(displayPath);
    const isReachable = parentDirectory === undefined || isDirectoryState(await visitPath(parentDirectory));
    const entryStats = isReachable ? await ignoreNotFound(readLinkStatsSync(path)) : undefined;
    const stats = entryStats && (await hasExactCase(path)) ? entryStats : undefined;
    const unsavedDocument = unsavedByPath.get(path);
    if (unsavedDocument) unsaved.add(displayPath);
    const state = await readFileState(
      path,
      stats,
      storeContent,
      storeContent && unsavedDocument && (await encodeUnsavedDocument(documents, unsavedDocument)),
    );
    states.set(displayPath, state);
    return state;
  });

  await forEachInTimeSlices(displayPaths, visitPath);
  const directories: string[] = [];
  for (const displayPath of recursivePaths)
    if (isDirectoryState(await visitPath(displayPath))) directories.push(displayPath);
  const descendantPaths: string[] = [];
  for (const directory of directories) {
    for (const entry of await readdir(resolveDisplayPath(roots, directory), { withFileTypes: true })) {
      descendantPaths.push(joinDisplayPath(directory, entry.name));
      if (entry.isDirectory()) directories.push(joinDisplayPath(directory, entry.name));
    }
    if (descendantPaths.length > maxDirectoryEntryCount) throw createTooLargeError();
  }
  let totalBytes = 0;
  await forEachInBatches(storeContent ? descendantPaths : [], async (displayPath) => {
    const stats = await ignoreNotFound(readLinkStatsSync(resolveDisplayPath(roots, displayPath)));
    if ((totalBytes += stats?.size ?? 0) > maxCopiedFileBytes) throw createTooLargeError();
  });
  await forEachInBatches(descendantPaths, visitPath);
  return { statesByPath: states, unsavedPaths: unsaved };
};
