import { expect, it } from 'vitest';
import { startApp } from '../../support/app';
import { createErrorReply, createTextReply, createToolCallReply } from '../../support/deepseek';

const createCallReply = (options = {}) =>
  createToolCallReply('list_workspace', {}, { reasoning: 'Call it.', ...options });
const okReply = createTextReply('OK');

const runConnectionTest = async (app) =>
  (await app.sendRequestOrThrow('testConnection')).findings.map(
    ({ status, message }) => `${status}: ${app.translate(message)}`,
  );

it('sends the fields, system prompt and tools of a real turn, and reports each capability', async () => {
  const app = await startApp({
    files: { 'private-name.ts': '' },
    model: [createCallReply(), okReply, okReply, createTextReply('Hi')],
  });
  expect(await runConnectionTest(app)).toEqual([
    'passed: Tool calls work.',
    'passed: Thinking works.',
    'passed: Images are accepted.',
    'passed: Safety reviews work, with deepseek-flash in JSON mode.',
    'info: Limits in use: 1,048,576 tokens of context, 384,000 per reply.',
  ]);
  expect(JSON.stringify(app.server.received)).not.toContain('private-name');
  await app.runTurn('Hello');
  const [testRequest, turnRequest] = [0, -1].map((index) => app.server.requests.at(index));
  expect({ ...testRequest, messages: testRequest.messages[0] }).toEqual({
    ...turnRequest,
    messages: turnRequest.messages[0],
  });
});

it('fails with the cause if the first request does', async () => {
  const app = await startApp({ model: [createErrorReply(402)] });
  expect(await app.sendRequest('testConnection')).toMatchObject({ error: { kind: 'api.noBalance' } });
});

it('says that the host does not list a refused model', async () => {
  const app = await startApp({
    server: { isThirdParty: true },
    settings: { model: 'missing' },
    model: [createErrorReply(404, 'No such model')],
  });
  expect(app.translate((await app.sendRequest('testConnection')).error)).toMatch(
    /No such model.*does not list the model missing/s,
  );
});

it('reports a model that calls no tool, a refused image and an invalid review', async () => {
  const app = await startApp({
    server: { isThirdParty: true },
    settings: { model: 'local-coder' },
    model: [
      createTextReply('OK', { reasoning: '' }),
      createErrorReply(404, 'No endpoints found that support image input'),
    ],
  });
  app.server.scriptFor('safety', okReply);
  expect((await runConnectionTest(app)).slice(0, 4)).toEqual([
    expect.stringMatching(/^failed: The model called no tool/),
    expect.stringMatching(/^info: Thinking is on, but/),
    expect.stringMatching(/^info: This model takes text only/),
    expect.stringMatching(/^failed: Safety reviews with local-coder fail.*not the requested JSON/),
  ]);
});

it('sends no image to a model that is known to take text only', async () => {
  const app = await startApp({ settings: { model: 'deepseek-v4-pro' }, model: [createCallReply(), okReply] });
  expect(await runConnectionTest(app)).toContainEqual(expect.stringMatching(/takes text only/));
});

it('learns an output limit from a refusal', async () => {
  const refusal = createErrorReply(
    400,
    "max_tokens (384000) exceeds model's maximum output tokens (65536) for model deepseek-flash",
  );
  const app = await startApp({ model: [refusal, createCallReply(), okReply, okReply] });
  expect(await runConnectionTest(app)).toContainEqual(expect.stringMatching(/^info: Limits in use.*65,536 per reply/));
});

it.each([
  { secondInputTokens: 4096, isTruncated: true },
  { secondInputTokens: 6000, isTruncated: false },
])('detects truncation at Ollama from its token counts: %j', async ({ secondInputTokens, isTruncated }) => {
  const app = await startApp({
    server: { isThirdParty: true },
    settings: { model: 'local-coder' },
    model: [
      createCallReply({ usage: { input: 3300 } }),
      createTextReply('OK', { usage: { input: secondInputTokens } }),
      okReply,
    ],
  });
  const body = JSON.stringify({ data: [{ id: 'local-coder', owned_by: 'library' }] });
  app.server.respond(() => ({ raw: { headers: { 'content-type': 'application/json' }, body } }), 'models');
  app.server.allowRefusal(/reasoning/);
  expect((await runConnectionTest(app)).some((line) => /^failed: .*cut prompts at about 4,096/.test(line))).toBe(
    isTruncated,
  );
});

it('learns a smaller context window from an overflow, and discards it once the host has more', async () => {
  const overflow = createErrorReply(400, "This model's maximum context length is 32768 tokens.");
  const replies = [createCallReply(), okReply, okReply];
  const app = await startApp({ model: [overflow, ...replies, ...replies] });
  expect(await runConnectionTest(app)).toContainEqual(expect.stringMatching(/^info: Limits in use: 32,768/));
  expect(await runConnectionTest(app)).toContainEqual(expect.stringMatching(/^info: Limits in use: 1,048,576/));
});
