import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { findKey, noop } from 'es-toolkit';
import type { OutputEncoding } from '../../domain/settings/output-encoding';
import type { ProcessExit, CommandOptions, ShellProcess } from '../../ports/shell';
import { decodeStream } from '../process/output-decoding';
import { createProcessTree } from '../process/process-tree';
import { openInputFile } from './input-file';
import type { Invocation } from './shell-programs';

export type StartOptions = Pick<CommandOptions, 'cwd' | 'stdin' | 'onOutput'> & Readonly<{ encoding: OutputEncoding }>;
export type StartProcess = (invocation: Invocation, options: StartOptions) => Promise<ShellProcess>;

/** A private member of node-pty's Windows terminal. `_agent` is undefined on other systems. */
type ConptyInternals = Readonly<{ _agent?: Readonly<{ exitCode?: number }> }>;

/** How long to read output after the shell has exited. A child that inherited the pipe may never close it. */
const drainTimeoutMs = 400;

export const startWithPipes: StartProcess = async ({ file, args, env }, { cwd, encoding, stdin, onOutput }) => {
  // On Windows, Node's stdin pipe is a real pipe, and a child cannot rely on a deleted file.
  const inputFile = stdin === undefined || process.platform === 'win32' ? undefined : await openInputFile(stdin);
  const tree = createProcessTree();
  const child = spawn(file, args, {
    ...tree.spawnOptions,
    cwd,
    env: { ...env, ...tree.env },
    stdio: [inputFile?.fd ?? (stdin === undefined ? 'ignore' : 'pipe'), 'pipe', 'pipe'],
  }) as ChildProcessByStdio<Writable | null, Readable, Readable>;
  tree.watchRoot(child);
  void inputFile?.close();
  child.stdin?.on('error', noop).end(stdin);
  await once(child, 'spawn');
  for (const stream of ['stdout', 'stderr'] as const) {
    decodeStream(child[stream], encoding, (text) => onOutput(stream, text));
  }
  const closed = new Promise((resolve) => child.once('close', resolve));
  const waitForDrain = (): Promise<unknown> => Promise.race([closed, delay(drainTimeoutMs)]);
  const exited = new Promise<ProcessExit>((resolve) =>
    child.once('exit', (exitCode, signal) => resolve({ exitCode, signal })),
  );
  return {
    stop: () => void tree.terminate().then(() => child.kill('SIGKILL')),
    exited: exited.then(async (exit) => {
      await waitForDrain();
      await tree.terminate();
      await waitForDrain();
      child.stdout.destroy();
      child.stderr.destroy();
      return exit;
    }),
  };
};

export const startInTerminal: StartProcess = async ({ file, args, env }, { cwd, encoding, onOutput }) => {
  const pty = await import('node-pty');
  const tree = createProcessTree();
  // 240 columns, because the terminal wraps longer lines and the model would receive them split.
  const terminal = pty.spawn(file, args, {
    name: 'xterm-256color',
    cols: 240,
    rows: 50,
    // `null` delivers bytes. The Windows pseudo-terminal converts from its code page itself, and always delivers text.
    ...(process.platform !== 'win32' && { encoding: null }),
    cwd,
    env: { ...env, ...tree.env },
  });
  const exited = new Promise<ProcessExit>((resolve) =>
    terminal.onExit(({ exitCode, signal }) => {
      const signalName = findKey(constants.signals, (signalNumber) => signalNumber === signal);
      resolve(signalName ? { exitCode: null, signal: signalName } : { exitCode, signal: null });
    }),
  );
  const decoder = new TextDecoder(encoding);
  terminal.onData((data: string | Buffer) =>
    onOutput('stdout', typeof data === 'string' ? data : decoder.decode(data, { stream: true })),
  );
  let hasExitEventFired = false;
  // On Windows, `onExit` fires at least a second after the exit, when the pid may already have been reused.
  const isRunning = (): boolean => !hasExitEventFired && (terminal as ConptyInternals)._agent?.exitCode === undefined;
  const exitPromise = exited.finally(() => (hasExitEventFired = true));
  // On Windows the pid is 0 until the console is connected.
  while (isRunning() && !terminal.pid) await delay(10);
  tree.watchRoot({ pid: terminal.pid, isRunning });
  return {
    stop: () => void tree.terminate().then(() => isRunning() && terminal.kill()),
    writeInput: (text) => void (isRunning() && terminal.write(text)),
    exited: exitPromise.finally(() => tree.terminate()),
  };
};
