import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { beforeAll, onTestFinished } from 'vitest';
import { buildCommand, commandFileName } from '../../scripts/build/command.ts';
import { startDeepSeek, type DeepSeekServer } from './deepseek';
import { writeFiles, type FileTree } from './directories';
import { getSharedBuild, getSharedBuildPath } from './shared-build';
import { createTempDirectory } from './temp';

/** Bundles the `deepseek-agent` command before the file's tests, unless COMMAND_BIN names one. Returns its path. */
export function useCommandBundle(): string {
  if (process.env.COMMAND_BIN) return process.env.COMMAND_BIN;
  beforeAll(async () => void (await getSharedBuild('command', buildCommand)));
  return join(getSharedBuildPath('command'), commandFileName);
}

/** COMMAND_NODE runs the command on another version of Node than the tests. */
export const commandNodePath = process.env.COMMAND_NODE ?? process.execPath;

type RunOptions = { input?: string | Uint8Array; env?: NodeJS.ProcessEnv } & Pick<SpawnOptions, 'cwd'>;

const packageDirectories = createRequire(import.meta.url).resolve.paths('node-pty')!;
const inheritedVariablePattern = /^(?!.*_proxy$|DBUS_|XDG_|LC_|LANG$|NO_COLOR$|FORCE_COLOR$)/i;

/** Runs the command at `binPath` in `workspace`, against `api`. */
export function createCommandRunner(binPath: string, api: DeepSeekServer, home: string, workspace: string) {
  const env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => inheritedVariablePattern.test(name))),
    // Unlike an installed command, the bundle has no native packages beside it.
    NODE_PATH: process.env.COMMAND_BIN ? undefined : packageDirectories.join(delimiter),
    HOME: home,
    USERPROFILE: home,
    LANG: 'en_US.UTF-8',
    DEEPSEEK_API_KEY: api.key,
    // No test may reach the developer's keyring.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(home, 'no-bus')}`,
  };

  /** With `input`, standard input is closed after it. Otherwise it is the null device. */
  const startCommand = (args: string[], { input, env: extraEnv, cwd = workspace }: RunOptions = {}) => {
    const child = spawn(commandNodePath, [binPath, ...args], {
      cwd,
      env: { ...env, ...extraEnv },
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    child.stdin?.on('error', () => undefined).end(input);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name]!.setEncoding('utf8').on('data', (text) => (output[name] += text));
    const result = once(child, 'close').then(([exitCode]) => ({ exitCode: exitCode as number, ...output }));
    return { child, output, result };
  };

  return {
    env,
    startCommand,
    runCommand: (args: string[], options?: RunOptions) => startCommand(args, options).result,
    readFile: (path: string) => readFileSync(join(workspace, path), 'utf8'),
  };
}

/** A scripted server, a home directory whose settings name it, and a workspace with `files`. */
export async function createCommandFixture(binPath: string, files: FileTree = {}, settings: object = {}) {
  const api = await startDeepSeek();
  onTestFinished(api.close);
  const directory = await createTempDirectory();
  const [home, workspace] = [join(directory, 'home'), join(directory, '项目')];
  writeFiles(workspace, { 'README.md': '', ...files });
  writeFiles(join(home, '.ycrasy-agent'), {
    'settings.json': JSON.stringify(settings),
    'deepseek/settings.json': JSON.stringify({ baseUrl: api.url }),
  });
  return { api, home, workspace, ...createCommandRunner(binPath, api, home, workspace) };
}
