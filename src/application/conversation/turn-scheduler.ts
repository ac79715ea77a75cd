import {
  addTurn,
  dequeuePrompt,
  enqueuePrompt,
  findNextQueuedPrompt,
  findRunningTurn,
  updateTurn,
  type Chat,
} from '../../domain/chat/chat';
import { appendToQueue, pauseQueueForEdit } from '../../domain/chat/queue';
import { markChatUpdated, setChatModel } from '../../domain/chat/transitions';
import { markAsReplacement } from '../../domain/chat/versions';
import type { Prompt } from '../../domain/draft/draft';
import { attachCleanup, type AsyncResult } from '../../domain/failure';
import type { OffPeakSchedule } from '../../domain/turn/off-peak';
import { resumeTurn } from '../../domain/turn/resume';
import { createTurn } from '../../domain/turn/turn';
import { isVerifiable } from '../../domain/turn/verification';
import type { ChatHandle } from '../chats/chat-repository';
import type { Client } from '../shared/client';
import { createId } from '../shared/create-id';
import type { ActiveTurnRegistry, TurnController } from '../turns/active-turns';
import { startManualCompaction, startTurnExecution } from './turn-execution';
import { createTurnSemaphore } from './turn-semaphore';
import { startVerification, type VerificationDependencies } from './verification';

/** `turnId` is the started or guided turn, and is undefined for a queued prompt. A failed save is retried. */
export type PromptSubmission = Readonly<{ turnId?: string; saveResult: AsyncResult }>;

/** Starts turns, one at a time in each chat. Every method takes ownership of `chat` and releases it. */
export type TurnScheduler = Readonly<{
  /** Starts a turn, or if one is running, guides it or queues `prompt` behind it. */
  submitPrompt(
    chat: ChatHandle,
    prompt: Prompt,
    whileRunning: 'guide' | 'queue',
    offPeak?: OffPeakSchedule,
  ): PromptSubmission;
  /** Starts the next queued prompt if the chat is idle and one may start. Resolves once the chat is saved. */
  runQueue(chat: ChatHandle): AsyncResult;
  /** Runs the ended last turn `turnId` again from its last step. Resolves once the chat is saved. */
  resumeLastTurn(chat: ChatHandle, turnId: string): AsyncResult;
  /** Starts a turn in the position of `replacedTurnId`. Resolves once the chat is saved. */
  startReplacementTurn(chat: ChatHandle, prompt: Prompt, replacedTurnId: string): AsyncResult;
  /** Compacts an idle chat, and appends the summary to the turn `turnId`. */
  startCompaction(chat: ChatHandle, turnId: string): void;
  /** Verifies the ended last turn `turnId` of an idle chat. */
  startVerification(chat: ChatHandle, turnId: string): void;
  dispose(): void;
}>;

type NewTurnOptions = Readonly<{ replacedTurnId?: string; offPeak?: OffPeakSchedule }>;

type TurnSchedulerDependencies = VerificationDependencies &
  Readonly<{ activeTurns: ActiveTurnRegistry; client: Client }>;

export const createTurnScheduler = (dependencies: TurnSchedulerDependencies): TurnScheduler => {
  const { activeTurns, settings, events, clock } = dependencies;
  const semaphore = createTurnSemaphore(dependencies);

  /** `transform` must leave the turn `turnId` in the chat with the status `running`. */
  const executeTurn = (chat: ChatHandle, turnId: string, transform: (chat: Chat) => Chat): TurnController => {
    const chatId = chat.getChat().id;
    chat.updateChat((current) =>
      markChatUpdated(setChatModel(transform(current), settings.getSettings().model), clock.getTime()),
    );
    const controller = startTurnExecution(dependencies, { chat, turnId }, semaphore.acquirePermit);
    activeTurns.setController(chatId, controller);
    events.emit('turnStarted', { chatId, turnId });
    return controller;
  };

  const startNewTurn = (
    chat: ChatHandle,
    prompt: Prompt,
    { replacedTurnId, offPeak }: NewTurnOptions = {},
  ): TurnController => {
    const newTurn = createTurn(createId(), prompt, clock.getTime(), offPeak);
    const turn = replacedTurnId === undefined ? newTurn : markAsReplacement(newTurn, replacedTurnId);
    return executeTurn(chat, turn.id, (current) => addTurn(current, turn));
  };

  const startNextQueuedTurn = (chat: ChatHandle): TurnController | undefined => {
    const queuedPrompt = findNextQueuedPrompt(chat.getChat());
    if (!queuedPrompt) return undefined;
    chat.updateChat((current) => dequeuePrompt(current, queuedPrompt.id));
    return startNewTurn(chat, queuedPrompt.prompt);
  };

  const executeVerification = (chat: ChatHandle, turnId: string): TurnController => {
    const controller = startVerification(dependencies, { chat, turnId });
    activeTurns.setController(chat.getChat().id, controller);
    return controller;
  };

  /** Awaits `controller`, and then the automatic verification of the turn that it has completed. */
  const waitForTurn = async (chat: ChatHandle, controller: TurnController): Promise<void> => {
    // False for a compaction and for a verification.
    const isTurnRunning = findRunningTurn(chat.getChat()) !== undefined;
    await controller.completion;
    const turn = chat.getChat().turns.at(-1);
    const isEnabled = isTurnRunning && dependencies.client.isEditorWindow && settings.getSettings().autoVerifyEnabled;
    if (isEnabled && turn?.status === 'completed' && isVerifiable(turn) && !controller.isStopRequested?.())
      await executeVerification(chat, turn.id).completion;
  };

  /** Awaits `firstTurn`, then runs the queued prompts in order. Releases `chat` after the final save. */
  const runChatWorker = async (chat: ChatHandle, firstTurn: TurnController): Promise<void> => {
    await waitForTurn(chat, firstTurn);
    for (let turn = startNextQueuedTurn(chat); turn; turn = startNextQueuedTurn(chat)) {
      void chat.saveChat();
      await waitForTurn(chat, turn);
    }
    activeTurns.removeController(chat.getChat().id);
    chat.updateChat((current) => markChatUpdated(pauseQueueForEdit(current), clock.getTime()));
    await chat.saveChat();
    await chat.release();
  };

  const startChatWorker = (chat: ChatHandle, firstTurn: TurnController): void =>
    activeTurns.trackChatRelease(chat.getChat().id, runChatWorker(chat, firstTurn));

  return {
    submitPrompt(chat, prompt, whileRunning, offPeak) {
      const runningTurn = activeTurns.findController(chat.getChat().id);
      if (!runningTurn) {
        const newTurn = startNewTurn(chat, prompt, { offPeak });
        startChatWorker(chat, newTurn);
        return { turnId: newTurn.turnId, saveResult: chat.saveChat() };
      }
      const isGuided = whileRunning === 'guide' && runningTurn.guide(prompt);
      if (!isGuided) {
        // Guidance that arrives after the agent loop has ended starts the next turn, even if the queue is paused.
        const addToQueue = whileRunning === 'queue' ? appendToQueue : enqueuePrompt;
        chat.updateChat((current) => addToQueue(current, { id: createId(), prompt, queuedAt: clock.getTime() }));
      }
      void chat.release();
      return { turnId: isGuided ? runningTurn.turnId : undefined, saveResult: chat.saveCheckpoint() };
    },
    runQueue(chat) {
      if (!activeTurns.hasActiveTurn(chat.getChat().id)) {
        const turn = startNextQueuedTurn(chat);
        if (turn) {
          startChatWorker(chat, turn);
          return chat.saveChat();
        }
        chat.updateChat(pauseQueueForEdit);
      }
      return attachCleanup(chat.saveChat(), chat.release);
    },
    resumeLastTurn(chat, turnId) {
      const markTurnRunning = (current: Chat): Chat =>
        updateTurn(current, turnId, (turn) => resumeTurn(turn, createId));
      startChatWorker(chat, executeTurn(chat, turnId, markTurnRunning));
      return chat.saveChat();
    },
    startReplacementTurn(chat, prompt, replacedTurnId) {
      startChatWorker(chat, startNewTurn(chat, prompt, { replacedTurnId }));
      return chat.saveChat();
    },
    startCompaction(chat, turnId) {
      const controller = startManualCompaction(dependencies, { chat, turnId });
      activeTurns.setController(chat.getChat().id, controller);
      startChatWorker(chat, controller);
    },
    startVerification: (chat, turnId) => startChatWorker(chat, executeVerification(chat, turnId)),
    dispose: semaphore.dispose,
  };
};
