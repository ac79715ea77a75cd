import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { retry } from 'es-toolkit';
import type { TestProject } from 'vitest/node';
import { currentTarget } from '../../../scripts/build/native-packages.ts';
import { installExtension, startCodeServer } from '../../../scripts/lib/code-server.ts';
import { runPackageTask, getVsixName } from '../../../scripts/lib/package.ts';
import { findProgram, describeMissingProgram } from '../../../scripts/lib/programs.ts';
import { projectRoot } from '../../../scripts/lib/project.ts';
import { createDirectory, removeDirectory } from '../directories';
import { linkUsedExtensions } from './built-in-extensions';

export type Server = Record<'url' | 'chromium' | 'vsix' | 'scratch' | 'home' | 'userData' | 'driver', string> & {
  /** The flags that code-server was started with. */
  flags: string[];
  /** Benchmarks measure the release package in an editor with its default extensions and V8 options. */
  isBenchmark: boolean;
};

declare module 'vitest' {
  interface ProvidedContext {
    /** One for each worker, in the order of VITEST_POOL_ID. */
    editorServers: Server[] | { missing: string };
  }
}

/** Starts a code-server whose profile and home directory are in `scratch`, with `vsix` and the driver installed. */
async function startServer(program: string, vsix: string, scratch: string, isBenchmark: boolean) {
  const home = join(scratch, 'home');
  const driver = join(scratch, 'extensions', 'driver');
  const xdg = { XDG_CONFIG_HOME: undefined, XDG_DATA_HOME: undefined, XDG_CACHE_HOME: undefined };
  mkdirSync(home, { recursive: true });
  const flags = isBenchmark ? [] : linkUsedExtensions(program, join(scratch, 'built-in-extensions'));
  const env = { HOME: home, NODE_ENV: undefined, ...xdg };
  // Extension hosts inherit the flag. Optimizing the shell grammar takes seconds, and a test's host lives for one minute.
  const nodeFlags = isBenchmark ? [] : ['--liftoff-only'];
  const codeServer = { program, profile: scratch, flags, nodeFlags, env };
  cpSync(join(import.meta.dirname, 'driver'), driver, { recursive: true });
  if (isBenchmark)
    cpSync(join(projectRoot, 'bench', 'control'), join(scratch, 'extensions', 'control'), { recursive: true });
  await installExtension(codeServer, vsix);
  // code-server exits if its child process takes over 10 s to load, as it can on a busy machine with a cold disk cache.
  const { url, stop } = await retry(() => startCodeServer(codeServer, 'none'), 3);
  return { url, stop, vsix, scratch, home, driver, flags, isBenchmark, userData: join(scratch, 'data') };
}

/** Packages the extension once, and starts one code-server for each of the project's workers. */
export default async function setUpEditors({ provide, config }: TestProject) {
  const program = findProgram('code-server');
  const isBenchmark = config.name === 'bench';
  const chromium = (!isBenchmark && findProgram('chromium-headless-shell')) || findProgram('chromium');
  if (!program || !chromium)
    return provide('editorServers', { missing: describeMissingProgram(program ? 'chromium' : 'code-server') });

  const runDirectory = createDirectory();
  try {
    await runPackageTask(runDirectory, ...(isBenchmark ? [] : ['--fast']));
    const vsix = join(runDirectory, getVsixName(currentTarget));
    const servers = await Promise.all(
      Array.from({ length: config.maxWorkers }, (_, index) =>
        startServer(program, vsix, join(runDirectory, `${index}`), isBenchmark),
      ),
    );
    provide(
      'editorServers',
      servers.map(({ stop, ...server }) => ({ ...server, chromium })),
    );
    return () => Promise.all(servers.map(({ stop }) => stop())).then(() => removeDirectory(runDirectory));
  } catch (error) {
    await removeDirectory(runDirectory);
    throw error;
  }
}
