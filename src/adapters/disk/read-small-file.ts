import { readFileSync, statSync } from 'node:fs';
import { attempt } from 'es-toolkit';

const maxFileBytes = 1024 * 1024;

/** Undefined unless `path` is a regular file within `maxFileBytes`. Reading a FIFO or a device would block the host. */
export const readSmallFile = (path: string): Buffer | undefined =>
  attempt(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= maxFileBytes ? readFileSync(path) : undefined;
  })[1] ?? undefined;
