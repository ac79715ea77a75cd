import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Chat } from '../../domain/chat/chat';
import { runWithDirectoryLock } from '../locks/directory-lock';
import { listLockHolders } from '../locks/lock-file';
import { createChangeLog, type ChangeLog } from './change-log';
import { markChatInterrupted, isInterruptible } from '../../domain/chat/interruption';
import { encodeChatId, buildHistoryPaths, type HistoryPaths } from './format/paths';
import { readCheckpointSignature, readSavedSignature } from './file-signatures';
import { readStoredChat, type StoredChat } from './stored-chat';

type ReadResult<T> = Readonly<{ value: T; shardCount: number; signature: string }>;

/** The paths, cache and locks that the adapters of one data directory share. */
export type ChatStore = Readonly<{
  paths: HistoryPaths;
  changeLog: ChangeLog;
  /** Changes whenever the chat's files do. */
  readSignature(chatId: string, shardCount: number): string;
  /** Returns the cached chat if it is still referenced and its files have not changed. */
  findCached(chatId: string): StoredChat | undefined;
  loadChat(chatId: string): Promise<StoredChat>;
  cacheChat(chatId: string, stored: StoredChat): void;
  /** Whether a live window, this one included, holds the chat's lease. */
  hasLiveWriter(chatId: string): Promise<boolean>;
  /** Calls `read`, and marks a running turn and the queue as interrupted unless a live window holds the lease. */
  readWithLiveness<T extends Parameters<typeof markChatInterrupted>[0]>(
    chatId: string,
    read: () => Promise<ReadResult<T>>,
  ): Promise<T>;
  runLocked<T>(lockName: '.mutations.lock' | '.drafts.lock', operation: () => Promise<T>): Promise<T>;
  purgedChatIds: Set<string>;
  /** Checked before writing a draft or image, which would recreate a deleted chat's directory. */
  isDeleted(chatId: string): boolean;
}>;

export const createChatStore = (dataDirectory: string): ChatStore => {
  const paths = buildHistoryPaths(dataDirectory);
  const changeLog = createChangeLog(paths);
  const purgedChatIds = new Set<string>();
  // A cache entry lives as long as the application references its `Chat`.
  const cacheByChatId = new Map<string, WeakRef<StoredChat>>();
  const strongReferences = new WeakMap<Chat, StoredChat>();
  const readSignature: ChatStore['readSignature'] = (chatId, shardCount) =>
    `${readSavedSignature(paths.getChatDirectory(chatId), shardCount)} ${readCheckpointSignature(paths.getChatDirectory(chatId))}`;
  const findCached: ChatStore['findCached'] = (chatId) => {
    const stored = cacheByChatId.get(chatId)?.deref();
    return stored && stored.signature === readSignature(chatId, stored.saved.shards.length) ? stored : undefined;
  };
  const cacheChat: ChatStore['cacheChat'] = (chatId, stored) => {
    if (!stored.chat) return;
    cacheByChatId.set(chatId, new WeakRef(stored));
    strongReferences.set(stored.chat, stored);
  };
  const hasLiveWriter: ChatStore['hasLiveWriter'] = async (chatId) =>
    (await listLockHolders(paths.leases, encodeChatId(chatId))).live.length > 0;
  const readWithLiveness: ChatStore['readWithLiveness'] = async (chatId, read) => {
    const result = await read();
    if (!isInterruptible(result.value)) return result.value;
    if (await hasLiveWriter(chatId)) return result.value;
    // A changed signature means that the turn may have ended normally since the first read.
    return markChatInterrupted(
      result.signature === readSignature(chatId, result.shardCount) ? result.value : (await read()).value,
    );
  };
  return {
    paths,
    changeLog,
    readSignature,
    findCached,
    cacheChat,
    hasLiveWriter,
    readWithLiveness,
    purgedChatIds,
    async loadChat(chatId) {
      const stored =
        findCached(chatId) ??
        (await readStoredChat(paths.getChatDirectory(chatId), chatId, cacheByChatId.get(chatId)?.deref()?.saved));
      cacheChat(chatId, stored);
      return stored;
    },
    runLocked: (lockName, operation) =>
      changeLog.runOwnWrite(() => runWithDirectoryLock(join(paths.history, lockName), operation)),
    isDeleted: (chatId) =>
      (purgedChatIds.has(chatId) || existsSync(paths.getTrashedDirectory(chatId))) &&
      !existsSync(paths.getChatDirectory(chatId)),
  };
};
