import { randomUUID } from 'node:crypto';
import { okAsync } from 'neverthrow';
import { parseCommandInvocation } from '../../../domain/draft/slash-command';
import { failAsync, type AsyncResult } from '../../../domain/failure';
import { buildDraft } from '../shared/mentions';
import { chatCommands } from './commands';
import type { ChatContext } from './context';

/** The names that other agents give to the same commands. */
const commandNamesByAlias = new Map(Object.entries({ clear: 'new', quit: 'exit' }));

/** While a turn runs, the message guides it. */
const sendMessage = (context: ChatContext, text: string): AsyncResult<unknown> => {
  const { application, state, usesWorktree } = context;
  const chatId = state.getChatId();
  const planMode = state.isPlanMode();
  const newChatId = chatId ? undefined : randomUUID();
  // The id is set first, so that the chat's first events are recognized.
  if (newChatId) state.selectChat(newChatId);
  return buildDraft(context, chatId, text)
    .andThen((draft) =>
      application.executeCommand('sendMessage', {
        chatId,
        newChatId,
        draft,
        planMode,
        usesWorktree,
        offPeak: context.isOffPeak,
        whileRunning: 'guide',
      }),
    )
    .orTee(() => newChatId && state.selectChat(null));
};

/** Runs `text` as a command of the terminal, answers the open question with it, or sends it. */
export const submitText = (context: ChatContext, text: string, isBusy: boolean): AsyncResult<unknown> => {
  const { questions } = context;
  const { name = '', argumentText = '', isIndented } = parseCommandInvocation(text) ?? {};
  const commandName = commandNamesByAlias.get(name) ?? name;
  const command = !isIndented && Object.hasOwn(chatCommands, commandName) ? chatCommands[commandName] : undefined;
  if (command) {
    if (argumentText && !command.argumentHint) return failAsync('terminal.chat.noArgument', { name });
    return isBusy && !command.isAllowedInTurn ? failAsync('turn.busy') : command.run(context, argumentText);
  }
  if (questions.hasQuestion()) return questions.submitAnswer(text) ? okAsync() : failAsync('terminal.chat.pickChoice');
  return text === '' ? okAsync() : sendMessage(context, text);
};
