import type { MessagePort } from 'node:worker_threads';
import { catchFileErrors } from '../../disk/errors';
import { createScanJobs } from './jobs';
import type { ScanJobs, ScanWorkerMessage, ScanWorkerOptions } from './protocol';
import type { WorkerPool } from './worker-pool';

/** Runs the jobs that arrive at `port` one at a time, and replies to each. */
export const serveScanJobs = (port: MessagePort, options: ScanWorkerOptions, workerPool: WorkerPool): void => {
  const postMessage = (message: ScanWorkerMessage): void => port.postMessage(message);
  const jobs = createScanJobs(options, workerPool, (progress) => postMessage({ progress }));
  let lastJob = Promise.resolve();
  port.on('message', ({ job, input }: { job: keyof ScanJobs; input: never }) => {
    lastJob = lastJob.then(() =>
      catchFileErrors<unknown>(options.storeDirectory ?? options.dataDirectory, () => jobs[job](input)).match(
        (value) => postMessage({ value }),
        (failure) => postMessage({ failure }),
      ),
    );
  });
};
