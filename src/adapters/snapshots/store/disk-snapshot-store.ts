import { randomUUID } from 'node:crypto';
import { accessSync, constants, linkSync, mkdirSync, renameSync, rmSync, statfsSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { FailureError } from '../../../domain/failure';
import type { Snapshot } from '../../../domain/snapshot/snapshot';
import type { SnapshotScope } from '../../../ports/snapshots';
import { createWithParentDirectory, listEntryNames } from '../../disk/file-operations';
import { ignoreErrors, ignoreNotFound } from '../../disk/errors';
import { journalEntrySchema } from '../../history/format/journal-schemas';
import { createLegacyTurnReader } from './legacy-turns';
import {
  getChatDirectory,
  getPoolPath,
  getRecordsDirectory,
  minFreeDiskBytes,
  getTurnDirectory,
  getVersionPath,
} from './paths';
import {
  createWithParentDirectorySync,
  readLinkStatsSync,
  readFileSyncIfSmall,
  writeFileSyncIfSmall,
} from './small-file-io';
import { deduplicateEntries, listRootUris, type SnapshotStore } from './snapshot-store';

const journalName = 'journal.jsonl';
const journalLineSchema = journalEntrySchema.extend({ version: z.literal(1), roots: z.array(z.string()) });

/** Skips a line that a crash truncated. Throws on valid JSON of an unknown shape, which may be a newer version's. */
const readJournal = async (path: string): Promise<z.infer<typeof journalLineSchema>[]> =>
  (await readFileSyncIfSmall(path))
    .toString()
    .split('\n')
    .flatMap((text) => {
      const [parseError, json] = attempt((): unknown => JSON.parse(text));
      if (parseError) return [];
      const line = journalLineSchema.safeParse(json);
      if (!line.success) throw new FailureError('undo.badRecord', { path });
      return [line.data];
    });

const hasContent = async (path: string, bytes: Uint8Array): Promise<boolean> =>
  (await ignoreErrors(readFileSyncIfSmall(path)))?.equals(bytes) ?? false;

/** Returns false on a file system without hard links. */
const tryCreateHardLink = (path: string, linkPath: string): boolean =>
  !attempt(() => createWithParentDirectorySync(linkPath, () => linkSync(path, linkPath)))[0];

export const createDiskSnapshotStore = (storeDirectory: string): SnapshotStore => {
  const legacyTurns = createLegacyTurnReader();
  // A diff view loads the snapshot once for each side of each file.
  let cached: Readonly<{ path: string; size: number; modifiedAt: number; snapshot: Snapshot }> | undefined;
  const getJournalPath = (scope: SnapshotScope): string => join(getTurnDirectory(storeDirectory, scope), journalName);

  const hasFreeSpace = async (bytes: number): Promise<boolean> => {
    mkdirSync(storeDirectory, { recursive: true, mode: 0o700 });
    accessSync(storeDirectory, constants.W_OK);
    const { bavail, bsize } = statfsSync(storeDirectory);
    return bavail * bsize - bytes >= minFreeDiskBytes;
  };

  return {
    directory: storeDirectory,
    hasFreeSpace: (bytes) => hasFreeSpace(bytes).catch(() => false),
    async storeContent(scope, hash, bytes) {
      const [versionPath, poolPath] = [
        getVersionPath(getTurnDirectory(storeDirectory, scope), hash),
        getPoolPath(storeDirectory, hash),
      ];
      const [isStored, isInPool] = await Promise.all([hasContent(versionPath, bytes), hasContent(poolPath, bytes)]);
      if (isStored) return;
      if (isInPool && tryCreateHardLink(poolPath, versionPath)) return;
      if (!(await hasFreeSpace(bytes.length))) throw new FailureError('undo.diskShort');
      const tempPath = `${versionPath}.${randomUUID()}.tmp`;
      mkdirSync(dirname(tempPath), { recursive: true, mode: 0o700 });
      await writeFileSyncIfSmall(tempPath, bytes);
      renameSync(tempPath, versionPath);
      if (!isInPool) attempt(() => rmSync(poolPath, { force: true }));
      tryCreateHardLink(versionPath, poolPath);
    },
    async readContent(scope, hash) {
      const turnDirectory = getTurnDirectory(storeDirectory, scope);
      return (
        (await ignoreNotFound(readFileSyncIfSmall(getVersionPath(turnDirectory, hash)))) ??
        (await legacyTurns.readContent(turnDirectory, hash)) ??
        // On a full disk, the link from the turn's directory may be missing.
        ignoreNotFound(readFileSyncIfSmall(getPoolPath(storeDirectory, hash)))
      );
    },
    async appendEntry(scope, entry) {
      const path = getJournalPath(scope);
      // The newline precedes the entry, so that a truncated line never merges with the next one.
      const line = `\n${JSON.stringify({ version: 1, roots: listRootUris(scope), ...entry })}`;
      const previous = cached?.path === path ? cached : undefined;
      await createWithParentDirectory(path, () => writeFileSyncIfSmall(path, line, 'a'));
      // Parsing the journal of a large turn again would take longer than restoring its files.
      const stats = previous && (await ignoreErrors(readLinkStatsSync(path)));
      if (!previous || stats?.size !== previous.size + Buffer.byteLength(line)) return;
      const snapshot = { ...previous.snapshot, entries: deduplicateEntries([...previous.snapshot.entries, entry]) };
      cached = { path, size: stats.size, modifiedAt: stats.mtimeMs, snapshot };
    },
    async loadSnapshot(scope) {
      const path = getJournalPath(scope);
      const [stats, legacySnapshot] = await Promise.all([
        ignoreNotFound(readLinkStatsSync(path)),
        legacyTurns.loadSnapshot(getTurnDirectory(storeDirectory, scope), scope),
      ]);
      if (
        !legacySnapshot &&
        cached?.path === path &&
        cached.size === stats?.size &&
        cached.modifiedAt === stats.mtimeMs
      )
        return cached.snapshot;
      const lines = stats ? await readJournal(path) : [];
      const roots = legacySnapshot?.roots ?? lines[0]?.roots;
      const journalEntries = lines.map(({ version: _version, roots: _roots, ...entry }) => entry);
      const snapshot = roots && {
        roots,
        entries: deduplicateEntries([...(legacySnapshot?.entries ?? []), ...journalEntries]),
      };
      if (snapshot && stats && !legacySnapshot)
        cached = { path, size: stats.size, modifiedAt: stats.mtimeMs, snapshot };
      return snapshot;
    },
    async finalizeTurn(scope) {
      const turnDirectory = getTurnDirectory(storeDirectory, scope);
      const names = await listEntryNames(turnDirectory);
      if (names.includes(journalName) || names.includes('turn.json')) return true;
      await rm(turnDirectory, { recursive: true, force: true });
      const chatDirectory = getChatDirectory(storeDirectory, scope.chatId);
      for (const directory of [dirname(turnDirectory), getRecordsDirectory(chatDirectory), chatDirectory])
        await ignoreErrors(rmdir(directory));
      return false;
    },
  };
};
