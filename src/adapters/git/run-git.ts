import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import { promisify } from 'node:util';
import { noop, omit } from 'es-toolkit';
import { helperWorkingDirectory } from '../process/helper-directory';

export type GitSetting = readonly [key: string, value: string];

const safeSettings: readonly GitSetting[] = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', devNull],
  ['core.quotePath', 'false'],
];

export type GitOptions = Readonly<{
  input?: string;
  settings?: readonly GitSetting[];
  env?: Readonly<Record<string, string>>;
  timeoutMs?: number;
  maxBytes?: number;
}>;

/** `directory` must be absolute. */
export const runGitForBytes = async (
  directory: string,
  args: readonly string[],
  options: GitOptions,
): Promise<Buffer> => {
  const { input, timeoutMs = 60_000, maxBytes = 64 * 1024 * 1024 } = options;
  const settings = [...safeSettings, ...(options.settings ?? [])];
  const overrides = settings.flatMap(([key, value], index): GitSetting[] => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  const env = {
    // A Git hook that starts the terminal command has these set to the user's own checkout.
    ...omit(process.env, ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE']),
    ...options.env,
    ...Object.fromEntries(overrides),
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_OPTIONAL_LOCKS: '0',
    // A partial clone would fetch missing objects, through a transport command of the repository's choice.
    GIT_ALLOW_PROTOCOL: 'none',
    LC_ALL: 'C',
  };
  const execution = promisify(execFile)('git', ['-C', directory, ...args], {
    cwd: helperWorkingDirectory,
    env,
    encoding: 'buffer',
    maxBuffer: maxBytes,
    timeout: timeoutMs,
    windowsHide: true,
  });
  // Git may exit before it has read its input, and its exit code then reports the cause.
  execution.child.stdin?.on('error', noop).end(input);
  return (await execution).stdout;
};

export const runGit = async (
  directory: string,
  args: readonly string[],
  input?: string,
  settings?: readonly GitSetting[],
): Promise<string> => (await runGitForBytes(directory, args, { input, settings })).toString();

export const splitNullSeparated = (output: string): string[] => output.split('\0').filter(Boolean);
