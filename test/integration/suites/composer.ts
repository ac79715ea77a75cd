import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeAll, expect, it } from 'vitest';
import { createErrorReply, createPausedReply, createTextReply, getMessageText } from '../../support/deepseek';
import { getSharedServer } from '../../support/editor';
import { openProject } from '../../support/editor/project';
import { createDirectory, writeFiles } from '../../support/directories';
import { createPng } from '../../support/images';
import { findFilesContaining } from '../../support/storage/data-directory';

let api;
let editor;
let secondWindow;
const getButton = (name) => editor.sidebar.getByRole('button', { name, exact: true });
const getOption = (name) => editor.sidebar.getByRole('listbox').getByRole('option', { name });
const expectInputValue = (text) => expect.poll(() => editor.input.inputValue()).toBe(text);
const waitForStoredDraft = (text) =>
  expect
    .poll(() => findFilesContaining(join(editor.dataDirectory, 'history', '.drafts'), text))
    .toEqual([expect.stringMatching(/draft\.json$/)]);
const getLastMessage = () => api.requests.at(-1).messages.at(-1);
/** Tab and Enter pick the first suggestion, and the list for an earlier keystroke can contain the same file. */
const waitForFirstOption = (name) => expect.poll(() => getOption(/./).first().innerText()).toContain(name);

const pasteImage = (bytes) =>
  editor.input.evaluate(
    (input, numbers) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(numbers)], 'image.png', { type: 'image/png' }));
      input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    },
    [...bytes],
  );

/** Enter as an input method sends it: while composing, and just after. */
const pressImeEnter = async () => {
  await editor.input.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await editor.input.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
};

beforeAll(async () => {
  ({ api, editor } = await openProject({
    files: {
      'My Docs/plan (v2).md': 'The plan',
      'cart.txt': 'one\ntwo\nthree\n',
      'price.txt': 'old price\n',
      'notes.txt': 'Some notes',
    },
    dataFiles: { 'instructions/commit.md': '---\ndescription: For commits\n---\nSign off.' },
  }));
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'First']]) {
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], {
      cwd: editor.workspace,
      stdio: 'pipe',
    });
  }
  writeFiles(editor.workspace, { 'price.txt': 'new price\n' });
});
afterEach(() => api.reset());

it('sends a file, a selection, a diff, an instruction and a pasted image after a reload', async () => {
  await editor.openFile('notes.txt');
  await editor.execute('deepseekAgent.addFileToChat');
  await editor.runInHost(
    async ({ vscode }, file) =>
      void (await vscode.window.showTextDocument(vscode.Uri.file(file), { selection: new vscode.Range(1, 0, 2, 0) })),
    join(editor.workspace, 'cart.txt'),
  );
  await editor.execute('deepseekAgent.addSelectionToChat');
  await editor.execute('deepseekAgent.reviewChanges');
  await expect.poll(() => editor.input.inputValue()).toContain('Review these changes');
  await editor.execute('workbench.action.closeAllEditors');

  await editor.input.fill('./comm');
  await getOption(/^commit/).click();
  await expectInputValue('./@instructions/global/commit.md ');
  await editor.input.pressSequentially('@plan');
  await waitForFirstOption('plan (v2).md');
  await editor.input.press('Tab');
  await getButton('Remove plan (v2).md').waitFor();
  await editor.input.pressSequentially('explain this');
  await pasteImage(createPng(640, 480));
  await getButton('View image.png').waitFor();
  await waitForStoredDraft('explain this');

  await editor.reload();
  await editor.openSidebar();
  const text = './@instructions/global/commit.md ./My Docs/plan (v2).md explain this';
  await expectInputValue(text);
  api.scriptFor('upload', createErrorReply(400, 'User storage quota exceeded'));
  await editor.input.press('Enter');
  await editor.sidebar.getByRole('alert').getByText('image.png could not be uploaded').waitFor();
  await expectInputValue(text);

  api.script(createTextReply('Seen it all.'));
  await editor.input.press('Enter');
  await editor.waitForAnswer('Seen it all.');
  await expectInputValue('');
  const sentText = getMessageText(getLastMessage());
  for (const part of ['Sign off.', 'Some notes', 'lines="2-2">\ntwo\n', '-old price\n+new price', 'The plan'])
    expect(sentText).toContain(part);
  expect(sentText.match(/<attachment /g)).toHaveLength(4);
  expect(sentText.endsWith(`\n\n${text}`)).toBe(true);
  expect(getLastMessage().content.at(-1)).toEqual({ type: 'file', file_id: [...api.files().keys()][0] });
});

it('shows the sent image in a viewer that zooms, closes and moves to the editor area', async () => {
  const viewer = editor.sidebar.getByRole('dialog', { name: 'image.png' });
  const getImageWidth = async () => (await viewer.getByRole('img', { name: 'image.png' }).boundingBox()).width;
  await getButton('View image.png').click();
  await expect.poll(getImageWidth).toBeGreaterThan(100);
  await expect.poll(getImageWidth).toBeLessThan((await viewer.boundingBox()).width);
  const fittedWidth = await getImageWidth();
  await viewer.press('+');
  await expect.poll(getImageWidth).toBeCloseTo(fittedWidth * 1.25, 0);
  await viewer.press('0');
  await expect.poll(getImageWidth).toBe(fittedWidth);
  await viewer.press('Escape');
  await viewer.waitFor({ state: 'detached' });

  await getButton('View image.png').click();
  await getButton('Open in the editor area').click();
  await editor.page.getByRole('tab', { name: /^image\.png/ }).waitFor();
  await editor.execute('workbench.action.closeAllEditors');
});

it('neither sends, guides nor picks on the Enter of an input method', async () => {
  const pausedReply = createPausedReply(createTextReply('Thinking it over'));
  api.script(pausedReply, createTextReply('Guided.'));
  await editor.openNewChat();
  await editor.input.fill('./no');
  await getOption(/^notes\.txt/).waitFor();
  await pressImeEnter();
  await expectInputValue('./no');

  await editor.input.fill('你好');
  await pressImeEnter();
  await editor.input.press('Shift+Enter');
  await expectInputValue('你好\n');
  await editor.input.press('Enter');
  await editor.sidebar.getByRole('log').getByText('Thinking it over').waitFor();
  await getButton('Stop generation').waitFor();

  await editor.input.fill('换个方向');
  await pressImeEnter();
  await expectInputValue('换个方向');
  await editor.page.keyboard.down('Control');
  await getButton('Queue').waitFor();
  await editor.page.keyboard.up('Control');
  await getButton('Guide').waitFor();
  await editor.input.press('Enter');
  await editor.waitForAnswer('Guided.');
  expect(api.requests.map(({ messages }) => getMessageText(messages.at(-1)).trim())).toEqual([
    '你好',
    expect.stringContaining('换个方向'),
  ]);
});

it('keeps what is typed right after the first message, and each chat its own draft', async () => {
  api.script(createTextReply('Answered.'));
  await editor.openNewChat();
  await editor.input.pressSequentially('First\nand more');
  await editor.waitForAnswer('Answered.');
  await expectInputValue('and more');
  await editor.openNewChat();
  await expectInputValue('');
  await editor.input.press('ArrowUp');
  await expectInputValue('First');
  await editor.execute('deepseekAgent.showHistory');
  await editor.sidebar
    .getByRole('button', { name: /^First/ })
    .first()
    .click();
  await expectInputValue('and more');
});

it('sends a word after @ as typed, and picks a suggestion only after an arrow key', async () => {
  api.script(createTextReply('No need.'));
  await editor.input.fill('Should I add @Note');
  await getOption(/^notes\.txt/).waitFor();
  await editor.input.press('Enter');
  await editor.waitForAnswer('No need.');
  expect(getMessageText(getLastMessage())).toMatch(/Should I add @Note$/);

  await editor.input.fill('@note');
  await getOption(/^notes\.txt/).waitFor();
  await editor.input.press('ArrowDown');
  await editor.input.press('Enter');
  await expectInputValue('./notes.txt ');
  await editor.input.fill('');
});

it('attaches a path again when it is retyped, undone or recalled', async () => {
  const chip = getButton('Remove notes.txt');
  await editor.input.fill('./note');
  await getOption(/^notes\.txt/).waitFor();
  await editor.input.press('Enter');
  await chip.waitFor();
  await editor.input.press('Backspace');
  for (const restoringKey of ['t', 'Control+z']) {
    await editor.input.press('Backspace');
    await chip.waitFor({ state: 'detached' });
    await editor.input.press(restoringKey);
    await chip.waitFor();
  }
  api.script(createTextReply('Read once.'), createTextReply('Read twice.'));
  await editor.input.press('End');
  await editor.input.pressSequentially(' please\n');
  await editor.waitForAnswer('Read once.');
  await expectInputValue('');
  writeFiles(editor.workspace, { 'notes.txt': 'Newer notes' });
  await editor.input.press('ArrowUp');
  await chip.waitFor();
  await editor.input.press('Enter');
  await editor.waitForAnswer('Read twice.');
  expect(getMessageText(getLastMessage())).toContain('Newer notes');
});

it('runs a command that ends in a full-width space', async () => {
  await editor.openNewChat();
  await editor.input.fill('/Compact\u3000');
  await editor.input.press('Enter');
  await editor.sidebar
    .getByRole('alert')
    .getByText(/compact/i)
    .waitFor();
  await expectInputValue('');
  expect(api.requests).toEqual([]);
});

it('keeps a refused message, with the cause', async () => {
  await editor.input.fill('../');
  await editor.sidebar.getByRole('alert').getByText('../ are not allowed').waitFor();
  await editor.input.fill('@notes');
  await getOption(/^notes\.txt/).click();
  await getButton('Remove notes.txt').waitFor();
  await editor.runInHost(({ require }, file) => require('node:fs').rmSync(file), join(editor.workspace, 'notes.txt'));
  await editor.input.press('Enter');
  await editor.sidebar.getByRole('alert').getByText('./notes.txt no longer exists').waitFor();
  await expectInputValue('./notes.txt ');
  await editor.input.fill('');
  await getButton('Remove notes.txt').waitFor({ state: 'detached' });
});

it('attaches what is dropped or picked with +, and keeps what is typed during an upload', async () => {
  const upload = createPausedReply({});
  api.scriptFor('upload', upload);
  api.script(createTextReply('Got them.'));
  await editor.input.fill('/ne');
  await getOption(/^\/new/).click();
  await editor.sidebar.getByText('What shall we work on?').waitFor();
  await editor.input.fill('');
  await editor.input.evaluate(
    (input, uri) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.setData('text/uri-list', uri);
      input.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    pathToFileURL(join(editor.workspace, 'My Docs/plan (v2).md')).href,
  );
  await getButton('Remove plan (v2).md').waitFor();
  writeFiles(editor.workspace, { 'chart.png': createPng() });
  await getButton('Attach files or images').click();
  await editor.page.locator('.quick-input-list').getByText('chart.png').click();
  await getButton('Remove chart.png').waitFor();

  await editor.send('Compare');
  await upload.reached;
  await editor.input.pressSequentially('next');
  upload.release();
  await editor.waitForAnswer('Got them.');
  await expectInputValue('next');
  expect(getMessageText(getLastMessage())).toMatch(/The plan[^]*Compare$/);
  await expect.poll(() => getButton('Remove chart.png').count()).toBe(0);
  await editor.input.fill('');
});

it('adds the text that is selected in a terminal, and leaves an image on the clipboard', async () => {
  await editor.page.evaluate(
    (bytes) =>
      navigator.clipboard.write([
        new ClipboardItem({ 'image/png': new Blob([new Uint8Array(bytes)], { type: 'image/png' }) }),
      ]),
    [...createPng()],
  );
  await editor.runInHost(({ vscode }) => {
    const output = new vscode.EventEmitter();
    const pty = { onDidWrite: output.event, open: () => output.fire('Build failed'), close: () => output.dispose() };
    vscode.window.createTerminal({ name: 'build', pty }).show();
  });
  await expect
    .poll(async () => {
      await editor.execute('workbench.action.terminal.selectAll');
      await editor.execute('deepseekAgent.addTerminalSelectionToChat');
      return getButton('Remove Terminal output').count();
    })
    .toBeGreaterThan(0);
  await expect
    .poll(() => editor.page.evaluate(async () => (await navigator.clipboard.read())[0]?.types))
    .toEqual(['image/png']);
  api.script(createTextReply('I see why.'));
  await editor.send('Why?');
  await editor.waitForAnswer('I see why.');
  expect(getMessageText(getLastMessage())).toContain('Build failed');
});

it('offers Fix with DeepSeek for a problem, and shows the active file as a chip', async () => {
  await editor.openFile('price.txt');
  await getButton('Remove price.txt').waitFor();
  await editor.runInHost(async ({ vscode }) => {
    const { uri } = vscode.window.activeTextEditor.document;
    const range = new vscode.Range(0, 0, 0, 3);
    vscode.languages.createDiagnosticCollection().set(uri, [new vscode.Diagnostic(range, 'The price is wrong')]);
    const actions = await vscode.commands.executeCommand('vscode.executeCodeActionProvider', uri, range);
    const { command } = actions.find(({ title }) => title === 'Fix with DeepSeek');
    await vscode.commands.executeCommand(command.command, ...command.arguments);
  });
  await expectInputValue('Fix this problem at price.txt:1: The price is wrong');
  await getButton('Remove price.txt:1').waitFor();
});

it('keeps a message that is refused because another window deleted its chat', async () => {
  await editor.openNewChat();
  api.script(createTextReply('Answered.'));
  await editor.send('To be deleted');
  await editor.waitForAnswer('Answered.');

  secondWindow = await editor.openNewWindow(createDirectory(getSharedServer().scratch));
  await secondWindow.setKey(api.key);
  await secondWindow.execute('deepseekAgent.showHistory');
  await secondWindow.sidebar
    .getByRole('button', { name: /^To be deleted/ })
    .first()
    .press('Delete');
  await secondWindow.page
    .locator('.monaco-dialog-box')
    .getByRole('button', { name: /^Delete/ })
    .click();
  await secondWindow.sidebar.getByRole('button', { name: 'Undo' }).waitFor();

  await editor.send('Unsent text');
  await editor.sidebar.getByText('This chat no longer exists.').first().waitFor();
  await editor.openNewChat();
  await expectInputValue('Unsent text');
});

it('keeps the drafts of two windows on two projects apart, and moves one on request', async () => {
  await editor.openNewChat();
  await editor.input.fill('For project A');
  await pasteImage(createPng());
  await getButton('Remove image.png').waitFor();

  await secondWindow.openNewChat();
  api.script(createTextReply('Answer for B.'));
  await secondWindow.input.pressSequentially('From project B\n');
  await secondWindow.waitForAnswer('Answer for B.');
  expect(getLastMessage().content).toBe('From project B');

  await editor.input.pressSequentially(', typed last');
  await waitForStoredDraft('typed last');
  await editor.reload();
  await editor.openSidebar();
  await expectInputValue('For project A, typed last');
  await getButton('Remove image.png').waitFor();

  await secondWindow.runCommand('DeepSeek Agent: Restore Unsent Draft');
  await secondWindow.page.locator('.quick-input-list').getByText('For project A, typed last').click();
  await expect.poll(() => secondWindow.input.inputValue()).toBe('For project A, typed last');
  await secondWindow.sidebar.getByRole('button', { name: 'View image.png' }).waitFor();
});
