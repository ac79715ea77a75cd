import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { inject } from 'vitest';
import { createDirectory } from './directories';

/** Calls `build` unless another file of this test run has built `name`. Returns the directory of the output. */
export async function getSharedBuild(name: string, build: (outputDirectory: string) => Promise<unknown>) {
  const outputDirectory = getSharedBuildPath(name);
  if (existsSync(outputDirectory)) return outputDirectory;
  const tempDirectory = createDirectory(inject('buildDirectory'));
  await build(tempDirectory);
  // This fails if another file has finished the same build first.
  attempt(() => renameSync(tempDirectory, outputDirectory));
  return outputDirectory;
}

export const getSharedBuildPath = (name: string): string => join(inject('buildDirectory'), name);
