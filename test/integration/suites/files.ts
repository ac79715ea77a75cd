import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createToolCallsReply, createTextReply, listToolResults } from '../../support/deepseek';
import { createDocx, createDocxParagraph, createPdf } from '../../support/documents';
import { openProject } from '../../support/editor/project';
import { buildPatch } from '../../support/file-tools';
import { createNotebookJson, listCellSources } from '../../support/notebooks';

const encodeGbk = (text) => Buffer.from(text.replace('中文', '\xd6\xd0\xce\xc4').replace('新', '\xd0\xc2'), 'latin1');
const encodeUtf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const badlyFormatted = `[\n${Array.from({ length: 50 }, (_, index) => `{"n":   ${index}   },`).join('\n')}\n0]\n`;

it('edits files as the editor shows them, and changes no other byte', async () => {
  const { api, editor } = await openProject({
    settings: { permissionMode: 'full-access' },
    editorSettings: { 'files.encoding': 'gbk', 'editor.formatOnSave': true, 'files.trimTrailingWhitespace': true },
    files: {
      'a.py': encodeGbk('# 中文\nx = 1\n'),
      'app.rc': encodeUtf16('VERSION 1\r\n'),
      'Page.cs': '\uFEFF// café\r\n',
      'broken.txt': Buffer.from('x = 1 \x81\n', 'latin1'),
      'data.json': badlyFormatted,
      'n.ipynb': createNotebookJson(
        { source: ['a = 1'], outputs: [{ name: 'stdout', output_type: 'stream', text: ['输出'] }] },
        'b = "一"',
      ),
      'a.pdf': createPdf([['合同']]),
      'a.docx': createDocx(createDocxParagraph('需求')),
    },
  });
  const readBytes = (path) => readFileSync(join(editor.workspace, path));
  const buildEditCall = (path, search, replace): [string, unknown] => ['edit_file', { path, search, replace }];
  let turnCount = 0;
  const runToolCalls = async (...calls: [string, unknown][]) => {
    const answer = `Finished turn ${++turnCount}.`;
    api.script(createToolCallsReply(calls), createTextReply(answer));
    await editor.send('Go on');
    await editor.waitForAnswer(answer);
    return listToolResults(api.requests.at(-1)).slice(-calls.length);
  };

  const readResults = await runToolCalls(
    ['read_file', { path: 'a.py' }],
    ['read_file', { path: 'app.rc' }],
    ['read_file', { path: 'Page.cs' }],
    ['search_content', { query: '中文' }],
    ['search_content', { query: 'version' }],
  );
  expect(readResults.slice(0, 3)).toEqual(['1: # 中文\n2: x = 1', '1: VERSION 1', '1: // café']);
  expect(readResults.slice(3)).toEqual([
    expect.stringContaining('a.py\n1: # 中文'),
    expect.stringContaining('app.rc\n1: VERSION 1'),
  ]);

  const [unencodable, undecodable] = await runToolCalls(
    buildEditCall('a.py', '1', '😀'),
    buildEditCall('broken.txt', '1', '2'),
    buildEditCall('a.py', 'x = 1', 'x = 2  # 新'),
    buildEditCall('app.rc', '1', '2'),
    buildEditCall('Page.cs', 'café', 'thé'),
    ['create_file', { path: 'Page.cs', content: '// 😀\n' }],
  );
  expect([unencodable, undecodable]).toEqual([
    expect.stringContaining('cannot hold 😀'),
    expect.stringContaining('opens it as gbk'),
  ]);
  expect(readBytes('broken.txt').toString('latin1')).toBe('x = 1 \x81\n');
  expect([readBytes('a.py'), readBytes('app.rc')]).toEqual([
    encodeGbk('# 中文\nx = 2  # 新\n'),
    encodeUtf16('VERSION 2\r\n'),
  ]);
  expect(readBytes('Page.cs').toString()).toBe('\uFEFF// 😀\r\n');

  // code-server is a remote host, so it has no trash.
  const [unread, deleted] = await runToolCalls(
    ['create_file', { file_path: 'DATA.json', content: '[]' }],
    ['delete_path', { path: 'broken.txt' }],
  );
  expect(unread).toContain('data.json already exists and has not been read in full');
  expect(deleted).toContain('Deleted broken.txt permanently');
  expect(existsSync(join(editor.workspace, 'broken.txt'))).toBe(false);

  const readActiveDocument = () =>
    editor.runInHost(({ vscode }) => {
      const { document } = vscode.window.activeTextEditor!;
      return { text: document.getText(), unsaved: document.isDirty };
    });
  const insertText = (text) =>
    editor.runInHost(
      ({ vscode }, typed) =>
        vscode.window.activeTextEditor!.edit((change) => change.insert(new vscode.Position(1, 0), typed)),
      text,
    );
  await editor.openFile('data.json');
  // Format-on-save does nothing until the JSON language server has registered its formatter.
  await expect
    .poll(() =>
      editor.runInHost(({ vscode }) =>
        vscode.commands.executeCommand(
          'vscode.executeFormatDocumentProvider',
          vscode.window.activeTextEditor!.document.uri,
        ),
      ),
    )
    .toBeTruthy();
  await insertText('"mine",  \n');
  const [searchResult] = await runToolCalls(
    ['search_content', { query: 'mine' }],
    buildEditCall('data.json', '   10   ', '   100   '),
    ['apply_patch', buildPatch('*** Update File: data.json', ' {"n":   100   },', '-{"n":   11   },')],
  );
  const text = badlyFormatted.replace('[\n', '[\n"mine",  \n').replace('10   },\n{"n":   11', '100');
  expect(searchResult).toContain('data.json\n2: "mine",');
  expect(readBytes('data.json').toString()).toBe(text);
  await expect.poll(readActiveDocument).toEqual({ text, unsaved: false });

  // The user's next save has no conflict. It also proves that format-on-save was active during the edits above.
  await insertText('"more",\n');
  expect(await editor.runInHost(({ vscode }) => vscode.window.activeTextEditor!.document.save())).toBe(true);
  expect(readBytes('data.json').toString()).toMatch(/"more",\n\s*"mine",\n/);

  expect(await runToolCalls(['read_file', { path: 'a.pdf' }], ['read_file', { path: 'a.docx' }])).toEqual([
    '1: [Page 1]\n2: 合同',
    '1: 需求',
  ]);

  // A notebook is UTF-8 in spite of `files.encoding`, and an edit of one cell keeps the unsaved text of another.
  await editor.runInHost(
    async ({ vscode }, path) => {
      const notebook = await vscode.workspace.openNotebookDocument(vscode.Uri.file(path));
      await vscode.window.showNotebookDocument(notebook);
      const edit = new vscode.WorkspaceEdit();
      edit.insert(notebook.cellAt(0).document.uri, new vscode.Position(0, 5), '  # 我的');
      await vscode.workspace.applyEdit(edit);
    },
    join(editor.workspace, 'n.ipynb'),
  );
  const readNotebook = () =>
    editor.runInHost(({ vscode }) => {
      const [notebook] = vscode.workspace.notebookDocuments;
      return { sources: notebook.getCells().map(({ document }) => document.getText()), unsaved: notebook.isDirty };
    });
  await expect.poll(readNotebook).toMatchObject({ unsaved: true });
  await editor.page.locator('.notebook-editor .view-line', { hasText: '一' }).click();
  await editor.page.keyboard.press('Control+A');
  await editor.sidebar.getByRole('button', { name: 'n.ipynb[2]:1', exact: true }).waitFor();

  const [notebookView, editResult] = await runToolCalls(
    ['read_file', { path: 'n.ipynb' }],
    buildEditCall('n.ipynb', '"一"', '"二"'),
  );
  expect(notebookView).toContain('2: a = 1  # 我的\n3: [Output of cell 1]\n4: 输出');
  expect(editResult).not.toContain('error');
  const sources = ['a = 1  # 我的', 'b = "二"'];
  expect(listCellSources(readBytes('n.ipynb').toString())).toEqual(sources);
  expect(readBytes('n.ipynb').toString()).toContain('输出');
  await expect.poll(readNotebook).toEqual({ sources, unsaved: false });

  await editor.sidebar.getByRole('button', { name: 'Revert turn' }).last().click();
  await expect.poll(readNotebook).toEqual({ sources: ['a = 1  # 我的', 'b = "一"'], unsaved: false });
});
