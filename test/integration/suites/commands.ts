import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, vi } from 'vitest';
import { createToolCallReply, createPausedReply, createTextReply, listToolResults } from '../../support/deepseek';
import { openProject } from '../../support/editor/project';
import { isAlive, signalIgnoringScript } from '../../support/processes';
import { waitOptions } from '../../support/timeouts';

let api, editor;

beforeAll(async () => {
  ({ api, editor } = await openProject({
    files: { 'tree.cjs': signalIgnoringScript },
    settings: { permissionMode: 'auto-approve', sandboxEnabled: false },
  }));
});

const createTreeCommandReply = (extraArguments = {}) =>
  createToolCallReply('run_terminal_command', { command: 'node tree.cjs', ...extraArguments });
const createTreeSessionReply = () =>
  createToolCallReply('application_session', { action: 'start', command: 'node tree.cjs', wait_ms: 0 });
const getButton = (name) => editor.sidebar.getByRole('button', { name, exact: true });
const expectProcessesExited = (pids) => expect.poll(() => pids.filter(isAlive)).toEqual([]);

/** Sends a prompt, and resolves to the PIDs of the process tree once all have started. */
async function startTree(...replies) {
  const file = join(editor.workspace, 'pids.txt');
  rmSync(file, { force: true });
  api.script(...replies);
  await editor.send('Start it');
  const pidList = await vi.waitUntil(() => existsSync(file) && readFileSync(file, 'utf8'), waitOptions);
  return pidList.split(' ').map(Number);
}

async function startKeptSession(answer) {
  const finalReply = createPausedReply(createTextReply(answer));
  const pids = await startTree(createTreeSessionReply(), finalReply);
  await getButton('Keep running').click();
  await getButton('Keep running').waitFor({ state: 'hidden' });
  finalReply.release();
  await editor.waitForAnswer(answer);
  expect(pids.filter(isAlive)).toEqual(pids);
  return pids;
}

it('leaves no process after a timeout', async () => {
  api.script(
    createToolCallReply('run_terminal_command', {
      command: 'node -e "setTimeout(() => {}, 120000)" & echo "pid $!"; wait',
      // Includes the start of the shell, which must have printed the PID by then.
      timeoutMs: 5000,
    }),
    createTextReply('It timed out.'),
  );
  await editor.send('Watch');
  await editor.waitForAnswer('It timed out.');
  const result = listToolResults(api.requests.at(-1)).at(-1);
  expect(result).toContain('Timed out');
  expect(isAlive(Number(/pid (\d+)/.exec(result)![1]))).toBe(false);
});

it('streams output into the chat, and leaves no process after Stop', async () => {
  const pids = await startTree(createTreeCommandReply());
  await editor.sidebar.getByText(`pids ${pids.join(' ')} up`).waitFor();
  await getButton('Stop generation').click();
  await expectProcessesExited(pids);
  await getButton('Send').waitFor();
});

it('keeps a command running under guidance, until its own stop button ends it', async () => {
  const pids = await startTree(createTreeCommandReply(), createTextReply('Guided.'));
  await editor.send('Also add a README');
  await editor.sidebar.getByText('Guidance is delivered when').waitFor();
  expect(pids.filter(isAlive)).toEqual(pids);
  await getButton('Stop command').click();
  await expectProcessesExited(pids);
  await editor.sidebar.getByText('Guided.').waitFor();
  await editor.sidebar
    .getByRole('button', { name: /^Activity.*1 cancelled/ })
    .last()
    .waitFor();
  await getButton('Send').waitFor();
});

it('keeps a session past its turn, until the user stops it', async () => {
  const pids = await startKeptSession('It is up.');
  await getButton('Stop').click();
  await expectProcessesExited(pids);
  await getButton('Stop').waitFor({ state: 'hidden' });
});

it('leaves no process after the window closes', async () => {
  const pids = await startKeptSession('It is up again.');
  await editor.reload();
  await expectProcessesExited(pids);
});

it('leaves no process of a session or a command after the extension host is killed', async () => {
  await editor.openSidebar();
  const pids = [...(await startKeptSession('And again.')), ...(await startTree(createTreeCommandReply()))];
  await editor.killHost();
  await expectProcessesExited(pids);
});
