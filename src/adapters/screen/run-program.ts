import { execFile } from 'node:child_process';
import { err, ok, ResultAsync } from 'neverthrow';
import { fail, type Failure, type AsyncResult } from '../../domain/failure';
import { takeEnd } from '../../domain/text/truncate';
import type { Environment } from '../process/environment';
import { helperWorkingDirectory } from '../process/helper-directory';

const maxOutputBytes = 64 * 1024 * 1024;
/** Long enough for the user to pick a window in the system's dialog. */
const timeoutMs = 120_000;

export type CaptureProgram = Readonly<{
  file: string;
  args: readonly string[];
  env?: Environment;
  /** The package to suggest if `file` is not installed. */
  packageName: string;
  failuresByExitCode?: Readonly<Record<number, (stderrTail: string) => Failure>>;
}>;

/** Runs a program with no shell, and resolves to its output. */
export type RunProgram = (program: CaptureProgram, signal: AbortSignal) => AsyncResult<Buffer>;

export const createProgramRunner =
  (inheritedEnv: Environment): RunProgram =>
  ({ file, args, env, packageName, failuresByExitCode }, signal) =>
    new ResultAsync(
      new Promise((resolve) => {
        const options = {
          cwd: helperWorkingDirectory,
          env: { ...inheritedEnv, ...env },
          maxBuffer: maxOutputBytes,
          timeout: timeoutMs,
        };
        execFile(file, args, { ...options, signal, encoding: 'buffer', windowsHide: true }, (error, stdout, stderr) => {
          if (!error) return resolve(ok(stdout));
          const stderrTail = takeEnd(stderr.toString().trim(), 500);
          const createFailure = failuresByExitCode?.[Number(error.code)];
          if (createFailure) return resolve(err(createFailure(stderrTail)));
          if (error.code === 'ENOENT') return resolve(fail('capture.missing', { piece: file, package: packageName }));
          resolve(
            error.killed
              ? fail('capture.timedOut')
              : fail('capture.failed', { cause: stderrTail || `${file}: ${error.code}` }),
          );
        });
      }),
    );
