import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { emptyDraft } from '../../../src/domain/draft/draft';
import { translateMessage } from '../../../src/domain/i18n';
import { getAnswerText } from '../../../src/domain/turn/turn';
import { startApp } from '../../support/app';
import {
  createToolCallReply,
  createToolCallsReply,
  createPausedReply,
  createTextReply,
  startDeepSeek,
} from '../../support/deepseek';
import { createPng } from '../../support/images';
import { findFilesContaining } from '../../support/storage/data-directory';

const getChatView = async (app) => Object.values<any>((await app.getView()).chats)[0];

/** Makes every `datasync` fail with ENOSPC. Returns the function that ends this. */
async function fillDisk() {
  const file = await open(import.meta.filename);
  const datasyncSpy = vi.spyOn(Object.getPrototypeOf(file), 'datasync');
  await file.close();
  datasyncSpy.mockRejectedValue(Object.assign(new Error('No space left'), { code: 'ENOSPC' }));
  onTestFinished(() => datasyncSpy.mockRestore());
  return () => datasyncSpy.mockRestore();
}

it('names a host that cannot be reached, keeps the prompt, and continues with one that can', async () => {
  const closedServer = await startDeepSeek();
  await closedServer.close();
  const app = await startApp({ settings: { baseUrl: closedServer.url }, model: [createTextReply('Hi.')] });
  const failedTurn = await app.runTurn('First');
  expect(translateMessage('en', failedTurn.failure)).toMatch(
    new RegExp(`${new URL(closedServer.url).host}.*ECONNREFUSED`),
  );
  await app.sendRequestOrThrow('updateSettings', { patch: { baseUrl: app.server.url } });
  expect(getAnswerText(await app.runTurn('Second'))).toBe('Hi.');
  expect(app.server.requests[0].messages).toContainEqual({ role: 'user', content: 'First' });
});

describe('a chat that cannot be saved', () => {
  it('stays on screen and in the list while the disk is full, and is saved automatically once space is free', async () => {
    const app = await startApp({ model: [createTextReply('One.'), createTextReply('Two.')] });
    await app.sendRequestOrThrow('saveDraftText', { chatId: null, text: 'First' });
    const freeSpace = await fillDisk();
    await app.runTurn('First');
    await app.runTurn('Second');
    const { id, saveFailure, turns } = await getChatView(app);
    expect([saveFailure.kind, Object.values<any>(turns).map(getAnswerText)]).toEqual([
      'storage.diskFull',
      ['One.', 'Two.'],
    ]);
    expect((await app.sendRequestOrThrow('listChats', { limit: 9 })).chats).toMatchObject([{ id, title: 'First' }]);
    expect(await app.sendRequestOrThrow('readDraft', { chatId: null })).toMatchObject({ text: 'First' });

    freeSpace();
    await expect.poll(() => app.sendRequestOrThrow('readDraft', { chatId: null })).toEqual(emptyDraft);
    expect((await getChatView(app)).saveFailure).toBeUndefined();
    expect((await app.ports.diskStorage.history.readChat(id)).value.turns.map(getAnswerText)).toEqual(['One.', 'Two.']);
  });

  it('names the directory that cannot be written, and is saved again when the window closes', async () => {
    const app = await startApp({ model: [createTextReply('One.')] });
    const historyPath = join(app.dataDirectory, 'history');
    await app.application.waitForRepairs();
    writeFileSync(historyPath, 'A file at this path blocks the directory even for root.');
    await app.runTurn('First');
    expect(translateMessage('en', (await getChatView(app)).saveFailure)).toContain(app.dataDirectory);

    rmSync(historyPath);
    await app.restart();
    expect((await app.readChat()).turns.map(getAnswerText)).toEqual(['One.']);
  });
});

it('keeps no image of a first message that was refused', async () => {
  const app = await startApp({ settings: { contextWindow: 32_000 } });
  await app.sendRequestOrThrow('attachBytes', { chatId: null, name: 'a.png', source: 'clipboard', bytes: createPng() });
  const draft = { ...(await app.sendRequestOrThrow('readDraft', { chatId: null })), text: 'word '.repeat(30_000) };
  expect(await app.sendRequest('sendMessage', { chatId: null, draft })).toMatchObject({ ok: false });
  const listStoredPaths = () => readdirSync(app.dataDirectory, { recursive: true, encoding: 'utf8' });
  await expect.poll(() => listStoredPaths().filter((path) => path.includes('.images'))).toEqual([]);
  expect((await app.sendRequestOrThrow('readDraft', { chatId: null })).images).toHaveLength(1);
});

it("keeps a turn's model and mode while a second window changes them, follows it and chats", async () => {
  const first = createPausedReply(createToolCallReply('read_file', { path: 'a.ts' }));
  const a = await startApp({
    files: { 'a.ts': '1' },
    model: [first, createTextReply('From B.'), createTextReply('From A.')],
  });
  const turn = await a.send('In A');
  await first.reached;

  const b = await startApp({ server: a.server, dataDirectory: a.dataDirectory, rootPaths: [a.root] });
  await b.sendRequestOrThrow('updateSettings', { patch: { model: 'deepseek-v4-pro', permissionMode: 'full-access' } });
  await b.runTurn('In B');
  await b.sendRequestOrThrow('openChat', { chatId: turn.chatId });
  const getFollowedTurn = async () => Object.values<any>((await getChatView(b)).turns)[0];
  expect(await getFollowedTurn()).toMatchObject({ status: 'running' });
  const competingReply = await b.sendRequest('sendMessage', {
    chatId: turn.chatId,
    draft: { ...emptyDraft, text: 'Me too' },
  });
  expect(competingReply).toMatchObject({ error: { kind: 'storage.busy' } });

  await a.sendRequestOrThrow('refreshSettings');
  first.release();
  await turn.allow();
  await turn.waitForTurnEnd();
  expect(a.server.requests.map(({ model }) => model)).toEqual(['deepseek-flash', 'deepseek-v4-pro', 'deepseek-flash']);
  await expect.poll(async () => getAnswerText(await getFollowedTurn())).toBe('From A.');
  expect((await a.sendRequestOrThrow('listChats', { limit: 9 })).chats.map(({ title }) => title)).toEqual([
    'In A',
    'In B',
  ]);
});

it('fails each call while the workspace folder is gone, does not recreate it, and continues once it is back', async () => {
  const readCall = ['read_file', { path: 'a.ts' }] as const;
  const calls = createPausedReply(
    createToolCallsReply([
      readCall,
      ['list_workspace'],
      ['search_content', { query: 'n' }],
      ['run_terminal_command', { command: 'echo hi' }],
      ['create_file', { path: 'src/b.ts', content: '' }],
    ]),
  );
  const app = await startApp({
    files: { 'a.ts': 'let n' },
    settings: { permissionMode: 'full-access' },
    model: [calls, createTextReply('Gone.'), createToolCallReply(...readCall), createTextReply('Back.')],
  });
  const turn = await app.send('Work');
  await calls.reached;
  renameSync(app.root, `${app.root}-moved`);
  calls.release();
  const endedTurn = await turn.waitForTurnEnd();
  expect(existsSync(app.root)).toBe(false);
  renameSync(`${app.root}-moved`, app.root);
  for (const { result } of endedTurn.calls) expect(result).toMatch(/^Error: .*(no longer exists|does not exist)/);
  expect((await app.runTurn('Again')).calls[0].result).toContain('let n');
});

it('keeps a key that the model writes out of history, the screen and the workspace', async () => {
  const app = await startApp({ settings: { permissionMode: 'full-access' } });
  const { key } = app.server;
  const stoppedReply = createPausedReply(createTextReply(`Again ${key} and`, { chunk: 3 }));
  const leakOptions = { text: `It is ${key}.`, reasoning: `I recall ${key}`, chunk: 5 };
  app.server.script(createToolCallReply('create_file', { path: 'key.txt', content: key }, leakOptions), stoppedReply);
  const turn = await app.send('What is my key?');
  await turn.waitUntil((current) => getAnswerText(current).endsWith(' and'));
  await turn.stop();
  const endedTurn = await turn.waitForTurnEnd();
  expect(getAnswerText(endedTurn)).toBe('It is [API key].\n\nAgain [API key] and');
  expect(endedTurn.calls).toMatchObject([{ failure: { kind: 'call.keyInArguments' } }]);
  expect(JSON.stringify([app.server.requests, app.listPushes()])).not.toContain(key.slice(0, 6));
  expect([findFilesContaining(app.dataDirectory, key), readdirSync(app.root)]).toEqual([[], []]);
});
