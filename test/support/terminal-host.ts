import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll } from 'vitest';
import { getSharedBuild, getSharedBuildPath } from './shared-build';

const entryName = 'terminal-host.worker';

async function buildTerminalHost(outputDirectory: string) {
  const { createHostConfig, runBuilds } = await import('../../scripts/build/bundle.ts');
  const entryPath = join(import.meta.dirname, `../../src/adapters/shell/${entryName}.ts`);
  const config = createHostConfig({ [entryName]: entryPath }, outputDirectory);
  // Unlike a package, this bundle has no node-pty beside it.
  const paths = { 'node-pty': pathToFileURL(createRequire(import.meta.url).resolve('node-pty')).href };
  Object.assign(config.build!.rolldownOptions!.output!, { paths });
  await runBuilds([config]);
}

/** Bundles the terminal host before the suite's tests, and returns the bundle's path. */
export function prepareTerminalHost(): string {
  beforeAll(async () => void (await getSharedBuild(entryName, buildTerminalHost)));
  return join(getSharedBuildPath(entryName), `${entryName}.cjs`);
}
