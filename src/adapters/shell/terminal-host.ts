import { spawn } from 'node:child_process';
import { noop, withTimeout } from 'es-toolkit';
import type { ProcessExit } from '../../ports/shell';
import type { Invocation } from './shell-programs';
import type { StartOptions, StartProcess } from './start-process';

export type StartRequest = Readonly<{ invocation: Invocation; options: Pick<StartOptions, 'cwd' | 'encoding'> }>;
export type HostRequest = Readonly<{ kind: 'input'; text: string } | { kind: 'stop' }>;
export type HostEvent = Readonly<
  | { kind: 'started' }
  | { kind: 'failed'; cause: string }
  | { kind: 'output'; text: string }
  | { kind: 'exited'; exit: ProcessExit }
>;

/** A security product may suspend a new process. */
const startTimeoutMs = 60_000;

/**
 * Runs each `startInTerminal` in a child process. On Windows, node-pty never closes the pseudoconsole of a command that
 * has exited, so its conhost.exe, worker thread and pipes last as long as the process that opened it.
 */
export const isolateTerminal =
  (workerPath: string): StartProcess =>
  async (invocation, { cwd, encoding, onOutput }) => {
    const host = spawn(process.execPath, [workerPath], {
      // The command does not inherit these variables: it receives only `invocation.env`.
      env: { ...process.env, NODE_OPTIONS: undefined, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      windowsHide: true,
    });
    const sendRequest = (request: StartRequest | HostRequest): void =>
      void (host.connected && host.send(request, noop));
    const started = Promise.withResolvers<void>();
    const exited = Promise.withResolvers<ProcessExit>();
    host.on('error', started.reject).on('message', (event: HostEvent) => {
      if (event.kind === 'started') started.resolve();
      else if (event.kind === 'failed') started.reject(new Error(event.cause));
      else if (event.kind === 'output') onOutput('stdout', event.text);
      else exited.resolve(event.exit);
    });
    host.once('exit', (exitCode, signal) => {
      const message = `The terminal host process exited unexpectedly (${signal ?? `exit code ${exitCode}`})`;
      started.reject(new Error(message));
      if (!host.killed) onOutput('stdout', `\n${message}\n`);
      exited.resolve({ exitCode, signal });
    });
    sendRequest({ invocation, options: { cwd, encoding } });
    await withTimeout(() => started.promise, startTimeoutMs).catch((error: unknown) => {
      host.kill('SIGKILL');
      throw error;
    });
    return {
      stop: () => sendRequest({ kind: 'stop' }),
      writeInput: (text) => sendRequest({ kind: 'input', text }),
      // The host sends `exited` last, when all output is delivered and the process tree is terminated.
      exited: exited.promise.finally(() => host.kill('SIGKILL')),
    };
  };
