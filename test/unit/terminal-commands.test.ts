import { okAsync } from 'neverthrow';
import { expect, it, vi } from 'vitest';
import { translateMessage } from '../../src/domain/i18n';
import { createQuestionQueue } from '../../src/ui-host/terminal/chat/questions';
import { createChatState } from '../../src/ui-host/terminal/chat/state';
import { submitText } from '../../src/ui-host/terminal/chat/submit';

const createContext = (application = {}): any => {
  const state = createChatState(() => undefined);
  state.selectChat('chat');
  const translate = (message) => translateMessage('en', message);
  return { application, state, translate, questions: createQuestionQueue(() => undefined) };
};

it('asks how to resolve the conflicts of /apply, and offers no markers for a binary file', async () => {
  const executeCommand = vi.fn((_name, { resolution }) =>
    okAsync(
      resolution
        ? { appliedPaths: ['图.png'], conflicts: [] }
        : { appliedPaths: [], conflicts: [{ displayPath: '图.png', isText: false }] },
    ),
  );
  const context = createContext({ executeCommand });
  const result = submitText(context, '/apply', false);
  await expect.poll(() => context.questions.render(200).join('\n')).toMatch(/图\.png[^]*1\. Prefer the worktree/);
  context.questions.submitAnswer('1');
  await result;
  expect(executeCommand).toHaveBeenLastCalledWith('applyWorktree', { chatId: 'chat', resolution: 'worktree' });
  expect(context.state.listEntries().at(-1).render(200).join()).toContain('Applied 1 file.');
});

it('starts a new chat on /clear', async () => {
  const context = createContext();
  await submitText(context, '/clear', false);
  expect(context.state.getChatId()).toBeNull();
});
