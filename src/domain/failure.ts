import { err, errAsync, ResultAsync, type Err } from 'neverthrow';
import type { LocalizedMessage, MessageKey, MessageParams } from './i18n';

/** An expected error, as a catalog message that can be shown in any language. Programming errors throw instead. */
export type Failure = LocalizedMessage;

export type AsyncResult<T = void, F extends Failure = Failure> = ResultAsync<T, F>;

export const fail = (kind: MessageKey, params?: MessageParams): Err<never, Failure> =>
  err(params ? { kind, params } : { kind });

export const failAsync = (kind: MessageKey, params?: MessageParams): AsyncResult<never> =>
  errAsync(fail(kind, params).error);

/** Carries a `Failure` through code that throws. The adapter converts it back to a result at its port. */
export class FailureError extends Error {
  readonly failure: Failure;

  constructor(kind: MessageKey, params?: MessageParams) {
    super(kind);
    this.failure = fail(kind, params).error;
  }
}

export const throwFailure = ({ kind, params }: Failure): never => {
  throw new FailureError(kind, params);
};

/** `finally` for an `AsyncResult`: awaits `cleanUp` after success, failure or an exception. */
export const attachCleanup = <T, F extends Failure>(
  result: AsyncResult<T, F>,
  cleanUp: () => unknown,
): AsyncResult<T, F> => new ResultAsync(Promise.resolve(result).finally(cleanUp));

/** The message of `error` and of each nested `cause`, since the outermost is often only "fetch failed". */
export const describeError = (error: unknown): string => {
  if (!(error instanceof Error)) return String(error);
  const message = error.message || ('code' in error ? String(error.code) : error.name);
  return error.cause === undefined ? message : `${message}: ${describeError(error.cause)}`;
};

export const createUnexpectedFailure = (error: unknown): Failure => ({
  kind: 'app.unexpected',
  params: { cause: describeError(error) },
});
