import { noop } from 'es-toolkit';

// Node 20 collects a timeout signal that only `AbortSignal.any` references, and the combined signal then never aborts.
// A timeout signal that has a listener is retained until it fires.
const createTimeoutSignal = AbortSignal.timeout.bind(AbortSignal);
AbortSignal.timeout = (timeoutMs) => {
  const signal = createTimeoutSignal(timeoutMs);
  signal.addEventListener('abort', noop, { once: true });
  return signal;
};
