import { join } from 'node:path';
import { MessageChannel, SHARE_ENV, Worker } from 'node:worker_threads';
import { once } from 'es-toolkit';
import { createSnapshotPorts } from '../../src/adapters/snapshots';
import { getSharedBuild } from './shared-build';

const entries = {
  'snapshots.worker': join(import.meta.dirname, '../../src/adapters/snapshots/snapshots.worker.ts'),
  'shared-scan-thread': join(import.meta.dirname, 'shared-scan-thread.ts'),
};

/** Bundles the scan worker as the package does. Returns its path. */
export const buildWorker = once(async () => {
  const directory = await getSharedBuild('worker', async (outputDirectory) => {
    const { createHostConfig, runBuilds } = await import('../../scripts/build/bundle.ts');
    await runBuilds([createHostConfig(entries, outputDirectory)]);
  });
  return join(directory, 'snapshots.worker.cjs');
});

/** Starts a thread, as the product does. */
export const startScanWorker = async (options) => new Worker(await buildWorker(), { workerData: options });

const getSharedThread = once(async () => {
  const workerPath = await buildWorker();
  const thread = new Worker(join(workerPath, '../shared-scan-thread.cjs'), {
    workerData: { workerPath },
    env: SHARE_ENV,
  });
  thread.unref();
  return thread;
});

/** Starting a thread takes longer than most application tests, so they share one. */
async function connectToSharedThread(options) {
  const { port1: clientPort, port2: port } = new MessageChannel();
  (await getSharedThread()).postMessage({ port, options }, [port]);
  clientPort.on('close', () => clientPort.emit('exit'));
  return Object.assign(clientPort, { terminate: async () => clientPort.close() });
}

export const createTestSnapshots = (dataDirectory, documents) =>
  createSnapshotPorts(dataDirectory, documents, connectToSharedThread);
