import { closeSync, lstatSync, mkdirSync, openSync, readSync, writeFileSync, type Stats } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { hasErrorCode } from '../../disk/errors';

// These functions block the calling thread below `maxSyncIoBytes`. Saving one edit takes dozens of small file
// operations, and a round trip through the thread pool costs many times more than each of them.

export const maxSyncIoBytes = 256 * 1024;

export const readLinkStatsSync = async (path: string): Promise<Stats> => lstatSync(path);

const readBuffer = Buffer.allocUnsafe(maxSyncIoBytes);

/** Returns a view of `readBuffer`, which the next call overwrites. Undefined for a file of `maxSyncIoBytes` or more. */
export const readSmallFileSync = (path: string): Buffer | undefined => {
  const descriptor = openSync(path, 'r');
  try {
    for (let length = 0; length < maxSyncIoBytes;) {
      const readCount = readSync(descriptor, readBuffer, length, maxSyncIoBytes - length, null);
      if (readCount === 0) return readBuffer.subarray(0, length);
      length += readCount;
    }
    return undefined;
  } finally {
    closeSync(descriptor);
  }
};

export const readFileSyncIfSmall = async (path: string): Promise<Buffer> => {
  const bytes = readSmallFileSync(path);
  return bytes ? Buffer.from(bytes) : readFile(path);
};

export const writeFileSyncIfSmall = async (path: string, data: Uint8Array | string, flag = 'w'): Promise<void> =>
  (data.length < maxSyncIoBytes ? writeFileSync : writeFile)(path, data, { flag, mode: 0o600 });

export const createWithParentDirectorySync = (path: string, create: () => void): void => {
  try {
    create();
  } catch (error) {
    if (!hasErrorCode(error, 'ENOENT')) throw error;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    create();
  }
};
