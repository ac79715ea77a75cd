import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { createToolCallReply, createErrorReply, createTextReply } from '../../support/deepseek';
import { openProject } from '../../support/editor/project';
import { listAxeViolations } from '../../support/editor/axe';
import { createDirectory, writeFiles } from '../../support/directories';
import { listLegacyViolations } from '../../support/legacy-rules';

const uri = 'file:///home/user/shop';
const workspace = {
  workspaceUri: uri,
  workspaceBinding: {
    schemaVersion: 1,
    uri,
    name: 'shop',
    revision: '0'.repeat(24),
    folders: [{ uri, name: 'shop', alias: 'shop', scheme: 'file' }],
    capabilities: { files: true, search: true, git: true, terminal: true },
  },
};

/** A chat's files as the legacy extension writes them. */
const buildLegacyChatFiles = (id, daysOld, exchanges) => {
  const time = Date.now() - daysOld * 86_400_000;
  const messages = exchanges.flatMap(([question, answer], turn) => [
    { id: `${id}-q${turn}`, role: 'user', content: question, generationId: `${id}-${turn}` },
    {
      id: `${id}-a${turn}`,
      role: 'assistant',
      content: answer,
      generationId: `${id}-${turn}`,
      generationStatus: 'completed',
    },
  ]);
  const conversation = {
    schemaVersion: 2,
    id,
    title: exchanges[0][0],
    createdAt: time,
    updatedAt: time,
    model: 'deepseek-flash',
    ...workspace,
  };
  return {
    [`history/${id}/manifest.json`]: JSON.stringify({ storageSchemaVersion: 1, conversation, chunks: 1 }),
    [`history/${id}/0.json`]: JSON.stringify(messages),
  };
};

const dataFiles = {
  ...buildLegacyChatFiles('banner', 0, [['Style the banner', 'It is teal now.']]),
  'history/banner/draft/draft.json': JSON.stringify({ draft: { draft: 'And the footer?', conversationId: 'banner' } }),
  'history/banner/checkpoint.json': JSON.stringify({
    schemaVersion: 3,
    revision: 2,
    conversationId: 'banner',
    generationId: 'banner-1',
    status: 'running_tool',
    userMessage: { id: 'banner-q1', role: 'user', content: 'Save it', generationId: 'banner-1' },
    content: 'Writing the stylesheet.',
    timeline: [
      { id: 'e1', type: 'content', content: 'Writing the stylesheet.' },
      { id: 'e2', type: 'tool-group', round: 1, toolCallIds: ['call_1'] },
    ],
    toolCalls: [
      { toolCallId: 'call_1', toolName: 'create_file', arguments: '{"path":"a.css"}', round: 1, status: 'running' },
    ],
    queue: [{ clientRequestId: 'r1', text: 'Then a dark version', queuedAt: 1 }],
    updatedAt: Date.now(),
    ...workspace,
  }),
  ...buildLegacyChatFiles(
    'long',
    3,
    Array.from({ length: 30 }, (_, turn) => [
      `Question ${turn}`,
      turn === 2 ? '这里用**防抖**更合适。' : `Answer ${turn}`,
    ]),
  ),
  ...Object.assign(
    {},
    ...Array.from({ length: 60 }, (_, index) =>
      buildLegacyChatFiles(`old${index}`, 100 + index, [[`Old chat ${index}`, 'Yes.']]),
    ),
  ),
};

let api;
let editor;
const getButton = (name) => editor.sidebar.getByRole('button', { name, exact: true });
const getEntries = () => editor.sidebar.getByRole('listitem').filter({ visible: true });
const getEntry = (hasText) => getEntries().filter({ hasText });
const getVisibleText = (text) => editor.sidebar.getByText(text).filter({ visible: true }).first();
const showHistory = () => editor.execute('deepseekAgent.showHistory');
const confirmDialog = (name) =>
  editor.page.locator('.monaco-dialog-box').getByRole('button', { name, exact: true }).click();

it('lists the legacy extension’s chats by date, a page at a time', async () => {
  ({ api, editor } = await openProject({ dataFiles }));
  await showHistory();
  await editor.sidebar.getByRole('heading', { name: 'Previous 7 days' }).waitFor();
  await expect.poll(() => getEntries().count()).toBe(50);
  await expect.poll(() => getEntries().first().innerText()).toMatch(/Style the banner\s+Interrupted\s+·\s+shop/);
  await expect.poll(() => listAxeViolations(editor.sidebar)).toEqual([]);
  await getEntries().last().hover();
  await editor.page.mouse.wheel(0, 1000);
  await expect.poll(() => getEntries().count()).toBe(62);
});

it('opens a legacy chat with its draft and interrupted turn, and continues it', async () => {
  await getEntry('Style the banner').click();
  for (const text of ['It is teal now.', 'Writing the stylesheet.', 'Interrupted', 'Then a dark version'])
    await getVisibleText(text).waitFor();
  await expect.poll(() => editor.input.inputValue()).toBe('And the footer?');

  api.script(createTextReply('The footer matches.'));
  await getButton('Continue in this workspace').click();
  await getButton('Continue in this workspace').waitFor({ state: 'detached' });
  await editor.input.press('Enter');
  await getVisibleText('The footer matches.').waitFor();
  await getButton('Send').waitFor();
  expect(JSON.stringify(api.requests[0].messages)).toContain('It is teal now.');
});

it('finds Chinese text across a bold delimiter, and opens the chat at its turn', async () => {
  await showHistory();
  await editor.sidebar.getByRole('searchbox').fill('用防抖');
  await expect.poll(() => getEntries().locator('mark').allInnerTexts()).toEqual(['用防抖']);
  await editor.page.keyboard.press('ArrowDown');
  await editor.page.keyboard.press('Enter');
  const matchedText = editor.sidebar.getByRole('log').getByText('这里用防抖更合适。');
  const isInViewport = (element) =>
    ((box) => box.top >= 0 && box.bottom <= innerHeight)(element.getBoundingClientRect());
  await expect.poll(() => matchedText.evaluate(isInViewport)).toBe(true);
});

it('keeps the search, and focuses a control on each screen', async () => {
  const isFocused = (locator) => locator.evaluate((element) => element.matches(':focus') && document.hasFocus());
  const searchBox = editor.sidebar.getByRole('searchbox');
  await editor.page
    .locator('.part.sidebar')
    .getByRole('button', { name: /Show History/ })
    .click();
  await expect.poll(() => isFocused(searchBox)).toBe(true);
  await expect.poll(() => searchBox.inputValue()).toBe('用防抖');
  await searchBox.fill('');
  await getEntry('Style the banner').click();
  await expect.poll(() => isFocused(editor.input)).toBe(true);
  await editor.runCommand('DeepSeek Agent: Show History');
  await expect.poll(() => isFocused(searchBox)).toBe(true);
  await getButton('Back to chat').click();
  await expect.poll(() => isFocused(editor.input)).toBe(true);
});

it('typesets a formula, links a unique file name, and dismisses an error banner when the next turn starts', async () => {
  writeFiles(editor.workspace, { 'billing/invoice.txt': '' });
  const answer = String.raw`\(a*b + c*d\) in __init__.py, see missing.txt:7 and invoice.txt:7`;
  api.script(createTextReply(answer), createTextReply('Next answer.'));
  await editor.send('Formula?');
  await editor.sidebar.locator('math').waitFor();
  await getButton('Send').waitFor();
  const link = editor.sidebar.getByRole('link', { name: 'invoice.txt:7' });
  await link.waitFor();
  await expect.poll(() => editor.sidebar.getByRole('link', { name: 'missing.txt:7' }).count()).toBe(0);
  // A path that no longer exists, set in the click's own task so that no refresh of the links can intervene.
  await link.evaluate(
    (anchor: HTMLElement) => Object.assign(anchor.dataset, { resolvedPath: 'missing.txt' }) && anchor.click(),
  );
  const banner = editor.sidebar.getByRole('alert').filter({ hasText: 'missing.txt' });
  await banner.waitFor();
  await editor.send('Next');
  await editor.waitForAnswer('Next answer.');
  await expect.poll(() => banner.count()).toBe(0);
});

it('exports a chat, and shows the file’s path', async () => {
  await showHistory();
  await getEntry('Style the banner').hover();
  await getEntry('Style the banner').getByRole('button', { name: 'Export as Markdown' }).click();
  const path = join(editor.workspace, 'Style the banner.md');
  await expect.poll(() => editor.page.locator('.quick-input-box input').inputValue()).toBe(path);
  // The file dialog ignores OK while it is listing a directory.
  await expect
    .poll(async () => {
      if (await editor.page.locator('.quick-input-widget').isHidden()) return true;
      await editor.page.locator('.quick-input-widget .monaco-button', { hasText: 'OK' }).dispatchEvent('click');
    })
    .toBe(true);
  await editor.waitForNotification(`The chat was exported to ${path}`);
  expect(readFileSync(path, 'utf8')).toContain('It is teal now.');
  await editor.execute('notifications.clearAll');
});

it('renames, deletes and restores a chat by keyboard', async () => {
  await showHistory();
  await getEntry('Question 0').getByRole('button').first().press('F2');
  await editor.sidebar.getByRole('textbox', { name: 'Chat title' }).fill('Debounce');
  await editor.page.keyboard.press('Enter');
  await getEntry('Debounce').locator('button:focus').waitFor();
  await editor.page.keyboard.press('Delete');
  await confirmDialog('Delete');
  await getEntry('Debounce').waitFor({ state: 'detached' });
  await expect.poll(() => readdirSync(join(editor.dataDirectory, 'history'))).not.toContain('long');
  await getButton('Undo').press('Enter');
  await getEntry('Debounce').waitFor();
  await expect.poll(() => listLegacyViolations(editor.dataDirectory)).toEqual([]);
});

it('shows the waiting and failed chats of another window as they change, until that window is killed', async () => {
  const otherWindow = await editor.openNewWindow(createDirectory(dirname(editor.workspace)));
  await otherWindow.setKey(api.key);
  const waitForStatus = (window, title, status) =>
    window.sidebar.getByRole('listitem').filter({ hasText: title }).getByText(status, { exact: true }).waitFor();
  const startWaitingChat = async (window, title) => {
    api.script(createToolCallReply('create_file', { path: 'a.txt', content: 'a' }));
    await window.openNewChat();
    await window.send(title);
    await window.sidebar.getByRole('button', { name: 'Allow', exact: true }).waitFor();
  };
  const startFailingChat = async (window, title) => {
    api.script(createErrorReply(402));
    await window.openNewChat();
    await window.send(title);
    await window.sidebar
      .getByRole('log')
      .getByText(/balance/)
      .waitFor();
  };

  // The first window stays on History and gets no focus event, so only its watcher can update the list.
  await startWaitingChat(otherWindow, 'Edit my_app');
  await startFailingChat(otherWindow, 'Return List<User>');
  await waitForStatus(editor, 'Edit my_app', 'Waiting for you');
  await waitForStatus(editor, 'Return List<User>', 'Failed');

  await otherWindow.execute('deepseekAgent.showHistory');
  await startWaitingChat(editor, 'First waits');
  await startFailingChat(editor, 'First fails');
  await waitForStatus(otherWindow, 'First waits', 'Waiting for you');
  await waitForStatus(otherWindow, 'First fails', 'Failed');

  await showHistory();
  await waitForStatus(editor, 'Edit my_app', 'Waiting for you');
  await otherWindow.killHost();
  await waitForStatus(editor, 'Edit my_app', 'Interrupted');
  await expect.poll(() => listAxeViolations(editor.sidebar)).toEqual([]);
});
