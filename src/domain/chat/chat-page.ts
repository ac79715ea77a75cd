import type { Turn } from '../turn/turn';
import type { Usage } from '../usage/usage';
import type { Chat, ChatMetadata, QueuedPrompt } from './chat';
import { computeChatUsage } from './chat-usage';
import { buildVersionIndex, type VersionIndex } from './versions';

/** The last turns of a chat with its totals. The SQLite index stores it as JSON, so its field names are fixed. */
export type ChatPage = Readonly<{
  head: ChatMetadata;
  queue: readonly QueuedPrompt[];
  /** The newest turns, oldest first. */
  turns: readonly Turn[];
  /** The count of turns before `turns`. */
  earlierTurns: number;
  /** The total of the whole chat, replaced turns included. */
  usage: Usage;
  versions?: VersionIndex;
}>;

export type ChatTotals = Pick<ChatPage, 'usage' | 'versions'>;

export const computeChatTotals = (chat: Chat): ChatTotals => ({
  usage: computeChatUsage(chat),
  versions: buildVersionIndex(chat),
});

export const buildChatPage = (chat: Chat, turnCount: number, totals = computeChatTotals(chat)): ChatPage => {
  const { turns, queue, replacedTurns: _replacedTurns, ...metadata } = chat;
  const earlierTurns = Math.max(0, turns.length - turnCount);
  return { head: metadata, queue, turns: turns.slice(earlierTurns), earlierTurns, ...totals };
};
