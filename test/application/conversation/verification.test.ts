import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createScratchCopies } from '../../../src/adapters/files/scratch-copies';
import { markChatInterrupted } from '../../../src/domain/chat/interruption';
import { isAwaitingUser, listToolCalls } from '../../../src/domain/turn/turn';
import {
  getReviewReport,
  isVerifying,
  listVerificationTurns,
  parseFindings,
} from '../../../src/domain/turn/verification';
import { startApp } from '../../support/app';
import { createErrorReply, createTextReply, createToolCallReply, createToolCallsReply } from '../../support/deepseek';
import { createTempDirectory } from '../../support/temp';

const doneReply = createTextReply('Done. All tests pass.');
const noFindingsReply = createTextReply('NO FINDINGS');
const createTest = (expression: string) => `require('node:assert').ok(require('./加法.js').${expression});`;
const files = {
  '加法.js': 'exports.add = (a, b) => a - b;\r\n',
  'test.js': `const fs = require('node:fs');
    fs.writeFileSync('coverage.txt', process.cwd());
    for (const name of fs.readdirSync('.')) if (name.endsWith('.test.js')) require('./' + name);`,
};
const editReply = createToolCallsReply([
  ['read_file', { path: '加法.js' }],
  ['edit_file', { path: '加法.js', search: 'a - b', replace: 'a + b' }],
  ['create_file', { path: 'real.test.js', content: createTest('add(1, 2) === 3') }],
  ['create_file', { path: 'weak.test.js', content: createTest('add(1, 0) === 1') }],
]);
const createCommandReply = (command: string) => createToolCallReply('run_terminal_command', { command });

async function runChangingTurn({ command = 'node test.js 2>&1 | tail -5; rm coverage.txt', ...options }: any = {}) {
  const scratchDirectory = await createTempDirectory();
  const app = await startApp({
    files,
    ports: { scratchCopies: createScratchCopies(scratchDirectory) },
    ...options,
  });
  const commandReplies = command ? [createCommandReply(command.replace('ROOT', app.root))] : [];
  app.server.script(editReply, ...commandReplies, doneReply, ...(options.review ?? [noFindingsReply]));
  const turn = await app.send('Fix add');
  const { id: turnId } = await turn.waitForTurnEnd({ allow: true });
  const ids = { chatId: turn.chatId, turnId };
  const answeredIds = new Set();
  /** Resolves to the next call that awaits the user, or to no call once the verification has ended. */
  const waitForConfirmation = () =>
    turn.waitUntil((current) => {
      const call = listVerificationTurns(current)
        .flatMap(listToolCalls)
        .find(({ id, status }) => status === 'awaiting_confirmation' && !answeredIds.has(id));
      return (call || !isVerifying(current)) && { callId: call?.id };
    });
  /** Answers every confirmation, and resolves to the verified turn. */
  const finishVerification = async (answer = 'approve') => {
    for (let next = await waitForConfirmation(); next.callId; next = await waitForConfirmation()) {
      answeredIds.add(next.callId);
      await app.sendRequestOrThrow('answerToolCall', { ...ids, ...next, answer });
    }
    await app.application.executeQuery('waitForChatRelease', ids);
    return turn.readTurn();
  };
  const verify = async (answer?: string) => (
    await app.sendRequestOrThrow('verifyTurn', ids),
    finishVerification(answer)
  );
  return { app, turn, ids, scratchDirectory, waitForConfirmation, finishVerification, verify };
}

const listVerdicts = ({ verification }) => verification.checks.map(({ path, verdict }) => [path, verdict]);

describe('Verify', () => {
  it('judges each new test by its own runs, in a copy, after a review that extends the chat', async () => {
    const { app, scratchDirectory, verify } = await runChangingTurn({
      command: 'cd ROOT && node test.js 2>&1 | tail -5; rm coverage.txt',
      review: [
        createToolCallsReply([
          ['create_file', { path: 'review.txt', content: 'x' }],
          ['run_terminal_command', { command: 'touch review.txt' }],
        ]),
        createTextReply('Every test fails without the fix.\n- `加法.js:1`: Strings are concatenated.'),
        doneReply,
      ],
    });
    const chatRequest = app.server.requests.at(-1);
    const turn = await verify();

    expect(listVerdicts(turn)).toEqual([
      [undefined, 'passes'],
      ['real.test.js', 'failsWithoutChange'],
      ['weak.test.js', 'passesEitherWay'],
    ]);
    expect(parseFindings(getReviewReport(turn.verification))).toEqual([
      { path: '加法.js', line: 1, text: 'Strings are concatenated.' },
    ]);
    expect(listToolCalls(turn.verification.review).map(({ failure }) => failure.kind)).toEqual([
      'call.readOnly',
      'call.readOnly',
    ]);
    const reviewRequest = app.server.requests.at(-2);
    expect(reviewRequest.tools).toEqual(chatRequest.tools);
    expect(reviewRequest.messages.slice(0, chatRequest.messages.length)).toEqual(chatRequest.messages);
    expect(reviewRequest.messages.at(-1).content).toContain('+exports.add = (a, b) => a + b;');
    expect(turn.usage.filter(({ purpose }) => purpose === 'verification')).not.toEqual([]);
    expect(readdirSync(app.root).toSorted()).toEqual(['real.test.js', 'test.js', 'weak.test.js', '加法.js']);
    expect(app.readWorkspaceFile('加法.js')).toBe('exports.add = (a, b) => a + b;\r\n');
    expect(readdirSync(scratchDirectory)).toEqual([]);

    await app.restart();
    expect((await app.readChat(app.getOpenChatId())).turns[0].verification.checks).toHaveLength(3);
    // The server sees the review as the chat's previous request.
    app.server.allowCacheMiss('edit');
    await app.runTurn('Thanks');
    expect(JSON.stringify(app.server.requests.at(-1))).not.toContain('Strings are concatenated');
  });

  it('runs only the files that the command names, even if the review fails', async () => {
    const { verify } = await runChangingTurn({ command: 'node real.test.js', review: [createErrorReply(402)] });
    const turn = await verify();
    expect([turn.status, turn.verification.review.status]).toEqual(['completed', 'error']);
    expect(listVerdicts(turn).slice(1)).toEqual([
      ['real.test.js', 'failsWithoutChange'],
      ['weak.test.js', 'notInCommand'],
    ]);
  });

  it('does not credit a new test with the failure of an older one', async () => {
    const { verify } = await runChangingTurn({ files: { ...files, 'old.test.js': createTest('add(2, 2) === 4') } });
    expect(listVerdicts(await verify()).map(([, verdict]) => verdict)).toEqual([
      'passes',
      'alreadyFailing',
      'alreadyFailing',
    ]);
  });

  it('reports failing tests whatever the model says, and gives no verdict on a refused run', async () => {
    const { app, verify } = await runChangingTurn({
      files: { ...files, 'old.test.js': createTest('isMissing') },
      review: [noFindingsReply, noFindingsReply],
    });
    app.server.allowCacheMiss('edit');
    expect(listVerdicts(await verify('reject'))).toEqual([[undefined, 'notRun']]);
    expect(listVerdicts(await verify())).toEqual([[undefined, 'fails']]);
  });

  it('can be stopped, and is listed as waiting until then', async () => {
    const { app, turn, ids, scratchDirectory, waitForConfirmation } = await runChangingTurn();
    await app.sendRequestOrThrow('verifyTurn', ids);
    await waitForConfirmation();
    expect((await app.sendRequest('verifyTurn', ids)).error).toEqual({ kind: 'turn.busy' });
    expect(await app.sendRequestOrThrow('listActiveChats')).toMatchObject([{ needsUser: true }]);
    const [turnAfterCrash] = markChatInterrupted(await app.readChat()).turns;
    expect([isVerifying(turnAfterCrash), isAwaitingUser(turnAfterCrash)]).toEqual([false, false]);
    await turn.stop();
    const stoppedTurn = await turn.waitUntil((current) => !isVerifying(current) && current);
    expect([stoppedTurn.status, stoppedTurn.verification.testRuns.status]).toEqual(['completed', 'cancelled']);
    expect([readdirSync(scratchDirectory), existsSync(join(app.root, 'coverage.txt'))]).toEqual([[], false]);
  });

  it('follows only a turn that changed files when the setting is on, and omits sensitive files', async () => {
    const { app, finishVerification } = await runChangingTurn({
      command: 'printf "TOKEN=%s" "$((1234567 * 1234567))" > .env',
      settings: { autoVerifyEnabled: true },
      review: [noFindingsReply, doneReply],
    });
    const { verification } = await finishVerification();
    expect(verification.testRuns.steps).toMatchObject([{ message: { kind: 'verify.noCommand' } }]);
    expect(app.server.requests.at(-1).messages.at(-1).content).toContain('Also changed: .env');
    expect(JSON.stringify(app.server.requests.at(-1))).not.toContain(String(1234567 * 1234567));

    app.server.allowCacheMiss('edit');
    const { id: turnId, verification: nextVerification } = await app.runTurn('Thanks');
    expect(nextVerification).toBeUndefined();
    const reply = await app.sendRequest('verifyTurn', { chatId: app.getOpenChatId(), turnId });
    expect(reply.error).toEqual({ kind: 'verify.noChanges' });
  });
});
