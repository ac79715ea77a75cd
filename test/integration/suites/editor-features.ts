import { afterEach, describe, expect, it } from 'vitest';
import { createErrorReply, createPausedReply, createTextReply, getMessageText } from '../../support/deepseek';
import { openProject } from '../../support/editor/project';

const method = '\ttotal(): number {\r\n\t\treturn 1 + 1;\r\n\t}';
const statement = "console.log(\r\n\t'cart',\r\n\tnew Cart().total(),\r\n);";
const cart = `class Cart {\r\n${method}\r\n}\r\n\r\n${statement}\r\nexport const tax = 21;\r\nalert(tax);\r\n`;
const files = {
  // The default libraries take tsserver several times as long to load.
  'tsconfig.json': JSON.stringify({ compilerOptions: { lib: ['es5'], types: [] } }),
  'my cart 车.ts': cart,
  'typed.ts': 'function twice(n: number) {\n  \n}\n',
  'notes.txt': 'one,\ntwo,\nthree\n',
};
const normalizeLineEndings = (text) => text.replaceAll('\r\n', '\n');

let api;
let editor;

/** Opens the file with the cursor before `from`, or with the text from there to the end of `to` selected. */
const openFileAt = async (name, from, to?) => {
  await editor.openFile(name);
  await editor.runInHost(
    async ({ vscode }, { from, to }) => {
      const { document } = vscode.window.activeTextEditor;
      const start = document.getText().indexOf(from);
      const end = to ? document.getText().indexOf(to) + to.length : start;
      const selection = new vscode.Range(document.positionAt(start), document.positionAt(end));
      await vscode.window.showTextDocument(document, { selection });
    },
    { from, to },
  );
};
const readDocumentText = (name) =>
  editor.runInHost(
    ({ vscode }, name) =>
      vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'file' && uri.path.endsWith(name)).getText(),
    name,
  );
const startCommand = (command) =>
  editor.runInHost(({ vscode }, id) => void vscode.commands.executeCommand(`deepseekAgent.${id}`), command);
const startRefactor = async (instruction = '') => {
  await startCommand('refactor');
  await editor.page.getByPlaceholder('For example: use early returns').waitFor();
  await editor.answerPrompt(instruction);
};
const getDiffTab = () => editor.page.getByRole('tab', { name: /proposed change/ });
const readGhostText = async () =>
  (await editor.page.locator('.ghost-text-decoration, .ghost-text-decoration-preview').allTextContents())
    .join('')
    .replaceAll('\u00a0', ' ');
const getStatusItem = () => editor.page.locator('.statusbar-item[id$=".suggestions"]');

afterEach(async () => {
  await editor.execute('notifications.clearAll');
  await editor.execute('notifications.hideList');
  api.reset();
});

it('shows ghost text after a pause, keeps it while the user types it, and accepts it with Tab', async () => {
  ({ api, editor } = await openProject({
    files,
    settings: { betaFeaturesEnabled: true, editorSuggestionsEnabled: true },
    editorSettings: {
      'editor.quickSuggestions': false,
      'editor.parameterHints.enabled': false,
      // The editor's default, which the later suites of this window need for the code tools.
      'typescript.tsserver.useSyntaxServer': 'auto',
    },
  }));
  api.respond(({ prompt }) => createTextReply(prompt.endsWith(' r') ? 'eturn add(n, n);\n}' : ''), 'fill');
  await openFileAt('typed.ts', '\n}');
  // A new editor starts to watch typing only once it is idle, or has been asked for a suggestion.
  await editor.execute('editor.action.inlineSuggest.trigger');
  await editor.page.keyboard.type('r');
  await expect.poll(readGhostText).toBe('eturn add(n, n);');
  await editor.page.keyboard.type('eturn add(n');
  await expect.poll(readGhostText).toBe(', n;');
  expect(api.listRequests('fill').at(-1)).toMatchObject({
    prompt: 'function twice(n: number) {\n  r',
    suffix: '\n}\n',
  });
  await editor.page.keyboard.press('Tab');
  await expect.poll(() => readDocumentText('typed.ts')).toBe('function twice(n: number) {\n  return add(n, n);\n}\n');
  await expect.poll(() => getStatusItem().innerText()).toMatch(/DeepSeek .*\$0\.0/);
});

it('discards a reply that arrives after the cursor has moved', async () => {
  const pausedReply = createPausedReply(createTextReply(' late'));
  api.respond(({ prompt }) => (prompt.endsWith(' //') ? pausedReply : createTextReply('')), 'fill');
  await editor.page.keyboard.type(' //');
  await pausedReply.reached;
  await editor.page.keyboard.press('Home');
  await pausedReply.closed;
  expect(await readGhostText()).toBe('');
  await editor.page.keyboard.press('End');
});

it('dismisses ghost text with Escape, and shows a failure only in the status bar', async () => {
  let reply = createTextReply(' doubled');
  api.respond(() => reply, 'fill');
  await editor.page.keyboard.type(' is');
  await expect.poll(readGhostText).toBe(' doubled');
  await editor.page.keyboard.press('Escape');
  await expect.poll(readGhostText).toBe('');
  reply = createErrorReply(402);
  await editor.page.keyboard.type('!');
  await getStatusItem().locator('.codicon-warning').waitFor();
  await expect.poll(() => getStatusItem().getAttribute('aria-label')).toContain('Insufficient Balance');
  await expect.poll(async () => (await editor.findNotifications('')).count()).toBe(0);
  await editor.execute('workbench.action.revertAndCloseActiveEditor');
});

it('suggests a message only on a click, cancels on a second, and accepts with Tab', async () => {
  const pausedReply = createPausedReply(createTextReply(' nothing'));
  api.scriptFor('plain', pausedReply, createTextReply(' the cart total.'));
  const button = editor.sidebar.getByRole('button', { name: 'Suggest message' });
  await editor.input.fill('Test');
  await button.click();
  await pausedReply.reached;
  await button.click();
  await pausedReply.closed;
  for (const [key, draft] of [
    ['Escape', 'Test'],
    ['Tab', 'Test the cart total.'],
  ]) {
    await button.click();
    await editor.sidebar.getByText('Test the cart total.').waitFor();
    await editor.page.keyboard.press(key);
    await editor.sidebar.getByText('Tab accepts').waitFor({ state: 'detached' });
    await expect.poll(() => editor.input.inputValue()).toBe(draft);
  }
  expect(api.listRequests('plain')).toHaveLength(2);
});

it('stops suggesting as soon as it is switched off', async () => {
  await editor.execute('deepseekAgent.openSettings');
  await editor.sidebar.getByRole('tab', { name: 'API' }).click();
  await editor.sidebar.getByLabel('Suggestions in the editor').uncheck();
  await editor.sidebar.getByLabel('Suggestions in the chat').uncheck();
  await getStatusItem().waitFor({ state: 'hidden' });
  await openFileAt('typed.ts', '\n}');
  await editor.execute('editor.action.inlineSuggest.trigger');
  expect(api.received).toEqual([]);
});

describe('the target of Complete and Refactor', () => {
  it.each([
    ['the selection', ['my cart 车.ts', '1 + ', '+ 1'], '1 + 1'],
    ['the whole file on a blank line', ['my cart 车.ts', '\r\nconsole'], cart],
    ['the smallest symbol', ['my cart 车.ts', 'return'], method],
    ['a variable with its keywords', ['my cart 车.ts', 'export'], 'export const tax = 21;'],
    ['the statement outside any symbol', ['my cart 车.ts', "cart',"], statement],
    ['a statement of one line', ['my cart 车.ts', 'alert'], 'alert(tax);'],
    ['the line if the file has no language server', ['notes.txt', 'wo,'], 'two,'],
  ] as const)('is %s', async (_, cursor, target) => {
    api.script(createTextReply(''));
    await openFileAt(...(cursor as [string, string]));
    await editor.execute('deepseekAgent.complete');
    expect(/Target:\n```\w+\n(.*)\n```/s.exec(getMessageText(api.listRequests('plain')[0].messages[1]))?.[1]).toBe(
      normalizeLineEndings(target),
    );
  });
});

it('shows a refactoring as a diff, applies it, and restores the text with one Undo', async () => {
  api.script(createTextReply('```ts\ntotal(): number {\n  return 2;\n}\n```'));
  await openFileAt('my cart 车.ts', 'return');
  await startRefactor('Fold the constant');
  await editor.page.locator('.monaco-diff-editor').getByText('return 2;').waitFor();
  expect(await readDocumentText('车.ts')).toBe(cart);
  await (await editor.waitForNotification('Apply this change')).getByRole('link', { name: 'Apply' }).click();
  await getDiffTab().waitFor({ state: 'detached' });
  await expect.poll(() => readDocumentText('车.ts')).toBe(cart.replace('1 + 1', '2'));
  await editor.page.keyboard.press('Control+z');
  await expect.poll(() => readDocumentText('车.ts')).toBe(cart);
  expect(getMessageText(api.listRequests('plain')[0].messages[1])).toContain('Instruction: Fold the constant');
});

it('never overwrites a document that changed meanwhile, and discards the proposal', async () => {
  const pausedReply = createPausedReply(createTextReply('alert(0);'));
  api.script(pausedReply);
  await openFileAt('my cart 车.ts', 'alert');
  await startRefactor();
  await pausedReply.reached;
  await editor.page.keyboard.type('void ');
  await expect.poll(() => readDocumentText('车.ts')).toContain('void alert');
  pausedReply.release();
  await editor.page.getByRole('button', { name: 'Apply Proposed Change' }).click();
  await editor.waitForNotification('The file has changed since you asked');
  await editor.page.getByRole('button', { name: 'Discard Proposed Change' }).click();
  await getDiffTab().waitFor({ state: 'detached' });
  await expect.poll(() => editor.page.getByText('Apply this change').filter({ visible: true }).count()).toBe(0);
  expect(await readDocumentText('车.ts')).toBe(cart.replace('alert', 'void alert'));
});

it('cancels a request from its notification', async () => {
  const pausedReply = createPausedReply(createTextReply('alert(0);'));
  api.script(pausedReply);
  await openFileAt('my cart 车.ts', 'alert');
  await startCommand('complete');
  await pausedReply.reached;
  await (await editor.waitForNotification('Completing the code')).getByRole('button', { name: 'Cancel' }).click();
  await pausedReply.closed;
  await expect.poll(() => getDiffTab().count()).toBe(0);
});

// Last, because an untitled file makes tsserver load the default libraries.
it('finds the symbol in a file that was never saved, and reports a reply that contains no code', async () => {
  api.script(createTextReply('```ts\n```'));
  await editor.runInHost(async ({ vscode }, content) => {
    const document = await vscode.workspace.openTextDocument({ language: 'typescript', content });
    await vscode.window.showTextDocument(document, { selection: new vscode.Range(2, 4, 2, 4) });
  }, cart);
  await startCommand('refactor');
  await editor.page.getByText('Refactor Cart.total').waitFor();
  await editor.answerPrompt('');
  await editor.waitForNotification('The reply held no code');
});
