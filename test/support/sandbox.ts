import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { memoize } from 'es-toolkit';
import { createNodeSandbox } from '../../src/adapters/sandbox';
import { createBubblewrapBackend } from '../../src/adapters/sandbox/bubblewrap';
import { createLandlockBackend } from '../../src/adapters/sandbox/landlock';
import { isAlive } from './processes';
import { requireSystemDependencies } from './programs';

export const backendNames = ['bubblewrap', 'landlock'] as const;

/** Asks the kernel through the launcher alone, so that a defect of the adapter fails its tests instead of skipping them. */
const findKernelFailure = memoize((name: string): string | undefined => {
  const { status, stderr } =
    name === 'bubblewrap'
      ? spawnSync('bwrap', ['--ro-bind', '/', '/', '--proc', '/proc', '--unshare-pid', '--unshare-net', 'true'])
      : spawnSync(createLandlockBackend().file, ['--probe']);
  return status === 0 ? undefined : `This kernel does not support ${name}: ${stderr}`;
});

const getSandbox = memoize((name: string) =>
  createNodeSandbox([name === 'bubblewrap' ? createBubblewrapBackend() : createLandlockBackend()]),
);

/** A sandbox with only the back end `name`. Where the kernel refuses it, the test is skipped, also when CI=true. */
export function requireSandbox(test, name: (typeof backendNames)[number]) {
  if (process.platform !== 'linux') test.skip(`${name} needs Linux`);
  if (name === 'bubblewrap') requireSystemDependencies(test, 'bubblewrap');
  const kernelFailure = findKernelFailure(name);
  if (kernelFailure) {
    console.warn(`Skipped "${test.task.name}". ${kernelFailure}`);
    test.skip(kernelFailure);
  }
  return getSandbox(name);
}

export const runGit = (cwd: string, ...args: string[]): string =>
  execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
  });

export function commitAllFiles(directory: string): void {
  runGit(directory, 'init', '-q');
  runGit(directory, 'config', 'user.name', 'T');
  runGit(directory, 'config', 'user.email', 't@example.com');
  runGit(directory, 'add', '-A');
  runGit(directory, 'commit', '-qm', 'First', '--allow-empty');
}

/** The live processes whose command line contains `marker`. A pid that a sandboxed program prints is not the host's. */
export const listMarkedPids = (marker: string): number[] =>
  readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(marker) && isAlive(pid);
      } catch {
        return false;
      }
    });
