import { globSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { brotliPlugin } from './scripts/build/brotli-plugin.ts';
import { devCacheDirectory } from './scripts/lib/programs.ts';
import { SlowFirstSequencer } from './scripts/lib/sequencer.ts';
import { createSummaryReporter } from './scripts/lib/summary-reporter.ts';
import { waitTimeoutMs } from './test/support/timeouts.ts';

type Options = NonNullable<TestProjectInlineConfiguration['test']>;

/** Only the root sets these, so that all projects share one Vite server and transform each module once. */
export const plugins = [svelte({ configFile: false }), brotliPlugin];

const createProject = (name: string, include: string, options: Options = {}): TestProjectInlineConfiguration => ({
  test: {
    name,
    include: [include],
    setupFiles: ['test/support/setup.ts'],
    server: { deps: { inline: [/\?brotli$/] } },
    // Tests get a scratch home, so they are told where the real one keeps its programs.
    env: { DEEPSEEK_AGENT_DEV_CACHE: devCacheDirectory },
    testTimeout: 2 * waitTimeoutMs,
    hookTimeout: 2 * waitTimeoutMs,
    expect: { poll: { timeout: waitTimeoutMs } },
    ...options,
  },
});

/** These files replace a module or a global that other modules keep, so each needs a new process. */
const isolatedFiles = globSync('test/{unit,application,contract}/**/*.test.ts', { cwd: import.meta.dirname })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /vi\.(mock|doMock|stubGlobal)\(/.test(readFileSync(`${import.meta.dirname}/${path}`, 'utf8')));

/** The other files share processes, so the application is loaded and compiled once per worker. */
const sharedProcess: Options = { isolate: false, exclude: [...defaultExclude, ...isolatedFiles] };

/** Each worker has its own code-server and home directory. Without `maxWorkers` in `options`, there is one worker. */
export const createEditorProject = (
  name: string,
  include: string,
  options: Options = {},
): TestProjectInlineConfiguration =>
  createProject(name, include, {
    globalSetup: ['test/support/editor/global-setup.ts'],
    setupFiles: ['test/support/setup.ts', 'test/support/editor/setup.ts'],
    maxWorkers: 1,
    sequence: { groupOrder: 1 },
    ...options,
  });

export default defineConfig({
  plugins,
  test: {
    globalSetup: ['test/support/global-setup.ts'],
    reporters: ['default', createSummaryReporter()],
    sequence: { sequencer: SlowFirstSequencer },
    // These tests spend about half of their time waiting for a disk or a process.
    maxWorkers: 2 * availableParallelism(),
    projects: [
      createProject('shared', 'test/{unit,application,contract,packaging,support}/**/*.test.ts', sharedProcess),
      createProject('isolated', `{${isolatedFiles.join()}}`),
      createEditorProject('integration', 'test/integration/**/*.test.ts', { maxWorkers: 2, isolate: false }),
      ...(process.argv.some((argument) => argument.includes('.scratch'))
        ? [createEditorProject('scratch', '.scratch/**/*.test.ts')]
        : []),
    ],
  },
});
