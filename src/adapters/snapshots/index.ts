import { join } from 'node:path';
import { once } from 'es-toolkit';
import { ResultAsync } from 'neverthrow';
import type { AsyncResult } from '../../domain/failure';
import type { Snapshots } from '../../ports/snapshots';
import type { Documents } from '../../ports/documents';
import type { StartScanWorker } from './scan-client';

type SnapshotPorts = Readonly<{ snapshots: Snapshots; createInMemorySnapshots: () => Snapshots }>;

/** Most windows never change a file, so the code is loaded on first use. */
const createLazySnapshots = (load: () => Promise<Snapshots>): Snapshots => {
  let loaded: Promise<Snapshots> | undefined;
  const loadOnce = once(() => (loaded = load()));
  const callWhenLoaded = <T>(callMethod: (snapshots: Snapshots) => AsyncResult<T>): AsyncResult<T> =>
    new ResultAsync(loadOnce().then(callMethod));
  return {
    canCapture: (...args) => loadOnce().then((snapshots) => snapshots.canCapture(...args)),
    readStates: (...args) => callWhenLoaded((snapshots) => snapshots.readStates(...args)),
    captureStates: (...args) => callWhenLoaded((snapshots) => snapshots.captureStates(...args)),
    storeContent: (...args) => callWhenLoaded((snapshots) => snapshots.storeContent(...args)),
    removeTempFiles: (...args) => callWhenLoaded((snapshots) => snapshots.removeTempFiles(...args)),
    readContent: (...args) => callWhenLoaded((snapshots) => snapshots.readContent(...args)),
    findDamagedStates: (...args) => callWhenLoaded((snapshots) => snapshots.findDamagedStates(...args)),
    restoreFiles: (...args) => callWhenLoaded((snapshots) => snapshots.restoreFiles(...args)),
    beginWrite: (...args) => callWhenLoaded((snapshots) => snapshots.beginWrite(...args)),
    recoverInterruptedCalls: (...args) => callWhenLoaded((snapshots) => snapshots.recoverInterruptedCalls(...args)),
    recordEntry: (...args) => callWhenLoaded((snapshots) => snapshots.recordEntry(...args)),
    loadSnapshot: (...args) => callWhenLoaded((snapshots) => snapshots.loadSnapshot(...args)),
    beginScan: (...args) => callWhenLoaded((snapshots) => snapshots.beginScan(...args)),
    listChangedPaths: (...args) => callWhenLoaded((snapshots) => snapshots.listChangedPaths(...args)),
    finishTurn: (...args) => callWhenLoaded((snapshots) => snapshots.finishTurn(...args)),
    deleteChatSnapshots: (...args) => callWhenLoaded((snapshots) => snapshots.deleteChatSnapshots(...args)),
    close: async () => (await loaded)?.close(),
  };
};

const startBundledWorker: StartScanWorker = async (options) => {
  const { Worker } = await import('node:worker_threads');
  return new Worker(join(import.meta.dirname, 'snapshots.worker.cjs'), { workerData: options });
};

export const createSnapshotPorts = (
  dataDirectory: string,
  documents: Documents,
  startScanWorker = startBundledWorker,
): SnapshotPorts => {
  const options = { dataDirectory, documents, startScanWorker };
  return {
    snapshots: createLazySnapshots(async () => {
      const [{ createSnapshotEngine }, { createDiskSnapshotStore }] = await Promise.all([
        import('./engine'),
        import('./store/disk-snapshot-store'),
      ]);
      return createSnapshotEngine(createDiskSnapshotStore(join(dataDirectory, 'snapshoots')), options);
    }),
    createInMemorySnapshots: () =>
      createLazySnapshots(async () => (await import('./in-memory-snapshots')).createInMemorySnapshots(options)),
  };
};
