import type { Worker } from 'node:worker_threads';
import { FailureError } from '../../domain/failure';
import type { ScanProgress } from '../../ports/snapshots';
import type { ScanWorkerMessage, ScanJobs, ScanWorkerOptions } from './scan/protocol';

const idleTimeoutMs = 60_000;

type ScanWorker = Pick<Worker, 'on' | 'postMessage' | 'ref' | 'unref' | 'terminate'>;

/** Starts `snapshots.worker.ts` with `options` as its `workerData`. */
export type StartScanWorker = (options: ScanWorkerOptions) => ScanWorker | Promise<ScanWorker>;

type PendingJob = Readonly<{
  resolve(value: never): void;
  reject(error: Error): void;
  onProgress?(progress: ScanProgress): void;
}>;

type ScanClient = Readonly<{
  /** Jobs run one at a time, in order. */
  runJob<Name extends keyof ScanJobs>(
    job: Name,
    input: Parameters<ScanJobs[Name]>[0],
    onProgress?: PendingJob['onProgress'],
  ): Promise<Awaited<ReturnType<ScanJobs[Name]>>>;
  /** Keeps the worker, and so its active scans, alive until the returned function is called. */
  retainWorker(): () => void;
  /** With `keepPendingCalls`, the next process recovers the changes of the active scans. */
  close(keepPendingCalls?: boolean): Promise<void>;
}>;

/**
 * The client of the scan worker thread, which starts on first use and exits after `idleTimeoutMs` to free its memory.
 */
export const createScanClient = (startScanWorker: StartScanWorker, options: ScanWorkerOptions): ScanClient => {
  let thread: Promise<Readonly<{ worker: ScanWorker; pendingJobs: PendingJob[] }>> | undefined;
  let pendingShutdown: Promise<unknown> = Promise.resolve();
  let retainCount = 0;
  let idleTimer: ReturnType<typeof setTimeout> | undefined;

  const startWorker = (): NonNullable<typeof thread> => {
    const startedThread = pendingShutdown.then(async () => {
      const worker = await startScanWorker(options);
      const pendingJobs: PendingJob[] = [];
      const rejectPendingJobs = (error: Error): void => {
        if (thread === startedThread) thread = undefined;
        for (const job of pendingJobs.splice(0)) job.reject(error);
      };
      worker.on('error', rejectPendingJobs).on('exit', () => rejectPendingJobs(new Error('The scanning thread ended')));
      worker.on('message', (message: ScanWorkerMessage) => {
        if ('progress' in message) for (const job of pendingJobs) job.onProgress?.(message.progress);
        else if ('value' in message) pendingJobs.shift()?.resolve(message.value as never);
        else pendingJobs.shift()?.reject(new FailureError(message.failure.kind, message.failure.params));
        if (pendingJobs.length === 0) worker.unref();
      });
      worker.unref();
      return { worker, pendingJobs };
    });
    return startedThread;
  };

  const sendJob = async (
    targetThread: NonNullable<typeof thread>,
    message: unknown,
    onProgress?: PendingJob['onProgress'],
  ) => {
    const { worker, pendingJobs } = await targetThread;
    return new Promise<never>((resolve, reject) => {
      pendingJobs.push({ resolve, reject, onProgress });
      // An unreferenced worker would let a plain Node process exit while this job is awaited.
      worker.ref();
      worker.postMessage(message);
    });
  };

  const close = async (keepPendingCalls = false): Promise<void> => {
    const closingThread = thread;
    thread = undefined;
    clearTimeout(idleTimer);
    if (closingThread)
      pendingShutdown = Promise.allSettled([
        sendJob(closingThread, { job: 'shutDown', input: { keepPendingCalls } }).finally(async () =>
          (await closingThread).worker.terminate(),
        ),
      ]);
    await pendingShutdown;
  };

  const retainWorker = (): (() => void) => {
    retainCount++;
    clearTimeout(idleTimer);
    return () => {
      if (--retainCount === 0 && thread) idleTimer = setTimeout(() => void close(), idleTimeoutMs).unref();
    };
  };

  return {
    retainWorker,
    close,
    runJob: (job, input, onProgress) =>
      sendJob((thread ??= startWorker()), { job, input }, onProgress).finally(retainWorker()),
  };
};
