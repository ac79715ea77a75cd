import { unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { chunk } from 'es-toolkit';
import type { ChatMetadata } from '../../domain/chat/chat';
import type { Turn } from '../../domain/turn/turn';
import { stageFile, syncDirectory, writeFileAtomically, type StagedFile } from '../disk/file-operations';
import { ignoreErrors, ignoreNotFound } from '../disk/errors';
import { waitForAllSettled } from '../disk/scheduling';
import { computeShardLayout, type TurnEdits } from './shard-layout';
import { serializeMetadata, serializeManifest } from './manifest';
import { fileNames, getShardName } from './format/paths';
import { getLongTurnFile, type SavedChat } from './saved-chat';
import { serializeShard, type Shard } from './shards';
import { readSavedSignature } from './file-signatures';
import { quarantineFile } from './format/json-file';
import { buildLegacySummary } from './legacy/summary';

/** A file's name and new text. Without `text`, the file is removed. */
type FileWrite = readonly [name: string, text?: string];

/** Stages every file before replacing the first, so that a full disk leaves the chat unchanged. */
const applyWritesInOrder = async (chatDirectory: string, writes: readonly FileWrite[]): Promise<void> => {
  const stagedByName = new Map<string, StagedFile>();
  try {
    for (const batch of chunk(writes, 8)) {
      await waitForAllSettled(
        batch.map(
          async ([name, text]) =>
            text !== undefined && stagedByName.set(name, await stageFile(join(chatDirectory, name), text)),
        ),
      );
    }
    for (const [name] of writes) {
      await (stagedByName.get(name)?.publish() ?? ignoreNotFound(unlink(join(chatDirectory, name))));
      stagedByName.delete(name);
    }
  } finally {
    await Promise.all(stagedByName.values().map((file) => file.discard()));
  }
  await syncDirectory(chatDirectory);
};

const listLongTurnFiles = (shards: readonly Shard[]): Set<string> =>
  new Set(shards.flatMap(({ entries }) => entries.flatMap(({ message }) => getLongTurnFile(message) ?? [])));

type CommitInput = Readonly<{ head: ChatMetadata; turns: readonly Turn[]; edits: TurnEdits; savedAt: number }>;

/** Writes what differs from `saved`. The caller must hold the chat's lease and `.mutations.lock`. */
export const commitChat = async (
  chatDirectory: string,
  saved: SavedChat,
  { head, turns, edits, savedAt }: CommitInput,
): Promise<SavedChat> => {
  const { shards, longTurns } = computeShardLayout(saved.shards, edits, head);
  const summary = buildLegacySummary(turns, saved.summary, savedAt);
  const isUnchanged = (shard: Shard, index: number): boolean => !shard.isDirty && shard.file === getShardName(index);
  const shardNames = new Set(shards.map((_, index) => getShardName(index)));
  const shardWrites = shards.flatMap((shard, index): FileWrite[] =>
    isUnchanged(shard, index) ? [] : [[getShardName(index), serializeShard(shard)]],
  );
  const shardRemovals = saved.shards
    .flatMap(({ file }): FileWrite[] => (file && !shardNames.has(file) ? [[file]] : []))
    .reverse();
  const manifestWrite: FileWrite = [fileNames.manifest, serializeManifest(head, savedAt, shards.length, summary)];
  // A crash must never leave fewer shards than the manifest counts, which readers report as data loss. Shards move
  // only when a gap is repaired, and each is then written before its old file is removed.
  const isMovingShards = shards.some(({ file }, index) => file !== undefined && file !== getShardName(index));
  const orderedWrites =
    shardRemovals.length > 0 && !isMovingShards
      ? [manifestWrite, ...shardRemovals, ...shardWrites]
      : [...shardWrites, manifestWrite, ...shardRemovals];
  const writes: FileWrite[] = [[fileNames.metadata, serializeMetadata(head, savedAt)], ...orderedWrites];

  const writtenNames = new Set(writes.map(([name]) => name));
  for (const file of new Set(saved.defects.map((defect) => defect.file)))
    if (writtenNames.has(file)) await quarantineFile(chatDirectory, file);
  for (const [name, text] of longTurns) await writeFileAtomically(join(chatDirectory, fileNames.longTurns, name), text);
  await applyWritesInOrder(chatDirectory, writes);

  if (saved.defects.length === 0 && edits.changed.length + edits.removed.size > 0) {
    const retainedFiles = listLongTurnFiles(shards);
    for (const file of listLongTurnFiles(saved.shards))
      if (!retainedFiles.has(file)) await ignoreErrors(unlink(join(chatDirectory, file)));
  }
  return {
    head,
    turns,
    shards: shards.map((shard, index) => ({ ...shard, file: getShardName(index), isDirty: false })),
    chunks: shards.length,
    savedAt,
    summary,
    defects: saved.defects.filter(({ file }) => shardNames.has(file) && !writtenNames.has(file)),
    signature: readSavedSignature(chatDirectory, shards.length),
  };
};
