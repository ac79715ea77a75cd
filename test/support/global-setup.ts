import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { createDirectory, removeDirectory } from './directories';

declare module 'vitest' {
  interface ProvidedContext {
    /** Holds the bundles that the files of one test run share. */
    buildDirectory: string;
  }
}

export default function setUpBuildDirectory({ provide, config }: TestProject) {
  const buildDirectory = createDirectory();
  provide('buildDirectory', buildDirectory);
  // Inherited by the workers, their threads and child processes, and the editors. Benchmarks run as users do, without it.
  if (config.name !== 'bench') process.env.NODE_COMPILE_CACHE = join(buildDirectory, 'compile-cache');
  return () => removeDirectory(buildDirectory);
}
