import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { addTurn, createChat } from '../../../src/domain/chat/chat';
import { emptyDraft } from '../../../src/domain/draft/draft';
import { endTurn, createTurn } from '../../../src/domain/turn/turn';
import { startApp } from '../../support/app';
import { createToolCallReply, createPausedReply, createTextReply } from '../../support/deepseek';
import { onePixelPng as png } from '../../support/deepseek/fixtures';
import { writeFiles } from '../../support/directories';
import { findFilesContaining } from '../../support/storage/data-directory';
import { createTempDirectory } from '../../support/temp';
import { waitOptions } from '../../support/timeouts';

const image = { id: 'dot', name: 'dot.png', mediaType: 'image/png', size: png.length, source: 'clipboard' };

const listChats = (app, filter = {}) => app.sendRequestOrThrow('listChats', { limit: 50, ...filter });
const listTitles = async (app, filter?) => (await listChats(app, filter)).chats.map((chat) => chat.title);
const setDialogAnswer = (app, choice) => void (app.ports.dialogs.choose = () => choice);

const storeChat = async (app, text, { daysOld = 0, workspace = app.ports.workspace.getBinding() } = {}) => {
  const time = Date.now() - daysOld * 86_400_000;
  const turn = endTurn(createTurn(crypto.randomUUID(), { ...emptyDraft, text }, time), 'completed');
  const chat = addTurn(createChat(crypto.randomUUID(), workspace, 'deepseek-flash', time), turn);
  const writer = (await app.ports.diskStorage.history.acquireWriter(chat.id))._unsafeUnwrap();
  (await writer.saveChat(chat))._unsafeUnwrap();
  await writer.release();
  return chat.id;
};

const sendImage = async (app, text) => {
  const { historyEnabled } = (await app.getView()).settings;
  const { drafts } = historyEnabled ? app.ports.diskStorage : app.getIncognitoStorage();
  await drafts.writeDraft(null, { ...emptyDraft, images: [image] }, new Map([[image.id, png]]));
  return app.runTurn(text, { chatId: null, draft: { images: [image] } });
};

/** Runs `action`, and returns the callback of the 30 s timer that ends its undo window. */
const captureUndoExpiry = async (action) => {
  const spy = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => spy.mockRestore());
  await action();
  return spy.mock.calls.findLast(([, delay]) => delay === 30_000)![0] as () => void;
};

describe('the history list', () => {
  it('is paginated, filters by workspace, and finds a Chinese word', async () => {
    const app = await startApp();
    await storeChat(app, '解释一下防抖', { daysOld: 2 });
    await storeChat(app, 'Second', { daysOld: 1 });
    await storeChat(app, 'Elsewhere', { workspace: { ...app.ports.workspace.getBinding(), uri: 'file:///other' } });
    expect(await listChats(app, { limit: 2 })).toMatchObject({
      chats: [{ title: 'Elsewhere' }, { title: 'Second' }],
      more: true,
    });
    expect(await listTitles(app, { workspaceUri: 'file:///other' })).toEqual(['Elsewhere']);
    expect(await listChats(app, { search: '防抖' })).toMatchObject({
      chats: [{ match: { excerpt: '解释一下防抖' } }],
      more: false,
    });
  });

  it('keeps a new title across a reload, and uses the first prompt for a blank title', async () => {
    const app = await startApp();
    const chatId = await storeChat(app, 'First words');
    await app.sendRequestOrThrow('renameChat', { chatId, title: ' 税率\n21% ' });
    await app.restart();
    expect(await listTitles(app)).toEqual(['税率 21%']);
    await app.sendRequestOrThrow('renameChat', { chatId, title: ' ' });
    expect(await listTitles(app)).toEqual(['First words']);
  });
});

describe('a chat', () => {
  it('from another workspace continues only after it is rebound', async () => {
    const app = await startApp({ model: [createTextReply('One.'), createTextReply('Two.')] });
    await app.runTurn('Start');
    const { id: chatId, workspace } = await app.readChat();
    app.ports.workspace.rootPaths = [await createTempDirectory()];
    await expect(app.send('More')).rejects.toThrow('turn.otherWorkspace');
    await app.sendRequestOrThrow('rebindChat', { chatId });
    expect(await app.runTurn('More')).toMatchObject({ status: 'completed' });
    expect((await app.readChat()).rebindings).toMatchObject([{ fromWorkspaceUri: workspace.uri }]);
  });

  it('is exported as Markdown with a file name that is valid on every platform', async () => {
    const model = [
      createToolCallReply('read_file', { path: 'a.ts' }),
      createTextReply('See:\n```ts\nlet a'),
      createTextReply('Done.'),
    ];
    const app = await startApp({ files: { 'a.ts': 'private text' }, model });
    await app.runTurn('Why a/b: c?');
    await app.runTurn('Thanks');
    await app.sendRequestOrThrow('exportChat', { chatId: app.getOpenChatId() });
    const [[name, text]] = app.ports.dialogs.savedFiles;
    expect(name).toBe('Why a b c.md');
    expect(text).toMatch(/^# Why a\/b: c\?\n/);
    expect(text).toContain('## DeepSeek Agent\n\n- Read file: `a.ts`\n\nSee:\n```ts\nlet a\n```\n\n## You\n\nThanks\n');
    expect(text).not.toContain('private text');
  });

  it('forks at a turn, with images that outlive the source chat', async () => {
    const app = await startApp({
      model: [createTextReply('A dot.'), createTextReply('Later answer.'), createTextReply('Forked answer.')],
    });
    const firstTurn = await sendImage(app, 'What is this?');
    await app.runTurn('Later question');
    const source = await app.readChat();
    const { chatId } = await app.sendRequestOrThrow('forkChat', { chatId: source.id, turnId: firstTurn.id });
    expect(await app.getView()).toMatchObject({ chatId, chats: { [chatId]: { title: 'What is this? (fork)' } } });
    expect(await app.readChat(source.id)).toEqual(source);

    setDialogAnswer(app, 'delete');
    (await captureUndoExpiry(() => app.sendRequestOrThrow('deleteChat', { chatId: source.id })))();
    await vi.waitUntil(() => app.server.files().size === 0, waitOptions);
    app.server.allowCacheMiss('image', 'edit');
    expect(await app.runTurn('Another question')).toMatchObject({ status: 'completed' });
    const sentMessages = JSON.stringify(app.server.requests.at(-1).messages);
    expect(sentMessages).toContain([...app.server.files().keys()][0]);
    expect(sentMessages).not.toContain('Later');
  });
});

describe('deleting', () => {
  it('does nothing unless confirmed', async () => {
    const app = await startApp();
    await app.sendRequestOrThrow('deleteChat', { chatId: await storeChat(app, 'Keep me') });
    expect(app.ports.dialogs.askedQuestions).toMatchObject([{ style: 'modal', text: 'Delete “Keep me”?' }]);
    expect(await listTitles(app)).toEqual(['Keep me']);
  });

  it('stops a running chat, and Undo restores it with its queue as drafts', async () => {
    const reply = createPausedReply(createTextReply('Half an answer'));
    const app = await startApp({ model: [reply] });
    const { chatId } = await app.send('Work');
    await reply.reached;
    await app.send('Then this', { whileRunning: 'queue' });
    setDialogAnswer(app, 'delete');
    await app.sendRequestOrThrow('deleteChat', { chatId });
    await reply.closed;
    const { chats, undoable } = await listChats(app);
    expect([chats, (await app.getView()).chatId]).toEqual([[], null]);

    await app.sendRequestOrThrow('undoDelete', { id: undoable[0].id });
    expect(await app.readChat(chatId)).toMatchObject({
      turns: [{ status: 'cancelled' }],
      queue: [{ recovered: true, prompt: { text: 'Then this' } }],
    });
    expect(await listChats(app)).toMatchObject({ chats: [{ id: chatId }], undoable: [] });
  });

  it('leaves no data on disk after the undo window', async () => {
    const createFileReply = createToolCallReply('create_file', { path: 'a.txt', content: 'zebra-in-a-snapshot' });
    const app = await startApp({ model: [createFileReply, createTextReply('zebra answer')] });
    await app.runTurn('zebra question');
    await listChats(app, { search: 'zebra' });
    setDialogAnswer(app, 'delete');
    const expireUndoWindow = await captureUndoExpiry(() =>
      app.sendRequestOrThrow('deleteChat', { chatId: app.getOpenChatId() }),
    );
    const { undoable } = await listChats(app);
    expireUndoWindow();
    await vi.waitFor(() => expect(findFilesContaining(app.dataDirectory, 'zebra')).toEqual([]), waitOptions);
    expect(await app.sendRequest('undoDelete', { id: undoable[0].id })).toMatchObject({
      error: { kind: 'history.undoTooLate' },
    });
    expect(app.readWorkspaceFile('a.txt')).toBe('zebra-in-a-snapshot');
  });

  it('all listed chats keeps the unlisted ones, and one whose lease another window holds', async () => {
    const app = await startApp();
    await Promise.all(['cat one', 'cat two', 'dog'].map((text) => storeChat(app, text)));
    const writer = (
      await app.ports.diskStorage.history.acquireWriter(await storeChat(app, 'cat in use'))
    )._unsafeUnwrap();
    setDialogAnswer(app, 'delete');
    expect(await app.sendRequest('deleteListedChats', { search: 'cat' })).toMatchObject({ ok: false });
    await writer.release();
    expect((await listTitles(app)).sort()).toEqual(['cat in use', 'dog']);
    await app.sendRequestOrThrow('undoDelete', { id: (await listChats(app)).undoable[0].id });
    expect(await listTitles(app)).toHaveLength(4);
  });
});

describe('retention', () => {
  it('asks the first time that it would remove anything, and again for a shorter period', async () => {
    const app = await startApp({ settings: { historyRetentionDays: 30 } });
    await storeChat(app, 'Recent', { daysOld: 10 });
    await app.sendRequestOrThrow('applyRetention');
    expect(app.ports.dialogs.askedQuestions).toEqual([]);

    await storeChat(app, 'Ancient', { daysOld: 40 });
    await app.sendRequestOrThrow('applyRetention');
    expect(await listTitles(app)).toEqual(['Recent', 'Ancient']);
    setDialogAnswer(app, 'delete');
    await app.sendRequestOrThrow('applyRetention');
    await storeChat(app, 'Ancient too', { daysOld: 50 });
    await app.sendRequestOrThrow('applyRetention');
    expect([
      await listTitles(app),
      findFilesContaining(app.dataDirectory, 'Ancient'),
      app.ports.dialogs.askedQuestions.length,
    ]).toEqual([['Recent'], [], 2]);

    setDialogAnswer(app, 'keep');
    await app.sendRequestOrThrow('updateSettings', { patch: { historyRetentionDays: 3 } });
    expect([await listTitles(app), (await app.getView()).settings.historyRetentionDays]).toEqual([['Recent'], 0]);
  });

  it('runs at start-up, and skips the chat that the sidebar reopens', async () => {
    const app = await startApp({ settings: { historyRetentionDays: 30 } });
    await storeChat(app, 'Closed', { daysOld: 40 });
    const chatId = await storeChat(app, 'Open', { daysOld: 50 });
    await app.sendRequestOrThrow('openChat', { chatId });
    await app.ports.preferences.set(`retentionConsent ${app.dataDirectory}`, 30);
    await app.restart();
    await app.waitUntil(async () => (await app.getView()).revisions.history);
    expect([await listTitles(app), app.getOpenChatId()]).toEqual([['Open'], chatId]);
  });
});

describe('incognito', () => {
  const setIncognito = (app, isIncognito) =>
    app.sendRequestOrThrow('updateSettings', { patch: { historyEnabled: !isIncognito } });

  it('asks before it stops a running turn', async () => {
    const reply = createPausedReply(createTextReply('Working'));
    const app = await startApp({ model: [reply] });
    const turn = await app.send('Saved chat');
    await reply.reached;
    await setIncognito(app, true);
    expect([(await app.getView()).settings.historyEnabled, (await turn.readTurn()).status]).toEqual([true, 'running']);
    setDialogAnswer(app, 'enter');
    await setIncognito(app, true);
    expect(await app.getView()).toMatchObject({ settings: { historyEnabled: false }, chatId: null, activeChats: [] });
    expect(await listTitles(app)).toEqual([]);
    await setIncognito(app, false);
    expect(await listTitles(app)).toEqual(['Saved chat']);
  });

  it('leaves no text on disk, and no image at the provider once discarded', async () => {
    const createFileReply = createToolCallReply('create_file', { path: 'a.txt', content: 'okapi file' });
    const app = await startApp({
      settings: { historyEnabled: false },
      model: [createFileReply, createTextReply('okapi answer')],
    });
    await sendImage(app, 'okapi question');
    await setIncognito(app, false);
    expect([await listTitles(app), findFilesContaining(app.dataDirectory, 'okapi')]).toEqual([['okapi question'], []]);
    setDialogAnswer(app, 'discard');
    await setIncognito(app, false);
    await vi.waitUntil(() => app.server.files().size === 0, waitOptions);
    expect([await listTitles(app), findFilesContaining(app.dataDirectory, 'okapi')]).toEqual([[], []]);
    await setIncognito(app, true);
    expect(await listTitles(app)).toEqual([]);
  });

  it('saves its chats with their images and drafts when asked to', async () => {
    const app = await startApp({ settings: { historyEnabled: false }, model: [createTextReply('A dot.')] });
    await sendImage(app, 'Worth keeping');
    await app.getIncognitoStorage().drafts.writeDraft(app.getOpenChatId(), { ...emptyDraft, text: 'unsent' });
    setDialogAnswer(app, 'save');
    await setIncognito(app, false);
    await app.restart();
    const [{ id, title }] = (await listChats(app)).chats;
    const { drafts, images } = app.ports.diskStorage;
    expect([title, (await drafts.readDraft(id)).value.text]).toEqual(['Worth keeping', 'unsent']);
    expect(png.equals((await images.readImage(id, (await app.readChat(id)).turns[0].prompt.images[0].id)).value)).toBe(
      true,
    );
  });

  it('loses no message that is sent while its chats are being saved', async () => {
    const app = await startApp({
      settings: { historyEnabled: false },
      model: [createTextReply('One.'), createTextReply('Two.')],
    });
    await app.runTurn('Early');
    const { history } = app.ports.diskStorage;
    const { acquireWriter } = history;
    let lateTurn;
    vi.spyOn(history, 'acquireWriter').mockImplementationOnce((chatId) => {
      lateTurn = app.runTurn('Late', { chatId: null });
      return acquireWriter(chatId);
    });
    setDialogAnswer(app, 'save');
    await setIncognito(app, false);
    await lateTurn;
    expect(await listTitles(app)).toEqual(['Late', 'Early']);
  });

  it('is neither ended by another window, nor started by one while a chat is open', async () => {
    const app = await startApp({
      model: [createTextReply('One.'), createTextReply('Two.'), createTextReply('Three.')],
    });
    await app.runTurn('On disk');
    writeFiles(app.dataDirectory, { 'settings.json': '{"historyEnabled": false}' });
    expect(await app.runTurn('Still on disk')).toMatchObject({ status: 'completed' });
    await app.sendRequestOrThrow('openChat', { chatId: null });
    await app.sendRequestOrThrow('refreshSettings');
    writeFiles(app.dataDirectory, { 'settings.json': '{"historyEnabled": true}' });
    await app.runTurn('okapi');
    expect(findFilesContaining(app.dataDirectory, 'okapi')).toEqual([]);
  });
});
