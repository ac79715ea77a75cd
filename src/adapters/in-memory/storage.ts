import { errAsync, okAsync, ResultAsync } from 'neverthrow';
import type { Chat } from '../../domain/chat/chat';
import { buildChatSummary } from '../../domain/chat/summary';
import { listChatUploads } from '../../domain/chat/uploads';
import { emptyDraft, isEmptyDraft, type Draft } from '../../domain/draft/draft';
import { failAsync, type Failure, type AsyncResult } from '../../domain/failure';
import type { ChatStorage } from '../../ports';
import type { ChatIndex } from '../../ports/chat-index';
import type { DraftKey, Drafts } from '../../ports/drafts';
import type { History } from '../../ports/history';
import type { CaptureSource, Images } from '../../ports/images';
import { maxSavedOutputCount, type SavedOutputs } from '../../ports/saved-outputs';
import { buildChatPage } from '../../domain/chat/chat-page';
import { markChatInterrupted } from '../../domain/chat/interruption';
import { searchChats } from './chat-search';

type ChatRecord = {
  chat?: Chat;
  isClaimed?: boolean;
  isTrashed?: boolean;
  draft?: Readonly<{ draft: Draft; bytes: ReadonlyMap<string, Uint8Array | undefined> }>;
  images: Readonly<{ imageId: string; bytes: Uint8Array; capture?: CaptureSource }>[];
  outputs?: readonly Readonly<{ outputId: string; text: string }>[];
};

type ChatRecords = Map<DraftKey, ChatRecord>;

const requireValue = <T>(value: T | undefined, kind: Failure['kind']): AsyncResult<T> =>
  value === undefined ? errAsync({ kind }) : okAsync(value);

const getOrCreateRecord = (records: ChatRecords, key: DraftKey): ChatRecord => {
  const record = records.get(key) ?? { images: [] };
  records.set(key, record);
  // A late write to a trashed chat goes to a temporary record and is discarded.
  return record.isTrashed ? { images: [] } : record;
};

const readChat = (records: ChatRecords, chatId: string): AsyncResult<Chat> => {
  const { chat, isClaimed } = getOrCreateRecord(records, chatId);
  return requireValue(chat && (isClaimed ? chat : markChatInterrupted(chat)), 'storage.notFound');
};

const trashChat = (records: ChatRecords, chatId: string): AsyncResult => {
  const record = getOrCreateRecord(records, chatId);
  if (record.isClaimed) return failAsync('storage.busy');
  return requireValue(record.chat, 'storage.notFound').map(() => void (record.isTrashed = true));
};

const restoreChat = (records: ChatRecords, chatId: string): AsyncResult => {
  const record = records.get(chatId);
  if (!record?.isTrashed || !record.chat) return failAsync('storage.notFound');
  record.isTrashed = false;
  return okAsync();
};

const moveChats = (
  chatIds: readonly string[],
  moveChat: (chatId: string) => AsyncResult,
  onMoved?: (chatId: string) => void,
): AsyncResult =>
  ResultAsync.combine(chatIds.map((chatId) => moveChat(chatId).map(() => onMoved?.(chatId)))).map(() => undefined);

const createInMemoryHistory = (records: ChatRecords): History => ({
  acquireWriter(chatId, cachedChat) {
    const record = getOrCreateRecord(records, chatId);
    if (record.isClaimed) return failAsync('storage.busy');
    record.isClaimed = true;
    if (record.chat && record.chat !== cachedChat) record.chat = markChatInterrupted(record.chat);
    const saveChat = (chat: Chat): AsyncResult => {
      const updatedAt = record.chat?.updatedAt ?? 0;
      record.chat = chat.updatedAt < updatedAt ? { ...chat, updatedAt } : chat;
      return okAsync();
    };
    const release = (): Promise<void> => {
      record.isClaimed = false;
      return Promise.resolve();
    };
    return okAsync({ chat: record.chat, saveChat, release });
  },
  readChat: (chatId) => readChat(records, chatId),
  trashChats: (chatIds, onMoved) => moveChats(chatIds, (chatId) => trashChat(records, chatId), onMoved),
  restoreChats: (chatIds, onMoved) => moveChats(chatIds, (chatId) => restoreChat(records, chatId), onMoved),
  listTrashedUploads: (chatIds) =>
    okAsync(
      chatIds.flatMap((chatId) => {
        const record = records.get(chatId);
        return record?.isTrashed ? listChatUploads(record.chat, record.draft ? [record.draft.draft] : []) : [];
      }),
    ),
  purgeChats(chatIds) {
    for (const chatId of chatIds)
      if (records.get(chatId)?.isTrashed) records.set(chatId, { isTrashed: true, images: [] });
    return okAsync();
  },
  // In-memory trash never outlives its window.
  listAbandonedTrash: () => okAsync([]),
});

const createInMemoryIndex = (records: ChatRecords): ChatIndex => ({
  listChats: (filter) =>
    ResultAsync.fromSafePromise(import('../../domain/chat/search-text')).map(({ getSearchText }) => {
      const chats = [...records.values()].flatMap(({ chat, isTrashed, isClaimed }) =>
        chat && !isTrashed
          ? [{ summary: buildChatSummary(isClaimed ? chat : markChatInterrupted(chat)), turns: chat.turns }]
          : [],
      );
      return searchChats(chats, filter, getSearchText);
    }),
  readChatPage: (chatId, turnCount) => readChat(records, chatId).map((chat) => buildChatPage(chat, turnCount)),
  // No other window can write this storage.
  readSignature: () => okAsync(''),
});

const createInMemoryDrafts = (records: ChatRecords): Drafts => ({
  // No other window can reach this storage.
  openDraft: () => undefined,
  listOtherDrafts: () => okAsync([]),
  close: () => Promise.resolve(),
  readDraft: (key) => okAsync(getOrCreateRecord(records, key).draft?.draft ?? emptyDraft),
  writeDraft(key, draft, addedImageBytes) {
    const record = getOrCreateRecord(records, key);
    const bytes = new Map(draft.images.map(({ id }) => [id, addedImageBytes?.get(id) ?? record.draft?.bytes.get(id)]));
    record.draft = isEmptyDraft(draft) ? undefined : { draft, bytes };
    return okAsync();
  },
  readImage: (key, imageId) =>
    requireValue(getOrCreateRecord(records, key).draft?.bytes.get(imageId), 'storage.imageMissing'),
});

const createInMemoryImages = (records: ChatRecords): Images => ({
  saveImage(chatId, { id: imageId }, bytes, capture) {
    const { images } = getOrCreateRecord(records, chatId);
    return okAsync(
      images.findIndex((image) => image.imageId === imageId) + 1 || images.push({ imageId, bytes, capture }),
    );
  },
  readImage: (chatId, imageId) =>
    requireValue(
      getOrCreateRecord(records, chatId).images.find((image) => image.imageId === imageId)?.bytes,
      'storage.imageMissing',
    ),
  listImages: (chatId) =>
    okAsync(
      getOrCreateRecord(records, chatId).images.map(({ imageId, capture }, index) => ({
        number: index + 1,
        imageId,
        capture,
      })),
    ),
});

const createInMemoryOutputs = (records: ChatRecords): SavedOutputs => ({
  saveOutput(chatId, outputId, text) {
    const record = getOrCreateRecord(records, chatId);
    record.outputs = [...(record.outputs ?? []), { outputId, text }].slice(-maxSavedOutputCount);
    return okAsync();
  },
  readOutput: (chatId, outputId) =>
    okAsync(getOrCreateRecord(records, chatId).outputs?.find((output) => output.outputId === outputId)?.text),
});

export const createInMemoryStorage = (): ChatStorage => {
  const records: ChatRecords = new Map();
  return {
    history: createInMemoryHistory(records),
    index: createInMemoryIndex(records),
    drafts: createInMemoryDrafts(records),
    images: createInMemoryImages(records),
    outputs: createInMemoryOutputs(records),
  };
};
