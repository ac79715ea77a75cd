import { expect, it, onTestFinished } from 'vitest';
import { createTextReply, createToolCallReply, listToolResults } from '../../support/deepseek';
import { openProject } from '../../support/editor/project';
import { removeDirectory } from '../../support/directories';
import { createMonitoredChromium } from '../../support/web';

const files = {
  'serve.cjs': `const { readFileSync } = require('node:fs');
    const server = require('node:http').createServer((_, response) =>
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(readFileSync('index.html')));
    server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port + '/'));`,
  'index.html': `<h1>待办</h1><input id="task" aria-label="任务"><button onclick="addTask()">Add</button><ul id="list"></ul>
    <script>function addTask() { lsit.appendChild(document.createElement('li')).append(task.value) }</script>`,
};

/** Yields the model's calls, and receives each result. */
function* testAndFixPage(): Generator<[string, object], void, string> {
  let output = yield ['application_session', { action: 'start', command: 'node serve.cjs', wait_ms: 0 }];
  const sessionId = /Session (\S+):/.exec(output)![1];
  while (!output.includes('http://127'))
    output = yield ['application_session', { action: 'status', session_id: sessionId, wait_ms: 200 }];

  function* addTask(outline: string): Generator<[string, object], void, string> {
    const [inputRef, buttonRef] = outline.match(/(?<=ref=)e\d+/g)!;
    yield ['browser', { action: 'type', ref: inputRef, text: '买牛奶' }];
    yield ['browser', { action: 'click', ref: buttonRef }];
  }
  yield* addTask(yield ['browser', { action: 'open', url: /http:\/\/127\S+/.exec(output)![0] }]);
  yield ['read_file', { path: 'index.html' }];
  yield ['edit_file', { path: 'index.html', search: 'lsit', replace: 'list' }];
  yield* addTask(yield ['browser', { action: 'open' }]);
  yield ['browser', { action: 'screenshot' }];
}

it('finds a bug by using the page, sees its fix work, and keeps the page until the host is killed', async (test) => {
  const chromium = createMonitoredChromium(test);
  onTestFinished(async () => {
    await Promise.all(chromium.listLaunches().map(({ profileDirectory }) => removeDirectory(profileDirectory)));
    await chromium.remove();
  });
  const { api, editor } = await openProject({ files, settings: { permissionMode: 'auto-approve' } });
  await editor.runInHost(
    (_, directory) => void (process.env.PATH = `${directory}:${process.env.PATH}`),
    chromium.directory,
  );

  const script = testAndFixPage();
  api.respond((request) => {
    const { value, done } = script.next(listToolResults(request).at(-1)!);
    return done ? createTextReply('The list works.') : createToolCallReply(...value);
  });
  await editor.send('Check the to-do page');
  await editor.allowBrowserAsRoot();
  await editor.sidebar.getByText('The list works.').waitFor();
  await editor.sidebar.getByRole('button', { name: 'Send', exact: true }).waitFor();
  await editor.sidebar.getByText(/Filled in 任务 ×2, Clicked Add ×2/).waitFor();
  const results = listToolResults(api.requests.at(-1));
  expect(results.slice(0, -4).join('\n')).toContain('Console: Uncaught ReferenceError: lsit is not defined');
  expect(results.slice(-4).join('\n')).toContain('+ listitem "买牛奶"');
  expect(results.slice(-4).join('\n')).not.toContain('Console:');

  api.script(createToolCallReply('browser', { action: 'snapshot' }), createTextReply('It is still there.'));
  await editor.send('Look again');
  await editor.sidebar.getByText('It is still there.').waitFor();
  expect(listToolResults(api.requests.at(-1)).at(-1)).toContain('listitem "买牛奶"');
  expect(chromium.listRunningPids()).not.toEqual([]);
  await editor.killHost();
  await expect.poll(chromium.listRunningPids).toEqual([]);
});
