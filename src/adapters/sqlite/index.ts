import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chunk, partition } from 'es-toolkit';
import type { Chat } from '../../domain/chat/chat';
import { isLiveStatus, type ChatSummary } from '../../domain/chat/summary';
import { describeError, FailureError } from '../../domain/failure';
import type { ChatIndex, ChatPage } from '../../ports/chat-index';
import { listEntryNames } from '../disk/file-operations';
import { ignoreErrors, catchFileErrors } from '../disk/errors';
import type { ChatStore } from '../history/chat-store';
import { buildChatPage } from '../../domain/chat/chat-page';
import { hasActiveWork } from '../../domain/chat/interruption';
import { createBlankMetadata } from '../history/manifest';
import { decodeChatIds, getShardName } from '../history/format/paths';
import { readHistorySignature } from '../history/history-signature';
import { forEachInTimeSlices } from '../disk/scheduling';
import type { StoredChat } from '../history/stored-chat';
import { createIndexConnection } from './connection';
import type { IndexTables, ChatVersion } from './index-tables';

type LoadedChat = Readonly<{ chatId: string; chat: Chat | undefined; version: ChatVersion }>;

const maxLazyIndexShardCount = 4;
const chatsPerReadBatch = 8;
const chatsPerRemovalBatch = 32;

const removeChats = (tables: IndexTables, chatIds: readonly string[]): Promise<void> =>
  forEachInTimeSlices(chunk(chatIds, chatsPerRemovalBatch), tables.removeChats);

const getChatVersion = ({ signature, saved }: StoredChat): ChatVersion => ({
  signature,
  shardCount: saved.shards.length,
});

/**
 * The read model of a data directory. `removeFromIndex` also erases the chats' text from the WAL and other databases.
 */
export const createSqliteIndex = (
  store: ChatStore,
): ChatIndex & { removeFromIndex: (chatIds: readonly string[]) => Promise<void> } => {
  const { paths, changeLog } = store;
  const connection = createIndexConnection(paths.index);
  let isReconciled = false;
  const isCurrent = (chatId: string, indexedVersion: ChatVersion | undefined): boolean =>
    indexedVersion !== undefined && indexedVersion.signature === store.readSignature(chatId, indexedVersion.shardCount);

  /** A chat whose files cannot be read is still listed, and is read again on every listing. */
  const createUnreadableChat = (chatId: string, error: unknown): Chat => ({
    ...createBlankMetadata(chatId, 0),
    damage: { kind: 'storage.failed', params: { path: paths.getChatDirectory(chatId), cause: describeError(error) } },
    turns: [],
    queue: [],
  });
  const loadChat = (chatId: string): Promise<LoadedChat> =>
    store.loadChat(chatId).then(
      (stored) => ({ chatId, chat: stored.chat, version: getChatVersion(stored) }),
      (error: unknown) => ({
        chatId,
        chat: createUnreadableChat(chatId, error),
        version: { signature: '', shardCount: 0 },
      }),
    );
  const indexChat = async (tables: IndexTables, { chatId, chat, version }: LoadedChat): Promise<void> => {
    if (chat) await tables.upsertChat(chat, version);
    // The chat may have been deleted or purged during the read.
    if (chat ? !existsSync(paths.getChatDirectory(chatId)) : tables.findVersion(chatId)) tables.removeChats([chatId]);
  };
  const reconcile = async (tables: IndexTables): Promise<void> => {
    const changedChatIds = await changeLog.consumeChangedChatIds();
    const allVersions = changedChatIds && isReconciled ? undefined : tables.listVersions();
    isReconciled = false;
    const chatIds = allVersions
      ? new Set([...decodeChatIds(await listEntryNames(paths.history)), ...allVersions.keys()])
      : (changedChatIds ?? []);
    const staleChatIds: string[] = [];
    await forEachInTimeSlices(chatIds, (chatId) => {
      if (!isCurrent(chatId, allVersions ? allVersions.get(chatId) : tables.findVersion(chatId)))
        staleChatIds.push(chatId);
    });
    const [existingChatIds, deletedChatIds] = partition(staleChatIds, (chatId) =>
      existsSync(paths.getChatDirectory(chatId)),
    );
    await removeChats(
      tables,
      deletedChatIds.filter((chatId) => tables.findVersion(chatId)),
    );
    for (const batch of chunk(existingChatIds, chatsPerReadBatch))
      await forEachInTimeSlices(await Promise.all(batch.map(loadChat)), (loadedChat) => indexChat(tables, loadedChat));
    isReconciled = true;
  };
  const runWithTables = <T>(operation: (tables: IndexTables) => Promise<T>): Promise<T> =>
    connection.runWithTables((tables, isNewConnection) => {
      if (isNewConnection) isReconciled = false;
      return operation(tables);
    });

  const reindexIfStale = (chatId: string): Promise<unknown> =>
    ignoreErrors(
      runWithTables(async (tables) => {
        if (!isCurrent(chatId, tables.findVersion(chatId))) await indexChat(tables, await loadChat(chatId));
      }),
    );
  const markIfAbandoned = async (tables: IndexTables, summary: ChatSummary): Promise<ChatSummary> => {
    const { id, status } = summary;
    if (!isLiveStatus(status) || (await store.hasLiveWriter(id))) return summary;
    // A stale row means that the turn ended, and the lease was released, after `reconcile` read the chat.
    return isCurrent(id, tables.findVersion(id)) ? { ...summary, status: 'interrupted' } : summary;
  };
  let activeListCount = 0;
  const readPage = async (chatId: string, turnCount: number): Promise<ChatVersion & { value: ChatPage }> => {
    // Reading a single shard is faster than loading SQLite, and a page must not wait behind `reconcile`.
    const hasMultipleShards = existsSync(join(paths.getChatDirectory(chatId), getShardName(1)));
    if (hasMultipleShards && activeListCount === 0 && !store.findCached(chatId)) {
      const indexedPage = await ignoreErrors(
        runWithTables((tables) => Promise.resolve(tables.readPage(chatId, turnCount))),
      );
      if (indexedPage && isCurrent(chatId, indexedPage)) return indexedPage;
    }
    const stored = await store.loadChat(chatId);
    if (!stored.chat) throw new FailureError('storage.notFound');
    // Index a long chat now, so that the next window opens it without reading every shard.
    if (stored.saved.shards.length > maxLazyIndexShardCount && !hasActiveWork(stored.chat)) void reindexIfStale(chatId);
    return { ...getChatVersion(stored), value: buildChatPage(stored.chat, turnCount) };
  };

  return {
    listChats: (filter) =>
      catchFileErrors(paths.data, async () => {
        if (!existsSync(paths.history)) return [];
        activeListCount++;
        return runWithTables(async (tables) => {
          await reconcile(tables);
          return Promise.all(tables.listChats(filter).map((summary) => markIfAbandoned(tables, summary)));
        }).finally(() => activeListCount--);
      }),
    readSignature: () => catchFileErrors(paths.data, () => readHistorySignature(store)),
    readChatPage: (chatId, turnCount) =>
      catchFileErrors(paths.data, () => store.readWithLiveness(chatId, () => readPage(chatId, turnCount))),
    async removeFromIndex(chatIds) {
      if (!existsSync(paths.index)) return;
      await runWithTables(async (tables) => {
        await removeChats(tables, chatIds);
        if (!tables.truncateWal())
          throw Object.assign(new Error('Another window is using the database.'), { code: 'SQLITE_BUSY' });
      });
      await connection.removeOtherDatabases();
    },
  };
};
