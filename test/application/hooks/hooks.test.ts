import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { createFakeSandbox } from '../../../src/adapters/fakes/sandbox';
import { createFakeShell } from '../../../src/adapters/fakes/shell';
import { createNodeShell } from '../../../src/adapters/shell';
import { startApp } from '../../support/app';
import { createTextReply, createToolCallReply } from '../../support/deepseek';
import { writeFiles } from '../../support/directories';
import { createNotebookJson } from '../../support/notebooks';
import { isAlive } from '../../support/processes';
import { requireProgram } from '../../support/programs';
import { waitOptions } from '../../support/timeouts';

const settingsPath = '.claude/settings.json';
const editArgs = { path: 'a.txt', search: 'one', replace: 'two' };
const editReply = () => createToolCallReply('edit_file', editArgs);

/** Each entry is `[event, matcher, command, other fields]`. */
function formatConfig(...entries: any[][]) {
  const hooks = {};
  for (const [event, matcher, command, fields] of entries)
    (hooks[event] ??= []).push({ matcher, hooks: [{ type: 'command', command, ...fields }] });
  return JSON.stringify({ hooks }, null, 2);
}

async function startWithHooks(
  entries,
  { answer = 'granted', files = {}, settings = {}, ports = {}, ...options }: any = {},
) {
  const consent = { requestConsent: vi.fn(async (_request) => answer) };
  const app = await startApp({
    files: { 'a.txt': 'one\n', [settingsPath]: formatConfig(...entries), ...files },
    settings: { permissionMode: 'auto-approve', ...settings },
    ports: { consent, ...ports },
    ...options,
  });
  return Object.assign(app, { requestConsent: consent.requestConsent });
}

/** The fake shell gives each hook's payload to `respond`, and prints the result as JSON. */
async function startWithFakeHooks(entries, respond = (_payload): any => ({}), options: any = {}) {
  const launches: any[] = [];
  const shell = createFakeShell((io) => {
    const payload = io.stdin && JSON.parse(io.stdin);
    launches.push({ ...io, payload });
    if (payload) io.print(JSON.stringify(respond(payload)));
  });
  return { app: await startWithHooks(entries, { ...options, ports: { shell, ...options.ports } }), launches };
}

const sendTurn = (app, ...replies) => (app.server.script(...replies, createTextReply('Done.')), app.send('Go'));
const runTurn = async (app, ...replies) => (await sendTurn(app, ...replies)).waitForTurnEnd();
const listNotices = (app, { steps }) =>
  steps.filter(({ type }) => type === 'notice').map(({ message }) => app.translate(message));
const listNotes = ({ steps }) => steps.filter(({ type }) => type === 'note').map(({ text }) => text);

describe('Hooks in a real shell', () => {
  it('formats an edit, keeps the next write fresh, and is undone by Revert turn', async () => {
    const formatter = `const fs = require('fs'), { file_path } = JSON.parse(fs.readFileSync('/dev/stdin')).tool_input;
      fs.writeFileSync(file_path, fs.readFileSync(file_path, 'utf8').toUpperCase());`;
    const app = await startWithHooks(
      [
        ['PostToolUse', 'Edit|Write', 'node "$CLAUDE_PROJECT_DIR/format.cjs"'],
        ['Stop', '', 'echo stopped > stop.log'],
      ],
      { files: { 'format.cjs': formatter } },
    );
    const readReply = createToolCallReply('read_file', { path: 'a.txt' });
    const writeReply = createToolCallReply('create_file', { path: 'a.txt', content: 'three\n' });
    const { id, calls } = await runTurn(app, readReply, editReply(), writeReply);
    expect(calls.map(({ status }) => status)).toEqual(['completed', 'completed', 'completed']);
    expect(calls[1].result).toMatch(/A hook then changed a.txt.*\+TWO/s);
    expect([app.readWorkspaceFile('a.txt'), app.readWorkspaceFile('stop.log')]).toEqual(['THREE\n', 'stopped\n']);

    await app.sendRequestOrThrow('undoTurn', {
      chatId: app.getOpenChatId(),
      turnId: id,
      direction: 'revert',
      confirmed: true,
    });
    expect([app.readWorkspaceFile('a.txt'), existsSync(join(app.root, 'stop.log'))]).toEqual(['one\n', false]);
  });

  it('blocks on exit code 2, and gives the model stderr with secrets masked', async () => {
    const app = await startWithHooks([['PreToolUse', 'edit_file', 'cat .env >&2; exit 2']], {
      files: { '.env': 'API_TOKEN=a8f3k2j9d7s6h5g4' },
    });
    const [{ status, result }] = (await runTurn(app, editReply())).calls;
    expect([status, app.readWorkspaceFile('a.txt')]).toEqual(['error', 'one\n']);
    expect(result).toMatch(/a hook blocked this call\. API_TOKEN=(?!a8f3)/);
  });

  it('passes args literally, and asks again when only they change', async () => {
    const args = ['${CLAUDE_PROJECT_DIR}/检查 it.cjs', `it's $HOME; "*"`];
    const app = await startWithHooks([['PreToolUse', 'Edit', 'node', { args }]], {
      files: { '检查 it.cjs': 'console.error(process.argv[2]); process.exitCode = 2;' },
    });
    expect((await runTurn(app, editReply())).calls[0].result).toContain(`blocked this call. ${args[1]}`);
    writeFiles(app.root, { [settingsPath]: formatConfig(['PreToolUse', 'Edit', 'node', { args: ['other.cjs'] }]) });
    await runTurn(app);
    expect(app.requestConsent.mock.calls[1][0].commands).toBe('PreToolUse (Edit): node other.cjs');
  });

  it('runs a hook in PowerShell if its shell field names it', async (test) => {
    const pwsh = requireProgram(test, 'pwsh');
    const shell = createNodeShell({
      ...process.env,
      SHELL: undefined,
      PATH: [dirname(pwsh), process.env.PATH].join(delimiter),
    });
    const command = '[Console]::Error.Write(([Console]::In.ReadToEnd() | ConvertFrom-Json).tool_name); exit 2';
    const app = await startWithHooks([['PreToolUse', 'Edit', command, { shell: 'powershell' }]], { ports: { shell } });
    expect((await runTurn(app, editReply())).calls[0].result).toContain('blocked this call. Edit');
  });

  it('ends and reports hooks that hang, flood or crash, and runs the others', async () => {
    const app = await startWithHooks([
      ['UserPromptSubmit', '', 'sleep 120', { timeout: 0.2 }],
      ['UserPromptSubmit', '', 'yes'],
      ['UserPromptSubmit', '', 'echo broken >&2; kill -SEGV $$'],
      ['UserPromptSubmit', '', 'echo 上下文'],
    ]);
    const turn = await runTurn(app);
    expect(listNotices(app, turn)).toEqual([
      expect.stringMatching(/settings.json, line 9, was stopped after 0.2 s/),
      expect.stringMatching(/line 19, printed more than 1,000,000 characters/),
      expect.stringMatching(/line 28, failed \(exit status SIGSEGV\).*broken/),
    ]);
    expect([turn.status, listNotes(turn)]).toEqual(['completed', ['<hook event="UserPromptSubmit">\n上下文\n</hook>']]);
  });

  it('ends a running hook on Stop, without running the call', async () => {
    const app = await startWithHooks([['PreToolUse', '*', 'echo $$ > pid; sleep 120']]);
    const turn = await sendTurn(app, editReply());
    const pid = await vi.waitFor(
      () => Number(/\d+\n/.exec(readFileSync(join(app.root, 'pid'), 'utf8'))![0]),
      waitOptions,
    );
    await turn.stop();
    expect((await turn.waitForTurnEnd()).status).toBe('cancelled');
    expect([isAlive(pid), app.readWorkspaceFile('a.txt')]).toEqual([false, 'one\n']);
  });
});

describe('Consent to hooks', () => {
  it('runs nothing after a refusal, and does not ask again until Settings allows it', async () => {
    const { app, launches } = await startWithFakeHooks([['Stop', '', 'check']], undefined, { answer: 'dismissed' });
    await runTurn(app);
    await runTurn(app);
    expect(app.requestConsent.mock.calls).toEqual([
      [{ type: 'hooks', file: settingsPath, commands: 'Stop: check' }, 'en'],
    ]);
    const [{ path, state }] = await app.sendRequestOrThrow('listHookFiles');
    expect([launches, state]).toEqual([[], 'needsConsent']);

    app.requestConsent.mockResolvedValue('granted');
    await app.sendRequestOrThrow('setHookConsent', { path, isAllowed: true });
    await runTurn(app);
    await app.sendRequestOrThrow('setHookConsent', { path, isAllowed: false });
    await runTurn(app);
    expect(launches).toHaveLength(1);
  });

  it('asks again only when a hook changes', async () => {
    const { app } = await startWithFakeHooks([['Stop', '', 'check']]);
    await runTurn(app);
    writeFiles(app.root, { [settingsPath]: `\uFEFF\r\n${formatConfig(['Stop', '', 'check'])}` });
    await runTurn(app);
    expect(app.requestConsent).toHaveBeenCalledTimes(1);
    writeFiles(app.root, { [settingsPath]: formatConfig(['Stop', '', 'other']) });
    await runTurn(app);
    expect(app.requestConsent).toHaveBeenCalledTimes(2);
  });

  it.each([
    [true, ['user', 'project']],
    [false, []],
  ])('with trusted %s runs %j, and sandboxes only the project’s', async (trusted, lines) => {
    const ports = { sandbox: createFakeSandbox({ type: 'available', backend: 'bubblewrap' }) };
    const { app, launches } = await startWithFakeHooks([['Stop', '', 'project']], undefined, { trusted, ports });
    writeFiles(app.dataDirectory, { 'hooks.json': formatConfig(['Stop', '', 'user']) });
    await runTurn(app);
    expect(launches.map(({ line, sandbox }) => [line, !!sandbox])).toEqual(
      lines.map((line) => [line, line === 'project']),
    );
  });
});

describe('Hook events', () => {
  it('sends Claude Code’s payload, once for each file of a patch', async () => {
    const { app, launches } = await startWithFakeHooks([['PreToolUse', 'Edit|Bash', 'check']]);
    const input = '*** Begin Patch\n*** Add File: b.txt\n+b\n*** Add File: c.txt\n+c\n*** End Patch';
    const commandReply = createToolCallReply('run_terminal_command', { command: 'make' });
    await runTurn(app, editReply(), createToolCallReply('apply_patch', { input }), commandReply);
    const getPath = (name) => join(app.root, name);
    expect(launches.flatMap(({ payload }) => payload ?? [])).toMatchObject([
      {
        session_id: app.getOpenChatId(),
        cwd: app.root,
        hook_event_name: 'PreToolUse',
        tool_name: 'Edit',
        tool_input: { file_path: getPath('a.txt'), old_string: 'one', new_string: 'two' },
      },
      { tool_input: { file_path: getPath('b.txt'), new_string: 'b\n', content: 'b\n' } },
      { tool_input: { file_path: getPath('c.txt') } },
      { tool_name: 'Bash', tool_input: { command: 'make' } },
    ]);
  });

  it.each([
    ['allow', 'default'],
    ['ask', 'full-access'],
  ])('asks the user after permissionDecision %s in %s mode', async (permissionDecision, permissionMode) => {
    const respond = () => ({ hookSpecificOutput: { permissionDecision } });
    const { app } = await startWithFakeHooks([['PreToolUse', '', 'check']], respond, { settings: { permissionMode } });
    await (await sendTurn(app, editReply())).waitForConfirmation();
    expect(app.readWorkspaceFile('a.txt')).toBe('one\n');
  });

  it('starts a session once, and keeps a blocked prompt out of every request', async () => {
    const respond = ({ prompt, source }) =>
      prompt === 'CLASSIFIED'
        ? { decision: 'block', reason: 'No.' }
        : { hookSpecificOutput: { additionalContext: source } };
    const { app } = await startWithFakeHooks(
      [
        ['SessionStart', 'startup', 'start'],
        ['UserPromptSubmit', '', 'check'],
      ],
      respond,
    );
    expect(listNotes(await runTurn(app))).toEqual([expect.stringContaining('startup')]);
    expect(app.translate((await app.runTurn('CLASSIFIED')).failure)).toMatch(/blocked this message.*No\./);
    expect(listNotes(await runTurn(app))).toEqual([]);
    expect(JSON.stringify(app.server.requests)).not.toContain('CLASSIFIED');
  });

  it('continues the turn while a Stop hook blocks, at most five times', async () => {
    const { app, launches } = await startWithFakeHooks([['Stop', '', 'check']], () => ({
      decision: 'block',
      reason: 'Test.',
    }));
    const turn = await runTurn(app, ...Array.from({ length: 5 }, () => createTextReply('Finished.')));
    expect(launches.map(({ payload }) => payload.stop_hook_active)).toEqual([false, true, true, true, true, true]);
    expect([turn.status, listNotes(turn).length]).toEqual(['completed', 5]);
    expect(listNotices(app, turn).at(-1)).toContain('5 times');
  });

  it('lists an unsupported event in Settings, without a notice in the chat', async () => {
    const { app } = await startWithFakeHooks([['Notification', '', 'notify']]);
    expect(listNotices(app, await runTurn(app))).toEqual([]);
    expect(await app.sendRequestOrThrow('listHookFiles')).toMatchObject([{ unusedEvents: ['Notification'] }]);
  });

  it('gives a notebook hook the path and source under Claude Code’s names', async () => {
    const { app, launches } = await startWithFakeHooks([['PostToolUse', 'NotebookEdit', 'check']], undefined, {
      files: { 'n.ipynb': createNotebookJson('a = 1') },
    });
    await runTurn(
      app,
      createToolCallReply('edit_notebook', { path: 'n.ipynb', cell: 1, action: 'insert_code', source: 'b' }),
    );
    const path = join(app.root, 'n.ipynb');
    expect(launches[0].payload).toMatchObject({
      tool_input: { notebook_path: path, new_source: 'b' },
      tool_response: { filePath: path },
    });
  });

  it('names a malformed entry once in a chat, and runs the others', async () => {
    const { app, launches } = await startWithFakeHooks([
      ['Stop', '', 42],
      ['Stop', '', 'check'],
    ]);
    expect(listNotices(app, await runTurn(app))).toEqual([
      expect.stringContaining(`${settingsPath}, line 9: "command"`),
    ]);
    expect(listNotices(app, await runTurn(app))).toEqual([]);
    expect(launches).toHaveLength(2);
  });
});

it('does not wait for an async hook, reports its output in the next turn, and reverts its changes', async () => {
  const hookExit = Promise.withResolvers<void>();
  const shell = createFakeShell(async ({ print, cwd }) => {
    await hookExit.promise;
    writeFiles(cwd, { 'report.txt': 'late' });
    print('2 tests failed', 'stderr');
    return 2;
  });
  const app = await startWithHooks([['PostToolUse', 'Edit', 'npm test', { async: true }]], { ports: { shell } });
  const { id } = await runTurn(app, editReply());
  expect(shell.listRunningCommands()).toEqual(['npm test']);

  hookExit.resolve();
  await expect.poll(async () => (await app.readChat()).turns[0].changes.files.length).toBe(2);
  expect(listNotes(await runTurn(app)).join()).toMatch(/async="true".*2 tests failed/s);
  const undoRequest = { chatId: app.getOpenChatId(), turnId: id, direction: 'revert', confirmed: true };
  await app.sendRequestOrThrow('undoTurn', undoRequest);
  expect([app.readWorkspaceFile('a.txt'), existsSync(join(app.root, 'report.txt'))]).toEqual(['one\n', false]);
});

it.each([
  ['granted', { STAGE: 'local', RETRIES: '3' }],
  ['declined', {}],
])('passes env to commands only with consent (%s), and never to a read-only one', async (answer, expectedEnv) => {
  const env = { STAGE: 'test', RETRIES: 3, HOME: '/x', ANTHROPIC_AUTH_TOKEN: 'token' };
  const files = {
    [settingsPath]: JSON.stringify({ env }),
    '.claude/settings.local.json': JSON.stringify({ env: { STAGE: 'local' } }),
  };
  const { app, launches } = await startWithFakeHooks([], undefined, { answer, files });
  await runTurn(app, ...['make', 'ls'].map((command) => createToolCallReply('run_terminal_command', { command })));
  expect(launches.map((launch) => launch.env)).toEqual([expectedEnv, {}]);
  expect(app.requestConsent.mock.calls[0][0].commands).toBe('env: STAGE=test\nenv: RETRIES=3');
});
