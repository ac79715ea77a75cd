import { lstat, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { FailureError } from '../../../domain/failure';
import { absentState, createRegularFileState } from '../../../domain/snapshot/file-state';
import type { FileTransition, JournalEntry, Snapshot } from '../../../domain/snapshot/snapshot';
import type { SnapshotScope } from '../../../ports/snapshots';
import { ignoreErrors, ignoreNotFound, isFailureError } from '../../disk/errors';
import { isSafeRelativePath } from './paths';
import { readLinkStatsSync } from './small-file-io';

// A legacy turn has the states of all files before and after, and copies of the files that differ.

const stateSchema = z.object({ files: z.record(z.string(), z.string().regex(/^(link|\d{1,3}):[0-9a-f]{64}$/)) });
const turnSchema = z.object({
  version: z.literal(1),
  roots: z.array(z.object({ uri: z.string(), alias: z.string() })),
  before: stateSchema,
  after: stateSchema.optional(),
  reverted: z.boolean().optional(),
});

type LegacyTurn = Readonly<{
  roots: z.infer<typeof turnSchema>['roots'];
  reverted?: boolean;
  /** `legacyPath` always starts with the root's alias; `displayPath` only in a multi-root workspace. */
  changedFiles: readonly Readonly<{ displayPath: string; legacyPath: string; before?: string; after?: string }>[];
}>;

const parseLegacyTurn = (text: string): LegacyTurn | undefined => {
  const { roots, before, after, reverted } = turnSchema.parse(JSON.parse(text));
  if (!after) return undefined;
  const changedFiles = Object.keys({ ...before.files, ...after.files })
    .filter((legacyPath) => before.files[legacyPath] !== after.files[legacyPath])
    .map((legacyPath) => {
      const [alias, ...names] = legacyPath.split('/');
      const isSafe =
        isSafeRelativePath(legacyPath) && names.length > 0 && !names.some((name) => name.toLowerCase() === '.git');
      if (!isSafe || !roots.some((root) => root.alias === alias))
        throw new FailureError('undo.badLabel', { label: legacyPath });
      const displayPath = roots.length > 1 ? legacyPath : names.join('/');
      return {
        displayPath,
        legacyPath,
        before: before.files[legacyPath],
        after: after.files[legacyPath],
      };
    });
  return { roots, reverted, changedFiles };
};

/** Caches the last `turn.json` that it read, which can list 50,000 files. */
export const createLegacyTurnReader = (): Readonly<{
  loadSnapshot(turnDirectory: string, scope: SnapshotScope): Promise<Snapshot | undefined>;
  readContent(turnDirectory: string, hash: string): Promise<Uint8Array | undefined>;
}> => {
  let cached: Readonly<{ key: string; turn: LegacyTurn | undefined }> | undefined;
  const readTurn = async (turnDirectory: string): Promise<LegacyTurn | undefined> => {
    const path = join(turnDirectory, 'turn.json');
    const stats = await ignoreNotFound(readLinkStatsSync(path));
    if (!stats) return undefined;
    const key = `${path} ${stats.mtimeMs} ${stats.size}`;
    if (cached?.key === key) return cached.turn;
    const text = await readFile(path, 'utf8');
    try {
      cached = { key, turn: parseLegacyTurn(text) };
      return cached.turn;
    } catch (error) {
      throw isFailureError(error) ? error : new FailureError('undo.badRecord', { path });
    }
  };

  return {
    async loadSnapshot(turnDirectory, { roots }) {
      const turn = await readTurn(turnDirectory);
      if (!turn) return undefined;
      const edits: FileTransition[] = [];
      for (const { displayPath, legacyPath, before, after } of turn.changedFiles) {
        // A legacy state has only the execute bits, so the other mode bits come from the current file.
        const [alias, ...names] = legacyPath.split('/');
        const root = roots.find(({ uri }) => uri === turn.roots.find((candidate) => candidate.alias === alias)?.uri);
        const currentStats = root && (await ignoreErrors(lstat(join(root.path, ...names))));
        const mode = (currentStats?.isFile() ? currentStats.mode : 0o644) & ~0o111;
        const convertState = (legacyState = absentState): string =>
          /^\d/.test(legacyState)
            ? createRegularFileState(mode | (parseInt(legacyState) & 0o111), legacyState.slice(-64))
            : legacyState;
        edits.push({ label: displayPath, before: convertState(before), after: convertState(after) });
      }
      const entries: JournalEntry[] = [{ id: 'original', by: 'scan', edits }];
      if (turn.reverted) {
        const inverseEdits = edits.map(({ label: displayPath, before, after }) => ({
          label: displayPath,
          before: after,
          after: before,
        }));
        entries.push({ id: 'original-revert', by: 'revert', edits: inverseEdits });
      }
      return { roots: turn.roots.map(({ uri }) => uri), entries };
    },
    async readContent(turnDirectory, hash) {
      const changedFiles = (await readTurn(turnDirectory))?.changedFiles ?? [];
      for (const side of ['before', 'after'] as const) {
        const file = changedFiles.find((candidate) => candidate[side]?.endsWith(hash));
        if (!file) continue;
        const path = join(turnDirectory, side, file.displayPath);
        const stats = await ignoreNotFound(lstat(path));
        if (stats?.isSymbolicLink()) return readlink(path, 'buffer');
        if (stats?.isFile()) return readFile(path);
      }
      return undefined;
    },
  };
};
