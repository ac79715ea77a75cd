import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { markChatInterrupted } from '../../../src/domain/chat/interruption';
import { createFakeShell } from '../../../src/adapters/fakes/shell';
import { buildSummaryMessage } from '../../../src/domain/context/compaction';
import { findUserReply, getCallDisplayStatus } from '../../../src/domain/turn/call-outcome';
import { buildEvidence } from '../../../src/domain/turn/evidence';
import { listToolCalls } from '../../../src/domain/turn/turn';
import { startApp } from '../../support/app';
import {
  createToolCallReply,
  createToolCallsReply,
  createPausedReply,
  createSafetyVerdictReply,
  createTextReply,
} from '../../support/deepseek';

const fullAccess = { permissionMode: 'full-access' };
const createCommandReply = (command) => createToolCallReply('run_terminal_command', { command });
const createWriteReply = (path = 'b.txt') => createToolCallReply('create_file', { path, content: 'b' });
const listLastMessages = (app, count) =>
  app.server.requests
    .at(-1)
    .messages.slice(-count)
    .map(({ content }) => content);

async function startBuild(...replies) {
  const { promise, resolve: finishBuild } = Promise.withResolvers<number>();
  const shell = createFakeShell(({ print }) => (print('compiling\n'), promise));
  const round = createToolCallsReply([
    ['run_terminal_command', { command: 'make' }],
    ['create_file', { path: 'b.txt', content: 'b' }],
  ]);
  const app = await startApp({ settings: fullAccess, ports: { shell }, model: [round, ...replies] });
  const turn = await app.send('Build');
  const call = await turn.waitUntil((current) => listToolCalls(current).find(({ progress }) => progress));
  return { app, turn, shell, call, finishBuild };
}

describe('guidance', () => {
  it('is shown at once, lets the running command finish, and cancels the calls after it', async () => {
    const { app, turn, shell, finishBuild } = await startBuild(createTextReply('Done.'));
    await app.send('Also a README', { whileRunning: 'guide' });
    expect((await turn.readTurn()).steps.at(-1)).toMatchObject({ type: 'guidance' });
    expect(shell.listRunningCommands()).toEqual(['make']);
    finishBuild(0);
    expect((await turn.waitForTurnEnd()).calls.map(getCallDisplayStatus)).toEqual(['completed', 'cancelled']);
    expect(listLastMessages(app, 3)).toEqual([
      expect.stringMatching(/^Exit code 0.*\ncompiling/),
      expect.stringMatching(/^Not run: the user sent guidance/),
      'Also a README',
    ]);
    expect(existsSync(join(app.root, 'b.txt'))).toBe(false);
  });

  it('lets subagents finish', async () => {
    const report = createPausedReply(createTextReply('Found it.'));
    const app = await startApp({
      settings: fullAccess,
      model: [createToolCallReply('delegate', { tasks: ['Look'] }), report, createTextReply('Done.')],
    });
    const turn = await app.send('Research');
    await report.reached;
    await app.send('Be brief', { whileRunning: 'guide' });
    report.release();
    expect((await turn.waitForTurnEnd()).calls[0].subagents[0].status).toBe('completed');
    expect(listLastMessages(app, 2)).toEqual([expect.stringContaining('Found it.'), 'Be brief']);
  });
});

describe('a running command', () => {
  it('is stopped by its own button without ending the turn, and the model is notified', async () => {
    const { app, turn, call } = await startBuild(createTextReply('Done.'));
    const clickStop = () => app.sendRequestOrThrow('stopCommand', { chatId: turn.chatId, callId: call.id });
    await Promise.all([clickStop(), clickStop()]);
    const { status, calls } = await turn.waitForTurnEnd();
    expect([status, ...calls.map(getCallDisplayStatus)]).toEqual(['completed', 'cancelled', 'completed']);
    expect(calls[0].result).toMatch(/Stopped by the user before it finished\.\ncompiling/);
  });

  it('is recorded as cut off by a shutdown or a crash', async () => {
    const { app, turn } = await startBuild();
    const afterCrash = markChatInterrupted(await app.readChat()).turns[0];
    await app.restart();
    const [call] = listToolCalls(await turn.readTurn());
    const expected = { type: 'command', exitCode: null, endedBy: 'shutdown' };
    expect([call.detail, ...listToolCalls(afterCrash).map(({ detail }) => detail)]).toEqual([
      expected,
      expected,
      undefined,
    ]);
    expect(call.result).toContain('Stopped because the editor closed.');
  });
});

describe('text typed on a confirmation card', () => {
  it.each([
    ['a plan', createToolCallReply('propose_plan', { plan: '# Plan' })],
    ['a permission', createWriteReply()],
  ])('goes with the approval of %s', async (_, reply) => {
    const app = await startApp({ model: [reply, createTextReply('Done.')] });
    const turn = await app.send('Go');
    await turn.allow({ text: 'Yes, but leave line 5 alone' });
    const { calls, steps } = await turn.waitForTurnEnd();
    expect(calls[0].status).toBe('completed');
    expect(steps).toContainEqual(
      expect.objectContaining({ prompt: expect.objectContaining({ text: 'Yes, but leave line 5 alone' }) }),
    );
    expect(listLastMessages(app, 3)).toContain('Yes, but leave line 5 alone');
  });

  it('stays with the approved plan when a later turn compacts the chat', async () => {
    const app = await startApp({
      model: [
        createToolCallReply('propose_plan', { plan: '# Plan' }),
        createTextReply('Done.'),
        createTextReply('Two.'),
      ],
    });
    const turn = await app.send('Go');
    await turn.allow({ text: 'Leave line 5 alone' });
    await turn.waitForTurnEnd();
    await app.runTurn('Next');
    const chat = await app.readChat();
    expect(buildSummaryMessage('Summary.', chat, chat.turns, { summarizedEntries: [], retainedEntries: [] })).toContain(
      'Leave line 5 alone',
    );
  });

  it('stays readable as a reason or an answer', async () => {
    const app = await startApp({
      model: [createWriteReply(), createToolCallReply('ask_user', { question: 'Which?' }), createTextReply('Done.')],
    });
    const turn = await app.send('Go');
    await turn.reject({ text: '不要\n*this*' });
    await turn.allow({ text: 'The second' });
    expect((await turn.waitForTurnEnd()).calls.map(findUserReply)).toEqual(['不要\n*this*', 'The second']);
  });

  it('prevents an automatic mode from running the call, and is kept when the call ends unanswered', async () => {
    const app = await startApp({ model: [createWriteReply()] });
    const turn = await app.send('Go');
    const { chatId, callId } = await turn.waitForConfirmation();
    await app.sendRequestOrThrow('saveDraftReply', { chatId, callId, text: 'Not that file' });
    await app.sendRequestOrThrow('updateSettings', { patch: { permissionMode: 'auto-approve' } });
    await app.restart();
    expect(listToolCalls(await turn.readTurn())).toMatchObject([{ status: 'cancelled', draftReply: 'Not that file' }]);
    expect(existsSync(join(app.root, 'b.txt'))).toBe(false);
  });
});

it('decides a waiting confirmation again in an automatic mode, and still asks about a risky call', async () => {
  const app = await startApp({
    model: [createWriteReply(), createTextReply('Done.'), createCommandReply('touch a'), createTextReply('Done.')],
  });
  const setMode = (permissionMode) => app.sendRequestOrThrow('updateSettings', { patch: { permissionMode } });
  const first = await app.send('Write');
  await first.waitForConfirmation();
  await setMode('auto-approve');
  expect((await first.waitForTurnEnd()).calls[0].status).toBe('completed');

  await setMode('default');
  app.server.scriptFor('safety', createSafetyVerdictReply({ decision: 'manual_confirmation', risk: 'elevated' }));
  const second = await app.send('Run');
  await second.waitForConfirmation();
  await setMode('auto-approve');
  expect((await second.waitForConfirmation()).call.request.risk).toBe('elevated');
  await second.reject();
  expect((await second.waitForTurnEnd()).calls[0].status).toBe('rejected');
});

describe.skipIf(process.platform === 'win32')('evidence', () => {
  const runTurn = async (...replies) => {
    const app = await startApp({
      settings: fullAccess,
      files: { 'a.txt': 'a' },
      model: [...replies, createTextReply('Done.')],
    });
    return app.runTurn('Go');
  };
  const listRows = ({ commands }) =>
    commands.map(({ call, isOutdated }) => [call.preview.command.line, getCallDisplayStatus(call), isOutdated]);

  it('counts a pipeline with a failed stage as failed, and tells the model', async () => {
    const turn = await runTurn(createWriteReply(), createCommandReply('node -e "process.exit(1)" 2>&1 | head -30'));
    expect(listRows(buildEvidence(turn))).toEqual([['node -e "process.exit(1)" 2>&1 | head -30', 'error', false]]);
    expect(turn.calls[1].result).toContain('Exit codes by stage: 1 | 0. A pipeline stage failed');
  });

  it('marks a check as outdated after a change by a command or by a later turn', async () => {
    const turn = await runTurn(...['ls', 'node -p 1', 'echo b > a.txt'].map(createCommandReply));
    expect(listRows(buildEvidence(turn))).toEqual([
      ['node -p 1', 'completed', true],
      ['echo b > a.txt', 'completed', false],
    ]);
    expect(buildEvidence(turn)).toMatchObject({ uncheckedCommandFileCount: 1, isOutdated: false });
    expect(buildEvidence(turn, [turn, turn]).commands.map(({ isOutdated }) => isOutdated)).toEqual([true, true]);
  });
});
