import { execSync } from 'node:child_process';
import { expect, onTestFinished, vi } from 'vitest';
import { createCommandReply, runGit } from '../../test/support/undo';
import { startUndoApp } from '../../test/support/undo-app';
import { runGitAsync } from '../baselines';
import { ensureWorkspace } from '../generate/workspace';
import { defineBenchmark, measureDurationMs, measureMedians, seed } from '../measure';
import { compareToBaseline } from '../report';

const appendToAllFiles = `git ls-files src | while read -r path; do echo '// changed' >> "$path"; done`;

/** Replacing a file whose blocks are not allocated yet costs much less, which would favour either side at random. */
const flushFileSystem = (cwd: string) => execSync('sync --file-system .', { cwd });

for (const fileCount of [5000, 50_000]) {
  const name = `Revert of ${fileCount.toLocaleString('en')} files`;
  defineBenchmark(name, async () => {
    const directory = await ensureWorkspace(seed, { fileCount, meanFileBytes: 1000, depth: 3, hasGit: true });
    onTestFinished(() => void runGit(directory, 'checkout', '--', '.'));
    const { app, runTurn } = await startUndoApp({}, { rootPaths: [directory] });
    const finishSpy = vi.spyOn(app.ports.snapshots, 'finishTurn');
    const { revertMs, checkoutMs } = await measureMedians(async () => {
      const finishedTurn = await runTurn([createCommandReply(appendToAllFiles)]);
      await finishSpy.mock.results.at(-1)?.value;
      flushFileSystem(directory);
      // Includes the plan that the user confirms.
      const revertMs = await measureDurationMs(finishedTurn.revertAndConfirm);
      expect(runGit(directory, 'status', '--porcelain')).toBe('');
      execSync(appendToAllFiles, { cwd: directory });
      flushFileSystem(directory);
      return { revertMs, checkoutMs: await measureDurationMs(() => runGitAsync(directory, 'checkout', '--', '.')) };
    });
    return [compareToBaseline('git checkout -- .', checkoutMs)(name, revertMs, 2)];
  });
}
