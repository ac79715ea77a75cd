import { join } from 'node:path';
import { createToolCallReply } from '../../test/support/deepseek';
import type { Editor } from '../../test/support/editor';
import { openExtension, waitForHostIdle } from '../editor';
import { joinGenerated } from '../generate/text';
import { defineBenchmark, measureMedians, runCount, waitForReplacement } from '../measure';
import { compareToBaseline } from '../report';
import { getLastCallTiming, measureToolMs } from '../turns';

/** 25 characters each, which is about 60 tokens a second. */
const chunkIntervalMs = 100;

/** What the editor and TypeScript need for an edit of `path`: find the symbol's references, reload the file, check it. */
const measureServerMs = (editor: Editor, change: { path: string; search: string; replace: string }) =>
  editor.runInHost(async ({ vscode, require }, { path, search, replace }) => {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.file(path));
    const requestErrors = () =>
      vscode.commands.executeCommand('typescript.tsserverRequest', 'semanticDiagnosticsSync', { file: document.uri });
    await requestErrors();
    const { line } = document.positionAt(document.getText().indexOf(search));
    const namePosition = new vscode.Position(line, 'export function '.length);
    const searchStartTime = performance.now();
    await vscode.commands.executeCommand('vscode.executeReferenceProvider', document.uri, namePosition);
    const startTime = performance.now();
    await new Promise<void>((resolve) => {
      const listener = vscode.workspace.onDidChangeTextDocument((event) => {
        if (event.document !== document) return;
        listener.dispose();
        resolve();
      });
      require('node:fs').writeFileSync(path, document.getText().replace(search, replace));
    });
    const reloadMs = performance.now() - startTime;
    await requestErrors();
    return { searchMs: startTime - searchStartTime, reloadMs, checkMs: performance.now() - startTime - reloadMs };
  }, change);

defineBenchmark('edit with TypeScript’s errors', async () => {
  const code = joinGenerated(500, (index) => `export function step${index}(): number { return 1 + ${index}; }`);
  const files = { 'tsconfig.json': '{}', 'code.ts': code, 'baseline.ts': code, 'plain.txt': code };
  const session = await openExtension('product', { files });
  const { editor } = session;
  let editCount = 0;
  const takeSample = async (errorPattern: RegExp) => {
    const change = { search: `+ ${++editCount}; }`, replace: `+ '${editCount}'; }` };
    const measureEdit = async (path: string, resultPattern: RegExp) => {
      const replacedAt = waitForReplacement(join(editor.workspace, path));
      const totalMs = await measureToolMs(
        session,
        createToolCallReply('edit_file', { path, ...change }, { pace: chunkIntervalMs }),
        resultPattern,
      );
      return { totalMs, writeMs: (await replacedAt) - getLastCallTiming(session).calledAt };
    };
    const { writeMs: plainWriteMs } = await measureEdit('plain.txt', /Edited/);
    const durations = await measureEdit('code.ts', errorPattern);
    await waitForHostIdle(editor);
    return {
      ...durations,
      plainWriteMs,
      ...(await measureServerMs(editor, { path: join(editor.workspace, 'baseline.ts'), ...change })),
    };
  };
  // The first check may time out while TypeScript loads the project.
  await takeSample(/Edited/);
  const { totalMs, writeMs, plainWriteMs, searchMs, reloadMs, checkMs } = await measureMedians(
    () => takeSample(/New errors/),
    runCount + 2,
  );
  return [
    compareToBaseline('a text file', plainWriteMs)('Edit with TypeScript’s errors, call to write', writeMs, 1.3),
    compareToBaseline('the check', checkMs)('Edit with TypeScript’s errors, call to next request', totalMs, 1.3),
    compareToBaseline('references, reload and check', searchMs + reloadMs + checkMs)(
      'The same, against the same work by the editor',
      totalMs,
      1.3,
    ),
  ];
});
