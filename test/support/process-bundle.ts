import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll } from 'vitest';
import { brotliPlugin } from '../../scripts/build/brotli-plugin.ts';
import { createHostConfig } from '../../scripts/build/bundle.ts';
import { nativePackages } from '../../scripts/build/native-packages.ts';
import { createDirectory, removeDirectory, writeFiles } from './directories';
import { buildWorker } from './snapshots';

/** Bundles `test/support/<entryName>.ts` before the file's tests, to run in a child process. Returns the bundle's path. */
export function useProcessBundle(entryName: string): string {
  const outputDirectory = createDirectory();
  afterAll(() => removeDirectory(outputDirectory));
  beforeAll(async () => {
    const snapshotsModule = `
      import { Worker } from 'node:worker_threads';
      import { createSnapshotPorts } from '../../src/adapters/snapshots';
      export const createTestSnapshots = (dataDirectory, documents) =>
        createSnapshotPorts(dataDirectory, documents, (workerData) =>
          new Worker(${JSON.stringify(await buildWorker())}, { workerData }));`;
    await build({
      configFile: false,
      logLevel: 'error',
      plugins: [
        brotliPlugin,
        { name: 'worker', load: (id) => (id.endsWith('test/support/snapshots.ts') ? snapshotsModule : null) },
      ],
      ssr: { noExternal: true, external: nativePackages },
      resolve: createHostConfig({}, outputDirectory).resolve,
      build: { ssr: join(import.meta.dirname, `${entryName}.ts`), outDir: outputDirectory },
    });
    writeFiles(outputDirectory, { 'package.json': '{"type": "module"}' });
    symlinkSync(join(import.meta.dirname, '../../node_modules'), join(outputDirectory, 'node_modules'), 'junction');
  });
  return join(outputDirectory, `${basename(entryName)}.js`);
}
