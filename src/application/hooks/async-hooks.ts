import type { Result } from 'neverthrow';
import { describeError, type Failure } from '../../domain/failure';
import type { HookEvent } from '../../domain/hooks/hook';
import type { HookResponse } from '../../domain/hooks/hook-output';
import type { Log } from '../../ports/log';
import type { EventSubscriber } from '../shared/events';

const maxRunningCount = 8;
const maxPendingResultCount = 20;

type AsyncHookResult = Readonly<{ event: HookEvent; result: Result<HookResponse, Failure> }>;

/** The window's `async` hooks. One outlives its turn, unless that is stopped, its chat deleted or the window closed. */
export type AsyncHookRegistry = Readonly<{
  hasCapacity(): boolean;
  /** Resolves when the hook has ended, and never rejects. */
  runHook(chatId: string, run: (signal: AbortSignal) => Promise<AsyncHookResult>): Promise<void>;
  /** The results since the previous call, oldest first. */
  consumeResults(chatId: string): readonly AsyncHookResult[];
  dispose(): void;
}>;

export const createAsyncHookRegistry = ({
  events,
  log,
}: Readonly<{ events: EventSubscriber; log: Log }>): AsyncHookRegistry => {
  const chatIdsByController = new Map<AbortController, string>();
  const resultsByChatId = new Map<string, readonly AsyncHookResult[]>();

  const stopHooks = (chatId?: string): void => {
    for (const [controller, ownerId] of chatIdsByController) if ((chatId ?? ownerId) === ownerId) controller.abort();
  };
  events.on('turnEnded', ({ chatId, status }) => status === 'cancelled' && stopHooks(chatId));
  events.on('chatDeleted', ({ chatId }) => {
    stopHooks(chatId);
    resultsByChatId.delete(chatId);
  });

  return {
    hasCapacity: () => chatIdsByController.size < maxRunningCount,
    runHook(chatId, run) {
      const controller = new AbortController();
      chatIdsByController.set(controller, chatId);
      const storeResult = (result: AsyncHookResult): void => {
        const results = [...(resultsByChatId.get(chatId) ?? []), result];
        if (!controller.signal.aborted) resultsByChatId.set(chatId, results.slice(-maxPendingResultCount));
      };
      return run(controller.signal)
        .then(storeResult, (error: unknown) => log('error', `An async hook failed: ${describeError(error)}`))
        .finally(() => chatIdsByController.delete(controller));
    },
    consumeResults(chatId) {
      const results = resultsByChatId.get(chatId) ?? [];
      resultsByChatId.delete(chatId);
      return results;
    },
    dispose: () => stopHooks(),
  };
};
