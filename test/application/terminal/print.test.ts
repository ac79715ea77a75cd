import { existsSync, globSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createCommandFixture, useCommandBundle } from '../../support/command';
import { createStalledReply, createTextReply, createToolCallReply, getMessageText } from '../../support/deepseek';
import { requireProgram } from '../../support/programs';
import { startProxy, startTlsProxy } from '../../support/proxy';
import { initializeRepository } from '../../support/worktrees';

const binPath = useCommandBundle();
const isWindows = process.platform === 'win32';

const files = { 'sum.js': '\uFEFFconst sum = (a, b) => a - b; // 求和\r\n' };
const fixReplies = [
  createToolCallReply('read_file', { path: 'sum.js' }),
  createToolCallReply('edit_file', { path: 'sum.js', search: 'a - b', replace: 'a + b' }),
  createTextReply('Fixed `sum`.'),
];
const parseRecords = (stdout: string) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const matchLine = (pattern: string) => expect.stringMatching(new RegExp(`^deepseek-agent: .*${pattern}.*\\n$`));

it('works in a worktree, whose changes reach the directory only through `worktree apply`', async () => {
  const { api, workspace, runCommand, readFile } = await createCommandFixture(binPath, files);
  initializeRepository(workspace);
  api.script(...fixReplies);
  const { stderr } = await runCommand(['-p', 'Fix it', '--worktree', '--permission-mode', 'auto-approve']);
  const [, id = ''] = /worktree apply (\w+)/.exec(stderr) ?? [];
  expect(readFile('sum.js')).toBe(files['sum.js']);

  const [diff, unconfirmedDiscard] = await Promise.all([
    runCommand(['worktree', 'diff', id]),
    runCommand(['worktree', 'discard', id]),
  ]);
  expect(diff.stdout).toContain('+const sum = (a, b) => a + b;');
  expect(unconfirmedDiscard).toMatchObject({ exitCode: 2, stderr: matchLine('--yes') });
  expect(await runCommand(['worktree', 'apply'])).toMatchObject({ exitCode: 0, stdout: 'sum.js\n' });
  expect(readFile('sum.js')).toBe(files['sum.js'].replace('a - b', 'a + b'));
});

it('fixes a bug, continues from the cached prefix, and reverts the fix', async () => {
  const { api, home, runCommand, readFile } = await createCommandFixture(binPath, files);
  api.script(...fixReplies, createToolCallReply('search_content', { query: '求和' }), createTextReply('Nothing else.'));
  const args = ['-p', '修复 sum', '--permission-mode', 'auto-approve', '--output-format', 'stream-json'];
  const firstRun = await runCommand(args, { input: 'FAIL sum(1, 2)' });
  const records = parseRecords(firstRun.stdout);
  const sessionId = records[0].session_id;
  expect(firstRun).toMatchObject({ exitCode: 0, stderr: '' });
  expect(records).toContainEqual(expect.objectContaining({ name: 'edit_file', status: 'completed', target: 'sum.js' }));
  expect(records.at(-1)).toMatchObject({
    type: 'result',
    is_error: false,
    result: 'Fixed `sum`.',
    session_id: sessionId,
    usage: { requests: 3 },
    changed_files: ['sum.js'],
  });
  expect(readFile('sum.js')).toBe(files['sum.js'].replace('-', '+'));
  expect(getMessageText(api.requests[0]!.messages.at(-1))).toContain('FAIL sum(1, 2)');
  expect(JSON.stringify(api.requests[0]!.tools)).not.toContain('"get_diagnostics"');
  expect(readFileSync(join(home, '.ycrasy-agent/settings.json'), 'utf8')).toBe('{}');

  expect(await runCommand(['-p', '--continue', 'More?', '--permission-mode', 'auto-approve'])).toEqual({
    exitCode: 0,
    stdout: 'Nothing else.\n',
    stderr: '',
  });
  expect(getMessageText(api.requests[4]!.messages.at(-1))).toContain('sum.js');
  expect([api.requests[3]!.messages.length > api.requests[2]!.messages.length, api.cacheMisses]).toEqual([true, []]);
  expect((await runCommand(['history', 'nothing', 'ELSE'])).stdout).toMatch(
    new RegExp(`^${sessionId}\t.*\t修复 sum\t`),
  );

  expect(await runCommand(['revert'])).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining('sum.js'),
    stderr: matchLine('--yes'),
  });
  expect(readFile('sum.js')).toContain('a + b');
  expect(await runCommand(['revert', '--yes', '--resume', sessionId.slice(0, 8)])).toMatchObject({ exitCode: 0 });
  expect(readFile('sum.js')).toBe(files['sum.js']);
});

it.skipIf(isWindows)('leaves a file that was edited after the turn, and says so', async () => {
  const { api, workspace, runCommand, readFile } = await createCommandFixture(binPath, files);
  api.script(...fixReplies);
  await runCommand(['-p', 'Fix', '--permission-mode', 'full-access']);
  writeFileSync(join(workspace, 'sum.js'), 'mine');
  const result = await runCommand(['revert', '-y']);
  expect([result.exitCode, result.stdout]).toEqual([1, expect.stringMatching(/sum\.js: Edited since/)]);
  expect(readFile('sum.js')).toBe('mine');
});

it('refuses a call that needs a confirmation, and tells the model and standard error', async () => {
  const { api, workspace, runCommand } = await createCommandFixture(binPath);
  api.script(createToolCallReply('create_file', { path: 'a.txt', content: 'a' }), createTextReply('Blocked.'));
  const { exitCode, stdout, stderr } = await runCommand(['-p', 'Write', '--output-format=json']);
  expect([exitCode, stderr]).toEqual([0, matchLine('a\\.txt.*--permission-mode')]);
  expect(JSON.parse(stdout)).toMatchObject({ changed_files: [], refused_calls: [{ name: 'create_file' }] });
  expect(getMessageText(api.requests[1]!.messages.at(-1))).toContain('non-interactive');
  expect(existsSync(join(workspace, 'a.txt'))).toBe(false);
});

it.runIf(process.platform === 'linux')('moves a deleted file to the trash', async () => {
  const { api, home, runCommand } = await createCommandFixture(binPath, files);
  api.script(createToolCallReply('delete_path', { path: 'sum.js' }), createTextReply('Deleted.'));
  await runCommand(['-p', 'Delete', '--permission-mode', 'full-access']);
  expect(readdirSync(join(home, '.local/share/Trash/files'))).toHaveLength(1);
});

it('prints the plan of --plan, and stops at --max-cost', async () => {
  const { api, runCommand } = await createCommandFixture(binPath, files, { permissionMode: 'auto-approve' });
  api.script(createToolCallReply('propose_plan', { plan: '# Steps' }), createTextReply('Ready.'), fixReplies[0]!);
  expect(await runCommand(['-p', '--plan'], { input: 'Plan it' })).toMatchObject({ stdout: '# Steps\n\nReady.\n' });
  const result = await runCommand(['-p', 'Go', '--max-cost', '0.0000001', '--output-format', 'json']);
  expect([result.exitCode, JSON.parse(result.stdout).subtype]).toEqual([1, 'error_max_cost']);
});

it.for<[string[], NodeJS.ProcessEnv, number, string]>([
  [['-p', 'Hi', '--fast'], { LANG: 'zh_CN.UTF-8' }, 2, '未知选项 --fast'],
  [['-p'], {}, 2, 'needs a prompt'],
  [[], {}, 2, 'needs a terminal'],
  [['history', '--data-dir', 'README.md'], {}, 1, 'README\\.md'],
  [['-p', 'Hi', '--resume', '../none'], {}, 1, 'No chat has the id'],
  [['-p', 'Hi', '--base-url', 'https://deepseek.localhost'], { DEEPSEEK_API_KEY: '' }, 1, 'Set DEEPSEEK_API_KEY'],
])('reports %j in one line', async ([args, env, exitCode, message]) => {
  const { runCommand } = await createCommandFixture(binPath);
  expect(await runCommand(args, { env })).toEqual({ exitCode, stdout: '', stderr: matchLine(message) });
});

it.skipIf(isWindows)('holds its chat against another process, and on Ctrl+C ends its command and saves', async () => {
  const { api, workspace, startCommand, runCommand, readFile } = await createCommandFixture(binPath);
  api.script(createToolCallReply('run_terminal_command', { command: 'touch started; sleep 600; touch finished' }));
  const { child, result } = startCommand(['-p', 'Wait', '--permission-mode', 'full-access', '--output-format', 'json']);
  await expect.poll(() => existsSync(join(workspace, 'started'))).toBe(true);
  expect(await runCommand(['-p', '-c', 'Me too'])).toMatchObject({ exitCode: 1, stderr: matchLine('Another process') });

  child.kill('SIGINT');
  const { exitCode, stdout } = await result;
  const record = JSON.parse(stdout);
  expect([exitCode, record]).toMatchObject([130, { is_error: true, changed_files: ['started'] }]);
  expect(() => readFile('finished')).toThrow();
  const { stdout: history } = await runCommand(['history', '--output-format', 'json']);
  expect(JSON.parse(history)).toMatchObject([{ session_id: record.session_id, status: 'idle' }]);
});

it('lists the chat of a killed process as interrupted', async () => {
  const { api, home, startCommand, runCommand } = await createCommandFixture(binPath);
  api.script(createStalledReply({ text: 'Hello' }));
  const { child, result } = startCommand(['-p', 'Hi']);
  await expect.poll(() => api.requests).toHaveLength(1);
  await expect.poll(() => globSync('.ycrasy-agent/history/*/checkpoint.json', { cwd: home })).toHaveLength(1);
  child.kill('SIGKILL');
  await result;
  expect((await runCommand(['history'])).stdout).toMatch(/\tHi \(Interrupted\)\n$/);
});

it.skipIf(isWindows)('stops quietly when its output is closed', async () => {
  const { api, startCommand } = await createCommandFixture(binPath);
  api.respond(() => createStalledReply({ text: 'Hello' }));
  const { child, result } = startCommand(['-p', 'Hi', '--output-format', 'stream-json']);
  child.stdout!.destroy();
  expect(await result).toMatchObject({ exitCode: 141, stderr: '' });
});

it.skipIf(isWindows)(
  'connects over TLS, through the proxy of the environment except to this computer',
  async (context) => {
    const { api, runCommand } = await createCommandFixture(binPath);
    const { url, port, certificate } = await startTlsProxy(requireProgram(context, 'openssl'), api.url);
    const proxy = await startProxy(port);
    api.script(createTextReply('Hello.'));
    const result = await runCommand(['-p', 'Hi', '--base-url', url], {
      env: { HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: certificate },
    });
    expect(result).toMatchObject({ exitCode: 0, stdout: 'Hello.\n' });
    expect(proxy.getForwardedBytes()).toBeGreaterThan(0);

    // The certificate does not name this address, so only a direct TLS connection gets as far as verifying it.
    const directResult = await runCommand(['-p', 'Hi', '--base-url', `https://127.0.0.1:${port}`], {
      env: { HTTPS_PROXY: proxy.url },
    });
    expect(directResult).toMatchObject({ exitCode: 1, stderr: matchLine('certificate') });
  },
);
