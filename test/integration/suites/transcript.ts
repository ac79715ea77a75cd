import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest';
import {
  createToolCallReply,
  createErrorReply,
  createPausedReply,
  createTextReply,
  listToolResults,
} from '../../support/deepseek';
import { findFilesContaining } from '../../support/storage/data-directory';
import { openProject } from '../../support/editor/project';
import { listAxeViolations } from '../../support/editor/axe';

/** Fifty turns as the legacy extension stores them, in a workspace that is not open. */
function buildLongChatFiles() {
  const [id, uri, createdAt] = [randomUUID(), 'file:///elsewhere', Date.now()];
  const messages = Array.from({ length: 50 }, (_, index) => {
    const shared = { generationId: randomUUID(), createdAt };
    return [
      { ...shared, id: randomUUID(), role: 'user', content: `Question ${index}` },
      { ...shared, id: randomUUID(), role: 'assistant', content: `Reply ${index}\n\n${'- **a** point\n'.repeat(30)}` },
    ];
  }).flat();
  const workspaceBinding = {
    schemaVersion: 1,
    uri,
    name: 'elsewhere',
    revision: 'a',
    folders: [{ uri, name: 'elsewhere', alias: 'elsewhere', scheme: 'file' }],
    capabilities: { files: true, search: true, git: true, terminal: true },
  };
  const head = { schemaVersion: 2, id, title: 'Question 0', createdAt, updatedAt: createdAt, model: 'deepseek-flash' };
  const conversation = { ...head, workspaceUri: uri, workspaceBinding };
  return {
    [`history/${id}/manifest.json`]: JSON.stringify({ storageSchemaVersion: 1, conversation, chunks: 1 }),
    [`history/${id}/0.json`]: JSON.stringify(messages),
  };
}

let api, editor;
const getLog = () => editor.sidebar.getByRole('log');
const getButton = (name) => editor.sidebar.getByRole('button', { name, exact: true });
const waitForTurnEnd = () => getButton('Regenerate').waitFor();
const readActiveEditor = () =>
  editor.runInHost(({ vscode }) => {
    const { document, selection } = vscode.window.activeTextEditor ?? {};
    return (
      document && {
        name: document.uri.path.split('/').at(-1),
        line: selection.active.line + 1,
        text: document.getText(),
      }
    );
  });

beforeAll(async () => {
  const files = { 'src/cart.ts': 'one\ntwo\nthree\n', 'notes.txt': 'private words' };
  ({ api, editor } = await openProject({ files, dataFiles: buildLongChatFiles() }));
});
beforeEach(() => editor.openNewChat());
afterEach(() => api.reset());

it('loads nothing and runs nothing that a reply names', async () => {
  const requestedUrls: unknown[] = [];
  const listener = createServer((request, response) => (requestedUrls.push(request.url), response.end()));
  await new Promise<void>((resolve) => listener.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void listener.close());
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/?d=secret`;
  const reply = [
    `![chart](${url}) <img src="${url}" onerror="document.title = 'ran'">`,
    `<style>@import "${url}";</style><iframe src="${url}"></iframe>`,
    '[first](command:workbench.action.files.newUntitledFile)',
    `[second](javascript:document.title='ran')`,
  ];
  api.script(createTextReply(reply.join('\n\n')));
  await editor.send('Show me');
  await waitForTurnEnd();
  await getLog().getByText('first', { exact: true }).click();
  await getLog().getByText('second', { exact: true }).click();

  const unsafeElementCount = await getLog().locator('img, iframe, style, script, a:not([href^="http:"])').count();
  const pageTitle = await getLog().evaluate((element) => element.ownerDocument.title);
  expect(unsafeElementCount).toBe(0);
  expect(pageTitle).not.toBe('ran');
  expect(await readActiveEditor()).toBeFalsy();
  expect(requestedUrls).toEqual([]);
});

it('opens a path at its line, and inserts a code block at the cursor', async () => {
  api.script(
    createTextReply('Look at `src/cart.ts:2`.\n\n```ts\nconst a = 1;\n```\n\n| a |\n|--:|\n| cell |\n\n3. third'),
  );
  await editor.send('Where?');
  await waitForTurnEnd();
  await getLog().locator('.hljs-keyword').waitFor();
  await expect.poll(() => getLog().getByRole('cell').getAttribute('align')).toBe('right');
  await expect.poll(() => getLog().locator('ol').getAttribute('start')).toBe('3');
  await expect.poll(() => listAxeViolations(editor.sidebar)).toEqual([]);

  await getLog().getByRole('link', { name: 'src/cart.ts:2' }).click();
  await expect.poll(readActiveEditor).toMatchObject({ name: 'cart.ts', line: 2 });
  await getButton('Insert at cursor').click();
  await expect.poll(readActiveEditor).toMatchObject({ text: 'one\nconst a = 1;two\nthree\n' });
  await editor.execute('workbench.action.revertAndCloseActiveEditor');
});

it('shows streamed code exactly, and colours it the same as unstreamed text', async () => {
  const code = Array.from({ length: 40 }, (_, index) => `/* note\n${index} */\nconst v${index} = \`a\n<b>\`;\n`).join(
    '',
  );
  const getLastCodeBlock = () => getLog().locator('pre').last();
  const renderCodeBlock = async (end: string, streamOptions: object) => {
    api.script(createTextReply(`\`\`\`ts\n${code}\`\`\`\n\n${end}`, streamOptions));
    await editor.send('Write it');
    await getLog().getByText(end).waitFor();
    await waitForTurnEnd();
    await expect.poll(() => getLastCodeBlock().locator('.hljs-keyword').count()).toBe(40);
  };

  await renderCodeBlock('In pieces.', { chunk: 7, pace: 5 });
  await expect.poll(() => getLastCodeBlock().textContent()).toBe(code);
  const streamedHtml = await getLastCodeBlock().innerHTML();
  await renderCodeBlock('At once.', { chunk: 10_000 });
  await expect.poll(() => getLastCodeBlock().innerHTML()).toBe(streamedHtml);
});

it('shows a streamed table the same as unstreamed text', async () => {
  const rows = Array.from({ length: 45 }, (_, index) => `| **r${index}** | \`a\\|b\` <td> |\n`).join('');
  const renderTable = async (end: string, streamOptions: object) => {
    api.script(createTextReply(`| A | B |\n|-|-:|\n${rows}\n${end}`, streamOptions));
    await editor.send('List them');
    await getLog().getByText(end).waitFor();
    await waitForTurnEnd();
    await expect.poll(() => getLog().locator('table').last().locator('tr').count()).toBe(46);
    return getLog().locator('table').last().innerHTML();
  };

  const streamed = await renderTable('Row by row.', { chunk: 7, pace: 8 });
  expect(await renderTable('All rows.', { chunk: 10_000 })).toBe(streamed);
});

it('shows confirmations outside the collapsed Activity, and accepts answers by keyboard', async () => {
  api.script(
    createToolCallReply('read_file', { path: 'notes.txt' }, { reasoning: 'First the notes.' }),
    createToolCallReply('run_terminal_command', { command: 'echo a\u202eb' }),
    createTextReply('All done.'),
  );
  await editor.send('Go');
  await getButton('Allow').press('Enter');
  await getLog().getByText('echo a⟨U+202E⟩b').waitFor();
  await expect.poll(() => listAxeViolations(editor.sidebar)).toEqual([]);
  await getButton('Give a reason').press('Enter');
  await getLog().locator(':is(input, textarea):focus').waitFor();
  await editor.page.keyboard.type('Not');
  await getLog().getByRole('textbox').dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
  await editor.page.keyboard.type(' now');
  await editor.page.keyboard.press('Enter');
  await waitForTurnEnd();
  expect(listToolResults(api.requests.at(-1)).at(-1)).toContain('Not now');
  await expect.poll(() => editor.input.evaluate((input) => input.matches(':focus'))).toBe(true);

  await expect.poll(() => getButton('Open file').count()).toBe(0);
  await getLog()
    .getByRole('button', { name: /^Activity/ })
    .click();
  await getButton('Reasoning').first().click();
  await getLog().getByText('First the notes.').waitFor();
  await getLog()
    .getByRole('button', { name: /^Done .*notes\.txt/ })
    .click();
  await getLog().getByText('path: notes.txt').waitFor();
  const logText = await getLog().textContent();
  expect(logText).not.toContain('private words');
  await expect.poll(() => listAxeViolations(editor.sidebar)).toEqual([]);
  await getButton('Open file').click();
  await expect.poll(readActiveEditor).toMatchObject({ name: 'notes.txt' });
});

it('completes a whole task by keyboard alone, and each documented name finds one control', async () => {
  const { keyboard } = editor.page;
  // Without `exact`, as a user's script would query it, so that a name which is a substring of another fails.
  const expectSingleMatch = (role, name?) =>
    expect.poll(() => editor.sidebar.getByRole(role, { name }).count()).toBe(1);
  const pressByKeyboard = async (name) => {
    await getButton(name).waitFor();
    for (let pressCount = 0; !(await getButton(name).evaluate((element) => element.matches(':focus'))); pressCount++) {
      expect(pressCount, `Shift+Tab reaches ${name}`).toBeLessThan(20);
      await keyboard.press('Shift+Tab');
    }
    await keyboard.press('Enter');
  };
  api.script(
    createToolCallReply('ask_user', { question: 'Which line?', choices: ['The first', 'The second'] }),
    createToolCallReply('propose_plan', { plan: '1. Change the second line' }),
    createToolCallReply('update_tasks', { tasks: [{ text: 'Change it', status: 'in_progress' }] }),
    createToolCallReply('edit_file', { path: 'src/cart.ts', search: 'two', replace: 'deux' }),
    createTextReply('Changed.'),
  );
  await editor.execute('deepseekAgent.openChat');
  await expect.poll(() => editor.input.evaluate((input) => input.matches(':focus'))).toBe(true);
  await keyboard.type('Translate @cart');
  await expect
    .poll(() => editor.sidebar.getByRole('listbox').getByRole('option').first().innerText())
    .toContain('cart.ts');
  await expectSingleMatch('textbox', 'Message');
  await keyboard.press('Tab');
  await getButton('Remove cart.ts').waitFor();
  await expectSingleMatch('button', 'Send');
  await keyboard.press('Enter');
  await expectSingleMatch('log');
  await expectSingleMatch('button', 'Stop generation');
  for (const answer of ['The second', 'Approve plan']) {
    await getButton(answer).waitFor();
    await expect.poll(() => listAxeViolations(editor.sidebar)).toEqual([]);
    await pressByKeyboard(answer);
  }

  await expectSingleMatch('button', 'Allow');
  await expectSingleMatch('button', 'Reject');
  await expect.poll(() => editor.input.evaluate((input) => input.matches(':focus'))).toBe(true);
  await keyboard.type('Later');
  await expectSingleMatch('button', 'Guide');
  await keyboard.down('Control');
  await expectSingleMatch('button', 'Queue');
  await keyboard.press('Enter');
  await keyboard.up('Control');
  await getButton('Edit').waitFor();
  await expect.poll(() => listAxeViolations(editor.sidebar)).toEqual([]);
  await pressByKeyboard('Remove');
  await getButton('Remove').waitFor({ state: 'detached' });
  await pressByKeyboard('Allow');
  await waitForTurnEnd();
  expect(readFileSync(join(editor.workspace, 'src/cart.ts'), 'utf8')).toBe('one\ndeux\nthree\n');
  await expectSingleMatch('button', 'Review');
  await expectSingleMatch('button', 'Revert turn');
  await expect.poll(() => listAxeViolations(editor.sidebar)).toEqual([]);
  await pressByKeyboard('Revert turn');
  await expect.poll(() => readFileSync(join(editor.workspace, 'src/cart.ts'), 'utf8')).toBe('one\ntwo\nthree\n');
});

it('offers Drop and Continue after a failure, and resends an edited prompt', async () => {
  api.script(
    createErrorReply(402, 'Insufficient Balance'),
    createTextReply('First answer.'),
    createTextReply('Second answer.'),
  );
  api.allowCacheMiss('edit');
  await editor.send('Old words');
  await getButton('Drop this turn').click();
  await getButton('Include it again').click();
  await getButton('Continue').click();
  await getLog().getByText('First answer.').waitFor();
  await getButton('Edit prompt').click();
  await getLog().getByRole('textbox').fill('New words');
  await expect.poll(() => findFilesContaining(editor.dataDirectory, 'New words')).not.toEqual([]);
  await editor.reloadWebview();
  await expect.poll(() => getLog().getByRole('textbox').inputValue()).toBe('New words');
  await getButton('Resend').click();
  await getLog().getByText('Second answer.').waitFor();
  await expect.poll(() => getLog().textContent()).not.toMatch(/Old words|First answer|Insufficient/);
  await getButton('Previous version').click();
  await getLog().getByText('First answer.').waitFor();
  await expect.poll(() => listAxeViolations(editor.sidebar)).toEqual([]);

  await getButton('Fork from here').dblclick({ delay: 150 });
  await editor.sidebar.getByText('Old words (fork)', { exact: true }).waitFor();
  await editor.runCommand('DeepSeek Agent: Show History');
  const historyEntries = editor.sidebar.getByRole('listitem').filter({ visible: true });
  await historyEntries.getByText('Old words', { exact: true }).waitFor();
  await expect.poll(() => historyEntries.filter({ hasText: '(fork)' }).count()).toBe(1);
});

it('restores a streaming answer after the view is reloaded, and auto-scrolls until the user scrolls up', async () => {
  const lines = Array.from({ length: 300 }, (_, index) => `Line ${index}.`);
  const reply = createPausedReply(createTextReply(lines.join('\n\n'), { reasoning: '' }), 1500);
  api.script(reply);
  await editor.send('Count');
  await getLog().getByText('Line 100.').waitFor();
  await editor.reloadWebview();
  await getLog().getByText('Line 100.').waitFor();
  await expect
    .poll(() => getLog().evaluate((element) => element.scrollHeight - element.scrollTop - element.clientHeight))
    .toBeLessThan(2);

  await getLog().evaluate((element) => (element.scrollTop = 100));
  await getButton('Scroll to the end').waitFor();
  reply.release();
  await waitForTurnEnd();
  await expect
    .poll(() =>
      getLog()
        .getByText(/^Line \d+\.$/)
        .allTextContents(),
    )
    .toEqual(lines);
  await expect.poll(() => getLog().evaluate((element) => element.scrollTop)).toBe(100);
});

it('opens a long chat on its newest 40 messages, and adds earlier ones without moving the page', async () => {
  await editor.execute('deepseekAgent.showHistory');
  await editor.sidebar.getByText('Question 0', { exact: true }).click();
  await getLog().getByText('Reply 30').waitFor();
  await getButton('Continue in this workspace').waitFor();
  await expect.poll(() => getLog().getByRole('article').count()).toBe(20);
  await expect.poll(() => getLog().locator('li').count()).toBe(20 * 30);

  await getLog().evaluate((element) => (element.scrollTop = 0));
  const getQuestionTop = async () => (await getLog().getByText('Question 30').boundingBox()).y;
  const before = await getQuestionTop();
  await getButton('Show 40 earlier messages').click();
  await expect.poll(() => getLog().locator('li').count()).toBe(40 * 30);
  await expect.poll(async () => Math.abs((await getQuestionTop()) - before)).toBeLessThan(2);
  await getButton('Show 20 earlier messages').waitFor();
});
