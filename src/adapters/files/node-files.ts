import { rm } from 'node:fs/promises';
import { ok, ResultAsync } from 'neverthrow';
import type { WorkspaceRoot } from '../../domain/chat/workspace-binding';
import { describeError, fail, type Failure, type AsyncResult } from '../../domain/failure';
import type { Files } from '../../ports/files';
import { ignoreErrors } from '../disk/errors';
import { commitChanges } from './commit-changes';
import { listDirectory, readBytes, readStat, nodePathSystem } from './read-disk';
import type { Documents } from '../../ports/documents';
import { mapFileErrors } from './failures';
import { replayInterruptedRenames } from './rename-journal';
import { createPathResolver, findRelativePath } from './resolve-path';
import { verifyRemovable, prepareChanges } from './prepare-changes';
import { decodeText, readText } from './text-content';
import { computeVersion } from './version';

const resolveLinks = createPathResolver(nodePathSystem);

/** A write would recreate a missing root directory, which would then block restoring or remounting the real one. */
const verifyRootExists = ({ path, name }: WorkspaceRoot): AsyncResult =>
  mapFileErrors(path, nodePathSystem.findRealPath(path)).andThen((realPath) =>
    realPath ? ok() : fail('files.rootGone', { name }),
  );

const resolvePath: Files['resolvePath'] = (inputPath, roots, options) => {
  // Started before the path's root is known, so that a tool call waits for the disk once instead of twice.
  const rootChecks = roots.map(verifyRootExists);
  return resolveLinks(inputPath, roots, options).andThrough(
    ({ path }) =>
      rootChecks[roots.findIndex((root) => findRelativePath(nodePathSystem.path, root.path, path) !== undefined)] ??
      ok(),
  );
};

/** With `journalDirectory`, which must be outside every workspace, a multi-file change is completed after a crash. */
export const createNodeFiles = (documents: Documents, journalDirectory?: string): Files => {
  const recovery = ResultAsync.fromSafePromise(
    ignoreErrors(journalDirectory ? replayInterruptedRenames(journalDirectory) : Promise.resolve()),
  );
  const applyChanges: Files['applyChanges'] = (changes) =>
    recovery
      .andThen(() => prepareChanges(documents, changes))
      .andThen((preparedChanges) => commitChanges(preparedChanges, journalDirectory));
  return {
    resolvePath,
    readStat: (path) => mapFileErrors(path, readStat(path)),
    listDirectory: (path) => mapFileErrors(path, listDirectory(path)),
    readFile: (path) => readText(documents, path),
    readBytes,
    decodeText: (bytes, path = '') => decodeText(documents, path, bytes),
    writeFile: (path, text, expectedVersion) =>
      applyChanges([{ type: 'write', path, text, expectedVersion }]).map(() => computeVersion(text)),
    applyChanges,
    removePath: (path, mode) =>
      verifyRemovable(documents, path).andThen(() =>
        mode === 'permanent'
          ? mapFileErrors(path, rm(path, { recursive: true }))
          : ResultAsync.fromPromise(documents.moveToTrash(path), (error): Failure => ({
              kind: 'files.noTrash',
              params: { path, cause: describeError(error) },
            })),
      ),
    hasTrash: documents.hasTrash,
    computeVersion,
  };
};
