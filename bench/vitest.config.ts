import { defineConfig } from 'vitest/config';
import { projectRoot } from '../scripts/lib/project.ts';
import { createEditorProject, plugins } from '../vitest.config.ts';
import { createTableReporter } from './report.ts';

// Benchmarks run serially as tests, so that they can use the tests' editor, scripted server and temporary directories.
const { test } = createEditorProject('bench', 'bench/rows/*.ts', {
  testTimeout: Number(process.env.BENCH_TIMEOUT_MINUTES ?? 30) * 60_000,
});

export default defineConfig({
  root: projectRoot,
  plugins,
  test: {
    ...test,
    globalSetup: ['test/support/global-setup.ts', 'test/support/editor/global-setup.ts'],
    reporters: ['default', createTableReporter()],
  },
});
