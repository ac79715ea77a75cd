import { stripVTControlCharacters } from 'node:util';
import { expect, it } from 'vitest';
import { translateMessage } from '../../src/domain/i18n';
import { renderToolCall } from '../../src/ui-host/terminal/chat/tool-call-view';
import { summarizeCall } from '../../src/ui-host/terminal/shared/call-summary';

const translate = (message) => translateMessage('en', message);
const renderCall = (call): string[] =>
  renderToolCall({ id: 'call', arguments: '{}', status: 'completed', ...call }, { width: 80, translate }).map(
    stripVTControlCharacters,
  );

it('names a browser action, and shows its URL when the user must approve it', () => {
  const call: any = {
    name: 'browser',
    arguments: '{"action":"click","ref":"e3"}',
    preview: { target: 'http://localhost:3000/', title: { kind: 'browser.title.click', params: { target: '添加' } } },
  };
  expect(renderCall(call)).toEqual([expect.stringMatching(/^✓ Clicked 添加 ?$/)]);
  const pendingCall = { ...call, status: 'awaiting_confirmation', request: { type: 'permission' } };
  expect(renderCall(pendingCall)).toEqual(['? Click 添加 http://localhost:3000/']);
  expect(summarizeCall(pendingCall, translate)).toBe('Click 添加: http://localhost:3000/');
});

it('lists the tasks, without their control characters', () => {
  const tasks = [
    { text: '改名', status: 'done' },
    { text: 'Test\x07', status: 'in_progress' },
  ];
  const lines = renderCall({ name: 'update_tasks', arguments: JSON.stringify({ tasks }) });
  expect(lines.slice(1)).toEqual(['  [x] 改名', '  [>] Test\uFFFD']);
});

it('shows a command’s exit code once, and keeps the name of a signal', () => {
  const renderResult = (result: string, exitCode: number | null): string[] =>
    renderCall({
      name: 'run_terminal_command',
      preview: { target: 'make', command: { line: 'make', cwd: '.' } },
      result,
      detail: { type: 'command', exitCode },
    }).slice(1);
  expect(renderResult('Exit code 2 (bash, in .)\nfailed\n', 2)).toEqual(['  failed', '  exit 2']);
  expect(renderResult('Signal SIGSEGV (bash, in .)', null)).toEqual(['  Signal SIGSEGV (bash, in .)']);
});
