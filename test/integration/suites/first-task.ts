import { execFileSync } from 'node:child_process';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { afterEach, expect, it } from 'vitest';
import {
  createToolCallReply,
  createPausedReply,
  createTextReply,
  getMessageText,
  listToolResults,
} from '../../support/deepseek';
import { openProject } from '../../support/editor/project';
import { findBuiltInExtensions } from '../../support/editor/built-in-extensions';
import { listLegacyViolations } from '../../support/legacy-rules';
import { requireProgram } from '../../support/programs';

const files = {
  'sum.js': 'exports.sum = (a, b) => a - b;\n',
  'sum.test.js': "require('node:assert').equal(require('./sum').sum(2, 3), 5);\nconsole.log('sum passes');\n",
};

let api;
let editor;
const getButton = (name) => editor.sidebar.getByRole('button', { name, exact: true });
const waitForText = (text) => editor.sidebar.getByRole('log').getByText(text).first().waitFor();
const waitForIdle = () => getButton('Send').waitFor();
const readKeybindings = (manifestPath) => JSON.parse(readFileSync(manifestPath, 'utf8')).contributes?.keybindings ?? [];
/** Allows the tool call in the reply to request number `requestNumber`, counted from 1. */
const allowCall = async (requestNumber) => {
  await expect.poll(() => api.requests.length).toBe(requestNumber);
  const button = await getButton('Allow').elementHandle();
  await getButton('Allow').click();
  // Otherwise the next call could click this button again.
  await button.waitForElementState('hidden');
};

afterEach(async () => {
  api.reset();
  await expect.poll(() => listLegacyViolations(editor.dataDirectory)).toEqual([]);
});

it('has no keybinding that the editor uses, and opens the chat, the walkthrough and the log', async (test) => {
  ({ api, editor } = await openProject({ files, withoutKey: true }));
  const defaults = parse(
    await editor.runInHost(async ({ vscode }) =>
      (
        await vscode.workspace.openTextDocument(vscode.Uri.parse('vscode://defaultsettings/keybindings.json'))
      ).getText(),
    ),
  );
  // The test editor omits some built-in extensions, so their keybindings are read from their manifests.
  const builtInDirectory = findBuiltInExtensions(requireProgram(test, 'code-server'));
  const builtInKeys = (builtInDirectory ? globSync(join(builtInDirectory, '*', 'package.json')) : [])
    .flatMap(readKeybindings)
    .map(({ key }) => key.toLowerCase());
  for (const { key, command } of readKeybindings('package.json')) {
    expect(builtInKeys).not.toContain(key);
    expect(defaults.filter((binding) => binding.key.split(' ')[0] === key).map((binding) => binding.command)).toEqual([
      command,
    ]);
  }
  await editor.page.keyboard.press('Control+Alt+j');
  await editor.input.waitFor();
  await editor.runCommand('Welcome: Open Walkthrough...');
  await editor.page.getByText('Get started with DeepSeek Agent').click();
  await editor.page.getByText('Enter your API key').waitFor();
  await editor.runCommand('DeepSeek Agent: Show Log');
  const listVisibleUris = () =>
    editor.runInHost(({ vscode }) =>
      vscode.window.visibleTextEditors.map(({ document }) => document.uri.toString(true)),
    );
  await expect.poll(listVisibleUris).toContainEqual(expect.stringMatching(/^output:.*DeepSeek Agent/));
  // The output view can miss a line that is written while it loads, so the line is read from the channel's file.
  const logsDirectory = await editor.runInHost(({ context }) => context.logUri.fsPath);
  const logPath = join(logsDirectory, '..', 'deepseek-agent.deepseek-agent', 'DeepSeek Agent.log');
  await expect.poll(() => readFileSync(logPath, 'utf8')).toMatch(/DeepSeek Agent \d/);
  await editor.execute('workbench.action.closePanel');
  await editor.execute('workbench.action.closeAllEditors');
});

it('fixes a failing test step by step, and continues after a reload', async () => {
  api.script(
    createToolCallReply('search_content', { query: 'exports.sum' }),
    createToolCallReply('read_file', { path: 'sum.js' }),
    createToolCallReply('edit_file', { path: 'sum.js', search: 'a - b', replace: 'a + b' }),
    createToolCallReply('run_terminal_command', { command: 'node sum.test.js' }),
    createTextReply('Fixed: `sum.js:1` subtracted instead of adding.'),
    createTextReply('You are welcome.'),
  );
  await editor.openSidebar();
  await editor.runCommand('DeepSeek Agent: Set API Key');
  await editor.page.locator('.quick-input-widget input[type=password]').waitFor();
  await editor.answerPrompt(api.key);
  await editor.waitForNotification('key is saved');
  await editor.execute('notifications.clearAll');
  await editor.send('Fix the failing test');
  for (const requestNumber of [1, 2, 3, 4]) await allowCall(requestNumber);
  await waitForText('subtracted instead of adding');
  await waitForIdle();
  expect(listToolResults(api.requests[4]).at(-1)).toContain('sum passes');
  expect(execFileSync(process.execPath, ['sum.test.js'], { cwd: editor.workspace, encoding: 'utf8' })).toBe(
    'sum passes\n',
  );

  await editor.reload();
  await editor.openSidebar();
  await editor.runCommand('DeepSeek Agent: Show History');
  await editor.sidebar
    .getByRole('button', { name: /^Fix the failing test/ })
    .first()
    .click();
  await waitForText('subtracted instead of adding');
  await editor.send('Thanks');
  await waitForText('You are welcome.');
  await waitForIdle();
});

it('does nothing that the user rejects, and keeps the partial answer on Stop', async () => {
  const pausedReply = createPausedReply(createTextReply('I will leave it'));
  api.script(createToolCallReply('create_file', { path: 'unwanted.txt', content: 'x' }), pausedReply);
  await editor.openNewChat();
  await editor.send('Add a file');
  await getButton('Reject').click();
  await waitForText('I will leave it');
  await getButton('Stop generation').click();
  await pausedReply.closed;
  await waitForIdle();
  await waitForText('I will leave it');
  expect(existsSync(join(editor.workspace, 'unwanted.txt'))).toBe(false);
});

it('streams three chats at once while the user guides one, queues in another and stops the third', async () => {
  const firstReplies = {
    Alpha: createPausedReply(createTextReply('Alpha streams')),
    Beta: createPausedReply(createTextReply('Beta streams')),
    Gamma: createPausedReply(createTextReply('Gamma streams')),
  };
  api.respond(
    (body) =>
      firstReplies[getMessageText(body.messages.at(-1))] ??
      createTextReply(`Answer to ${getMessageText(body.messages.at(-1))}`),
  );
  const switchToChat = async (name) => {
    await editor.sidebar
      .getByRole('button', { name: new RegExp(`^${name}`) })
      .first()
      .click();
    await waitForText(`${name} streams`);
  };
  for (const name of Object.keys(firstReplies)) {
    await editor.openNewChat();
    await editor.send(name);
    await waitForText(`${name} streams`);
  }

  await switchToChat('Beta');
  await editor.input.fill('queued');
  await editor.input.press('Control+Enter');
  await getButton('Edit').waitFor();
  await switchToChat('Alpha');
  await editor.input.fill('guidance');
  await getButton('Guide').click();
  await waitForText('Answer to guidance');
  await switchToChat('Gamma');
  await getButton('Stop generation').click();
  await firstReplies.Gamma.closed;
  await switchToChat('Beta');
  firstReplies.Beta.release();
  await waitForText('Answer to queued');
  await waitForIdle();
  await expect.poll(() => editor.sidebar.getByRole('log').innerText()).not.toMatch(/Alpha|Gamma|guidance/);
});

it('executes an approved plan with a live task list, and stops three subagents at once', async () => {
  const subagentReplies = {
    one: createPausedReply(createTextReply('1')),
    two: createPausedReply(createTextReply('2')),
    three: createPausedReply(createTextReply('3')),
  };
  api.script(
    createToolCallReply('propose_plan', { plan: '## Plan\n1. Research the callers' }),
    createToolCallReply('update_tasks', { tasks: [{ text: 'Ask the subagents', status: 'in_progress' }] }),
    createToolCallReply('delegate', { tasks: Object.keys(subagentReplies) }),
  );
  api.respond((body) => subagentReplies[getMessageText(body.messages.at(-1))]);
  await editor.openNewChat();
  await editor.sidebar.getByRole('button', { name: /plan mode/i }).click();
  await editor.sidebar.getByRole('button', { name: /plan mode/i, pressed: true }).waitFor();
  await editor.send('Plan the work');
  await waitForText('Research the callers');
  await editor.sidebar.getByRole('button', { name: /^Approve/ }).click();
  await editor.sidebar.getByText('Ask the subagents').first().waitFor();
  await allowCall(3);
  await Promise.all(Object.values(subagentReplies).map((child) => child.reached));
  await getButton('Stop generation').click();
  await Promise.all(Object.values(subagentReplies).map((child) => child.closed));
  await waitForIdle();
  expect(JSON.stringify(api.requests[0].messages)).toContain('Plan mode is on');
});

it('notifies when a hidden chat needs a confirmation', async () => {
  const call = createPausedReply(createToolCallReply('read_file', { path: 'sum.js' }));
  api.script(call, createTextReply('Read it.'));
  await editor.openNewChat();
  await editor.send('Look at sum');
  await call.reached;
  await editor.execute('workbench.view.explorer');
  call.release();
  await editor.page.locator('.activitybar .badge-content').getByText('1', { exact: true }).waitFor();
  await (await editor.waitForNotification('Show chat')).getByRole('button', { name: 'Show chat' }).click();
  await getButton('Allow').click();
  await waitForText('Read it.');
  await waitForIdle();
});
