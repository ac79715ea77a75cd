import { err, ok, safeTry } from 'neverthrow';
import { failAsync, attachCleanup, type AsyncResult } from '../../domain/failure';
import type { LocalizedMessage } from '../../domain/i18n';
import type { ChatStorage } from '../../ports';
import type { StorageSelector } from '../chats/storage-selector';
import { createId } from '../shared/create-id';
import type { EventBus } from '../shared/events';
import type { ChatTrash } from './trash';

export const deletionUndoSeconds = 30;

export type PendingDeletionReader = Readonly<{
  /** The deletions in the current storage that can still be undone. */
  listPendingDeletions(): readonly Readonly<{ id: string; message: LocalizedMessage }>[];
}>;

/** Keeps deleted chats in the trash for `deletionUndoSeconds`, and then purges them. */
export type PendingDeletions = PendingDeletionReader &
  Readonly<{
    /** A chat that cannot be deleted, such as one that another window has locked, does not stop the others. */
    deleteChats(chats: readonly Readonly<{ id: string; title: string }>[]): AsyncResult;
    undoDeletion(deletionId: string): AsyncResult;
    /** Stops the timers. The next start purges those chats. */
    dispose(): void;
  }>;

type Deletion = Readonly<{ storage: ChatStorage; chatIds: readonly string[]; title: string }>;

type Dependencies = Readonly<{ storage: StorageSelector; chatTrash: ChatTrash; events: EventBus }>;

export const createPendingDeletions = ({ storage, chatTrash, events }: Dependencies): PendingDeletions => {
  const deletionsById = new Map<string, Deletion & { timer: ReturnType<typeof setTimeout> }>();

  const removeDeletion = (deletionId: string): Deletion | undefined => {
    const deletion = deletionsById.get(deletionId);
    clearTimeout(deletion?.timer);
    deletionsById.delete(deletionId);
    return deletion;
  };

  const schedulePurge = (deletion: Deletion): void => {
    const deletionId = createId();
    const purgeDeletion = (): void => {
      removeDeletion(deletionId);
      events.emit('historyUpdated');
      void chatTrash.purgeChats(deletion.storage, deletion.chatIds);
    };
    deletionsById.set(deletionId, { ...deletion, timer: setTimeout(purgeDeletion, deletionUndoSeconds * 1000) });
  };

  return {
    listPendingDeletions: () =>
      [...deletionsById]
        .filter(([, deletion]) => deletion.storage === storage.getStorage())
        .map(([id, { chatIds, title }]) => ({
          id,
          message: { kind: 'history.deleted', params: { count: chatIds.length, title } },
        })),

    deleteChats: (chats) =>
      safeTry(async function* () {
        const chatStorage = storage.getStorage();
        const { trashedChatIds, failure } = await chatTrash.trashChats(
          chatStorage,
          chats.map(({ id }) => id),
        );
        const firstDeleted = chats.find(({ id }) => id === trashedChatIds[0]);
        if (firstDeleted) schedulePurge({ storage: chatStorage, chatIds: trashedChatIds, title: firstDeleted.title });
        events.emit('historyUpdated');
        if (failure) yield* err(failure);
        return ok();
      }),

    undoDeletion(deletionId) {
      const deletion = removeDeletion(deletionId);
      if (!deletion) return failAsync('history.undoTooLate');
      const unrestoredChatIds = new Set(deletion.chatIds);
      const result = deletion.storage.history
        .restoreChats(deletion.chatIds, (chatId) => unrestoredChatIds.delete(chatId))
        .orTee(() => schedulePurge({ ...deletion, chatIds: [...unrestoredChatIds] }));
      return attachCleanup(result, () => events.emit('historyUpdated'));
    },

    dispose: () => deletionsById.forEach(({ timer }) => clearTimeout(timer)),
  };
};
