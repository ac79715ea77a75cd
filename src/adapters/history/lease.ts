import { partition } from 'es-toolkit';
import { FailureError } from '../../domain/failure';
import { isFailureError } from '../disk/errors';
import {
  removeDeadLockFiles,
  sleepWithJitter,
  tryAcquireExclusiveLock,
  tryAcquireShortLocks,
  listLockHolders,
  type LockFile,
} from '../locks/lock-file';
import type { ChatStore } from './chat-store';
import { encodeChatId } from './format/paths';

/** Enough to resolve a collision between two windows that request the lease simultaneously. */
const maxLeaseAttemptCount = 4;

export type Lease = LockFile & Readonly<{ isAfterCrash: boolean }>;

/** Acquires the exclusive right to write a chat, across all windows. Throws `storage.busy` if it is held. */
export const acquireLease = async ({ paths, changeLog }: ChatStore, chatId: string): Promise<Lease> => {
  const lockFile = await tryAcquireExclusiveLock(paths.leases, encodeChatId(chatId), maxLeaseAttemptCount);
  if (!lockFile) throw new FailureError('storage.busy');
  await removeDeadLockFiles(lockFile.otherHolders);
  return {
    ...lockFile,
    isAfterCrash: lockFile.otherHolders.dead.length > 0,
    release: () => changeLog.recordChanges([chatId]).then(lockFile.release),
  };
};

/** Resolves to undefined if the data directory is not writable and no other window holds the lease. */
export const acquireLeaseIfWritable = (store: ChatStore, chatId: string): Promise<Lease | undefined> =>
  acquireLease(store, chatId).catch(async (error: unknown) => {
    const holders = await listLockHolders(store.paths.leases, encodeChatId(chatId)).catch(() => undefined);
    if (isFailureError(error) || holders?.live[0]) throw new FailureError('storage.busy');
    return undefined;
  });

export const runWithLease = async <T>(store: ChatStore, chatId: string, operation: () => Promise<T>): Promise<T> => {
  const lease = await acquireLease(store, chatId);
  try {
    return await operation();
  } finally {
    await lease.release();
  }
};

/**
 * Like `runWithLease` for many chats and a short `operation`, which is called with those whose lease is free. Resolves to
 * the chats whose lease stayed busy.
 */
export const runWithFreeLeases = async (
  { paths, changeLog }: ChatStore,
  chatIds: readonly string[],
  operation: (leasedChatIds: readonly string[]) => Promise<void>,
): Promise<readonly string[]> => {
  let pendingChatIds = chatIds;
  for (let attemptIndex = 0; attemptIndex < maxLeaseAttemptCount && pendingChatIds.length > 0; attemptIndex++) {
    if (attemptIndex > 0) await sleepWithJitter();
    const { busyKeys, release } = await tryAcquireShortLocks(paths.leases, pendingChatIds.map(encodeChatId));
    const [busyChatIds, leasedChatIds] = partition(pendingChatIds, (chatId) => busyKeys.has(encodeChatId(chatId)));
    await operation(leasedChatIds).finally(() => changeLog.recordChanges(leasedChatIds).then(release));
    pendingChatIds = busyChatIds;
  }
  return pendingChatIds;
};
