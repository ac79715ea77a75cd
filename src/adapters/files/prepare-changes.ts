import { access, constants, lstat, realpath, stat } from 'node:fs/promises';
import type { Stats } from 'node:fs';
import { err, ok, okAsync, safeTry } from 'neverthrow';
import { match } from 'ts-pattern';
import { limitConcurrency } from '../../domain/concurrency';
import type { AsyncResult } from '../../domain/failure';
import type { FileChange } from '../../ports/files';
import { ignoreNotFound } from '../disk/errors';
import { nodePathSystem } from './read-disk';
import type { Documents, UnsavedDocument } from '../../ports/documents';
import { createPathFailure, mapFileErrors } from './failures';
import { resolveParentLinks, followLinks, findRelativePath } from './resolve-path';
import { encodeInFileEncoding, readDiskContent, readText, findUnsavedDocument, listUnsavedUnder } from './text-content';
import { computeVersion } from './version';

type FileChangeOfType<Type> = Extract<FileChange, { type: Type }>;

export type PreparedWrite = Readonly<{
  type: 'write';
  path: string;
  realPath: string;
  bytes: Uint8Array;
  /**
   * The previous content: the editor's text if it was unsaved, because the commit saves it. Undefined for a new file.
   */
  rollbackBytes?: Uint8Array;
  stats?: Stats;
  editor?: Readonly<{ document: UnsavedDocument; text: string }>;
}>;

/** A change that has passed every check that can be made without writing. */
export type PreparedChange = PreparedWrite | FileChangeOfType<'move'> | FileChangeOfType<'delete'>;

const prepareWrite = (
  documents: Documents,
  { path, text, expectedVersion }: FileChangeOfType<'write'>,
): AsyncResult<PreparedWrite> =>
  safeTry(async function* () {
    const realPath = yield* mapFileErrors(path, followLinks(nodePathSystem, path));
    const stats = yield* mapFileErrors(path, ignoreNotFound(stat(realPath)));
    const document = yield* mapFileErrors(path, findUnsavedDocument(documents, path));
    if (expectedVersion === null && (stats ?? document)) return err(createPathFailure('files.exists', path));

    const documentPath = document?.path ?? path;
    const diskRead = stats ? readDiskContent(documents, documentPath) : okAsync(undefined);
    const encodeTask = encodeInFileEncoding(documents, documentPath, diskRead, text);
    const diskContent = yield* diskRead;
    const editor = document && { document, text: yield* mapFileErrors(path, document.getText()) };
    const currentText = (editor ?? diskContent)?.text;
    if ((currentText === undefined ? null : computeVersion(currentText)) !== expectedVersion)
      return err(createPathFailure('files.changed', path));
    if (stats) {
      // A rename needs no permission on the file itself, so it would replace a read-only file.
      if ((stats.mode & 0o222) === 0) return err(createPathFailure('files.readOnly', path));
      yield* mapFileErrors(path, access(realPath, constants.W_OK));
    }

    const bytes = yield* encodeTask;
    const rollbackBytes = editor
      ? yield* encodeInFileEncoding(documents, documentPath, diskRead, editor.text)
      : diskContent?.bytes;
    return ok({ type: 'write' as const, path, realPath, bytes, rollbackBytes, stats, editor });
  });

/** Fails if `path` does not exist, or contains an unsaved document that is not in `pathsToBeSaved`. */
export const verifyRemovable = (
  documents: Documents,
  path: string,
  pathsToBeSaved: readonly string[] = [],
): AsyncResult<Stats> =>
  safeTry(async function* () {
    const stats = yield* mapFileErrors(path, lstat(path));
    const unsavedDocuments = yield* mapFileErrors(
      path,
      resolveParentLinks(nodePathSystem, path).then((entryPath) => listUnsavedUnder(documents, entryPath)),
    );
    return unsavedDocuments.every((document) => pathsToBeSaved.includes(document.path))
      ? ok(stats)
      : err(createPathFailure('files.unsaved', path));
  });

/** On a case-insensitive file system, `README.md` appears to exist when `Readme.md` is renamed to it. */
const isCaseOnlyRename = async (path: string, destination: string): Promise<boolean> =>
  path !== destination &&
  path.toLowerCase() === destination.toLowerCase() &&
  (await lstat(path)).ino === (await lstat(destination)).ino &&
  (await realpath(path)) === (await realpath(destination));

const prepareMove = (
  documents: Documents,
  move: FileChangeOfType<'move'>,
  pathsToBeSaved: readonly string[],
): AsyncResult<PreparedChange> =>
  safeTry(async function* () {
    const { path, destination } = move;
    yield* verifyRemovable(documents, path, pathsToBeSaved);
    if (yield* mapFileErrors(destination, ignoreNotFound(lstat(destination))))
      return (yield* mapFileErrors(path, isCaseOnlyRename(path, destination)))
        ? ok(move)
        : err(createPathFailure('files.exists', destination));
    const isIntoItself = findRelativePath(nodePathSystem.path, path, destination) !== undefined;
    return isIntoItself ? err(createPathFailure('files.intoItself', path)) : ok(move);
  });

const prepareDelete = (documents: Documents, deletion: FileChangeOfType<'delete'>): AsyncResult<PreparedChange> =>
  safeTry(async function* () {
    const { path, expectedVersion } = deletion;
    if ((yield* verifyRemovable(documents, path)).isDirectory()) return err(createPathFailure('files.isFolder', path));
    const hasChanged = expectedVersion !== undefined && (yield* readText(documents, path)).version !== expectedVersion;
    return hasChanged ? err(createPathFailure('files.changed', path)) : ok(deletion);
  });

export const prepareChanges = (documents: Documents, changes: readonly FileChange[]): AsyncResult<PreparedChange[]> =>
  safeTry(async function* () {
    const preparedChanges: PreparedChange[] = [];
    const pathsToBeSaved: string[] = [];
    // Writes are independent and each needs round trips to the editor window, so they are prepared concurrently.
    const startWritePreparation = limitConcurrency((write: FileChangeOfType<'write'>) =>
      prepareWrite(documents, write),
    );
    const pendingChanges = changes.map((change) =>
      change.type === 'write' ? { type: change.type, task: startWritePreparation(change) } : change,
    );
    for (const change of pendingChanges) {
      const preparedChange = yield* match(change)
        .returnType<AsyncResult<PreparedChange>>()
        .with({ type: 'write' }, ({ task }) => task)
        .with({ type: 'move' }, (move) => prepareMove(documents, move, pathsToBeSaved))
        .with({ type: 'delete' }, (deletion) => prepareDelete(documents, deletion))
        .exhaustive();
      if (preparedChange.type === 'write' && preparedChange.editor)
        pathsToBeSaved.push(preparedChange.editor.document.path);
      preparedChanges.push(preparedChange);
    }
    return ok(preparedChanges);
  });
