import { execFileSync } from 'node:child_process';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createFakeShell } from '../../../src/adapters/fakes/shell';
import { createNodeShell } from '../../../src/adapters/shell';
import { listToolCalls } from '../../../src/domain/turn/turn';
import { startApp } from '../../support/app';
import {
  createToolCallReply,
  createToolCallsReply,
  createPausedReply,
  createTextReply,
  listToolResults,
} from '../../support/deepseek';
import { isAlive, parsePids, signalIgnoringScript } from '../../support/processes';
import { getToolByName } from '../../support/tools';

const settings = { permissionMode: 'full-access' };
const createCommandReply = (line, args = {}) => createToolCallReply('run_terminal_command', { command: line, ...args });

async function runCommand(line, { args = {}, ...options }: any = {}) {
  const app = await startApp({
    settings,
    model: [createCommandReply(line, args), createTextReply('Done.')],
    ...options,
  });
  return { app, call: (await app.runTurn('Go')).calls[0] };
}

const runScript = (script, options = {}) => runCommand('node a.cjs', { files: { 'a.cjs': script }, ...options });

it('describes both command tools in 1,750 bytes', () => {
  const schemas = ['run_terminal_command', 'application_session'].map((name) => getToolByName(name).schema);
  expect(Buffer.byteLength(JSON.stringify(schemas))).toBeLessThanOrEqual(1750);
});

describe('A command', () => {
  it('tells the model both streams, the exit code, the shell and the working directory', async () => {
    const files = { 'my app/a.cjs': `console.log('out'); console.error('bad'); process.exitCode = 2` };
    const { app, call } = await runCommand('node a.cjs', { files, args: { cwd: 'my app' } });
    expect(call).toMatchObject({
      status: 'completed',
      result: `Exit code 2 (${app.ports.shell.name}, in my app)\nout\nstderr:\nbad\n`,
      detail: { type: 'command', exitCode: 2 },
      preview: { command: { line: 'node a.cjs', cwd: 'my app' } },
    });
  });

  it('is not blocked by a pager', async () => {
    const shell = createNodeShell({ ...process.env, PAGER: 'less', GIT_PAGER: 'less' });
    const app = await startApp({
      settings,
      ports: { shell },
      model: [createCommandReply('git --paginate log --format=%s'), createTextReply('Done.')],
    });
    const formatCommit = (index) =>
      `commit refs/heads/main\ncommitter A <a@example.org> ${index} +0000\ndata <<E\nchange ${index}\nE\n`;
    execFileSync('git', ['init', '-qb', 'main'], { cwd: app.root });
    execFileSync('git', ['fast-import', '--quiet'], {
      cwd: app.root,
      input: Array.from({ length: 500 }, (_, index) => formatCommit(index)).join(''),
    });
    expect((await app.runTurn('Go')).calls[0].result).toMatch(/^Exit code 0.*\nchange 499\n[^]*\nchange 0\n$/);
  });

  it('shows the model the last redraw and no colour', async () => {
    const { call } = await runScript(
      `process.stdout.write('\\r 42%'.repeat(5000) + '\\r100%\\n\\x1b[31mFAIL\\x1b[0m\\n')`,
    );
    expect(call.result).toMatch(/^Exit code 0.*\n100%\nFAIL\n$/);
  });

  it('keeps the start and end of long output', async () => {
    const { call } = await runScript(`console.log('first\\n' + 'filler\\n'.repeat(500000) + 'last')`);
    expect(call.result).toMatch(/\nfirst\n[^]*characters omitted[^]*\nlast\n$/);
    expect(call.result.length).toBeLessThan(16_400);
  });

  it('never inherits the API key, and a printed key is masked', async () => {
    const key = 'sk-scripted-0123456789abcdef';
    const ports = { shell: createNodeShell({ ...process.env, OPENAI_API_KEY: key }) };
    const { app, call } = await runScript(`console.log(process.env.OPENAI_API_KEY, '${key}')`, { ports });
    expect(call.result).toContain('undefined [API key]');
    expect(JSON.stringify([app.listPushes(), app.server.received.map(({ body }) => body)])).not.toContain(key);
  });

  it('streams its output, and Stop ends its whole tree and keeps what it printed', async () => {
    const app = await startApp({
      settings,
      files: { 'tree.cjs': signalIgnoringScript },
      model: [createCommandReply('node tree.cjs')],
    });
    const turn = await app.send('Go');
    const pids = await turn.waitUntil((currentTurn) => parsePids(listToolCalls(currentTurn)[0]?.progress));
    await turn.stop();
    const [call] = (await turn.waitForTurnEnd()).calls;
    expect([call.status, parsePids(call.result), pids.filter(isAlive)]).toEqual(['cancelled', pids, []]);
  });

  it('is stopped at the timeout, with its output and a hint', async () => {
    const shell = createFakeShell(({ print, stopped }) => (print('watching\n'), stopped));
    const { call } = await runCommand('tsc --watch', { ports: { shell }, args: { timeoutMs: 1000 } });
    expect(call.result).toMatch(/Timed out after 1 s.*application_session.*\nwatching\n$/);
    expect([call.detail.exitCode, shell.listRunningCommands()]).toEqual([null, []]);
  });

  it.each([
    ['npm start &', {}, 'commands.detaching'],
    ['ls', { cwd: 'missing' }, 'commands.badFolder'],
    ['ls\0', {}, 'commands.nulCharacter'],
    [' ', {}, 'call.badArguments'],
    ['x'.repeat(32_001), {}, 'call.badArguments'],
  ])('is refused before any confirmation (%#)', async (line, args, kind) => {
    const shell = createFakeShell();
    const app = await startApp({ ports: { shell }, model: [createCommandReply(line, args), createTextReply('Done.')] });
    const [call] = (await (await app.send('Go')).waitForTurnEnd()).calls;
    expect([call.failure.kind, shell.startedCommands]).toEqual([kind, []]);
  });
});

describe('An application session', () => {
  const createStartCall = (line = 'serve') =>
    ['application_session', { action: 'start', command: line, wait_ms: 0 }] as [string, unknown];
  const listSessionStatuses = async (app, chatId) =>
    (await app.getView()).sessions.filter((session) => session.chatId === chatId).map(({ status }) => status);
  const getSessionId = (call) => call.detail.sessionId;

  async function startAppWithFakeServer(...replies) {
    const printers = [];
    const shell = createFakeShell(
      ({ print, stopped }) => (printers.push(print), print('\x1b[32mready\x1b[0m\r\n'), stopped),
    );
    const app = await startApp({ settings, ports: { shell }, model: replies });
    return { app, shell, printers };
  }

  /** Finishes a turn whose session the user has kept. */
  async function startKeptSession() {
    const lastReply = createPausedReply(createTextReply('Done.'));
    const { app, shell } = await startAppWithFakeServer(createToolCallsReply([createStartCall()]), lastReply);
    const turn = await app.send('Go');
    await lastReply.reached;
    const session = { chatId: turn.chatId, sessionId: getSessionId(listToolCalls(await turn.readTurn())[0]) };
    await app.sendRequestOrThrow('keepSession', session);
    lastReply.release();
    await turn.waitForTurnEnd();
    await expect.poll(() => listSessionStatuses(app, turn.chatId)).toEqual(['kept']);
    expect(shell.listRunningCommands()).toEqual(['serve']);
    return { app, shell, turn, session };
  }

  it('gives only new output on status, and ends on stop', async () => {
    const { app, shell, printers } = await startAppWithFakeServer(createToolCallsReply([createStartCall()]));
    const actions = ['status', 'status', 'stop'];
    app.server.respond(({ messages }) => {
      const session_id = /Session (\w+)/.exec(listToolResults({ messages }).at(-1))![1];
      if (actions.length === 3) printers[0]('GET /\r\n');
      return actions.length > 0
        ? createToolCallReply('application_session', { action: actions.shift(), session_id })
        : createTextReply('Done.');
    });
    const { calls } = await (await app.send('Go')).waitForTurnEnd();
    expect(calls.map(({ result }) => result.replace(/^Session \w+: /, ''))).toEqual([
      'running.\nready\n',
      'running.\nGET /\n',
      'running.\nNo new output.',
      'stopped because you asked. Signal SIGTERM.\nNo new output.',
    ]);
    expect([shell.listRunningCommands(), app.server.listRequests('safety').length]).toEqual([[], 1]);
  });

  it('loses no output when one reply asks for its status twice', async () => {
    const { app, printers } = await startAppWithFakeServer(createToolCallsReply([createStartCall()]));
    let hasRequestedStatus = false;
    app.server.respond(({ messages }) => {
      if (hasRequestedStatus) return createTextReply('Done.');
      hasRequestedStatus = true;
      const session_id = /Session (\w+)/.exec(listToolResults({ messages }).at(-1))![1];
      const status = { name: 'application_session', args: { action: 'status', session_id } };
      return createToolCallsReply([status, status]);
    });
    const unsubscribe = app.application.events.on('toolCallUpdated', ({ toolCall }) => {
      if (toolCall.status !== 'completed' || !toolCall.arguments.includes('status')) return;
      unsubscribe();
      printers[0]('Error: port in use\r\n');
    });
    const turn = await app.send('Go');
    expect((await turn.waitForTurnEnd()).calls[2].result).toContain('Error: port in use');
  });

  it('is one of at most three at once, and ends with its turn', async () => {
    const { app, shell } = await startAppWithFakeServer(
      createToolCallsReply(['a', 'b', 'c', 'd'].map(createStartCall)),
      createTextReply('Done.'),
    );
    const { calls } = await app.runTurn('Go');
    expect(calls.map((call) => call.failure?.kind)).toEqual([
      undefined,
      undefined,
      undefined,
      'commands.tooManySessions',
    ]);
    expect([shell.startedCommands, shell.listRunningCommands()]).toEqual([['a', 'b', 'c'], []]);
  });

  it('is one of at most eight in a turn', async () => {
    const model = [createToolCallsReply([...'abcdefghi'].map(createStartCall)), createTextReply('Done.')];
    const { calls } = await (
      await startApp({ settings, ports: { shell: createFakeShell(() => 1) }, model })
    ).runTurn('Go');
    expect(calls[7].result).toContain('exited. Exit code 1');
    expect(calls[8].failure.kind).toBe('commands.tooManyStarts');
  });

  it('ends after ten minutes', async () => {
    const setTimeoutSpy = vi.spyOn(globalThis, 'setTimeout');
    onTestFinished(() => setTimeoutSpy.mockRestore());
    const lastReply = createPausedReply(createTextReply('Done.'));
    const { app, shell } = await startAppWithFakeServer(createToolCallsReply([createStartCall()]), lastReply);
    shell.program = ({ stopped }) => (setTimeoutSpy.mockClear(), stopped);
    const turn = await app.send('Go');
    await lastReply.reached;
    await expect.poll(() => listSessionStatuses(app, turn.chatId)).toEqual(['running']);
    setTimeoutSpy.mock.calls.find(([, delayMs]) => delayMs === 600_000)![0]();
    await expect.poll(() => listSessionStatuses(app, turn.chatId)).toEqual(['ended']);
    expect(shell.listRunningCommands()).toEqual([]);
  });

  it('outlives its turn once kept, until the user stops it', async () => {
    const { app, shell, turn, session } = await startKeptSession();
    await app.sendRequestOrThrow('stopSession', session);
    expect(shell.listRunningCommands()).toEqual([]);
    await expect.poll(() => listSessionStatuses(app, turn.chatId)).toEqual(['ended']);
  });

  it('cannot be reached from another chat', async () => {
    const { app, shell, session } = await startKeptSession();
    app.server.script(
      createToolCallReply('application_session', { action: 'stop', session_id: session.sessionId }),
      createTextReply('Done.'),
    );
    const { calls } = await app.runTurn('Stop it', { chatId: null });
    expect([calls[0].failure.kind, shell.listRunningCommands()]).toEqual(['commands.noSession', ['serve']]);
  });

  it('ends, although kept, when its chat is deleted', async () => {
    const { app, shell, session } = await startKeptSession();
    await app.sendRequestOrThrow('deleteChats', { chats: [{ id: session.chatId, title: 'Chat' }] });
    await expect.poll(shell.listRunningCommands).toEqual([]);
  });

  it('ends, although kept, when the editor closes', async () => {
    const { app, shell } = await startKeptSession();
    await app.restart();
    await expect.poll(shell.listRunningCommands).toEqual([]);
  });
});
