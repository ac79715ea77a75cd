import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { attempt } from 'es-toolkit';

/** How long extension hosts get to save their state after the server has exited. */
const shutdownTimeoutMs = 2000;

/** A code-server program and its profile directory. */
export type CodeServer = {
  program: string;
  profile: string;
  flags?: string[];
  nodeFlags?: string[];
  env?: NodeJS.ProcessEnv;
};

/** Keeps an editor's settings and extensions in `profileDirectory`, away from the user's own. */
export const buildProfileFlags = (profileDirectory: string): string[] => [
  '--user-data-dir',
  join(profileDirectory, 'data'),
  '--extensions-dir',
  join(profileDirectory, 'extensions'),
];

function buildInvocation({ program, profile: profileDirectory, nodeFlags = [], env }: CodeServer, args: string[]) {
  // conda-forge's launcher splits arguments at spaces and runs whichever Node is first on PATH, so it is bypassed.
  const binDirectory = dirname(realpathSync(program));
  const entryPath = join(binDirectory, '..', 'share', 'code-server', 'out', 'node', 'entry.js');
  const allArgs = [...buildProfileFlags(profileDirectory), '--config', join(profileDirectory, 'config.yaml'), ...args];
  // Inside an editor's terminal, these variables would forward the command to that editor.
  const unsetVariables = { VSCODE_IPC_HOOK_CLI: undefined, CODE_SERVER_PARENT_PID: undefined };
  const options = { env: { ...process.env, ...unsetVariables, EXTENSIONS_GALLERY: '{}', ...env } };
  return existsSync(entryPath)
    ? { file: join(binDirectory, 'node'), args: [...nodeFlags, entryPath, ...allArgs], options }
    : { file: program, args: allArgs, options };
}

export async function installExtension(server: CodeServer, vsixPath: string): Promise<void> {
  const { file, args, options } = buildInvocation(server, ['--install-extension', vsixPath, '--force']);
  await promisify(execFile)(file, args, options);
}

/** Starts `server` on a loopback `port` (any free one by default), and resolves once it is listening. */
export async function startCodeServer(
  server: CodeServer,
  auth: 'none' | 'password',
  port = 0,
): Promise<{ url: string; exited: Promise<unknown>; stop: () => Promise<void> }> {
  const quietFlags = ['--disable-telemetry', '--disable-update-check', '--disable-getting-started-override'];
  const { file, args, options } = buildInvocation(server, [
    '--auth',
    auth,
    '--bind-addr',
    `127.0.0.1:${port}`,
    ...quietFlags,
    ...(server.flags ?? []),
  ]);
  const child = spawn(file, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  // Extension hosts outlive the server while they wait for their window to reconnect, so the process group is signalled.
  const signalGroup = (signal: NodeJS.Signals | 0): boolean =>
    !attempt(() => process.kill(-Number(child.pid), signal))[0];
  const killGroup = (): void => void signalGroup('SIGKILL');
  process.once('exit', killGroup);
  const exited = once(child, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    let output = '';
    const onOutput = (chunk: Buffer) => {
      output = (output + chunk).slice(-4000);
      const listeningUrl = /listening on (http:\S+)\s/.exec(output)?.[1];
      if (listeningUrl) resolve(listeningUrl);
    };
    child.stdout.on('data', onOutput);
    child.stderr.on('data', onOutput);
    exited.then(() => reject(new Error(`code-server stopped while starting:\n${output}`)), reject);
  });
  return {
    url,
    exited,
    async stop() {
      child.kill();
      await exited;
      const deadline = Date.now() + shutdownTimeoutMs;
      while (signalGroup(0) && Date.now() < deadline) await setTimeout(50);
      killGroup();
      process.off('exit', killGroup);
    },
  };
}
