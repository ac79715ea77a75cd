import { spawn } from 'node:child_process';
import { chmodSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { createFakeShell } from '../../src/adapters/fakes/shell';
import { createNodeShell } from '../../src/adapters/shell';
import { chooseShell } from '../../src/adapters/shell/shell-programs';
import { createDirectory, removeDirectory, writeFiles } from '../support/directories';
import { isAlive, parsePids, signalIgnoringScript } from '../support/processes';
import { requireProgram } from '../support/programs';
import { prepareTerminalHost } from '../support/terminal-host';
import { waitOptions } from '../support/timeouts';

const isWindows = process.platform === 'win32';

const scripts = {
  'streams.cjs': `process.stdout.write('out 中文 ' + process.cwd()); process.stderr.write('err'); process.exitCode = 3;`,
  'forever.cjs': `console.log('up'); setTimeout(() => {}, 120000)`,
  'input.cjs': `const { env } = process;
    const input = require('fs').readFileSync(process.platform === 'win32' ? 0 : '/dev/stdin', 'utf8');
    process.stdout.write([input, env.EXTRA, env.MINE, env.PATH.includes('extra-bin')].join());`,
  'tree.cjs': signalIgnoringScript,
};

const runFakeProgram = async ({ line, cwd, print, stopped, stdin, env, pathDirectories }) => {
  if (line.includes('input')) return print([stdin, env.EXTRA, env.MINE, pathDirectories.length > 0].join());
  if (line.includes('forever')) return (print('up\n'), stopped);
  print(`out 中文 ${cwd}`);
  print('err', 'stderr');
  return 3;
};

const terminalHostPath = isWindows ? prepareTerminalHost() : undefined;
const shellsByProgram = new Map();
const createShellOpener = (program) => (test) => {
  const env = { ...process.env, SHELL: isWindows ? undefined : requireProgram(test, program) };
  if (!shellsByProgram.has(program))
    shellsByProgram.set(program, createNodeShell({ ...env, ...injectedVariables }, undefined, { terminalHostPath }));
  return shellsByProgram.get(program);
};
const injectedVariables = {
  DEEPSEEK_API_KEY: 'a',
  ELECTRON_RUN_AS_NODE: '1',
  VSCODE_PID: '1',
  AUTH: 'Bearer sk-0123456789',
  MINE: 'kept',
};

const realShells = [
  ...(isWindows ? [] : ['sh', 'bash']).map((name) => ({ name, open: createShellOpener(name) })),
  { name: 'PowerShell', open: createShellOpener('pwsh') },
];

// These tests mostly wait, so they run concurrently and share one clean-up.
const scratchDirectory = realpathSync(createDirectory());
const startedProcesses: any[] = [];
afterAll(async () => {
  await Promise.all(startedProcesses.map(({ stop, exited }) => (stop(), exited)));
  await removeDirectory(scratchDirectory);
});

function createWorkingDirectory(files = {}) {
  const directory = join(createDirectory(scratchDirectory), 'my 项目');
  writeFiles(directory, { ...scripts, ...files });
  return directory;
}

async function startCommand(shell, line, { files = {}, method = 'runCommand', ...options } = {}) {
  const cwd = createWorkingDirectory(files);
  const output = { stdout: '', stderr: '' };
  const onOutput = (stream, text) => (output[stream] += text);
  const process = (
    await shell[method]({ line, cwd, secrets: ['sk-0123456789'], onOutput, ...options })
  )._unsafeUnwrap();
  startedProcesses.push(process);
  return { ...process, cwd, output };
}

async function runCommand(shell, line, options?) {
  const { exited, output, cwd } = await startCommand(shell, line, options);
  return { ...(await exited), ...output, cwd };
}

describe.concurrent.each([{ name: 'in memory', open: () => createFakeShell(runFakeProgram) }, ...realShells])(
  'Shell $name',
  ({ open }) => {
    it('gives each stream and the exit code, in a directory with spaces and Chinese in its name', async (test) => {
      const { cwd, ...result } = await runCommand(open(test), 'node streams.cjs');
      expect(result).toEqual({ stdout: `out 中文 ${cwd}`, stderr: 'err', exitCode: 3, signal: null });
    });

    it('passes stdin, env and pathDirectories', async (test) => {
      const { stdout } = await runCommand(open(test), 'node input.cjs', {
        stdin: '输入',
        env: { EXTRA: 'a b', MINE: undefined },
        pathDirectories: [join(scratchDirectory, 'extra-bin')],
      });
      expect(stdout).toBe('输入,a b,,true');
    });

    it.for(['runCommand', 'runInTerminal'])('streams output before the end, and stops (%s)', async (method, test) => {
      const { output, stop, exited } = await startCommand(open(test), 'node forever.cjs', { method });
      await vi.waitFor(() => expect(output.stdout).toContain('up'), waitOptions);
      stop();
      stop();
      expect((await exited).exitCode).not.toBe(0);
    });

    it('reports its name and dialect', (test) => {
      const { name, dialect } = open(test);
      expect(dialect).toBe(name.includes('PowerShell') ? 'powershell' : 'posix');
    });

    it('has one stream on a terminal', async (test) => {
      const result = await runCommand(open(test), 'node streams.cjs', { method: 'runInTerminal' });
      expect(result).toMatchObject({ stdout: expect.stringMatching(/out 中文.*err/s), stderr: '', exitCode: 3 });
    });
  },
);

describe.concurrent.each(realShells)('A real $name', ({ open }) => {
  it('has no input, no key and none of the editor’s variables', async (test) => {
    const files = { 'env.cjs': `process.stdin.on('end', () => console.log(JSON.stringify(process.env))).resume()` };
    const env = JSON.parse((await runCommand(open(test), 'node env.cjs', { files })).stdout);
    expect(Object.keys(injectedVariables).filter((name) => name in env)).toEqual(['MINE']);
    expect(env).toMatchObject({ GIT_PAGER: 'cat', MSBUILDDISABLENODEREUSE: '1' });
  });

  it('receives the command line verbatim', async (test) => {
    const { stdout } = await runCommand(open(test), `echo 'a "b" $c \\ 中文 %PATH%'\necho two # comment`);
    expect(stdout.replaceAll('\r', '')).toBe('a "b" $c \\ 中文 %PATH%\ntwo\n');
  });

  it('kills a tree that ignores SIGTERM, and nothing else', async (test) => {
    const unrelatedProcess = await startCommand(realShells[0].open(test), 'node forever.cjs');
    const { output, stop, exited } = await startCommand(open(test), 'node tree.cjs');
    const pids = await vi.waitUntil(() => parsePids(output.stdout), waitOptions);
    expect(pids.filter(isAlive)).toEqual(pids);
    stop();
    await exited;
    expect(pids.filter(isAlive)).toEqual([]);
    expect(await Promise.race([unrelatedProcess.exited, 'running'])).toBe('running');
  });
});

describe.concurrent('The system’s shell', () => {
  const open = realShells.at(isWindows ? 0 : 1)!.open;

  it('joins a character that is split between two chunks', async (test) => {
    const split = `const bytes = Buffer.from('中文');
      process.stdout.write(bytes.subarray(0, 4), () => setTimeout(() => process.stdout.write(bytes.subarray(4)), 50));`;
    expect((await runCommand(open(test), 'node split.cjs', { files: { 'split.cjs': split } })).stdout).toBe('中文');
  });

  it('does not wait for a child that inherited the pipe, and ends it', async (test) => {
    const parent = `const child = require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120000)'], { stdio: 'inherit' });
      child.unref(); console.log('done ' + child.pid);`;
    const { stdout, exitCode } = await runCommand(open(test), 'node parent.cjs', { files: { 'parent.cjs': parent } });
    expect([stdout, exitCode]).toEqual([expect.stringMatching(/^done \d+\r?\n$/), 0]);
    expect(isAlive(Number(stdout.slice(5)))).toBe(false);
  });

  it('holds input open on a terminal, and ends the tree there too', async (test) => {
    const files = {
      'tty.cjs': `process.stdin.on('end', () => process.exit()).resume(); console.log('tty', process.stdout.isTTY + ''); require('./tree.cjs')`,
    };
    const { output, stop, exited } = await startCommand(open(test), 'node tty.cjs', { files, method: 'runInTerminal' });
    const pids = await vi.waitUntil(() => parsePids(output.stdout), waitOptions);
    expect(output.stdout).toContain('tty true');
    stop();
    await exited;
    expect(pids.filter(isAlive)).toEqual([]);
  });

  it('ends the tree when its owner receives SIGKILL', async ({ onTestFinished }) => {
    const getModuleUrl = (name) =>
      JSON.stringify(pathToFileURL(join(import.meta.dirname, '../../src/adapters/process', name)).href);
    const ownerScript = `import { registerHooks } from 'node:module';
      import { spawn } from 'node:child_process';
      registerHooks({ resolve: (name, context, next) => next(name.startsWith('./') && context.parentURL.endsWith('.ts') ? name + '.ts' : name, context) });
      const tree = (await import(${getModuleUrl('process-tree.ts')})).createProcessTree();
      tree.watchRoot(spawn(process.execPath, ['tree.cjs'], { ...tree.spawnOptions, env: { ...process.env, ...tree.env }, stdio: 'inherit' }));`;
    const cwd = createWorkingDirectory({ 'owner.mjs': ownerScript });
    const host = spawn(process.execPath, ['owner.mjs'], { cwd });
    onTestFinished(() => void host.kill('SIGKILL'));
    let output = '';
    host.stdout.on('data', (text) => (output += text));
    const pids = await vi.waitUntil(() => parsePids(output), waitOptions);
    host.kill('SIGKILL');
    await vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), waitOptions);
  });

  it('names a missing directory', async (test) => {
    const cwd = join(createWorkingDirectory(), 'gone');
    const started = await open(test).runCommand({ line: 'echo', cwd, secrets: [], onOutput() {} });
    expect(started.error).toEqual({ kind: 'commands.cannotStart', params: { cause: expect.stringContaining(cwd) } });
  });

  it.skipIf(isWindows)('can write to /dev/stderr, and reports a signal', async (test) => {
    expect(await runCommand(open(test), 'echo a > /dev/stdout; echo b > /dev/stderr; kill -9 $$')).toMatchObject({
      stdout: 'a\n',
      stderr: 'b\n',
      exitCode: null,
      signal: 'SIGKILL',
    });
  });
});

describe.concurrent.skipIf(isWindows)('The login PATH', () => {
  const createShellWithHome = (test, files) => {
    const HOME = createWorkingDirectory({ 'tools/mytool': '#!/bin/sh\necho found', ...files });
    chmodSync(join(HOME, 'tools/mytool'), 0o755);
    return { HOME, shell: createNodeShell({ HOME, PATH: process.env.PATH, SHELL: requireProgram(test, 'bash') }) };
  };

  it.for(['.bashrc', '.bash_profile'])('comes from %s, once and without its banner', async (name, test) => {
    const startupScript =
      'case $- in *i*) printf Welcome; echo read >> ~/reads; export PATH="$HOME/tools:$PATH";; esac';
    const { HOME, shell } = createShellWithHome(test, { [name]: startupScript });
    expect(await runCommand(shell, 'mytool')).toMatchObject({ stdout: 'found\n', stderr: '' });
    await runCommand(shell, 'mytool');
    expect(readFileSync(join(HOME, 'reads'), 'utf8')).toBe('read\n');
  });

  it('times out when a start-up file hangs', async (test) => {
    const { HOME, shell } = createShellWithHome(test, { '.bash_profile': 'echo $$ > ~/pid; sleep 120' });
    expect((await runCommand(shell, 'echo')).exitCode).toBe(0);
    await vi.waitFor(() => expect(isAlive(Number(readFileSync(join(HOME, 'pid'), 'utf8')))).toBe(false), waitOptions);
  });
});

describe.concurrent('PowerShell', () => {
  const open = createShellOpener('pwsh');

  it.for([
    ['Get-Item missing.txt', 1],
    ['if (', 1],
    ['exit 7', 7],
    // What version 5.1 makes of a successful program's redirected stderr.
    ['Write-Error warning -ErrorId NativeCommandError', 0],
    ['node streams.cjs; echo recovered', 0],
  ])('ends `%s` with %i', async ([line, exitCode], test) => {
    const result = await runCommand(open(test), line);
    expect(result.exitCode).toBe(exitCode);
    expect(result.stderr).not.toMatch(/CLIXML|SetShouldExit/);
  });

  it('prints a table even if a later step fails', async (test) => {
    const result = await runCommand(open(test), 'Get-Item tree.cjs | Select-Object Name; node streams.cjs');
    expect(result).toMatchObject({ stdout: expect.stringContaining('tree.cjs'), exitCode: 3 });
  });

  it('is Windows PowerShell on a Windows without pwsh', () => {
    const shell = chooseShell('win32', { PATH: createWorkingDirectory(), SystemRoot: 'D:\\Win' });
    expect(shell.name).toBe('Windows PowerShell 5.1');
    expect(shell.buildInvocation('dir', 'pipes').file).toBe(
      'D:\\Win\\System32\\WindowsPowerShell\\v1.0\\powershell.exe',
    );
  });
});
