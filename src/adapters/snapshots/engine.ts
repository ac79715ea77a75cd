import { randomUUID } from 'node:crypto';
import { once, sum } from 'es-toolkit';
import { FailureError, type AsyncResult } from '../../domain/failure';
import type { CurrentFileStates } from '../../domain/snapshot/undo-plan';
import {
  createRegularFileState,
  getContentHash,
  maxCopiedFileBytes,
  getFileMode,
  type FileState,
} from '../../domain/snapshot/file-state';
import type { SnapshotScope, Snapshots } from '../../ports/snapshots';
import { ignoreErrors, ignoreNotFound, isDiskFull, catchFileErrors } from '../disk/errors';
import { forEachInTimeSlices } from '../disk/scheduling';
import type { Documents } from '../../ports/documents';
import { createJournal } from './journal';
import { writePendingCall } from './store/pending-calls';
import { resolveDisplayPath, resolveRealRoots } from './store/paths';
import { readLinkStatsSync } from './store/small-file-io';
import { createRecovery } from './recovery';
import { removeRestoreTempFiles, restoreFiles } from './restore';
import { createRetryQueue } from './retry-queue';
import { createScanClient, type StartScanWorker } from './scan-client';
import type { SnapshotStore } from './store/snapshot-store';
import { hashBytes, readFileStates } from './file-states';

export type SnapshotEngineOptions = Readonly<{
  /** Excluded from scans, in case it is inside the workspace. */
  dataDirectory: string;
  documents: Documents;
  startScanWorker: StartScanWorker;
}>;

export const createSnapshotEngine = (
  store: SnapshotStore,
  { dataDirectory, documents, startScanWorker }: SnapshotEngineOptions,
): Snapshots => {
  const scanClient = createScanClient(startScanWorker, { dataDirectory, storeDirectory: store.directory });
  const retryQueue = createRetryQueue();
  const journal = createJournal(store, retryQueue);
  const pendingOperations = new Set<Promise<unknown>>();
  const runTracked = <T>(operation: () => Promise<T>, directory = store.directory ?? dataDirectory): AsyncResult<T> => {
    const result = catchFileErrors(directory, operation);
    const completion: Promise<unknown> = Promise.resolve(result).then(() => pendingOperations.delete(completion));
    pendingOperations.add(completion);
    return result;
  };

  const readVerifiedContent = async (scope: SnapshotScope, state: FileState): Promise<Uint8Array> => {
    const hash = getContentHash(state);
    const bytes = hash === undefined ? undefined : await store.readContent(scope, hash);
    if (!bytes) throw new FailureError('undo.noCopy');
    if ((await hashBytes(bytes)) !== hash) throw new FailureError('undo.damagedCopy');
    return bytes;
  };

  const canCapture = async (scope: SnapshotScope, displayPaths: readonly string[]): Promise<boolean> => {
    const roots = resolveRealRoots(scope.roots);
    const allStats = await Promise.all(
      displayPaths.map((displayPath) => ignoreNotFound(readLinkStatsSync(resolveDisplayPath(roots, displayPath)))),
    );
    const files = allStats.filter((stats) => stats !== undefined);
    return (
      files.every((stats) => stats.isFile() && stats.size <= maxCopiedFileBytes) &&
      store.hasFreeSpace(2 * sum(files.map((stats) => stats.size)))
    );
  };

  const captureStates = async (
    scope: SnapshotScope,
    displayPaths: readonly string[],
    recursivePaths: readonly string[],
  ): Promise<CurrentFileStates> =>
    readFileStates(documents, resolveRealRoots(scope.roots), {
      displayPaths,
      recursivePaths,
      storeContent: (hash, bytes) => store.storeContent(scope, hash, bytes),
    });

  const recoverCalls =
    store.directory === undefined
      ? undefined
      : createRecovery({
          storeDirectory: store.directory,
          journal,
          retryQueue,
          // A revert needs no copy of the new content, so on a full disk the states are only read.
          captureStates: (scope, displayPaths) =>
            captureStates(scope, displayPaths, displayPaths).catch(() =>
              readFileStates(documents, resolveRealRoots(scope.roots), { displayPaths, recursivePaths: displayPaths }),
            ),
          scanChanges: (scope, call, quotaBytes) =>
            scanClient.runJob('recoverCall', { scope, call, quotaBytes, now: Date.now() }),
        });

  return {
    canCapture: (scope, displayPaths) => canCapture(scope, displayPaths).catch(() => false),
    readStates: (scope, displayPaths, recursivePaths = []) =>
      runTracked(
        async () => readFileStates(documents, resolveRealRoots(scope.roots), { displayPaths, recursivePaths }),
        scope.roots[0]?.path,
      ),
    captureStates: (scope, displayPaths, recursivePaths = []) =>
      runTracked(() => captureStates(scope, displayPaths, recursivePaths)),
    storeContent: (scope, bytes, templateState) =>
      runTracked(async () => {
        const hash = await hashBytes(bytes);
        await store.storeContent(scope, hash, bytes);
        return createRegularFileState(getFileMode(templateState), hash);
      }),
    removeTempFiles: (scope, displayPaths) =>
      runTracked(async () => removeRestoreTempFiles(resolveRealRoots(scope.roots), displayPaths)),
    readContent: (scope, state) => runTracked(() => readVerifiedContent(scope, state)),
    findDamagedStates: (scope, states) =>
      runTracked(async () => {
        const damagedStates = new Set<FileState>();
        await forEachInTimeSlices(new Set(states), (state) =>
          readVerifiedContent(scope, state).catch(() => damagedStates.add(state)),
        );
        return damagedStates;
      }),
    restoreFiles: (scope, edits, options) =>
      runTracked(
        async () =>
          restoreFiles(resolveRealRoots(scope.roots), edits, (state) => readVerifiedContent(scope, state), options),
        scope.roots[0]?.path,
      ),
    beginWrite: (scope, { before, ...write }) =>
      runTracked(async () => {
        const file = store.directory
          ? await writePendingCall(store.directory, scope, { write, states: [...before] })
          : undefined;
        return async () => file && retryQueue.run(file.release);
      }),
    recoverInterruptedCalls: (roots, quotaBytes) => runTracked(async () => recoverCalls?.(roots, quotaBytes)),
    recordEntry: (scope, entry) => runTracked(() => journal.recordEntry(scope, entry)),
    loadSnapshot: (scope) => runTracked(() => journal.loadSnapshot(scope)),
    beginScan: (scope, quotaBytes, onProgress) =>
      runTracked(async () => {
        const id = randomUUID();
        const release = scanClient.retainWorker();
        // Both jobs queue behind any journal entry that failed on a full disk, so that a crash meanwhile loses nothing.
        const saveCheckpoint = () => ignoreErrors(retryQueue.run(() => scanClient.runJob('saveCheckpoint', { id })));
        const endScan = () =>
          scanClient.runJob('endScan', { id }).then(release, (error: unknown) => {
            if (isDiskFull(error)) throw error;
            release();
          });
        const close = once(() => retryQueue.run(endScan));
        try {
          const coverage = await scanClient.runJob('beginScan', { id, scope, quotaBytes, now: Date.now() }, onProgress);
          return {
            ...coverage,
            saveCheckpoint,
            close,
            collectChanges: () => runTracked(() => scanClient.runJob('collectChanges', { id, now: Date.now() })),
          };
        } catch (error) {
          await close();
          throw error;
        }
      }),
    listChangedPaths: (roots, query) => runTracked(() => scanClient.runJob('listChangedPaths', { roots, ...query })),
    finishTurn: (scope, quotaBytes) =>
      runTracked(async () => {
        if (journal.hasUnsavedEntries(scope)) return;
        if ((await store.finalizeTurn(scope)) && store.directory)
          await scanClient.runJob('updateMirror', { scope, quotaBytes, now: Date.now() });
      }),
    deleteChatSnapshots: (chatIds) =>
      runTracked(async () => {
        for (const chatId of chatIds) journal.discardUnsavedEntries(chatId);
        // A copy that is still in progress would recreate the chat's directory.
        await Promise.all([...pendingOperations]);
        if (store.directory && (await ignoreNotFound(readLinkStatsSync(store.directory))))
          await scanClient.runJob('deleteChats', { chatIds });
        for (const chatId of chatIds) store.deleteChat?.(chatId);
      }),
    async close() {
      await Promise.all([...pendingOperations]);
      const isSaved = await retryQueue.close();
      await scanClient.close(!isSaved);
    },
  };
};
