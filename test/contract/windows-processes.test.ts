import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { buildWindowsWatcherScript, windowsWatcherSuccessCode } from '../../src/adapters/process/watcher-scripts';
import { createNodeShell } from '../../src/adapters/shell';
import { isAlive, signalIgnoringScript } from '../support/processes';
import { requireProgram } from '../support/programs';
import { createTempDirectory } from '../support/temp';
import { prepareTerminalHost } from '../support/terminal-host';
import { waitOptions } from '../support/timeouts';

describe('The Windows watcher script', () => {
  /** `cimQuery` replaces the body of Get-CimInstance. The root has pid 10, and started between 1000 and 1100 ms. */
  const runWatcherScript = (test, cimQuery: string) => {
    const stubs = `function Stop-Process($Id) { echo $Id }\nfunction Get-CimInstance { ${cimQuery} }`;
    const { status, stdout } = spawnSync(
      requireProgram(test, 'pwsh'),
      ['-NoProfile', '-NonInteractive', '-Command', 'Invoke-Expression', '$env:WATCHER_SCRIPT'],
      {
        env: { ...process.env, WATCHER_SCRIPT: stubs + buildWindowsWatcherScript(10, 1000, 1100) },
        input: '',
        encoding: 'utf8',
        windowsHide: true,
      },
    );
    return { status, killedPids: stdout.match(/^\d+/gm)?.map(Number) ?? [] };
  };

  // Each row is a pid, the parent's pid and the start time.
  it.for([
    ['a running root', '10 1 1050, 11 10 1200, 12 11 1300, 13 10 500, 14 11 1150, 15 1 1400', [10, 11, 12]],
    ['a root whose pid was reused', '10 1 5000, 11 10 1200, 16 10 5100', [11]],
  ] as const)('kills the tree of %s, and no other process', ([, rows, killedPids], test) => {
    const cimQuery = `'${rows}' -split ', ' | % { $row = [int[]](-split $_)
      @{ ProcessId = $row[0]; ParentProcessId = $row[1]; CreationDate = [DateTimeOffset]::FromUnixTimeMilliseconds($row[2]).LocalDateTime } }`;
    expect(runWatcherScript(test, cimQuery)).toEqual({ status: windowsWatcherSuccessCode, killedPids });
  });

  it('does not report success when the process query fails', (test) => {
    expect(runWatcherScript(test, `Write-Error 'Access denied'`)).toEqual({ status: 1, killedPids: [] });
  });
});

describe.runIf(process.platform === 'win32')('Processes on Windows', () => {
  const terminalHostPath = prepareTerminalHost();
  const createShell = () => createNodeShell(process.env, undefined, { terminalHostPath });

  it.for(['runCommand', 'runInTerminal'])('end on Stop when the watcher cannot run (%s)', async (method) => {
    const cwd = await createTempDirectory({ 'tree.cjs': signalIgnoringScript });
    // The watcher is started through the program that ComSpec names.
    vi.stubEnv('ComSpec', join(cwd, 'missing.exe'));
    onTestFinished(() => void vi.unstubAllEnvs());
    const options = { line: 'node tree.cjs', cwd, secrets: [], onOutput() {} };
    const { stop, exited } = (await createShell()[method](options))._unsafeUnwrap();
    const readPids = () => readFileSync(join(cwd, 'pids.txt'), 'utf8').split(' ').map(Number);
    await vi.waitFor(() => expect(readPids().filter(isAlive)).toHaveLength(3), waitOptions);
    stop();
    await exited;
    await vi.waitFor(() => expect(readPids().filter(isAlive)).toEqual([]), waitOptions);
  });

  it('open no terminal in this process, which would keep its worker thread and conhost.exe', async () => {
    const onWorker = vi.fn();
    process.on('worker', onWorker);
    onTestFinished(() => void process.off('worker', onWorker));
    const options = { line: 'exit 7', cwd: await createTempDirectory(), secrets: [], onOutput() {} };
    expect(await (await createShell().runInTerminal(options))._unsafeUnwrap().exited).toMatchObject({ exitCode: 7 });
    expect(onWorker).not.toHaveBeenCalled();
  });
});
