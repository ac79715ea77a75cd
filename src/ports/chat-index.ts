import type { ChatPage } from '../domain/chat/chat-page';
import type { ChatSummary } from '../domain/chat/summary';
import type { AsyncResult } from '../domain/failure';

export type ChatFilter = Readonly<{ search?: string; workspaceUri?: string; updatedBefore?: number; limit?: number }>;

export type { ChatPage };

/** The read model of `History`. It can be rebuilt from the chat files, and includes what other windows have saved. */
export interface ChatIndex {
  /** Newest first. A chat is `running` or `waiting` only while a live window holds its write lease. */
  listChats(filter: ChatFilter): AsyncResult<readonly ChatSummary[]>;
  readChatPage(chatId: string, turnCount: number): AsyncResult<ChatPage>;
  /** A value that changes when any window saves a chat or exits while holding one. Cheap enough to poll. */
  readSignature(): AsyncResult<string>;
}
