import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import { attempt } from 'es-toolkit';

/** What a shell reports for a program that SIGPIPE ended. */
export const closedPipeExitCode = 141;

/** npm forwards a Ctrl+C that the terminal has already sent, so one key press can arrive twice. */
const duplicateSignalWindowMs = 500;

/** At exit Node restores the terminal's mode through each open descriptor, and aborts if the terminal has hung up. */
const closeStandardDescriptors = (): void => {
  for (const descriptor of [0, 1, 2]) attempt(() => closeSync(descriptor));
};

/**
 * Returns a signal that aborts on Ctrl+C, SIGTERM, SIGHUP or a closed standard output. Its `reason` is the exit code
 * that a shell would report. A second Ctrl+C exits at once, and the watchers then end the child processes.
 */
export const watchInterruption = (): AbortSignal => {
  const controller = new AbortController();
  let firstSignalTime = Infinity;
  for (const signalName of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signalName, () => {
      const exitCode = 128 + constants.signals[signalName];
      if (performance.now() - firstSignalTime > duplicateSignalWindowMs) process.exit(exitCode);
      firstSignalTime = Math.min(firstSignalTime, performance.now());
      controller.abort(exitCode);
    });
  process.once('SIGHUP', () => process.on('exit', closeStandardDescriptors));
  process.stdout.on('error', () => controller.abort(closedPipeExitCode));
  return controller.signal;
};
