import { Mutex } from 'async-mutex';
import { err, ok, okAsync, ResultAsync, type Result } from 'neverthrow';
import type { Chat } from '../../domain/chat/chat';
import { fail, attachCleanup, type AsyncResult, type Failure } from '../../domain/failure';
import type { EventBus } from '../shared/events';
import type { StorageSelector } from './storage-selector';
import { createWritableChat, type ReadableChat, type WritableChat } from './writable-chat';

export type { WritableChat };

/** One reference to a chat's write lease. The lease ends when its last handle is released. */
export type ChatHandle = WritableChat & Readonly<{ release(): Promise<void> }>;

/** A chat is open while this window holds its write lease. */
export type ChatReader<OpenChat = ReadableChat> = Readonly<{
  findOpenChat(chatId: string): OpenChat | undefined;
  listOpenChats(): readonly OpenChat[];
  /** The chats whose last save failed. */
  listUnsavedChats(): readonly Chat[];
  /** The newest state, without taking the lease. */
  readChat(chatId: string): AsyncResult<Chat>;
}>;

export type ChatRepository = ChatReader<WritableChat> &
  Readonly<{
    /** `createChat` is called if no chat has this id yet. The caller must release the handle. */
    acquireChat(chatId: string, createChat?: () => Chat): AsyncResult<ChatHandle>;
    /** Caches the chat for an `acquireChat` that is likely to follow. */
    prefetchChat(chatId: string): Promise<void>;
    /** Acquires the chat, applies `transition`, saves and releases. */
    updateChat(chatId: string, transition: (chat: Chat) => Result<Chat, Failure>): AsyncResult<Chat>;
    /** Saves once more and ends the lease, even if that save fails or handles remain. */
    closeChat(chatId: string): Promise<void>;
  }>;

type Lease = ReturnType<typeof createWritableChat> & { handleCount: number };

export const createChatRepository = ({
  storage,
  events,
}: Readonly<{ storage: StorageSelector; events: EventBus }>): ChatRepository => {
  const leasesByChatId = new Map<string, Lease>();
  // Serializes acquiring and releasing, so that an acquire never conflicts with this window's own pending release.
  const leaseMutex = new Mutex();
  // The chat most likely to be written next. `acquireWriter` skips the read if it is unchanged on disk.
  let cachedChat: Chat | undefined;

  const endLease = (chatId: string, canEnd: (lease: Lease) => boolean): Promise<void> =>
    leaseMutex.runExclusive(async () => {
      const lease = leasesByChatId.get(chatId);
      if (!lease || !canEnd(lease)) return;
      leasesByChatId.delete(chatId);
      cachedChat = lease.writableChat.getSaveFailure() ? undefined : lease.writableChat.getChat();
      await lease.close();
    });

  const endLeaseIfIdle = (chatId: string): Promise<void> =>
    endLease(chatId, ({ handleCount, writableChat }) => handleCount === 0 && !writableChat.getSaveFailure());

  const beginLease = async (chatId: string, createChat?: () => Chat): Promise<Result<Lease, Failure>> => {
    const acquired = await storage
      .getStorage()
      .history.acquireWriter(chatId, cachedChat?.id === chatId ? cachedChat : undefined);
    if (acquired.isErr()) return err(acquired.error);
    const writer = acquired.value;
    const initialChat = writer.chat ?? createChat?.();
    if (!initialChat) return writer.release().then(() => fail('turn.chatGone'));
    const onRetrySucceeded = (): void => void endLeaseIfIdle(chatId);
    const lease = { ...createWritableChat({ writer, initialChat, events, onRetrySucceeded }), handleCount: 0 };
    leasesByChatId.set(chatId, lease);
    if (!writer.chat) events.emit('chatCreated', { chatId });
    return ok(lease);
  };

  const acquireChat: ChatRepository['acquireChat'] = (chatId, createChat) =>
    new ResultAsync(
      leaseMutex.runExclusive(async () => {
        const existingLease = leasesByChatId.get(chatId);
        return (existingLease ? ok(existingLease) : await beginLease(chatId, createChat)).map((lease): ChatHandle => {
          lease.handleCount++;
          return { ...lease.writableChat, release: () => (lease.handleCount--, endLeaseIfIdle(chatId)) };
        });
      }),
    );

  const findOpenChat = (chatId: string): WritableChat | undefined => leasesByChatId.get(chatId)?.writableChat;
  const listOpenChats = (): WritableChat[] => [...leasesByChatId.values()].map(({ writableChat }) => writableChat);

  events.on('chatDeleted', () => (cachedChat = undefined));

  return {
    acquireChat,
    findOpenChat,
    listOpenChats,
    listUnsavedChats: () => listOpenChats().flatMap((chat) => (chat.getSaveFailure() ? [chat.getChat()] : [])),
    async closeChat(chatId) {
      await findOpenChat(chatId)?.saveChat();
      await endLease(chatId, () => true);
    },
    readChat(chatId) {
      const openChat = findOpenChat(chatId);
      return openChat ? okAsync(openChat.getChat()) : storage.getStorage().history.readChat(chatId);
    },
    async prefetchChat(chatId) {
      if (leasesByChatId.has(chatId) || cachedChat?.id === chatId) return;
      cachedChat = await storage.getStorage().history.readChat(chatId).unwrapOr(cachedChat);
    },
    updateChat: (chatId, transition) =>
      acquireChat(chatId).andThen((handle) => {
        const saved = transition(handle.getChat()).asyncAndThen((nextChat) => {
          handle.updateChat(() => nextChat);
          return handle.saveChat().map(() => nextChat);
        });
        return attachCleanup(saved, handle.release);
      }),
  };
};
