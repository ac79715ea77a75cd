import { interruptTurn, type Turn } from '../turn/turn';
import { endVerification, isVerifying } from '../turn/verification';
import type { QueuedPrompt } from './chat';
import { isScheduled, markQueueRecovered } from './queue';

type ChatActivity = Readonly<{ turns: readonly Turn[]; queue: readonly QueuedPrompt[] }>;

export const hasActiveWork = ({ turns, queue }: ChatActivity): boolean =>
  turns.at(-1)?.status === 'running' || queue.some(isScheduled);

/** Whether `markChatInterrupted` would change the chat. */
export const isInterruptible = (chat: ChatActivity): boolean =>
  hasActiveWork(chat) || chat.turns.slice(-1).some(isVerifying);

/** For a chat or a `ChatPage` whose window has exited: interrupts the running turn and marks the queue `recovered`. */
export const markChatInterrupted = <T extends ChatActivity>(chat: T): T =>
  isInterruptible(chat)
    ? {
        ...markQueueRecovered(chat),
        turns: chat.turns.map((turn) =>
          turn.status === 'running' ? interruptTurn(turn) : endVerification(turn, interruptTurn),
        ),
      }
    : chat;
