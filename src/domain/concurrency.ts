import { limitAsync } from 'es-toolkit';
import { ResultAsync } from 'neverthrow';
import type { AsyncResult } from './failure';

const maxConcurrentCallCount = 16;

/** Wraps `operation` so that at most `maxConcurrentCallCount` calls run at a time. */
export const limitConcurrency = <Input, T>(
  operation: (input: Input) => AsyncResult<T>,
): ((input: Input) => AsyncResult<T>) => {
  const runLimited = limitAsync(async (input: Input) => operation(input), maxConcurrentCallCount);
  return (input) => new ResultAsync(runLimited(input));
};
