import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { EOL } from 'node:os';
import { delimiter, dirname, join, relative } from 'node:path';
import { mapValues } from 'es-toolkit';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createSdkMcp } from '../../src/adapters/mcp';
import { buildEncodingEnvironment, resolveOutputEncoding } from '../../src/adapters/process/output-decoding';
import { createNodeShell } from '../../src/adapters/shell';
import { findShell } from '../../src/adapters/shell/find-shell';
import { createShellProgram } from '../../src/adapters/shell/shell-programs';
import { outputEncodings } from '../../src/domain/settings/output-encoding';
import { isAlive } from '../support/processes';
import { requireProgram } from '../support/programs';
import { createTempDirectory } from '../support/temp';
import { waitOptions } from '../support/timeouts';

const isWindows = process.platform === 'win32';

async function runCommand(settings, line, { files = {}, method = 'runCommand' } = {}) {
  const shell = createNodeShell();
  shell.applySettings({ shellPath: 'auto', commandOutputEncoding: 'auto', ...settings });
  const output = { stdout: '', stderr: '' };
  const onOutput = (stream, text) => (output[stream] += text);
  const cwd = await createTempDirectory(files);
  await (await shell[method]({ line, cwd, secrets: [], onOutput }))._unsafeUnwrap().exited;
  return { ...output, cwd };
}

describe('Output decoding', () => {
  // 错误 in GBK, in two writes that split the first character.
  const files = {
    'gbk.cjs': `process.stdout.write(Buffer.from('b4', 'hex'), () => setTimeout(() => process.stdout.write(Buffer.from('edcef3', 'hex')), 50));`,
    'truncated.cjs': `process.stderr.write(Buffer.from('中').subarray(0, 2))`,
  };

  it.skipIf(isWindows).each(['runCommand', 'runInTerminal'])('follows commandOutputEncoding (%s)', async (method) => {
    expect((await runCommand({ commandOutputEncoding: 'gbk' }, 'node gbk.cjs', { files, method })).stdout).toBe('错误');
  });

  it('marks a character that the end of the output truncates', async () => {
    expect((await runCommand({}, 'node truncated.cjs', { files })).stderr).toBe('\uFFFD');
  });

  it('makes PowerShell and Python use the same encoding', async (test) => {
    const settings = { shellPath: requireProgram(test, 'pwsh'), commandOutputEncoding: 'gbk' };
    const line = `'中文'; $env:PYTHONIOENCODING; node gbk.cjs | Select-String '错误' | % Line`;
    expect((await runCommand(settings, line, { files })).stdout.trim().split(/\s+/)).toEqual(['中文', 'gbk', '错误']);
  });

  it.each(outputEncodings)('has a decoder for %s', (encoding) =>
    expect(new TextDecoder(encoding).encoding).toBe(encoding),
  );

  it.each([
    ['linux', { LANG: 'zh_CN.GB2312' }, 'gbk'],
    ['linux', { LANG: 'zh_CN.GBK', LC_ALL: 'en_US.utf8' }, 'utf-8'],
    ['darwin', {}, 'utf-8'],
    ['win32', { LANG: 'zh_CN.GBK' }, 'utf-8'],
  ] as const)('auto on %s with %j is %s', (platform, env, expected) =>
    expect(resolveOutputEncoding('auto', platform, env)).toBe(expected),
  );

  it('sets Java’s stream encodings on Windows, before the user’s options', () => {
    const { JAVA_TOOL_OPTIONS } = buildEncodingEnvironment('utf-8', 'win32', { JAVA_TOOL_OPTIONS: '-Xmx1g' });
    expect(JAVA_TOOL_OPTIONS).toMatch(/^-Dstdout.encoding=utf-8 .* -Xmx1g$/);
    expect(JAVA_TOOL_OPTIONS).not.toContain('file.encoding');
  });
});

it.skipIf(process.platform === 'win32')('finds no shell through a relative directory of PATH', async () => {
  const directory = await createTempDirectory();
  symlinkSync('/bin/sh', join(directory, 'zsh'));
  const findFile = (PATH) => findShell('zsh', process.platform, { PATH }).match(String, ({ kind }) => kind);
  expect(findFile(directory)).toBe(join(directory, 'zsh'));
  expect(findFile(relative(process.cwd(), directory))).toBe('commands.shellNotFound');
});

describe('Finding a shell on Windows', () => {
  async function createWindowsLayout(paths: string[]) {
    const root = await createTempDirectory(Object.fromEntries(paths.map((path) => [path, ''])));
    const env = {
      Path: ['System32', 'tools/Git/cmd'].map((path) => join(root, path)).join(delimiter),
      PROGRAMFILES: join(root, 'programs'),
      LOCALAPPDATA: join(root, 'local'),
      USERPROFILE: root,
    };
    return { root, findFile: (shellPath) => findShell(shellPath, 'win32', env).match(String, ({ kind }) => kind) };
  }

  it.each(['System32/pwsh.exe', 'programs/PowerShell/7/pwsh.exe', 'scoop/shims/pwsh.exe', '.dotnet/tools/pwsh.exe'])(
    'finds %s',
    async (path) => {
      const { root, findFile } = await createWindowsLayout([path]);
      expect(findFile('auto')).toBe(join(root, path));
    },
  );

  // As on an app execution alias, `stat` fails on a dangling link and `lstat` succeeds.
  it.skipIf(isWindows)('finds the alias of a Store installation', async () => {
    const { root, findFile } = await createWindowsLayout([]);
    const aliasPath = join(root, 'local/Microsoft/WindowsApps/pwsh.exe');
    mkdirSync(dirname(aliasPath), { recursive: true });
    symlinkSync(join(root, 'missing'), aliasPath);
    expect(findFile('auto')).toBe(aliasPath);
  });

  it('resolves each spelling of Git Bash to bin/bash.exe, and never to WSL', async () => {
    const launchers = ['bin/bash.exe', 'usr/bin/bash.exe', 'git-bash.exe'].map((path) => `tools/Git/${path}`);
    const { root, findFile } = await createWindowsLayout([...launchers, 'tools/Git/cmd/git.exe', 'System32/bash.exe']);
    for (const shellPath of ['bash', 'bash.exe', ...launchers.map((path) => join(root, path))])
      expect(findFile(shellPath)).toBe(join(root, 'tools/Git/bin/bash.exe'));
    expect([join(root, 'System32/bash.exe'), 'cmd.exe', 'pwsh', 'tools/Git/bin/bash.exe'].map(findFile)).toEqual([
      ...['commands.shellUnsupported', 'commands.shellUnsupported'],
      ...['commands.shellNotFound', 'commands.shellNotFound'],
    ]);
  });
});

it('gives every file cmdlet of Windows PowerShell 5.1 one encoding (script run by pwsh)', (test) => {
  const line = `$PSDefaultParameterValues.Keys | ? { $PSDefaultParameterValues[$_] -eq 'utf8' }`;
  const { args, env } = createShellProgram('powershell.exe', 'win32', {}).buildInvocation(line, 'pipes');
  const { stdout } = spawnSync(requireProgram(test, 'pwsh'), args, {
    env: { ...process.env, ...env },
    encoding: 'utf8',
    windowsHide: true,
  });
  for (const cmdlet of ['Get-Content', 'Set-Content', 'Add-Content', 'Out-File', 'Import-Csv', 'Export-Csv'])
    expect(stdout).toContain(`${cmdlet}:Encoding`);
});

it('keeps the encoding of the files that PowerShell’s cmdlets write, or refuses to write', async (test) => {
  const gbkText = Buffer.from('78b4edcef3', 'hex');
  const encodeUtf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  const cases = {
    'plain.txt': ['x错误', 'y错误'],
    'bom.txt': ['\uFEFFx错误', '\uFEFFy错误'],
    '[宽].txt': [encodeUtf16('x错误'), encodeUtf16('y错误')],
    'gbk.txt': [gbkText, gbkText],
    'gbk.log': [gbkText, gbkText],
    'named.log': [gbkText, Buffer.from('79b4edcef3', 'hex')],
    'redirected.log': ['\uFEFFx', `\uFEFFy${EOL}`],
    'tee.log': [encodeUtf16('x'), encodeUtf16(`x错${EOL}误${EOL}`)],
    'bom.csv': ['\uFEFFa\n错误', `\uFEFF"a"${EOL}"错误"${EOL}`],
    'desktop.log': ['x', 'y'],
  };
  const line = `foreach ($file in Get-ChildItem *.txt) {
      try { (Get-Content -LiteralPath $file) -replace 'x','y' | Set-Content -LiteralPath $file -NoNewline } catch { "$_" }
    }
    try { '中' >> gbk.log } catch { "$_" }
    (Get-Content named.log -Encoding 936) -replace 'x','y' | Out-File named.log -Encoding 936 -NoNewline
    'y' > redirected.log
    try { '中' | Tee-Object gbk.log } catch { "$_" }
    try { Import-Csv bom.csv | Export-Csv gbk.log } catch { "$_" }
    Set-Content env:NAME value; $env:NAME
    ('错', '误' | Tee-Object tee.log -Append | Tee-Object -Variable lines) + $lines -join ''
    (Import-Csv bom.csv) | Export-Csv bom.csv -NoTypeInformation
    # Windows PowerShell 5.1 writes a BOM for utf8.
    $agentUtf8HasBom = $true; Set-Content desktop.log y -Encoding utf8BOM -NoNewline`;
  const files = mapValues(cases, ([before]) => before!);
  const { cwd, stdout, stderr } = await runCommand({ shellPath: requireProgram(test, 'pwsh') }, line, { files });
  expect(stderr).toBe('');
  expect(stdout).toMatch(/gbk\.txt is not UTF-8(.*gbk\.log is not UTF-8){3}.*\nvalue\s+错误错误/s);
  expect(mapValues(cases, (_, name) => readFileSync(join(cwd, name), 'hex'))).toEqual(
    mapValues(cases, ([, after]) => Buffer.from(after!).toString('hex')),
  );
});

describe.skipIf(isWindows)('The Git Bash launcher (run by bash)', () => {
  async function runLauncher(test, line, options = {}) {
    const program = createShellProgram(requireProgram(test, 'bash'), 'win32', {});
    const { file, args, env } = program.buildInvocation(line, 'pipes', options);
    const child = spawn(file, args, { env: { ...process.env, ...env }, detached: true });
    let stdout = '';
    child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
    const [exitCode] = await once(child, 'close');
    return { args, stdout, exitCode };
  }

  it('passes the line outside the arguments, and keeps the exit code of each stage', async (test) => {
    const statusPath = join(await createTempDirectory(), 'status');
    const line = `echo 'a\\\\b "中文" *' $DEEPSEEK_AGENT_LINE; (exit 3) | (exit 4)`;
    const { args, ...result } = await runLauncher(test, line, { statusPath });
    expect(result).toEqual({ stdout: 'a\\\\b "中文" *\n', exitCode: 4 });
    expect(args.join(' ')).not.toMatch(/中文|\\/);
    expect(readFileSync(statusPath, 'utf8')).toContain('3 4');
  });

  it('kills an orphan in its process group after the shell has exited', async (test) => {
    const pid = Number((await runLauncher(test, '(sleep 120 >/dev/null 2>&1 & echo $!)')).stdout);
    onTestFinished(() => void (isAlive(pid) && process.kill(pid)));
    await vi.waitFor(() => expect(isAlive(pid)).toBe(false), waitOptions);
  });
});

it.each([
  ['gbk', /错误$/],
  ['utf-8', /commandOutputEncoding/],
] as const)('decodes the stderr of an MCP server as %s', async (stderrEncoding, expected) => {
  const args = ['-e', `process.stderr.write(Buffer.from('b4edcef3', 'hex'))`];
  const options = { cwd: await createTempDirectory(), secrets: [], stderrEncoding, onDisconnect() {} };
  const result = await createSdkMcp().connectServer({ command: process.execPath, args, env: {} }, options);
  expect(result._unsafeUnwrapErr().params?.output).toMatch(expected);
});
