import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globbySync } from 'globby';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { emptyDraft } from '../../../src/domain/draft/draft';
import { startApp } from '../../support/app';
import { createErrorReply, createTextReply, startDeepSeek } from '../../support/deepseek';
import { writeFiles } from '../../support/directories';
import { createTempDirectory } from '../../support/temp';

const startOtherServer = async (options = {}) => {
  const server = await startDeepSeek({ key: 'sk-other-0123456789abcdef', ...options });
  onTestFinished(() => server.close());
  return server;
};

const listStoredKeys = async (app) => (await app.ports.secrets.listKeys())._unsafeUnwrap();

describe('the API key', () => {
  it('is extracted from the pasted text, and reaches the sidebar only masked', async () => {
    const app = await startApp({ key: null });
    await app.sendRequestOrThrow('setApiKey', { key: ` "Bearer ${app.server.key}\u200b"\n` });
    expect(await listStoredKeys(app)).toEqual([app.server.key]);
    expect((await app.getView()).key).toEqual({ isMissing: false, preview: 'sk-••••cdef' });
    expect(JSON.stringify(app.listPushes())).not.toContain(app.server.key);
  });

  it('does not replace a valid key when it is invalid, unless the check is skipped', async () => {
    const app = await startApp();
    app.server.allowRefusal('401');
    expect(await app.sendRequest('setApiKey', { key: 'sk-wrong' })).toMatchObject({ error: { kind: 'api.wrongKey' } });
    expect(await app.sendRequest('setApiKey', { key: 'sk-密钥' })).toMatchObject({
      error: { kind: 'settings.keyCharacters' },
    });
    expect(await listStoredKeys(app)).toEqual([app.server.key]);
    await app.sendRequestOrThrow('setApiKey', { key: 'sk-wrong', unchecked: true });
    expect((await app.ports.secrets.getKey(new URL(app.server.url).origin))._unsafeUnwrap()).toBe('sk-wrong');
  });

  it('applies to a message that is sent while it is being checked, as does a new setting', async () => {
    const app = await startApp({ key: null, model: [createTextReply('Hi')] });
    const [, , turn] = await Promise.all([
      app.sendRequestOrThrow('setApiKey', { key: app.server.key }),
      app.sendRequestOrThrow('updateSettings', { patch: { model: 'deepseek-v4-pro' } }),
      app.runTurn('Hello'),
    ]);
    expect([turn.status, app.server.requests[0].model]).toEqual(['completed', 'deepseek-v4-pro']);
  });

  it('is redacted in an error that contains it', async () => {
    const app = await startApp({ key: null });
    app.server.scriptFor('models', createErrorReply(401, `Bad key ${app.server.key}`));
    const reply = JSON.stringify(await app.sendRequest('setApiKey', { key: app.server.key }));
    expect(reply).toContain('Bad key');
    expect(reply).not.toContain(app.server.key);
  });

  it('is checked with a request where the model list is a web page', async () => {
    const app = await startApp({ key: null, model: [createTextReply('H')] });
    const page = { raw: { headers: { 'content-type': 'text/html' }, body: '<title>Welcome</title>' } };
    app.server.scriptFor('models', page, page);
    app.server.allowRefusal('401');
    expect(await app.sendRequest('setApiKey', { key: 'sk-wrong' })).toMatchObject({ error: { kind: 'api.wrongKey' } });
    expect(await listStoredKeys(app)).toEqual([]);
    await app.sendRequestOrThrow('setApiKey', { key: app.server.key });
    expect(await listStoredKeys(app)).toEqual([app.server.key]);
  });

  it('is kept, with a warning, when the balance is zero', async () => {
    const app = await startApp({ key: null });
    const body = JSON.stringify({ is_available: false, balance_infos: [{ currency: 'CNY', total_balance: '0.00' }] });
    app.server.scriptFor('balance', { raw: { headers: { 'content-type': 'application/json' }, body } });
    expect(await app.sendRequest('setApiKey', { key: app.server.key })).toMatchObject({
      error: { kind: 'settings.keyNoBalance' },
    });
    expect(await listStoredKeys(app)).toEqual([app.server.key]);
  });

  it('changes nothing when its host cannot be reached', async () => {
    const app = await startApp({ key: null });
    const closedServer = await startDeepSeek();
    await closedServer.close();
    expect(await app.sendRequest('setApiKey', { key: 'sk-any', baseUrl: closedServer.url })).toMatchObject({
      error: { kind: 'api.unreachable' },
    });
    expect(await listStoredKeys(app)).toEqual([]);
    expect((await app.getView()).settings.baseUrl).toBe(app.server.url);
  });

  it('belongs to one origin, and is removed only after a confirmation', async () => {
    const [app, otherServer] = [await startApp(), await startOtherServer({ isThirdParty: true })];
    await app.sendRequestOrThrow('setApiKey', { key: otherServer.key, baseUrl: `${otherServer.url}/` });
    expect((await app.getView()).settings.baseUrl).toBe(otherServer.url);
    expect(app.server.received).toEqual([]);
    await app.sendRequestOrThrow('removeApiKey');
    expect(await listStoredKeys(app)).toHaveLength(2);
    app.ports.dialogs.choose = () => 'remove';
    await app.sendRequestOrThrow('removeApiKey');
    expect(await listStoredKeys(app)).toEqual([app.server.key]);
  });
});

describe('settings', () => {
  it('offer the models that the host lists', async () => {
    const app = await startApp({ server: { isThirdParty: true } });
    app.ports.dialogs.pickIndex = 1;
    await app.sendRequestOrThrow('pickModel');
    expect((await app.getView()).settings.model).toBe('local-coder');
  });

  it.each([
    { maxConcurrentGenerations: 17 },
    { permissionMode: 'workspace' },
    { baseUrl: 'http://relay.test' },
    { apiKey: 'x' },
  ])('reject the whole patch that contains %j', async (patch) => {
    const app = await startApp();
    const initialSettings = structuredClone((await app.getView()).settings);
    expect(await app.sendRequest('updateSettings', { patch: { topP: 0.5, ...patch } })).toMatchObject({ ok: false });
    expect((await app.getView()).settings).toEqual(initialSettings);
  });

  it('do not invalidate the view when a refresh finds no change', async () => {
    const app = await startApp();
    const onViewChanged = vi.fn();
    app.sidebar.onViewChanged(onViewChanged);
    await app.sendRequestOrThrow('refreshSettings');
    expect(onViewChanged).not.toHaveBeenCalled();
  });

  it('keep their last valid values while a file is invalid', async () => {
    const app = await startApp({ model: [createTextReply('Still here.')] });
    writeFiles(app.dataDirectory, { 'settings.json': '{\n"permissionMode": "full-access"\n"x": 1}' });
    expect(await app.runTurn('Hello')).toMatchObject({ status: 'completed' });
    expect(await app.getView()).toMatchObject({
      settings: { permissionMode: 'default' },
      settingsProblems: [{ failure: { params: { line: 3 } } }],
    });
    await app.sendRequestOrThrow('openBrokenSettings');
    expect(app.ports.editor.calls).toEqual([['openFile', join(app.dataDirectory, 'settings.json'), 3]]);
  });

  it('block requests without valid values, until the invalid file is reset', async () => {
    const app = await startApp({ model: [createTextReply('Back.')] });
    writeFiles(app.dataDirectory, { 'settings.json': '{oops' });
    await app.restart();
    const syntaxFailure = { error: { kind: 'settings.fileSyntax' } };
    expect(await app.sendRequest('sendMessage', { chatId: null, draft: { ...emptyDraft, text: 'Hi' } })).toMatchObject(
      syntaxFailure,
    );
    expect(await app.sendRequest('setApiKey', { key: 'sk-any', unchecked: true })).toMatchObject(syntaxFailure);
    expect(await app.sendRequest('updateSettings', { patch: { topP: 1 } })).toMatchObject(syntaxFailure);
    expect((await app.getView()).key.isMissing).toBe(false);
    await app.sendRequestOrThrow('resetBrokenSettings');
    expect(readFileSync(join(app.dataDirectory, 'settings.json'), 'utf8')).toBe('{oops');

    app.ports.dialogs.choose = () => 'reset';
    await app.sendRequestOrThrow('resetBrokenSettings');
    expect((await app.getView()).settingsProblems).toEqual([]);
    expect(await app.runTurn('Hi')).toMatchObject({ status: 'completed' });
  });

  it('keep incognito from the valid file while the other cannot be parsed', async () => {
    const app = await startApp({ settings: { historyEnabled: false } });
    writeFiles(app.dataDirectory, { 'deepseek/settings.json': '{"model": "a" "topP": 1}' });
    await app.restart();
    await app.sendRequestOrThrow('saveDraftText', { chatId: null, text: 'Private words' });
    expect(await app.getView()).toMatchObject({ settings: { historyEnabled: false }, isSendingBlocked: true });
    expect(globbySync('history/**/draft.json', { cwd: app.dataDirectory, dot: true })).toEqual([]);
  });

  it('block requests while the spending limit is invalid, although an earlier value was valid', async () => {
    const app = await startApp({ model: [createTextReply('Sent.')] });
    writeFiles(app.dataDirectory, { 'settings.json': '{"turnSpendingLimit": "$5"}' });
    expect(await app.sendRequest('sendMessage', { chatId: null, draft: { ...emptyDraft, text: 'Hi' } })).toMatchObject({
      error: { kind: 'settings.valueRequired', params: { key: 'turnSpendingLimit', line: 1 } },
    });
    await app.sendRequestOrThrow('updateSettings', { patch: { turnSpendingLimit: 5 } });
    expect(await app.getView()).toMatchObject({ settingsProblems: [], isSendingBlocked: false });
    expect(await app.runTurn('Hi')).toMatchObject({ status: 'completed' });
  });

  it('convert the spending limit when the currency changes', async () => {
    const app = await startApp({ settings: { usageCostCurrency: 'cny', turnSpendingLimit: 10 } });
    await app.sendRequestOrThrow('updateSettings', { patch: { usageCostCurrency: 'usd' } });
    expect((await app.getView()).settings.turnSpendingLimit).toBe(1.5);
    await app.sendRequestOrThrow('updateSettings', { patch: { usageCostCurrency: 'cny' } });
    expect((await app.getView()).settings.turnSpendingLimit).toBe(10);
  });

  it('begin the incognito of another window as soon as a new chat opens', async () => {
    const app = await startApp({ model: [createTextReply('Saved.')] });
    await app.runTurn('Hello');
    writeFiles(app.dataDirectory, { 'settings.json': '{"historyEnabled": false}' });
    await app.sendRequestOrThrow('refreshSettings');
    expect((await app.getView()).settings.historyEnabled).toBe(true);
    await app.sendRequestOrThrow('openChat', { chatId: null });
    expect((await app.getView()).settings.historyEnabled).toBe(false);
  });

  it('store another data directory for the next start, and move no files', async () => {
    const app = await startApp();
    const next = join(process.env.HOME!, 'my data');
    expect(await app.sendRequestOrThrow('setDataDirectory', { path: ' "~/my data/" ' })).toMatchObject({
      active: app.dataDirectory,
      next,
    });
    expect(existsSync(next) && !existsSync(join(next, 'deepseek'))).toBe(true);

    const file = join(await createTempDirectory({ file: '' }), 'file');
    expect(await app.sendRequest('setDataDirectory', { path: file })).toMatchObject({
      error: { kind: 'settings.folderUnusable' },
    });
    expect(await app.sendRequest('setDataDirectory', { path: 'data' })).toMatchObject({
      error: { kind: 'settings.folderRelative' },
    });
    expect(app.ports.preferences.get('storageDirectory')).toBe(next);
    await app.sendRequestOrThrow('setDataDirectory', { path: '' });
    expect(app.ports.preferences.get('storageDirectory')).toBeUndefined();
  });
});
