import type { Reply } from '../../src/application/sidebar';
import type { Failure } from '../../src/domain/failure';

/** Shown above the message box. */
let failure = $state.raw<Failure>();

export const getComposerFailure = (): Failure | undefined => failure;

export const setComposerFailure = (cause: Failure | undefined): void => void (failure = cause);

/** Resolves to the reply's value, or shows its failure and resolves to undefined. */
export const unwrapOrShowFailure = async <Value>(request: Promise<Reply<Value>>): Promise<Value | undefined> => {
  const reply = await request;
  if (reply.ok) return reply.value;
  failure = reply.error;
  return undefined;
};
