// A fake model records each request, so that no test connects to a preset's or a private address.
import { errAsync, okAsync } from 'neverthrow';
import { describe, expect, it, vi } from 'vitest';
import { createFakeModel } from '../../../src/adapters/fakes/model';
import { emptyDraft } from '../../../src/domain/draft/draft';
import { parseBaseUrl } from '../../../src/domain/settings/base-url';
import { hostPresets } from '../../../src/domain/settings/hosts';
import { chooseInitialModel } from '../../../src/domain/settings/initial-model';
import { startApp } from '../../support/app';

const privateUrl = 'http://192.168.1.20:8000/v1';
const validKey = 'sk-valid-0123456789abcdef';
const getPreset = (hostId) => hostPresets.find(({ id }) => id === hostId)!;

const startWithFakeModel = async ({ key, modelIds = ['qwen3-coder'], settings }: any = {}) => {
  const fakeModel = createFakeModel({ key });
  const model = {
    ...fakeModel,
    completeChat: vi.fn(fakeModel.completeChat),
    listModels: vi.fn(() => okAsync(modelIds.map((id) => ({ id, limits: {} })))),
  };
  const app = await startApp({ ports: { model }, settings });
  const countRequests = () => model.completeChat.mock.calls.length + model.listModels.mock.calls.length;
  return { app, model, countRequests };
};

it.each([
  ['deepseek-flash', 'qwen3-coder'],
  ['my-endpoint', 'my-endpoint'],
])('a key for the saved base URL changes the unlisted model %s to %s', async (model, expected) => {
  const { app } = await startWithFakeModel({ settings: { model } });
  await app.sendRequestOrThrow('setApiKey', { key: validKey });
  expect((await app.getView()).settings.model).toBe(expected);
});

describe('a preset', () => {
  it.each(hostPresets)('$name is ready for a turn after one key', async ({ baseUrl, defaultModel }) => {
    const { app, model } = await startWithFakeModel();
    await app.sendRequestOrThrow('setApiKey', { baseUrl, key: defaultModel ? validKey : '' });
    expect(await app.runTurn('Hello')).toMatchObject({ status: 'completed' });
    expect(model.completeChat.mock.lastCall).toMatchObject({
      0: { baseUrl },
      1: { model: defaultModel ?? 'qwen3-coder' },
    });
  });

  it('does not accept a wrong key because its model list is public', async () => {
    const { app } = await startWithFakeModel({ key: validKey });
    expect(
      await app.sendRequest('setApiKey', { baseUrl: getPreset('openrouter').baseUrl, key: 'sk-wrong' }),
    ).toMatchObject({
      error: { kind: 'api.wrongKey' },
    });
  });

  it('sets the base URL and the model, and the previous host keeps its key', async () => {
    const { app, countRequests } = await startWithFakeModel();
    const { baseUrl, defaultModel } = getPreset('bailian');
    await app.sendRequestOrThrow('selectHost', { hostId: 'bailian' });
    expect(await app.getView()).toMatchObject({ settings: { baseUrl, model: defaultModel }, key: { isMissing: true } });
    expect(countRequests()).toBe(0);
    await app.sendRequestOrThrow('setApiKey', { baseUrl: app.server.url, key: '' });
    expect((await app.getView()).key).toEqual({ isMissing: false, preview: 'sk-••••cdef' });
  });

  it('for a local server reports that it is not running, and later selects one of its models', async () => {
    const { app, model } = await startWithFakeModel();
    model.listModels.mockReturnValueOnce(errAsync({ kind: 'api.unreachable', cause: 'refused' }) as any);
    expect(await app.sendRequest('selectHost', { hostId: 'ollama' })).toMatchObject({
      error: { kind: 'api.unreachable' },
    });
    expect((await app.getView()).settings.baseUrl).toBe(getPreset('ollama').baseUrl);
    await app.sendRequestOrThrow('selectHost', { hostId: 'ollama' });
    expect((await app.getView()).settings.model).toBe('qwen3-coder');
  });
});

it.each([
  ['https://relay.test', ['deepseek-v4-pro', 'current'], 'current'],
  ['https://relay.test', ['deepseek-v4-pro', 'deepseek-v4-flash'], 'deepseek-v4-flash'],
  ['https://relay.test', ['other-model'], 'current'],
  [privateUrl, ['nomic-embed-text', 'other-model'], 'other-model'],
  [privateUrl, [], 'current'],
])('chooses at %s from %j the model %s', (baseUrl, modelIds, expectedModel) => {
  expect(chooseInitialModel(baseUrl, 'current', modelIds)).toBe(expectedModel);
});

describe('plain http', () => {
  it.each(['10.0.0.5', '172.31.0.1', '192.168.1.20', '100.64.0.1', '[fd12::1]', 'gpu-server', 'llm.corp.internal'])(
    'is a valid base URL for the private host %s',
    (host) => expect(parseBaseUrl(`http://${host}:8000/v1`).isOk()).toBe(true),
  );

  it.each([
    '172.32.0.1',
    '100.128.0.1',
    '169.254.0.1',
    '203.0.113.1',
    '3405803777',
    '[2001:db8::1]',
    '[fd::1]',
    '10.0.0.5.relay.test',
    'local.test',
  ])('is refused for %s', (host) =>
    expect(parseBaseUrl(`http://${host}/v1`)._unsafeUnwrapErr().kind).toBe('settings.urlInsecure'),
  );

  it.each([
    ['updateSettings', { patch: { baseUrl: privateUrl } }],
    ['setApiKey', { baseUrl: privateUrl, key: validKey }],
    ['setApiKey', { baseUrl: privateUrl, key: validKey, unchecked: true }],
  ])('is neither saved nor contacted by %s without consent', async (method, input) => {
    const { app, countRequests } = await startWithFakeModel();
    expect(await app.sendRequest(method, input)).toMatchObject({ error: { kind: 'settings.httpNotAllowed' } });
    expect([(await app.getView()).settings.baseUrl, countRequests()]).toEqual([app.server.url, 0]);
  });

  it('needs one consent per origin, which survives a restart and can be withdrawn', async () => {
    const { app } = await startWithFakeModel();
    app.ports.dialogs.choose = () => 'allow';
    await app.sendRequestOrThrow('setApiKey', { baseUrl: privateUrl, key: '' });
    await app.restart();
    await app.sendRequestOrThrow('updateSettings', { patch: { baseUrl: `${privateUrl}/other` } });
    expect(await app.runTurn('Hello')).toMatchObject({ status: 'completed' });
    expect(app.ports.dialogs.askedQuestions).toEqual([]);
    expect(await app.sendRequest('updateSettings', { patch: { baseUrl: 'http://192.168.1.20:8001' } })).toMatchObject({
      ok: false,
    });
    await app.sendRequestOrThrow('revokeHttpConsent');
    expect((await app.getView()).key.isMissing).toBe(true);
  });

  it('in a settings file sends nothing until the user consents', async () => {
    const { app, countRequests } = await startWithFakeModel({ settings: { baseUrl: privateUrl } });
    const draft = { ...emptyDraft, text: 'Hi' };
    for (const [method, input] of [
      ['sendMessage', { chatId: null, draft }],
      ['testConnection'],
      ['pickModel'],
    ] as const)
      expect(await app.sendRequest(method, input)).toMatchObject({ error: { kind: 'settings.httpNotAllowed' } });
    expect(countRequests()).toBe(0);
    app.ports.dialogs.choose = () => 'allow';
    await app.sendRequestOrThrow('setApiKey', { key: '' });
    expect(await app.runTurn('Hi')).toMatchObject({ status: 'completed' });
  });
});
