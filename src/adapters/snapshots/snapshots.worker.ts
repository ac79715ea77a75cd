import { parentPort, workerData } from 'node:worker_threads';
import type { ScanWorkerOptions } from './scan/protocol';
import { serveScanJobs } from './scan/serve-jobs';
import { processFileBatch, createWorkerPool, type FileBatch } from './scan/worker-pool';

const serveFileBatches = (): void => {
  let paths: string[] = [];
  parentPort?.on('message', (batch: FileBatch) => {
    paths = batch.paths?.split('\0') ?? paths;
    processFileBatch(batch, paths);
    parentPort?.postMessage('done');
  });
};

if (parentPort && workerData)
  serveScanJobs(parentPort, workerData as ScanWorkerOptions, createWorkerPool(import.meta.filename));
else serveFileBatches();
