import { describe, expect, it } from 'vitest';
import { translateMessage } from '../../../src/domain/i18n';
import { getAnswerText } from '../../../src/domain/turn/turn';
import { systemClock } from '../../../src/adapters/clock';
import { startApp } from '../../support/app';
import { startComposer } from '../../support/composer';
import { createErrorReply, createTextReply, createToolCallReply } from '../../support/deepseek';

const okReply = createTextReply('Done.');
const commandReply = createToolCallReply('run_terminal_command', { command: 'echo x >> log.txt' });
const outputLimitReply = createErrorReply(400, "max_tokens (384000) exceeds model's maximum output tokens (65536)");
const server = { isThirdParty: true };

const listNotices = (turn) => turn.steps.filter(({ type }) => type === 'notice').map(({ message }) => message);
const listNoticeKinds = (turn) => listNotices(turn).map(({ kind }) => kind);
const listMaxTokens = (app) => app.server.requests.map((request) => request.max_tokens);
const listImageCounts = (app) => app.server.requests.map((body) => JSON.stringify(body).split('data:image').length - 1);
const listReviewModels = (app) => app.server.listRequests('safety').map(({ model }) => model);
const scriptModelList = (app, ...data) => app.server.scriptFor('models', { raw: { body: JSON.stringify({ data }) } });

describe('an output limit', () => {
  it('is applied, shown with its cause, and remembered after a restart', async () => {
    const app = await startApp({ model: [outputLimitReply, okReply, okReply] });
    const turn = await app.runTurn('Hello');
    expect(turn.steps.at(-1)).toMatchObject({ text: 'Done.' });
    expect(translateMessage('en', listNotices(turn)[0])).toMatch(/exceeds.*limited to 65,536 tokens/);
    await app.restart();
    expect(listNotices(await app.runTurn('Again'))).toEqual([]);
    expect(listMaxTokens(app)).toEqual([384_000, 65_536, 65_536]);
    expect((await app.getView()).modelLimits.maxOutputTokens).toBe(65_536);
  });

  it('is searched for if the host does not state it', async () => {
    const refusal = createErrorReply(400, 'max_tokens is too large');
    const app = await startApp({ model: [refusal, refusal, okReply] });
    expect(listNotices(await app.runTurn('Hello'))).toMatchObject([{ params: { tokens: 32_768 } }]);
  });

  it('expires after 30 days', async () => {
    let offsetMs = 0;
    const ports = { clock: { ...systemClock, getTime: () => Date.now() + offsetMs } };
    const app = await startApp({ ports, model: [outputLimitReply, okReply, okReply] });
    await app.runTurn('Hello');
    offsetMs = 31 * 86_400_000;
    await app.runTurn('Again');
    expect(listMaxTokens(app).at(-1)).toBe(384_000);
  });

  it('applies although the preferences are invalid and cannot be saved', async () => {
    const preferences = {
      get: (key) => (key === 'learnedModelLimits' ? { entry: 7 } : undefined),
      set: async (key) => (key === 'learnedModelLimits' ? Promise.reject(new Error('Disk full')) : undefined),
    };
    const app = await startApp({ ports: { preferences }, model: [outputLimitReply, okReply, okReply] });
    await app.runTurn('Hello');
    await app.runTurn('Again');
    expect(listMaxTokens(app)).toEqual([384_000, 65_536, 65_536]);
  });
});

describe('the model list', () => {
  it('sets the limits of the first request, and is read once', async () => {
    const app = await startApp({ server, settings: { model: 'coder' }, model: [okReply, okReply] });
    scriptModelList(app, { id: 'coder', max_model_len: 40_000 });
    await app.runTurn('Hello');
    await app.runTurn('Again');
    expect([listMaxTokens(app), app.server.listRequests('models').length]).toEqual([[10_000, 10_000], 1]);
  });

  it('does not fail a turn, and is requested again after an error', async () => {
    const app = await startApp({ server, settings: { model: 'coder' }, model: [okReply, okReply] });
    app.server.scriptFor('models', createErrorReply(500));
    scriptModelList(app, { id: 'coder', max_model_len: 40_000 });
    await app.runTurn('Hello');
    await app.runTurn('Again');
    expect(listMaxTokens(app)).toEqual([32_000, 10_000]);
  });
});

it('remembers a reported context window after a restart', async () => {
  const overflowReply = createErrorReply(400, 'Range of input length should be [1, 60000]');
  const app = await startApp({ model: [overflowReply, okReply, okReply] });
  expect(listNoticeKinds(await app.runTurn('Hello'))).toEqual(['host.contextLimited']);
  await app.restart();
  await app.runTurn('Again');
  expect(listMaxTokens(app)).toEqual([384_000, 15_000, 15_000]);
});

it('omits a thinking switch that the host refuses', async () => {
  const app = await startApp({
    server,
    settings: { model: 'deepseek-ai/DeepSeek-V4-Flash' },
    model: [okReply, okReply],
  });
  app.server.allowRefusal('thinking');
  expect(listNoticeKinds(await app.runTurn('Hello'))).toEqual(['host.thinkingOmitted']);
  await app.runTurn('Again');
  expect(app.server.requests.map((request) => 'thinking' in request)).toEqual([true, false, false]);
});

it('records nothing from a refusal that no change resolves', async () => {
  const refusal = createErrorReply(400, 'Invalid parameter');
  const app = await startApp({ server, settings: { model: 'coder' }, model: [refusal, refusal, okReply] });
  scriptModelList(app, { id: 'coder', owned_by: 'vllm' });
  const turn = await app.runTurn('Hello');
  expect([turn.failure.kind, listNotices(turn)]).toEqual(['api.refused', []]);
  await app.runTurn('Again');
  expect(app.server.requests.map((request) => 'chat_template_kwargs' in request)).toEqual([true, false, true]);
});

it('warns when Ollama counts far fewer tokens than were sent', async () => {
  const model = [okReply, createTextReply('Eh?', { usage: { input: 2051 } })];
  const app = await startApp({ server, settings: { model: 'qwen3:8b' }, model });
  scriptModelList(app, { id: 'qwen3:8b', owned_by: 'library' });
  expect(listNoticeKinds(await app.runTurn('Hello'))).toEqual([]);
  expect(listNoticeKinds(await app.runTurn('word '.repeat(4000)))).toEqual(['host.promptTruncated']);
});

describe('a safety review', () => {
  const settings = { model: 'deepseek-v4-pro', permissionMode: 'auto-approve' };
  const model = [commandReply, okReply, commandReply, okReply];
  const runUnconfirmedTurn = async (app) => (await app.send('Log')).waitForTurnEnd();

  it('uses the chat’s model if the host lists no Flash, and analyze_images is not offered', async () => {
    const app = await startApp({ settings, model });
    scriptModelList(app, { id: 'deepseek-v4-pro' });
    await runUnconfirmedTurn(app);
    expect(listReviewModels(app)).toEqual(['deepseek-v4-pro']);
    expect(JSON.stringify(app.server.requests[0].tools)).not.toContain('"analyze_images"');
  });

  it('falls back to the chat’s model if the host refuses Flash', async () => {
    const app = await startApp({ settings, model });
    app.server.scriptFor('safety', createErrorReply(404, 'The model does not exist'));
    expect(listNoticeKinds(await runUnconfirmedTurn(app))).toEqual(['host.auxiliaryModelMissing']);
    app.server.allowCacheMiss('tools');
    await runUnconfirmedTurn(app);
    expect(listReviewModels(app)).toEqual(['deepseek-flash', 'deepseek-v4-pro', 'deepseek-v4-pro']);
  });

  it('is sent again without JSON mode', async () => {
    const app = await startApp({ settings, model });
    app.server.scriptFor('safety', createErrorReply(400, "'response_format.type' must be 'json_schema' or 'text'"));
    expect(listNoticeKinds(await runUnconfirmedTurn(app))).toEqual(['host.jsonModeOmitted']);
    expect(app.server.listRequests('safety').map((body) => 'response_format' in body)).toEqual([true, false]);
  });
});

describe('a refused image', () => {
  const textOnlyReply = createErrorReply(404, 'No endpoints found that support image input');
  const invalidReply = createErrorReply(400, 'Invalid request');
  const startWithImage = async (...model) => {
    const app = await startComposer({ server, settings: { model: 'coder' }, model });
    app.server.allowCacheMiss('image');
    await app.pasteFile();
    return app;
  };

  it('becomes a note, as do later images, if the model takes only text', async () => {
    const app = await startWithImage(textOnlyReply, okReply, okReply);
    const turn = await app.submitDraft('Look');
    expect([getAnswerText(turn), listNoticeKinds(turn)]).toEqual(['Done.', ['image.notedUnsupported']]);
    await app.pasteFile();
    await app.submitDraft('And this');
    expect(listImageCounts(app)).toEqual([1, 0, 0]);
  });

  it('alone becomes a note if the host gives no cause', async () => {
    const app = await startWithImage(okReply, invalidReply, okReply, okReply);
    await app.submitDraft('Look');
    await app.pasteFile();
    expect(listNoticeKinds(await app.submitDraft('And this'))).toEqual(['image.notedRefused']);
    await app.submitDraft('Again');
    expect(listImageCounts(app)).toEqual([1, 2, 1, 1]);
  });

  it('is kept if the request is refused without it too', async () => {
    const app = await startWithImage(invalidReply, invalidReply, okReply);
    expect((await app.submitDraft('Look')).status).toBe('error');
    await app.submitDraft('Again');
    expect(listImageCounts(app)).toEqual([1, 0, 1]);
  });

  it('does not fail a summary', async () => {
    const app = await startWithImage(okReply, okReply);
    await app.submitDraft('Look');
    await app.submitDraft('Again');
    app.server.scriptFor('summary', textOnlyReply);
    await app.sendRequestOrThrow('compactChat', { chatId: app.getOpenChatId() });
    await app.waitUntil(async () => (await app.readChat()).turns[1].steps.some(({ type }) => type === 'compaction'));
    expect(listImageCounts(app).slice(2)).toEqual([1, 0]);
  });
});
