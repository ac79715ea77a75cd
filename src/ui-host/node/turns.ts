import { ok, safeTry, type Result } from 'neverthrow';
import type { Application, CommandInput } from '../../application/protocol';
import { findTurn, type Chat } from '../../domain/chat/chat';
import { fail, attachCleanup, type AsyncResult, type Failure } from '../../domain/failure';
import type { Turn } from '../../domain/turn/turn';

/** `saveFailure` is set if `chat` could not be saved. */
export type EndedTurn = Readonly<{ chat: Chat; turn: Turn; saveFailure?: Failure }>;

/**
 * Sends `message` to the idle chat `chatId`, and resolves once the turn has ended and its save has finished. `chatId`
 * is the message's `chatId` or `newChatId`. Aborting `signal` stops the turn.
 */
export const runTurnToEnd = (
  application: Application,
  chatId: string,
  message: CommandInput<'sendMessage'>,
  signal: AbortSignal,
): AsyncResult<EndedTurn> => {
  const stopTurn = (): void => void application.executeCommand('stopTurn', { chatId });
  const turnEnd = Promise.withResolvers<Result<Chat, Failure>>();
  const subscriptions = [
    application.events.on('turnStarted', () => signal.aborted && stopTurn()),
    // The chat is still in memory when this event is emitted.
    application.events.on('turnEnded', () => turnEnd.resolve(application.executeQuery('readChat', { chatId }))),
  ];
  signal.addEventListener('abort', stopTurn);
  const result = safeTry<EndedTurn, Failure>(async function* () {
    const { turnId } = yield* application.executeCommand('sendMessage', message);
    if (!turnId) return fail('turn.busy');
    const chat = yield* await turnEnd.promise;
    const turn = findTurn(chat, turnId);
    if (!turn) return fail('turn.turnGone');
    yield* application.executeQuery('waitForChatRelease', { chatId });
    const { saveFailure } = yield* application.executeQuery('getChatRuntime', { chatId });
    return ok({ chat, turn, saveFailure });
  });
  return attachCleanup(result, () => {
    signal.removeEventListener('abort', stopTurn);
    for (const unsubscribe of subscriptions) unsubscribe();
  });
};
