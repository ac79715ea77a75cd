import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createDeepSeekModel } from '../../../src/adapters/deepseek/model';
import { translateMessage } from '../../../src/domain/i18n';
import { getAnswerText } from '../../../src/domain/turn/turn';
import { startApp } from '../../support/app';
import {
  createToolCallReply,
  createTruncatedReply,
  createErrorReply,
  createStreamErrorReply,
  createMarkupLeakReply,
  createLoopingReply,
  createModerationReply,
  createQueueTimeoutReply,
  createRedirectReply,
  createTextReply,
  createStalledReply,
} from '../../support/deepseek';

const listNotices = (turn) =>
  turn.steps.filter(({ type }) => type === 'notice').map(({ message }) => translateMessage('en', message));
const appendCommandReply = createToolCallReply('run_terminal_command', { command: 'echo x >> log.txt' });

describe('a transient failure is retried with a notice, repeating neither text nor tools', () => {
  it.each([
    ['429', createErrorReply(429, undefined, { retryAfter: 0 }), /concurrency/],
    ['500', createErrorReply(500), /500/],
    ['503', createErrorReply(503, undefined, { retryAfter: 0 }), /too busy/],
    ['a dropped stream', createTruncatedReply(createTextReply('The answ')), /./],
    ['an error chunk', createStreamErrorReply('Upstream broke', createTextReply('The answ')), /Upstream broke/],
    ['no capacity', createTextReply('The answ', { finish: 'insufficient_system_resource' }), /./],
    ['an aborted reply', createTextReply('The answ', { finish: 'aborted' }), /./],
    ['a request that never starts', createQueueTimeoutReply(), /900-second/],
  ])('%s', async (_name, failureReply, cause) => {
    const app = await startApp({ model: [appendCommandReply, failureReply, createTextReply('The answer.')] });
    const turn = await app.runTurn('Go');
    expect(getAnswerText(turn)).toBe('The answer.');
    expect(listNotices(turn)).toEqual([expect.stringMatching(/^Retry 1 of 4/)]);
    expect(listNotices(turn)[0]).toMatch(cause);
    expect(app.readWorkspaceFile('log.txt').trim()).toBe('x');
  });

  it('a stall, whose wait is shown first', async () => {
    const ports = { model: createDeepSeekModel({ quietNoticeDelayMs: 50, idleTimeoutMs: 2000 }) };
    const app = await startApp({
      ports,
      model: [createStalledReply(createTextReply('The answ')), createTextReply('The answer.')],
    });
    const turn = await app.send('Go');
    await turn.waitUntil((current) => current.activity?.kind === 'turn.quiet');
    expect(getAnswerText(await turn.waitForTurnEnd())).toBe('The answer.');
  });

  it('only four times', async () => {
    const busyReply = createErrorReply(503, undefined, { retryAfter: 0 });
    const app = await startApp({
      model: [busyReply, busyReply, busyReply, busyReply, busyReply, createTextReply('Back.')],
    });
    const turn = await app.runTurn('Go');
    expect([turn.status, listNotices(turn).length]).toEqual(['error', 4]);
    expect(getAnswerText(await app.runTurn('Again'))).toBe('Back.');
  });

  it('unless the user stops during the wait', async () => {
    const app = await startApp({ model: [createErrorReply(429, undefined, { retryAfter: 50 })] });
    const turn = await app.send('Go');
    await turn.waitUntil((current) => current.activity?.kind === 'turn.waitingToRetry');
    await turn.stop();
    expect((await turn.waitForTurnEnd()).status).toBe('cancelled');
    expect(app.server.requests).toHaveLength(1);
  });
});

describe('a malformed reply', () => {
  it.each(['length', 'tool_calls'])('with arguments cut off under finish reason %s writes nothing', async (finish) => {
    const truncatedReply = createToolCallReply('create_file', '{"path":"a.ts","content":"expo', { finish });
    const app = await startApp({
      model: [truncatedReply, createTextReply('Sorry.')],
      settings: { permissionMode: 'full-access' },
    });
    await app.runTurn('Write a.ts');
    const [reply, result] = app.server.requests[1].messages.slice(-2);
    expect(reply.tool_calls[0].function.arguments).toBe('{}');
    expect(result.content).toMatch(/cut off/);
    expect(existsSync(join(app.root, 'a.ts'))).toBe(false);
  });

  it('with null for an optional argument runs as if it were left out', async () => {
    const model = [
      createToolCallReply('read_file', { path: 'a.ts', offset: null, limit: null }, { reasoning: '' }),
      createTextReply('Read.'),
    ];
    const app = await startApp({ files: { 'a.ts': 'one' }, model });
    expect((await app.runTurn('Read')).calls).toMatchObject([{ status: 'completed' }]);
  });

  it.each([
    ['markup as text', createMarkupLeakReply('read_file', { path: 'a.ts' }), /tool call as text/],
    ['older markup as text', createMarkupLeakReply('read_file', { path: 'a.ts' }, 'v4'), /tool call as text/],
    ['no output', createTextReply('', { reasoning: '' }), /empty reply/],
    ['only reasoning', createTextReply('', { reasoning: 'The answer is 4.' }), /empty reply/],
    ['endless reasoning', createLoopingReply(), /loop/],
  ])('with %s is requested again', async (_name, malformedReply, cause) => {
    const app = await startApp({ model: [malformedReply, createTextReply('Four.')] });
    const turn = await app.runTurn('2 + 2?');
    expect([getAnswerText(turn), listNotices(turn), turn.calls]).toEqual(['Four.', [expect.stringMatching(cause)], []]);
    expect(JSON.stringify(app.listPushes())).not.toContain('DSML');
    expect(JSON.stringify(app.server.requests[1]).length - JSON.stringify(app.server.requests[0]).length).toBeLessThan(
      500,
    );
  });

  it('three times in a row ends the turn as an error', async () => {
    const markupReply = createMarkupLeakReply('read_file', { path: 'a.ts' });
    const app = await startApp({ model: [markupReply, markupReply, markupReply, createTextReply('Fine.')] });
    expect(await app.runTurn('Go')).toMatchObject({ status: 'error', failure: { kind: 'turn.markup' } });
    expect(getAnswerText(await app.runTurn('Again'))).toBe('Fine.');
  });

  it.each([
    ['length', 'turn.length'],
    ['content_filter', 'turn.filtered'],
  ])('that ends with %s keeps its text and reports the failure', async (finish, kind) => {
    const app = await startApp({ model: [createTextReply('Part', { finish }), createTextReply('Rest.')] });
    const turn = await app.runTurn('Go');
    expect([getAnswerText(turn), turn.failure]).toEqual(['Part', { kind }]);
    expect(getAnswerText(await app.runTurn('Go on'))).toBe('Rest.');
  });
});

it('does not mistake a 2,000-row table for a loop, as reasoning and as the answer', async () => {
  const table = Array.from({ length: 2000 }, (_, row) => `| ${row} | ok |`).join('\n');
  const app = await startApp({ model: [createTextReply(table, { reasoning: table, chunk: 200 })] });
  expect((await app.runTurn('Table')).steps).toMatchObject([{ reasoning: table, text: table }]);
});

it('does not retry a moderation refusal, and continues once the turn is dropped', async () => {
  const app = await startApp({ model: [createTextReply('Hi.'), createModerationReply(), createTextReply('Fine.')] });
  await app.runTurn('Hello');
  const refusedTurn = await app.runTurn('Something risky');
  expect(translateMessage('en', refusedTurn.failure)).toContain('Content Exists Risk');
  app.server.allowCacheMiss('edit');
  await app.sendRequestOrThrow('dropTurn', { chatId: app.getOpenChatId(), turnId: refusedTurn.id, dropped: true });
  expect((await app.runTurn('Something else')).usage).toMatchObject([{ cacheBreak: 'edit' }]);
  expect(JSON.stringify(app.server.requests[2])).not.toContain('risky');
});

it('follows no redirect', async () => {
  const other = await startApp();
  const app = await startApp({ model: [createRedirectReply(other.server.url), createTextReply('Hi.')] });
  expect((await app.runTurn('Hello')).status).toBe('error');
  expect(other.server.received).toEqual([]);
  expect(getAnswerText(await app.runTurn('Again'))).toBe('Hi.');
});

it('completes a task on another host, with no key and a quarter of the window reserved', async () => {
  const app = await startApp({
    server: { isThirdParty: true, key: null },
    settings: { model: 'qwen3-coder', contextWindow: 64_000, permissionMode: 'auto-approve' },
    model: [appendCommandReply, createTextReply('Logged.', { reasoning: 'Done now.' })],
  });
  expect((await app.runTurn('Log')).steps.at(-1)).toMatchObject({ text: 'Logged.', reasoning: 'Done now.' });
  expect(app.server.requests[0].max_tokens).toBe(16_000);
  expect(app.server.listRequests('safety')).toMatchObject([{ model: 'qwen3-coder' }]);
});
