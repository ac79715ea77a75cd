import { rmdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import type { ConflictingPaths } from '../../ports/data-directory';
import { listEntryNames, removeTree, writeFileAtomically } from '../disk/file-operations';
import { ignoreErrors } from '../disk/errors';
import type { ChatStore } from '../history/chat-store';
import { targetShardBytes } from '../history/shard-layout';
import { runWithLease } from '../history/lease';
import { fileNames, isShardName, getShardName } from '../history/format/paths';
import { readJsonFile } from '../history/format/json-file';
import { runWithDirectoryLock } from '../locks/directory-lock';
import { copyTreeAtomically, isExistingPath, containsTree } from './file-trees';

const conversationSchema = z.looseObject({ id: z.string().min(1), schemaVersion: z.literal(2) });
const segmentPathsSchema = z.array(z.string().regex(/^\.segments[\\/][\w%-][\w%.-]*[\\/]\d+\.json$/));
const flatChatSchema = z.union([
  conversationSchema.extend({ messages: z.array(z.unknown()) }).transform(({ messages, ...conversation }) => ({
    conversation,
    messages,
    chunks: [],
  })),
  z.object({ conversation: conversationSchema, chunks: segmentPathsSchema }),
  conversationSchema
    .extend({ chunks: segmentPathsSchema })
    .transform(({ chunks, ...conversation }) => ({ conversation, chunks })),
]);

type FlatChat = Readonly<{ conversation: z.infer<typeof conversationSchema>; messages?: unknown[]; chunks: string[] }>;

export const readFlatChat = async (path: string): Promise<FlatChat | undefined> =>
  flatChatSchema.safeParse((await readJsonFile(path))?.value).data;

const serializeShards = (messages: readonly unknown[]): string[] => {
  const shards: { texts: string[]; length: number }[] = [];
  for (const text of messages.map((message) => JSON.stringify(message))) {
    const openShard = shards.at(-1);
    if (openShard && openShard.length + text.length <= targetShardBytes) {
      openShard.texts.push(text);
      openShard.length += text.length;
    } else shards.push({ texts: [text], length: text.length });
  }
  return shards.map(({ texts }) => `[${texts.join(',\n')}]\n`);
};

/**
 * Resolves to false on a conflict. The backup is written first: an identical backup identifies an interrupted
 * conversion, which is resumed.
 */
const convertFlatChat = async (
  { paths }: ChatStore,
  path: string,
  { conversation, messages = [], chunks }: FlatChat,
): Promise<boolean> => {
  const chatDirectory = paths.getChatDirectory(conversation.id);
  const segmentPaths = chunks.map((chunk) => join(paths.history, ...chunk.split(/[\\/]/)));
  const getBackupPath = (file: string): string => join(paths.getBackupDirectory(conversation.id), basename(file));
  const isResumed = await containsTree(getBackupPath(path), path);
  const names = await listEntryNames(chatDirectory);
  const isConverted = names.includes(fileNames.manifest);
  if (!isResumed && (isConverted || names.some(isShardName))) return false;
  if (!isConverted) {
    const segments = await Promise.all(
      segmentPaths.map(async (segmentPath) => (await readJsonFile(segmentPath))?.value),
    );
    if (!segments.every((segment) => Array.isArray(segment))) return false;
    for (const file of [...segmentPaths, path]) await copyTreeAtomically(file, getBackupPath(file), true);
    const shards = serializeShards([...messages, ...(segments as unknown[][]).flat()]);
    for (const [index, text] of shards.entries())
      await writeFileAtomically(join(chatDirectory, getShardName(index)), text);
    const manifest = { storageSchemaVersion: 1, conversation, chunks: shards.length };
    await writeFileAtomically(join(chatDirectory, fileNames.manifest), `${JSON.stringify(manifest, undefined, 2)}\n`);
  }
  for (const segmentPath of segmentPaths) await removeTree(segmentPath);
  for (const parent of new Set(segmentPaths.map((segmentPath) => dirname(segmentPath))))
    await ignoreErrors(rmdir(parent));
  await ignoreErrors(rmdir(join(paths.history, '.segments')));
  await removeTree(path);
  return true;
};

export const convertFlatChats = async (store: ChatStore): Promise<ConflictingPaths> => {
  const { history } = store.paths;
  const files = (await listEntryNames(history)).filter((name) => /^[^.].*\.json$/.test(name));
  if (files.length === 0) return [];
  return runWithDirectoryLock(join(history, '.legacy-migration.lock'), async () => {
    const conflicts = [];
    for (const path of files.map((name) => join(history, name))) {
      const chat = await readFlatChat(path);
      const convertUnderLock = () =>
        store.runLocked('.mutations.lock', async () => chat && convertFlatChat(store, path, chat));
      if (
        !(chat && (await runWithLease(store, chat.conversation.id, convertUnderLock))) &&
        (await isExistingPath(path))
      )
        conflicts.push(path);
    }
    return conflicts;
  });
};
