import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished } from 'vitest';
import {
  createToolCallReply,
  createToolCallsReply,
  createTextReply,
  getMessageText,
  listToolResults,
} from '../../support/deepseek';
import { openProject } from '../../support/editor/project';
import { writeFiles } from '../../support/directories';
import { startHttpReferenceServer, stdioReferenceServer } from '../../support/mcp';

// The default libraries take tsserver several times as long to load.
const compilerOptions = { lib: ['es5'], types: [] };
const files = {
  'tsconfig.json': JSON.stringify({ compilerOptions, include: ['*.ts'] }),
  'other/tsconfig.json': JSON.stringify({ compilerOptions }),
  'other/index.ts': 'export {};\n',
  'total.ts': 'export function total(): number {\r\n  return 1;\r\n}\r\n',
  'cart.ts': "import { total } from './total';\nexport const cart = total();\n",
  'report.ts': "import { total } from './total';\nexport const report = total();\n",
};
const sources = ['total.ts', 'cart.ts', 'report.ts'];

let api;
let editor;
const readWorkspaceFile = (name) => readFileSync(join(editor.workspace, name), 'utf8');

/** Starts tsserver on another project, so that the tool's timeout covers loading its project but not starting a process. */
const startTypeScriptServer = () =>
  expect
    .poll(() =>
      editor.runInHost(
        async ({ vscode }, path) => {
          const { uri } = await vscode.workspace.openTextDocument(path);
          return vscode.commands.executeCommand('typescript.tsserverRequest', 'semanticDiagnosticsSync', {
            file: uri,
          });
        },
        join(editor.workspace, 'other/index.ts'),
      ),
    )
    .toMatchObject({ body: [] });

afterEach(() => api.reset());

it('renames across three files with the real language server, and reverts it', async () => {
  ({ api, editor } = await openProject({ files, settings: { permissionMode: 'auto-approve' } }));
  await startTypeScriptServer();
  api.script(
    createToolCallReply('use_symbol', {
      action: 'rename',
      path: 'total.ts',
      line: 1,
      symbol: 'total',
      new_name: 'sum',
    }),
    createTextReply('Renamed.'),
  );
  await editor.send('Rename total');
  await editor.waitForAnswer('Renamed.');
  expect(listToolResults(api.requests[1]).at(-1)).toContain('Renamed total to sum in 3 files');
  expect(sources.map(readWorkspaceFile)).toEqual(sources.map((name) => files[name].replace(/(?<!\/)total/g, 'sum')));
  await editor.sidebar.getByRole('button', { name: 'Revert turn' }).click();
  await expect.poll(() => sources.map(readWorkspaceFile)).toEqual(sources.map((name) => files[name]));
  await editor.sidebar.getByRole('button', { name: 'Redo' }).waitFor();
});

it('sends the model the error that its edit caused, and shows it as the turn ends', async () => {
  api.script(
    createToolCallReply('edit_file', { path: 'total.ts', search: 'return 1', replace: "return 'one'" }),
    createTextReply('All good.'),
  );
  await editor.send('Break it');
  await editor.waitForAnswer('1 new error');
  expect(listToolResults(api.requests[1]).at(-1)).toContain(
    "total.ts:2: error: Type 'string' is not assignable to type 'number'.",
  );
  expect(
    await editor.runInHost(({ vscode }) => vscode.window.tabGroups.all.flatMap((group) => group.tabs).length),
  ).toBe(0);
});

it('reports the errors that a renamed export causes in files that are not open', async () => {
  api.script(
    createToolCallReply('edit_file', { path: 'total.ts', search: 'total()', replace: 'sum()' }),
    createTextReply('All good.'),
  );
  await editor.send('Rename it by hand');
  await editor.waitForAnswer('2 new errors');
  expect(listToolResults(api.requests[1]).at(-1)).toMatch(/cart\.ts:1: error: .*\nreport\.ts:1: error: /);
});

it('uses the reference MCP server over both transports, a workspace’s only after consent', async () => {
  writeFiles(editor.dataDirectory, {
    'mcp.json': JSON.stringify({ mcpServers: { web: await startHttpReferenceServer() } }),
  });
  onTestFinished(() => rmSync(join(editor.dataDirectory, 'mcp.json')));
  writeFiles(editor.workspace, { '.mcp.json': JSON.stringify({ mcpServers: { local: stdioReferenceServer } }) });
  const calls = ['web', 'local'].flatMap((server) => [
    [`mcp__${server}__get-sum`, { a: 2, b: 3 }],
    [`mcp__${server}__get-sum`, { a: 'two' }],
    [`mcp__${server}__get-tiny-image`, {}],
  ]);
  api.script(createToolCallsReply(calls), createTextReply('Both work.'));
  await editor.openNewChat();
  await editor.send('Try the servers');
  await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Start server' }).click();
  await editor.waitForAnswer('Both work.');

  const { messages } = api.requests[1];
  const results = [/is 5/, /^Error: /, /\[image\]/].map((result) => expect.stringMatching(result));
  expect(messages.slice(-7, -1).map(getMessageText)).toEqual([...results, ...results]);
  expect(messages.at(-1).content.filter(({ type }) => type === 'file')).toHaveLength(2);
  await editor.execute('deepseekAgent.openSettings');
  await editor.sidebar.getByRole('tab', { name: 'Tools' }).click();
  await expect.poll(() => editor.sidebar.getByText(/^Running ·/).count()).toBe(2);
});
