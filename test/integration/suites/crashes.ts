import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, vi } from 'vitest';
import { createToolCallReply, createPausedReply, createTextReply, listToolResults } from '../../support/deepseek';
import { openProject } from '../../support/editor/project';
import { listLegacyViolations } from '../../support/legacy-rules';
import { isAlive, signalIgnoringScript } from '../../support/processes';
import { findFilesContaining } from '../../support/storage/data-directory';
import { waitOptions } from '../../support/timeouts';

let api, editor;

beforeAll(async () => {
  ({ api, editor } = await openProject({
    files: { 'a/tree.cjs': signalIgnoringScript, 'b/tree.cjs': signalIgnoringScript, 'notes.txt': 'Still here' },
    settings: { permissionMode: 'auto-approve', sandboxEnabled: false },
  }));
});

const getButton = (name) => editor.sidebar.getByRole('button', { name, exact: true });
const getVisibleText = (text) => editor.sidebar.getByText(text).filter({ visible: true }).first();
const waitForStoredText = (text) =>
  expect.poll(() => findFilesContaining(join(editor.dataDirectory, 'history'), text)).not.toEqual([]);
const getLastRequestJson = () => JSON.stringify(api.requests.at(-1).messages);

async function startChat(prompt, ...replies) {
  await editor.openNewChat();
  api.script(...replies);
  await editor.send(prompt);
}

async function runTurn(prompt, answer, ...calls) {
  api.script(...calls, createTextReply(answer));
  await editor.send(prompt);
  await editor.waitForAnswer(answer);
}

async function waitForTreePids(directory) {
  const file = join(editor.workspace, directory, 'pids.txt');
  const pidList = await vi.waitUntil(() => existsSync(file) && readFileSync(file, 'utf8'), waitOptions);
  return pidList.split(' ').map(Number);
}

it('restores every chat after the extension host is killed, and leaves no process', async () => {
  await startChat('Stream', createPausedReply(createTextReply('Half an answer')));
  await getVisibleText('Half an answer').waitFor();
  await editor.input.fill('Queued behind it');
  await editor.input.press('Control+Enter');
  await getButton('Edit').waitFor();
  await waitForStoredText('Queued behind it');
  await startChat('Confirm', createToolCallReply('create_file', { path: '.vscode/tasks.json', content: '{}' }));
  await getButton('Allow').waitFor();

  const startSessionReply = createToolCallReply('application_session', {
    action: 'start',
    command: 'node tree.cjs',
    cwd: 'a',
    wait_ms: 0,
  });
  await startChat('Serve', startSessionReply, createPausedReply(createTextReply('It is up.')));
  await getVisibleText('It is up.').waitFor();

  await startChat('Run', createToolCallReply('run_terminal_command', { command: 'node tree.cjs', cwd: 'b' }));
  const pids = [...(await waitForTreePids('a')), ...(await waitForTreePids('b'))];

  for (const text of ['Half an answer', 'awaiting_confirmation', 'It is up.']) await waitForStoredText(text);
  await editor.killHost();
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  await editor.reload();
  await editor.openSidebar();

  for (const [title, expectedText] of [
    ['Run', 'may have taken effect'],
    ['Serve', 'It is up.'],
    ['Confirm', 'Interrupted'],
    ['Stream', 'Half an answer'],
  ]) {
    await editor.execute('deepseekAgent.showHistory');
    await editor.sidebar.getByRole('listitem').filter({ hasText: title, visible: true }).click();
    await editor.sidebar.getByRole('heading', { name: title, exact: true }).waitFor();
    await editor.sidebar.getByRole('log').getByText('Interrupted when the editor or terminal closed').waitFor();
    await runTurn('Go on', `${title} goes on.`);
    expect(getLastRequestJson()).toContain(expectedText);
  }
  await getButton('Use as draft').click();
  await expect.poll(() => editor.input.inputValue()).toBe('Queued behind it');
  expect(existsSync(join(editor.workspace, '.vscode'))).toBe(false);
});

it('keeps a turn on screen while the disk is full, and saves it once there is free space', async () => {
  await editor.runInHost(async ({ require }) => {
    const file = await require('node:fs/promises').open(process.execPath);
    const handles = Object.getPrototypeOf(file);
    const { datasync } = handles;
    await file.close();
    handles.datasync = () => Promise.reject(Object.assign(new Error('No space left'), { code: 'ENOSPC' }));
    Object.assign(globalThis, { freeSpace: () => (handles.datasync = datasync) });
  });
  await runTurn('With no room', 'Only on screen.');
  await getVisibleText(/not saved yet.*is full/).waitFor();

  await editor.runInHost(() => void globalThis.freeSpace());
  await getVisibleText(/not saved yet/).waitFor({ state: 'detached' });
  await waitForStoredText('Only on screen.');
});

it('tells the model that the workspace directory is missing, and continues when it is restored', async () => {
  const createReadReply = () => createToolCallReply('read_file', { path: 'notes.txt' });
  renameSync(editor.workspace, `${editor.workspace}-moved`);
  await runTurn(
    'Read and write',
    'It has gone.',
    createReadReply(),
    createToolCallReply('create_file', { path: 'new.txt', content: '' }),
  );
  expect(listToolResults(api.requests.at(-1)).at(-1)).toMatch(/^Error/);
  expect(existsSync(editor.workspace)).toBe(false);

  renameSync(`${editor.workspace}-moved`, editor.workspace);
  await runTurn('Try again', 'It is back.', createReadReply());
  expect(getLastRequestJson()).toContain('Still here');
  await expect.poll(() => listLegacyViolations(editor.dataDirectory)).toEqual([]);
});
