import { expect, it } from 'vitest';
import { createTextReply, createToolCallReply, listToolResults } from '../../support/deepseek';
import { openProject } from '../../support/editor/project';
import { isAlive } from '../../support/processes';

const serverScript = `
const server = require('node:http').createServer((_, response) => response.end(String(process.pid)));
server.listen(0, '127.0.0.1', () => console.log('Local: http://127.0.0.1:' + server.address().port + '/'));
process.stdin.on('data', (line) => (console.log('got ' + line), process.exit(7)));`;

it('leaves a dev server running and listed, reports its exit, and starts it again', async () => {
  const { api, editor } = await openProject({
    files: { 'serve.cjs': serverScript },
    settings: { permissionMode: 'full-access' },
  });
  const { sidebar } = editor;
  const list = sidebar.getByRole('region', { name: 'Running programs' });
  const addressLink = list.getByRole('button', { name: /^127\.0\.0\.1:\d+$/ });
  const fetchServerPid = async () => Number(await (await fetch(`http://${await addressLink.innerText()}`)).text());

  const startArguments = { action: 'start', command: 'node serve.cjs', keepAlive: true, wait_ms: 0 };
  api.script(createToolCallReply('application_session', startArguments), createTextReply('It is up.'));
  await editor.send('Start the dev server and leave it running');
  await editor.waitForAnswer('It is up.');
  const firstPid = await fetchServerPid();
  await list.getByRole('button', { name: 'node serve.cjs' }).click();
  await list.getByText('Local: http://127.0.0.1').waitFor();

  const startResult = listToolResults(api.requests.at(-1)).at(-1);
  const inputArguments = {
    action: 'input',
    session_id: /Session (\w+)/.exec(startResult)![1],
    text: '退出',
    wait_ms: 0,
  };
  api.script(createToolCallReply('application_session', inputArguments), createTextReply('Typed.'));
  await editor.send('Tell it to quit');
  const notice = sidebar.getByRole('status').filter({ hasText: 'Exited with code 7.' });
  await notice.getByRole('button', { name: 'node serve.cjs' }).click();
  await notice.getByText('got 退出').waitFor();
  await list.waitFor({ state: 'hidden' });

  await notice.getByRole('button', { name: 'Start again' }).click();
  const secondPid = await fetchServerPid();
  expect(secondPid).not.toBe(firstPid);
  await list.getByRole('button', { name: 'Stop', exact: true }).click();
  await sidebar.getByText('You stopped it.').waitFor();
  expect([firstPid, secondPid].filter(isAlive)).toEqual([]);
});
