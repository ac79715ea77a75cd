import { Mutex } from 'async-mutex';
import { isEqual } from 'es-toolkit';
import { findRunningTurn, type Chat } from '../../domain/chat/chat';
import { FailureError, type AsyncResult } from '../../domain/failure';
import type { Turn } from '../../domain/turn/turn';
import type { ChatWriter } from '../../ports/history';
import { catchFileErrors } from '../disk/errors';
import type { ChatStore } from './chat-store';
import { markChatInterrupted, hasActiveWork } from '../../domain/chat/interruption';
import { createCheckpointWriter } from './checkpoint-writer';
import { commitChat } from './commit';
import { computeTurnEdits, hasEdits, type TurnEdits } from './shard-layout';
import { acquireLeaseIfWritable, acquireLease, type Lease } from './lease';
import { getChatMetadata } from './manifest';
import { clampTimestamp } from './legacy/schemas';
import { fileNames } from './format/paths';
import { createReplacedTurnWriter } from './replaced-turns';
import { readSavedChat, type SavedChat } from './saved-chat';
import { readCheckpointSignature, readSavedSignature } from './file-signatures';
import { readStoredChat, type StoredChat } from './stored-chat';
import { quarantineFile } from './format/json-file';

type DiskChatWriter = ChatWriter &
  Readonly<{
    stored: StoredChat;
    /** Rewrites the chat as it was read. Keeps `damage` until the next `saveChat`, so that the user sees it. */
    repair(): AsyncResult;
  }>;

const listFinishedTurns = (chat: Chat): readonly Turn[] =>
  findRunningTurn(chat) ? chat.turns.slice(0, -1) : chat.turns;

const createChatFileWriter = (
  store: ChatStore,
  chatId: string,
  stored: StoredChat,
  initialLease: Lease | undefined,
) => {
  const chatDirectory = store.paths.getChatDirectory(chatId);
  const checkpointWriter = createCheckpointWriter(chatDirectory, stored.checkpoint?.journal);
  const replacedTurnWriter = createReplacedTurnWriter(chatDirectory, stored.saved.replacedTurns ?? []);
  let { saved, checkpoint } = stored;
  let lease = initialLease;
  let savedAt = Math.max(saved.savedAt, checkpoint?.savedAt ?? 0);
  let updatedAt = stored.chat?.updatedAt ?? 0;
  /** The turns at this writer's last read or write. The shards have more if another program has saved since. */
  let previousTurns = saved.turns;
  let matchesDisk = true;
  let hasWriteFailed = false;

  /**
   * Reloads after a failed write, or a save by the legacy extension, which ignores leases. The pending edits are then
   * applied to the reloaded shards.
   */
  const reloadIfChanged = async (): Promise<SavedChat> => {
    if (!hasWriteFailed && saved.signature === readSavedSignature(chatDirectory, saved.shards.length)) return saved;
    const reloaded = await readSavedChat(chatDirectory, chatId);
    const savedTurnIds = new Set(reloaded.turns.map(({ id }) => id));
    [previousTurns, matchesDisk] = [previousTurns.filter(({ id }) => savedTurnIds.has(id)), false];
    savedAt = Math.max(savedAt, reloaded.savedAt);
    return reloaded;
  };
  const advanceSavedAt = (): number => (savedAt = Math.max(savedAt + 1, clampTimestamp(updatedAt)));
  const writeTurns = (chat: Chat, turns: readonly Turn[]): Promise<void> =>
    store.runLocked('.mutations.lock', async () => {
      const base = await reloadIfChanged();
      const edits = computeTurnEdits(previousTurns, turns);
      hasWriteFailed = true;
      saved = await commitChat(chatDirectory, base, {
        head: getChatMetadata(chat),
        turns,
        edits,
        savedAt: advanceSavedAt(),
      });
      [previousTurns, hasWriteFailed] = [turns, false];
      await replacedTurnWriter.removeReactivated(turns);
      saved = { ...saved, replacedTurns: replacedTurnWriter.listStored() };
    });
  const writeCheckpoint = async (chat: Chat): Promise<void> => {
    if (checkpoint?.defects[0]) await quarantineFile(chatDirectory, fileNames.checkpoint);
    if (findRunningTurn(chat) || chat.queue.length > 0) {
      await store.changeLog.runOwnWrite(() => checkpointWriter.write(chat, advanceSavedAt()));
      checkpoint = { savedAt, journal: checkpointWriter.getJournalName(), defects: [] };
    } else if (checkpoint) {
      await checkpointWriter.remove();
      checkpoint = undefined;
    }
  };
  const needsCommit = (chat: Chat, edits: TurnEdits): boolean => {
    if (hasWriteFailed || hasEdits(edits)) return true;
    // While a turn is running or queued, the metadata is saved in the checkpoint instead.
    if (hasActiveWork(chat)) return false;
    return (
      saved.chunks !== saved.shards.length || saved.defects.length > 0 || !isEqual(getChatMetadata(chat), saved.head)
    );
  };

  const write = async (inputChat: Chat, shouldKeepDamage: boolean): Promise<void> => {
    if (!(await lease?.sendHeartbeat())) {
      await lease?.release();
      lease = await acquireLease(store, chatId);
    }
    updatedAt = Math.max(updatedAt, inputChat.updatedAt);
    const { damage, ...undamagedChat } = inputChat;
    const chat =
      inputChat.updatedAt === updatedAt && (shouldKeepDamage || !damage)
        ? inputChat
        : { ...(shouldKeepDamage ? inputChat : undamagedChat), updatedAt };
    const turns = listFinishedTurns(chat);
    const edits = computeTurnEdits(previousTurns, turns);
    // Other windows detect a change to `replacedTurns` only by the manifest's signature, so it forces a commit.
    const shouldCommit = (await replacedTurnWriter.writeChanged(chat, saved.defects)) || needsCommit(chat, edits);
    // Write data to its new file before removing it from the old one. A finished turn leaves the checkpoint after it is
    // in a shard; a replaced turn leaves its shard after the new prompt is in the checkpoint.
    const isCheckpointFirst = edits.added.length === 0 && findRunningTurn(chat) !== undefined;
    if (isCheckpointFirst) await writeCheckpoint(chat);
    // Commit the removals first: shards are replaced one by one, so a single interrupted commit could mix two versions.
    if (chat.replacedTurns && edits.removed.size > 0 && edits.added.length > 0)
      await writeTurns(chat, turns.slice(0, -edits.added.length));
    if (shouldCommit) await writeTurns(chat, turns);
    if (!isCheckpointFirst) await writeCheckpoint(chat);
    if (matchesDisk && saved.defects.length === 0)
      store.cacheChat(chatId, {
        chat,
        saved,
        checkpoint,
        signature: `${saved.signature} ${readCheckpointSignature(chatDirectory)}`,
      });
  };
  return { write, release: () => lease?.release() };
};

export const acquireChatWriter = async (
  store: ChatStore,
  chatId: string,
  cachedChat?: Chat,
): Promise<DiskChatWriter> => {
  const lease = await acquireLeaseIfWritable(store, chatId);
  try {
    const stored = await (lease?.isAfterCrash
      ? readStoredChat(store.paths.getChatDirectory(chatId), chatId)
      : store.loadChat(chatId));
    const chat = stored.chat && (stored.chat === cachedChat ? cachedChat : markChatInterrupted(stored.chat));
    const writer = createChatFileWriter(store, chatId, stored, lease);
    const mutex = new Mutex();
    let isReleased = false;
    const writeChat = (nextChat: Chat | undefined, shouldKeepDamage: boolean): AsyncResult =>
      catchFileErrors(store.paths.data, () =>
        mutex.runExclusive(async () => {
          if (isReleased) throw new FailureError('storage.busy');
          if (nextChat) await writer.write(nextChat, shouldKeepDamage);
        }),
      );
    const saveChat = (nextChat: Chat): AsyncResult => writeChat(nextChat, false);
    const release = (): Promise<void> =>
      mutex.runExclusive(async () => {
        if (!isReleased) await writer.release();
        isReleased = true;
      });
    // Save the interrupted state now, or other windows would show the dead window's turn as running under this lease. A
    // failure is ignored here; the next save reports it.
    if (chat !== stored.chat && chat?.damage?.kind !== 'storage.unknownVersion') await writeChat(chat, true);
    return { chat, stored, saveChat, release, repair: () => writeChat(chat, true) };
  } catch (error) {
    await lease?.release();
    throw error;
  }
};
