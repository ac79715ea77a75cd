import { join } from 'node:path';
import type { AsyncResult } from '../../domain/failure';
import type { DataDirectory } from '../../ports/data-directory';
import { catchFileErrors } from '../disk/errors';
import { createChatStore } from '../history/chat-store';
import { runWithDirectoryLock } from '../locks/directory-lock';
import { convertFlatChats } from './flat-chats';
import { moveCheckpoints } from './legacy-checkpoints';
import { migrateLegacyDirectory, removeLegacyRuntimes } from './legacy-directory';
import { repairChats } from './repair';
import { copyTreeAtomically, isExistingPath, listTransferUnits } from './file-trees';

export const createDiskDataDirectory = (dataDirectory: string, home: string): DataDirectory => {
  const store = createChatStore(dataDirectory);
  const legacyDirectory = join(home, '.deepseek-agent');
  return {
    removeLegacyRuntimes: () =>
      catchFileErrors(dataDirectory, () => removeLegacyRuntimes(store.paths, legacyDirectory)),
    migrateLegacyDirectory: () =>
      catchFileErrors(dataDirectory, () => migrateLegacyDirectory(store.paths, legacyDirectory)),
    convertFlatChats: () => catchFileErrors(dataDirectory, () => convertFlatChats(store)),
    moveCheckpoints: () => catchFileErrors(dataDirectory, () => moveCheckpoints(store)),
    repairChats: () => catchFileErrors(dataDirectory, () => repairChats(store)),
  };
};

/**
 * Changes nothing in `sourceDirectory` and overwrites nothing in `destinationDirectory`. Each chat is copied
 * atomically, so an interrupted copy can be repeated.
 */
export const copyDataDirectory = (sourceDirectory: string, destinationDirectory: string): AsyncResult =>
  catchFileErrors(destinationDirectory, () =>
    runWithDirectoryLock(join(destinationDirectory, '.copy.lock'), async () => {
      for (const unit of await listTransferUnits(sourceDirectory)) {
        const isObsolete = /^runtime(s|-state)[\\/]/.test(unit);
        if (!isObsolete && !(await isExistingPath(join(destinationDirectory, unit))))
          await copyTreeAtomically(join(sourceDirectory, unit), join(destinationDirectory, unit), false);
      }
    }),
  );
