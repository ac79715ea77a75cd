import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { once, uniq } from 'es-toolkit';
import type { SandboxBackend, SandboxRules } from './backend';
import { isInAnyDirectory, readEntryStats } from './file-lookup';
import { listGpuDevices } from './host-paths';

type Mount = Readonly<{ path: string; args: readonly string[] }>;

const installPaths = ['/usr/bin/bwrap', '/usr/local/bin/bwrap', '/run/current-system/sw/bin/bwrap'];
const temporaryMountPoint = '/tmp';
/** The sandbox has its own copies of these, so a readable path in one must be mounted again. */
const privateDirectories = [temporaryMountPoint, '/dev/shm'];

// With all its capabilities root could unmount the rules. These three let it work in a project of another owner.
const rootCapabilityArguments = [
  ...['--cap-drop', 'ALL'],
  ...['CAP_CHOWN', 'CAP_DAC_OVERRIDE', 'CAP_FOWNER'].flatMap((capability) => ['--cap-add', capability]),
];

const createBindMount = (option: string, path: string, source = path): Mount => ({
  path,
  args: [option, source, path],
});

const listWritableAncestors = (path: string, writablePaths: readonly string[]): string[] => {
  const parent = dirname(path);
  return parent !== path && isInAnyDirectory(writablePaths, parent)
    ? [parent, ...listWritableAncestors(parent, writablePaths)]
    : [];
};

const buildArguments = (rules: SandboxRules): string[] => {
  const { writablePaths, protectedPaths, hiddenPaths, readablePaths } = rules;
  // A mount point cannot be renamed. Otherwise `mv .git old` would free the path `.git/hooks`.
  const pinnedPaths = [...protectedPaths, ...hiddenPaths].flatMap((path) => listWritableAncestors(path, writablePaths));
  const hiddenDirectories = hiddenPaths.filter((path) => readEntryStats(path)?.isDirectory());
  const mounts: Mount[] = [
    createBindMount('--bind', temporaryMountPoint, rules.temporaryDirectory),
    ...listGpuDevices().map((path) => createBindMount('--dev-bind', path)),
    ...readablePaths
      .filter((path) => isInAnyDirectory(privateDirectories, dirname(path)))
      .map((path) => createBindMount('--ro-bind', path)),
    ...uniq([...writablePaths, ...pinnedPaths]).map((path) => createBindMount('--bind', path)),
    ...protectedPaths.map((path) => createBindMount('--ro-bind', path)),
    ...hiddenPaths.map((path) =>
      hiddenDirectories.includes(path)
        ? { path, args: ['--tmpfs', path] }
        : createBindMount('--ro-bind', path, '/dev/null'),
    ),
  ];
  // `--die-with-parent` is omitted: it sends SIGKILL at once, while the process tree's watcher sends SIGTERM first.
  return [
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--unshare-pid', '--unshare-ipc'],
    ...(rules.isNetworkAllowed ? [] : ['--unshare-net']),
    ...(process.getuid?.() === 0 ? rootCapabilityArguments : []),
    // A mount covers the earlier ones beneath it, so ancestors come first.
    ...mounts.toSorted((left, right) => left.path.length - right.path.length).flatMap(({ args }) => args),
    ...hiddenDirectories.flatMap((path) => ['--remount-ro', path]),
    ...['--chdir', rules.cwd, '--'],
  ];
};

const envPath = '/usr/bin/env';

/** From GNU coreutils 8.31. */
const canEnvSetSignals = once((): boolean => spawnSync(envPath, ['--default-signal=INT', 'true']).status === 0);

/**
 * bubblewrap exits at once on SIGINT and SIGTERM, and the terminal then sends SIGHUP to the program before that has
 * handled Ctrl+C or Stop. So bubblewrap ignores both signals, and only the program receives them.
 */
const buildTerminalCommand = (launcher: readonly string[], program: readonly string[]): string[] =>
  canEnvSetSignals()
    ? [envPath, '--ignore-signal=INT,TERM', ...launcher, envPath, '--default-signal=INT,TERM', ...program]
    : [...launcher, ...program];

export const createBubblewrapBackend = (file = installPaths.find(existsSync) ?? '/usr/bin/bwrap'): SandboxBackend => ({
  name: 'bubblewrap',
  file,
  buildArguments,
  buildTerminalCommand,
  temporaryMountPoint,
});
