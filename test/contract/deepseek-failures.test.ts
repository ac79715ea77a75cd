import { afterEach, describe, expect, it, vi } from 'vitest';
import { createDeepSeekImageHost } from '../../src/adapters/deepseek/image-host';
import { createDeepSeekModel } from '../../src/adapters/deepseek/model';
import { createDeepSeekWebSearch } from '../../src/adapters/deepseek/web-search';
import { translateMessage } from '../../src/domain/i18n';
import type { ReplyDelta, ModelRequest } from '../../src/ports/model';
import {
  createToolCallReply,
  createToolCallsReply,
  createTruncatedReply,
  createErrorReply,
  createStreamErrorReply,
  createPausedReply,
  createMarkupLeakReply,
  createLoopingReply,
  createModerationReply,
  createQueueTimeoutReply,
  createRedirectReply,
  createTextReply,
  createStalledReply,
  startDeepSeek,
  type ServerOptions,
  type ScriptedReply,
} from '../support/deepseek';
import {
  buildModelRequest,
  unabortedSignal,
  onePixelPng,
  startTestServer,
  weatherTool,
} from '../support/deepseek/fixtures';

const model = createDeepSeekModel();
const agentRequest = buildModelRequest('Hello', { tools: [weatherTool] });
const image = { name: 'a.png', mediaType: 'image/png', bytes: onePixelPng } as const;
const query = { query: 'timers', count: 1, needContent: false };
const fillRequest = { model: 'deepseek-flash', prefix: 'a', suffix: 'c', maxTokens: 8 };
const createRawReply = (body: string, status = 200): ScriptedReply => ({ raw: { status, body } });

const sendChat = async (reply: ScriptedReply, fields: Partial<ModelRequest> = {}, options?: ServerOptions) => {
  const { server, endpoint } = await startTestServer(options);
  server.script(reply);
  const result = await model.completeChat(endpoint, { ...agentRequest, ...fields }, unabortedSignal);
  expect(server.received).toHaveLength(1);
  return { result, sent: server.received[0]! };
};

afterEach(() => {
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});

describe('a provider error is reported verbatim, with advice, and is not retried', () => {
  it.each<[string, ScriptedReply, string, RegExp]>([
    ['no balance', createErrorReply(402), 'refused', /402 Insufficient Balance.*Top it up/],
    ['too many requests', createErrorReply(429), 'transient', /concurrency limit of 5.*fewer chats/],
    ['500', createErrorReply(500, 'Oops'), 'transient', /500 Oops.*Try again/],
    ['503', createErrorReply(503), 'transient', /too busy.*Try again/],
    ['408', createErrorReply(408), 'transient', /408/],
    ['403', createErrorReply(403, 'Region not served'), 'refused', /Region not served.*proxy/],
    ['413', createErrorReply(413), 'overflow', /too large/],
    ['moderation', createModerationReply(), 'moderation', /Content Exists Risk.*drop the turn/],
    [
      'mislabelled JSON',
      createErrorReply(400, 'Bad field', { contentType: 'application/octet-stream' }),
      'refused',
      /400 Bad field/,
    ],
    [
      "a gateway's page",
      createRawReply('<html><title>Bad Gateway</title><body>…</body></html>', 502),
      'transient',
      /“502 Bad Gateway”/,
    ],
    ['a web page under 200', createRawReply('<!doctype html><title>Relay</title>'), 'missing', /“Relay”.*\/v1/],
    ['the 900-second error', createQueueTimeoutReply(), 'transient', /900-second timeout/],
    ['an error chunk', createStreamErrorReply('Engine failed', createTextReply('Par')), 'transient', /Engine failed/],
    [
      'an error chunk with a status',
      createRawReply('data: {"error":{"code":402,"message":"No credit"}}\n\n'),
      'refused',
      /No credit.*Top/,
    ],
    ['keep-alives, then a close', createTruncatedReply({ keepAlives: 2 }), 'transient', /closed the connection/],
    ['a cut stream', createTruncatedReply(createTextReply('Par')), 'transient', /closed the connection/],
    ['a broken connection', createTextReply('Par', { end: 'reset' }), 'transient', /broke off/],
    ['a malformed chunk', createRawReply('data: {"choices":\n\n'), 'transient', /broke off/],
    [
      'no capacity',
      createTextReply('Par', { finish: 'insufficient_system_resource' }),
      'transient',
      /insufficient_system_resource/,
    ],
    ['an aborted generation', createTextReply('Par', { finish: 'aborted' }), 'transient', /aborted/],
    ['a line without end', createRawReply('x'.repeat(17 * 1024 * 1024)), 'refused', /size limit/],
    ['a reply without end', { ...createLoopingReply('x'.repeat(500_000)), chunk: 500_000 }, 'refused', /size limit/],
  ])('%s', async (_, reply, cause, text) => {
    const failure = (await sendChat(reply)).result._unsafeUnwrapErr();
    expect(translateMessage('en', failure)).toMatch(text);
    expect(failure.cause).toBe(cause);
  });

  it.each([
    [7, 7000],
    ['Thu, 01 Jan 2026 00:00:00 GMT', 0],
    ['soon', undefined],
    [undefined, undefined],
  ])('passes on Retry-After %s', async (retryAfter, expectedDelayMs) => {
    expect((await sendChat(createErrorReply(503, 'Busy', { retryAfter }))).result._unsafeUnwrapErr().retryAfterMs).toBe(
      expectedDelayMs,
    );
  });

  it('names the window after an overflow', async () => {
    const { server, endpoint } = await startTestServer({ window: 1000 });
    server.allowRefusal('maximum context');
    expect((await model.completeChat(endpoint, agentRequest, unabortedSignal))._unsafeUnwrapErr()).toMatchObject({
      cause: 'overflow',
      window: 1000,
    });
  });

  it('names the uploads that have expired', async () => {
    const { server, endpoint } = await startTestServer();
    const { fileId } = (await createDeepSeekImageHost().uploadImage(endpoint, image, unabortedSignal))._unsafeUnwrap();
    const request = buildModelRequest('', {
      messages: [{ role: 'user', content: [{ type: 'file', file_id: fileId }] }],
    });
    server.script(createTextReply('A pixel.'));
    server.advanceClock(29 * 86_400_000);
    expect((await model.completeChat(endpoint, request, unabortedSignal)).isOk()).toBe(true);
    server.advanceClock(86_400_000);
    server.allowRefusal('file_ids');
    expect((await model.completeChat(endpoint, request, unabortedSignal))._unsafeUnwrapErr()).toMatchObject({
      cause: 'stale_files',
      fileIds: [fileId],
    });
  });

  it('names the real cause when the host cannot be reached', async () => {
    const server = await startDeepSeek();
    await server.close();
    const failure = (await model.listModels({ baseUrl: server.url }))._unsafeUnwrapErr();
    expect(translateMessage('en', failure)).toMatch(/Could not reach 127.*ECONNREFUSED.*proxy/);
  });

  it.each<[ScriptedReply, string]>([
    [createQueueTimeoutReply(), 'api.serverError'],
    [createTruncatedReply({ keepAlives: 2 }), 'api.cutShort'],
  ])('detects an error with status 200 in a reply that is not streamed', async (reply, kind) => {
    const { server, endpoint } = await startTestServer();
    server.scriptFor('fill', reply);
    expect((await model.fillInMiddle(endpoint, fillRequest, unabortedSignal))._unsafeUnwrapErr().kind).toBe(kind);
  });
});

describe('an unusual reply reaches the agent unchanged', () => {
  const markupReplies = [createMarkupLeakReply('f', { a: 'b' }), createMarkupLeakReply('f', { a: 'b' }, 'v4')];
  it.each<[string, ScriptedReply, object]>([
    ['after keep-alives', createTextReply('答案 🙂', { keepAlives: 3, chunk: 1 }), { text: '答案 🙂', finish: 'stop' }],
    ['empty', createTextReply(''), { text: '', reasoning: '', calls: [], finish: 'stop' }],
    ['only reasoning', { reasoning: 'Hm.' }, { text: '', reasoning: 'Hm.' }],
    ['cut in the reasoning', { reasoning: 'Hm', finish: 'length' }, { reasoning: 'Hm', finish: 'length' }],
    [
      'cut in the arguments',
      createToolCallReply('f', '{"a":"b', { finish: 'length' }),
      { calls: [{ arguments: '{"a":"b' }], finish: 'length' },
    ],
    ['filtered', createTextReply('Par', { finish: 'content_filter' }), { text: 'Par', finish: 'content_filter' }],
    [
      'a call with no reasoning',
      createToolCallReply('f', {}, { reasoning: '' }),
      { reasoning: '', calls: [{ id: expect.stringMatching(/^call_00_ET_/) }] },
    ],
    [
      'several calls',
      createToolCallsReply(
        [
          ['f', { a: null }],
          ['g', '{oops'],
        ],
        { text: 'Both.', chunk: 2 },
      ),
      {
        text: 'Both.',
        calls: [
          { name: 'f', arguments: '{"a":null}' },
          { name: 'g', arguments: '{oops' },
        ],
      },
    ],
    ['markup as text', markupReplies[0]!, { text: markupReplies[0]!.text, calls: [] }],
    ['older markup as text', markupReplies[1]!, { text: markupReplies[1]!.text, calls: [] }],
    [
      'usage',
      createTextReply('a', { usage: { input: 1400, cached: 1280, output: 60 } }),
      { tokens: { input: 1400, cached: 1280, output: 60, reasoning: 4 } },
    ],
  ])('%s', async (_, reply, expected) => {
    expect((await sendChat(reply)).result._unsafeUnwrap()).toMatchObject(expected);
  });
});

describe('timeouts and cancellation', () => {
  it('times out on a silent stream', async () => {
    const { server, endpoint } = await startTestServer();
    server.script(createStalledReply({ reasoning: 'Hm' }));
    const result = await createDeepSeekModel({ idleTimeoutMs: 100 }).completeChat(
      endpoint,
      agentRequest,
      unabortedSignal,
    );
    expect(result._unsafeUnwrapErr()).toMatchObject({ kind: 'api.stalled', cause: 'transient' });
  });

  it('resets the idle timer on a keep-alive', async () => {
    const { server, endpoint } = await startTestServer();
    const idleTimeoutMs = 77_777;
    const setTimeoutSpy = vi.spyOn(globalThis, 'setTimeout');
    server.script(createStalledReply({ keepAlives: 1 }));
    const stopController = new AbortController();
    const result = createDeepSeekModel({ idleTimeoutMs }).completeChat(endpoint, agentRequest, stopController.signal);
    // The timer is set before anything is sent, so the spy is in place when the comment arrives.
    const findTimerIndex = () => setTimeoutSpy.mock.calls.findIndex(([, delay]) => delay === idleTimeoutMs);
    while (findTimerIndex() < 0) await new Promise(setImmediate);
    const refresh = vi.spyOn(setTimeoutSpy.mock.results[findTimerIndex()]!.value, 'refresh');
    setTimeoutSpy.mockRestore();
    await expect.poll(() => refresh.mock.calls.length).toBeGreaterThan(0);
    stopController.abort();
    await result;
  });

  it('emits a quiet delta when there is no output, and continues when it resumes', async () => {
    const { server, endpoint } = await startTestServer();
    const reply = createPausedReply(createTextReply('Late', { reasoning: '' }), 2);
    server.script(reply);
    const deltas: string[] = [];
    const result = await createDeepSeekModel({ quietNoticeDelayMs: 20 }).completeChat(
      endpoint,
      agentRequest,
      unabortedSignal,
      (delta) => {
        deltas.push('text' in delta ? delta.text : delta.type);
        if (delta.type === 'quiet' && deltas.includes('La')) reply.release();
      },
    );
    expect(result._unsafeUnwrap().text).toBe('Late');
    expect(deltas.join()).toContain('La,quiet,te');
  });

  it('closes the connection on Stop and delivers nothing more', async () => {
    const { server, endpoint } = await startTestServer();
    const reply = createPausedReply(createTextReply('Hello there', { chunk: 1 }));
    server.script(reply);
    const stopController = new AbortController();
    const deltas: ReplyDelta[] = [];
    const result = await model.completeChat(
      endpoint,
      agentRequest,
      stopController.signal,
      (delta) => (deltas.push(delta), stopController.abort()),
    );
    expect(result._unsafeUnwrapErr().cause).toBe('cancelled');
    expect(deltas).toHaveLength(1);
    await reply.closed;
  });
});

describe('what is sent', () => {
  it.each(['', '/', '/v1', '/v1/', '/beta', '/beta/', '//', '/v1/chat/completions'])(
    'reaches every feature from a base URL ending in "%s"',
    async (suffix) => {
      const { server, endpoint: defaultEndpoint } = await startTestServer();
      const endpoint = { ...defaultEndpoint, baseUrl: server.url + suffix };
      server.respond(() => createTextReply('b'));
      const results = [
        await model.completeChat(endpoint, agentRequest, unabortedSignal),
        await model.fillInMiddle(endpoint, fillRequest, unabortedSignal),
        await model.listModels(endpoint),
        await model.fetchBalances(endpoint),
        await createDeepSeekWebSearch().searchWeb(endpoint, query, unabortedSignal),
        await createDeepSeekImageHost().uploadImage(endpoint, image, unabortedSignal),
      ];
      expect(results.filter((result) => result.isErr())).toEqual([]);
      expect(server.received[0]!.path).not.toContain('beta');
    },
  );

  it('contains no environment variable or machine information', async () => {
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'Authorization: Bearer other\nX-Team: blue');
    vi.stubEnv('OPENAI_ORG_ID', 'org-blue');
    const { result, sent } = await sendChat(createTextReply('Hi'));
    expect(result.isOk()).toBe(true);
    expect(JSON.stringify(sent.headers)).not.toMatch(/stainless|openai|blue/i);
  });

  it("goes through the editor's fetch, which applies its proxy settings", async () => {
    const patchedFetch = vi.fn(fetch);
    vi.stubGlobal('fetch', patchedFetch);
    await sendChat(createTextReply('Hi'));
    expect(patchedFetch).toHaveBeenCalledOnce();
  });

  it('never follows a redirect', async () => {
    const otherServer = (await startTestServer()).server;
    const { result } = await sendChat(createRedirectReply(`${otherServer.url}/chat/completions`));
    expect(translateMessage('en', result._unsafeUnwrapErr())).toContain(`redirects to ${otherServer.url}`);
    expect(otherServer.received).toEqual([]);
  });

  it('replaces a lone surrogate, but not the literal text of its escape', async () => {
    const { sent } = await sendChat(createTextReply('Hi'), {
      messages: [{ role: 'user', content: '\ud83d 🙂 \\ud83d \\\ude42' }],
    });
    expect(sent.body.messages[0]!.content).toBe('\ufffd 🙂 \\ud83d \\\ufffd');
  });

  it('keeps the key out of a failure, even when the host echoes it or it cannot be sent', async () => {
    const { server, endpoint } = await startTestServer();
    server.script(createErrorReply(401, `Bad key ${server.key}`));
    const echoed = await model.completeChat(endpoint, agentRequest, unabortedSignal);
    const mistyped = await model.completeChat(
      { ...endpoint, apiKey: `${server.key}\n密钥` },
      agentRequest,
      unabortedSignal,
    );
    expect(mistyped._unsafeUnwrapErr().kind).toBe('api.keyCharacters');
    expect(echoed._unsafeUnwrapErr().params!.detail).toContain('Bad key');
    expect(JSON.stringify([echoed, mistyped])).not.toContain(server.key);
  });

  it('makes every tool strict on Beta, or none if one cannot be', async () => {
    const strict = await sendChat(createTextReply('Hi'), { beta: true });
    expect(strict.sent).toMatchObject({
      path: '/beta/chat/completions',
      body: { tools: [{ function: { strict: true } }] },
    });
    const openSchemaTool = {
      name: 'mcp_any',
      description: '',
      parameters: { type: 'object', additionalProperties: true },
    };
    const mixed = await sendChat(createTextReply('Hi'), { beta: true, tools: [weatherTool, openSchemaTool] });
    expect(mixed.sent.body.tools!.map((tool) => tool.function)).toEqual([weatherTool, openSchemaTool]);
  });
});

describe('another host', () => {
  const isThirdParty = { isThirdParty: true, key: null };
  const localModelFields = { model: 'local-coder' };

  it.each<[string, ScriptedReply]>([
    ['a reasoning field', {}],
    ['think tags', { thinkTags: true, chunk: 3 }],
  ])("works with no key, none of DeepSeek's fields, and %s", async (_, options) => {
    const { result, sent } = await sendChat(
      createTextReply('Hi', { reasoning: 'a < b', usage: { input: 300, cached: 128 }, ...options }),
      localModelFields,
      isThirdParty,
    );
    expect(result._unsafeUnwrap()).toMatchObject({
      reasoning: 'a < b',
      text: 'Hi',
      tokens: { input: 300, cached: 128 },
    });
    expect(Object.keys(sent.body).sort()).toEqual([
      'max_tokens',
      'messages',
      'model',
      'stream',
      'stream_options',
      'tools',
    ]);
    expect(sent.headers.authorization).toBeUndefined();
  });

  it('may report no usage, or not stream at all', async () => {
    expect(
      (await sendChat(createTextReply('Hi', { usage: null }), localModelFields, isThirdParty)).result._unsafeUnwrap()
        .tokens,
    ).toBeUndefined();
    const unstreamedReply = createRawReply(
      JSON.stringify({ choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }] }),
    );
    expect((await sendChat(unstreamedReply, localModelFields, isThirdParty)).result._unsafeUnwrap().text).toBe('Hi');
  });

  it('is said to need /v1 when that was left out', async () => {
    const { server } = await startTestServer(isThirdParty);
    server.allowRefusal('404');
    const result = await model.completeChat(
      { baseUrl: new URL(server.url).origin },
      { ...agentRequest, ...localModelFields },
      unabortedSignal,
    );
    expect(translateMessage('en', result._unsafeUnwrapErr())).toContain(`try ${server.url} in Settings`);
  });

  it('has each feature that it lacks reported by name', async () => {
    const { endpoint } = await startTestServer(isThirdParty);
    const results = [
      await model.completeChat(endpoint, { ...agentRequest, beta: true }, unabortedSignal),
      await model.fetchBalances(endpoint),
      await createDeepSeekWebSearch().searchWeb(endpoint, query, unabortedSignal),
      await createDeepSeekImageHost().uploadImage(endpoint, image, unabortedSignal),
    ];
    expect(results.map((result) => result._unsafeUnwrapErr())).toMatchObject(
      ['api.noBeta', 'api.noBalanceApi', 'api.noSearch', 'api.noFiles'].map((kind) => ({ kind, cause: 'missing' })),
    );
  });
});
