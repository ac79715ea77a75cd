import { parentPort, workerData } from 'node:worker_threads';
import { serveScanJobs } from '../../src/adapters/snapshots/scan/serve-jobs';
import { createWorkerPool } from '../../src/adapters/snapshots/scan/worker-pool';

// Serves each application of a test process on its own port, with its own scan state.

parentPort!.on('message', ({ port, options }) => serveScanJobs(port, options, createWorkerPool(workerData.workerPath)));
