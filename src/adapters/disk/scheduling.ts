import { setImmediate } from 'node:timers/promises';
import { chunk } from 'es-toolkit';

/** The longest that one slice of work may block the extension host's event loop. */
export const timeSliceMs = 8;

/** Visits `items` in order, and yields to the event loop every `timeSliceMs`. */
export const forEachInTimeSlices = async <T>(
  items: Iterable<T>,
  visitItem: (item: T) => Promise<unknown> | void,
): Promise<void> => {
  let deadline = performance.now() + timeSliceMs;
  for (const item of items) {
    await visitItem(item);
    if (performance.now() < deadline) continue;
    await setImmediate();
    deadline = performance.now() + timeSliceMs;
  }
};

/** Like `Promise.all`, but throws the first rejection only once all have settled, so no work is left running. */
export const waitForAllSettled = async (operations: readonly Promise<unknown>[]): Promise<void> => {
  for (const outcome of await Promise.allSettled(operations)) if (outcome.status === 'rejected') throw outcome.reason;
};

/** Processes 8 items at a time and yields between batches, to bound memory and event loop delay. */
export const forEachInBatches = async <T>(
  items: readonly T[],
  processItem: (item: T) => Promise<unknown>,
): Promise<void> => {
  for (const [index, batch] of chunk(items, 8).entries()) {
    if (index > 0) await setImmediate();
    await waitForAllSettled(batch.map(processItem));
  }
};
