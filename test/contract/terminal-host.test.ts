import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { isolateTerminal } from '../../src/adapters/shell/terminal-host';
import { isAlive } from '../support/processes';
import { createTempDirectory } from '../support/temp';
import { prepareTerminalHost } from '../support/terminal-host';

const terminalHostPath = prepareTerminalHost();

/** Runs `script` in Node. Its pids are read from a file, since Wine delivers no terminal output. */
async function startScript(script: string, workerPath = terminalHostPath) {
  const cwd = await createTempDirectory({
    'main.cjs': `const fs = require('node:fs');
      fs.writeFileSync('pids.tmp', JSON.stringify({ hostPid: process.ppid, commandPid: process.pid }));
      fs.renameSync('pids.tmp', 'pids.json');
      ${script}`,
  });
  const output = { text: '' };
  const command = await isolateTerminal(workerPath)(
    { file: process.execPath, args: ['main.cjs'], env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } },
    { cwd, encoding: 'utf-8', onOutput: (_, text) => (output.text += text) },
  );
  onTestFinished(async () => void (command.stop(), await command.exited));
  await expect.poll(() => existsSync(join(cwd, 'pids.json'))).toBe(true);
  return { ...command, output, ...JSON.parse(readFileSync(join(cwd, 'pids.json'), 'utf8')) };
}

const idleScript = 'setTimeout(() => {}, 600_000)';

it('relays input, output and the exit code on a terminal, without ELECTRON_RUN_AS_NODE', async () => {
  const { writeInput, exited, output } = await startScript(`process.stdin.once('data', (input) => {
    console.log(String(input).trim().toUpperCase(), String(process.env.ELECTRON_RUN_AS_NODE));
    process.exit(3);
  })`);
  writeInput('中文 input\r');
  expect(await exited).toEqual({ exitCode: 3, signal: null });
  expect(output.text).toContain('中文 INPUT undefined');
});

it('ends the command and the host process on Stop', async () => {
  const { stop, exited, output, hostPid, commandPid } = await startScript(idleScript);
  stop();
  await exited;
  expect(isAlive(commandPid)).toBe(false);
  await expect.poll(() => isAlive(hostPid)).toBe(false);
  expect(output.text).not.toContain('unexpectedly');
});

it('reports a crash of the host process, and ends the command', async () => {
  const { exited, output, hostPid, commandPid } = await startScript(idleScript);
  process.kill(hostPid, 'SIGKILL');
  expect((await exited).exitCode).not.toBe(0);
  expect(output.text).toContain('The terminal host process exited unexpectedly');
  await expect.poll(() => isAlive(commandPid)).toBe(false);
});

it('rejects when the host process cannot start', async () => {
  await expect(startScript('', `${terminalHostPath}.missing`)).rejects.toThrow('exited unexpectedly (exit code 1)');
});
