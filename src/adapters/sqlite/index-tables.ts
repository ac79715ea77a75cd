import { randomUUID } from 'node:crypto';
import { setImmediate as nextTick } from 'node:timers/promises';
import { and, asc, desc, eq, gte, inArray, lt, sql, type Column, type SQL } from 'drizzle-orm';
import { mapValues } from 'es-toolkit';
import type { Chat } from '../../domain/chat/chat';
import { buildChatSummary, type ChatSummary } from '../../domain/chat/summary';
import type { Turn } from '../../domain/turn/turn';
import type { ChatFilter, ChatPage } from '../../ports/chat-index';
import { computeSha256 } from '../disk/file-operations';
import { buildChatPage } from '../../domain/chat/chat-page';
import { buildSearchExcerpt, foldSearchText, normalizeSearchTerm } from '../../domain/chat/search-term';
import { timeSliceMs } from '../disk/scheduling';
import { openDatabase } from './database';
import { chats, heads, texts, turns } from './schema';

export type ChatVersion = Readonly<{ signature: string; shardCount: number }>;

export type IndexTables = Readonly<{
  listVersions(): Map<string, ChatVersion>;
  findVersion(chatId: string): ChatVersion | undefined;
  listChats(filter: ChatFilter): ChatSummary[];
  readPage(chatId: string, turnCount: number): (ChatVersion & { value: ChatPage }) | undefined;
  /** Writes the turns that changed, in transactions of `timeSliceMs`. */
  upsertChat(chat: Chat, version: ChatVersion): Promise<void>;
  removeChats(chatIds: readonly string[]): void;
  /** Empties the WAL, which retains deleted text. Returns false if another connection prevents it. */
  truncateWal(): boolean;
  close(): void;
}>;

const digestsByTurn = new WeakMap<Turn, string>();

const placeholder = sql.placeholder;
/** In an upsert, the value that was to be inserted. */
const getExcludedValue = ({ name }: Column): SQL => sql`excluded.${sql.identifier(name)}`;

export const openIndexTables = (path: string): IndexTables => {
  const db = openDatabase(path);
  const matchTurnKey = (table: typeof turns | typeof texts): SQL | undefined =>
    and(eq(table.chat, placeholder('chat')), eq(table.position, placeholder('position')));
  const turnKey = { chat: placeholder('chat'), position: placeholder('position') };
  const selectChat = db
    .select({ key: chats.key, signature: chats.stamp, shardCount: chats.shards })
    .from(chats)
    .where(eq(chats.id, placeholder('id')))
    .prepare();
  const selectHead = db
    .select({ page: heads.page })
    .from(heads)
    .where(eq(heads.chat, placeholder('chat')))
    .prepare();
  const selectTurnsFrom = db
    .select({ json: turns.json })
    .from(turns)
    .where(and(eq(turns.chat, placeholder('chat')), gte(turns.position, placeholder('position'))))
    .orderBy(asc(turns.position))
    .prepare();
  const selectDigests = db
    .select({ position: turns.position, digest: turns.digest })
    .from(turns)
    .where(eq(turns.chat, placeholder('chat')))
    .prepare();
  const selectSearchText = db
    .select({ id: turns.id, spoken: turns.spoken })
    .from(turns)
    .where(matchTurnKey(turns))
    .prepare();
  const deleteStatements = [turns, texts].map((table) => db.delete(table).where(matchTurnKey(table)).prepare());
  const insertText = db
    .insert(texts)
    .values({ ...turnKey, folded: placeholder('folded') })
    .prepare();
  const insertTurn = db
    .insert(turns)
    .values({
      ...turnKey,
      digest: placeholder('digest'),
      id: placeholder('id'),
      spoken: placeholder('spoken'),
      json: placeholder('json'),
    })
    .prepare();
  const chatValues = {
    id: placeholder('id'),
    stamp: placeholder('stamp'),
    shards: placeholder('shards'),
    title: placeholder('title'),
    foldedTitle: placeholder('foldedTitle'),
    updatedAt: placeholder('updatedAt'),
    workspaceUri: placeholder('workspaceUri'),
    workspaceName: placeholder('workspaceName'),
    damaged: placeholder('damaged'),
    status: placeholder('status'),
  };
  const upsertChatRow = db
    .insert(chats)
    .values(chatValues)
    .onConflictDoUpdate({ target: chats.id, set: mapValues(chatValues, (_, name) => getExcludedValue(chats[name])) })
    .returning({ key: chats.key })
    .prepare();
  const upsertHead = db
    .insert(heads)
    .values({ chat: placeholder('chat'), page: placeholder('page') })
    .onConflictDoUpdate({ target: heads.chat, set: { page: getExcludedValue(heads.page) } })
    .prepare();
  const updateSignature = db
    .update(chats)
    .set({ stamp: sql`${placeholder('stamp')}` })
    .where(eq(chats.key, placeholder('chat')))
    .prepare();

  const writeTurnRows = (
    chat: number,
    position: number,
    turn: Turn | undefined,
    storedDigest: string | undefined,
    getSearchText: (turn: Turn) => string,
  ): void => {
    if (turn && storedDigest !== undefined && digestsByTurn.get(turn) === storedDigest) return;
    const json = JSON.stringify(turn ?? null);
    const digest = computeSha256(json).slice(0, 24);
    if (turn) digestsByTurn.set(turn, digest);
    if (digest === storedDigest) return;
    if (storedDigest !== undefined) for (const statement of deleteStatements) statement.run({ chat, position });
    if (!turn) return;
    const searchText = getSearchText(turn);
    insertTurn.run({ chat, position, digest, id: turn.id, spoken: searchText, json });
    insertText.run({ chat, position, folded: foldSearchText(searchText) });
  };
  const runWriteTransaction = <T>(operation: () => T): T => db.transaction(operation, { behavior: 'immediate' });

  const upsertChat: IndexTables['upsertChat'] = async (chat, version) => {
    const { getSearchText } = await import('../../domain/chat/search-text');
    const summary = buildChatSummary(chat);
    const row = {
      ...summary,
      updatedAt: Math.round(summary.updatedAt),
      foldedTitle: foldSearchText(summary.title),
      shards: version.shardCount,
      stamp: randomUUID(),
    };
    let writeState: { key: number; storedDigests: Map<number, string>; end: number } | undefined;
    let position = 0;
    const beginWrite = (): NonNullable<typeof writeState> => {
      const { key } = upsertChatRow.get(row);
      const storedDigests = new Map(
        selectDigests.all({ chat: key }).map((digestRow) => [digestRow.position, digestRow.digest]),
      );
      return { key, storedDigests, end: Math.max(storedDigests.size, chat.turns.length) };
    };
    const writeTimeSlice = (): boolean => {
      // Another window has started indexing the chat, or has removed it.
      if (writeState && selectChat.get({ id: chat.id })?.signature !== row.stamp) return true;
      const { key, storedDigests, end } = (writeState ??= beginWrite());
      const deadline = performance.now() + timeSliceMs;
      // Surplus rows are deleted from the highest position down, so that the remaining positions have no gap.
      for (; position < end && performance.now() < deadline; position++) {
        const turnIndex = position < chat.turns.length ? position : end - 1 - (position - chat.turns.length);
        writeTurnRows(key, turnIndex, chat.turns[turnIndex], storedDigests.get(turnIndex), getSearchText);
      }
      if (position < end) return false;
      upsertHead.run({ chat: key, page: JSON.stringify(buildChatPage(chat, 0)) });
      updateSignature.run({ chat: key, stamp: version.signature });
      return true;
    };
    while (!runWriteTransaction(writeTimeSlice)) await nextTick();
  };

  const listChats: IndexTables['listChats'] = ({ search, workspaceUri, updatedBefore, limit = -1 }) => {
    const term = normalizeSearchTerm(search);
    const pattern = `%${term.replace(/[\\%_]/g, '\\$&')}%`;
    const firstMatch = sql<
      number | null
    >`(select position from ${texts} where chat = ${chats}.key and folded like ${pattern} escape '\\' order by position limit 1)`;
    const { key, id, title, updatedAt, workspaceName, damaged, status } = chats;
    const chatRows = db
      .select({ key, id, title, updatedAt, workspaceUri: chats.workspaceUri, workspaceName, damaged, status })
      .from(chats)
      .where(
        and(
          workspaceUri === undefined ? undefined : eq(chats.workspaceUri, workspaceUri),
          updatedBefore === undefined ? undefined : lt(updatedAt, updatedBefore),
          term === ''
            ? undefined
            : sql`(${chats.foldedTitle} like ${pattern} escape '\\' or ${firstMatch} is not null)`,
        ),
      )
      .orderBy(desc(updatedAt))
      .limit(limit)
      .all();
    const selectFirstMatch =
      term === ''
        ? undefined
        : db
            .select({ position: firstMatch })
            .from(chats)
            .where(eq(key, placeholder('chat')))
            .prepare();
    return chatRows.map(({ key: chat, ...summary }) => {
      const turn =
        selectFirstMatch && selectSearchText.get({ chat, position: selectFirstMatch.get({ chat })?.position ?? -1 });
      return turn
        ? { ...summary, match: { turnId: turn.id, excerpt: buildSearchExcerpt(turn.spoken, term) } }
        : summary;
    });
  };

  return {
    upsertChat,
    listChats,
    listVersions: () =>
      new Map(
        db
          .select({ id: chats.id, signature: chats.stamp, shardCount: chats.shards })
          .from(chats)
          .all()
          .map((row) => [row.id, row]),
      ),
    findVersion: (id) => selectChat.get({ id }),
    readPage: (id, turnCount) =>
      db.transaction(() => {
        const row = selectChat.get({ id });
        const headRow = row && selectHead.get({ chat: row.key });
        if (!headRow) return undefined;
        const page = JSON.parse(headRow.page) as ChatPage;
        const earlierTurns = Math.max(0, page.earlierTurns - turnCount);
        const pageTurns = selectTurnsFrom
          .all({ chat: row.key, position: earlierTurns })
          .map(({ json }) => JSON.parse(json) as Turn);
        return { ...row, value: { ...page, earlierTurns, turns: pageTurns } };
      }),
    removeChats: (chatIds) => void db.delete(chats).where(inArray(chats.id, chatIds)).run(),
    truncateWal: () => (db.$client.pragma('wal_checkpoint(TRUNCATE)') as { busy: number }[])[0]?.busy === 0,
    close: () => void db.$client.close(),
  };
};
