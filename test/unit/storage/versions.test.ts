import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { addTurn, listAllTurns, updateTurn, type Chat } from '../../../src/domain/chat/chat';
import { computeChatUsage } from '../../../src/domain/chat/chat-usage';
import { approvePlan, switchPlanMode } from '../../../src/domain/chat/derived-state';
import {
  activateVersion,
  buildVersionIndex,
  markAsReplacement,
  replaceTurnsFrom,
} from '../../../src/domain/chat/versions';
import { resumeTurn } from '../../../src/domain/turn/resume';
import type { Turn } from '../../../src/domain/turn/turn';
import { getPropertyRunOptions } from '../../support/property-runs';
import {
  buildChat,
  unwrapResult,
  saveChats,
  buildRound,
  buildRunningTurn,
  buildTurn,
  buildTurns,
} from '../../support/storage/chats';
import { createTestDataDirectory } from '../../support/storage/data-directory';

const hooks = vi.hoisted((): { onBeforeFileChange?: () => void } => ({}));

vi.mock('node:fs/promises', async (importOriginal) => {
  const actualModule = await importOriginal<typeof import('node:fs/promises')>();
  return {
    ...actualModule,
    rename: (from: string, to: string) => (hooks.onBeforeFileChange?.(), actualModule.rename(from, to)),
    unlink: (path: string) => (hooks.onBeforeFileChange?.(), actualModule.unlink(path)),
  };
});

const versionChange = { now: 1_800_000_000_000, prefixTokens: 0 };
const joinIds = (turns: readonly Turn[]): string => turns.map(({ id }) => id).join(' ');

type TurnPlan = Readonly<{ approvesPlan: boolean; setsTasks: boolean }>;
type ChatEvent = Readonly<{ planMode: boolean } | (TurnPlan & { turnId: string; contextTokens: number })>;

/** Applies an event with the transitions that a live chat uses. */
const applyEvent = (chat: Chat, event: ChatEvent): Chat => {
  if ('planMode' in event) return switchPlanMode(chat, event.planMode);
  const { turnId, approvesPlan, setsTasks, contextTokens } = event;
  const [plan, tasks] = [`Plan ${turnId}`, [{ text: turnId, status: 'pending' as const }]];
  const buildCall = (name: string, args: object) => ({
    id: name,
    name,
    arguments: JSON.stringify(args),
    status: 'completed',
  });
  const calls = [
    ...(approvesPlan ? [buildCall('propose_plan', { plan })] : []),
    ...(setsTasks ? [buildCall('update_tasks', { tasks })] : []),
  ];
  const steps = [
    buildRound(`${turnId}-calls`, '', calls),
    { ...buildRound(`${turnId}-answer`, 'Done'), contextTokens },
  ];
  const approved = approvesPlan ? approvePlan(chat, turnId, plan) : chat;
  const next = addTurn(approved, buildTurn(turnId, undefined, undefined, { steps, createdAt: contextTokens }));
  return { ...next, contextTokens, ...(setsTasks && { tasks }) };
};

it('derives the same state as a chat in which the replaced turns never ran', () => {
  const turnPlan = { approvesPlan: fc.boolean(), setsTasks: fc.boolean() };
  const action = fc.oneof(
    fc.record({ planMode: fc.boolean() }),
    fc.record(turnPlan),
    fc.record({ ...turnPlan, replacedIndex: fc.nat() }),
    fc.record({ versionIndex: fc.nat() }),
  );
  const selectState = ({ title, planMode = false, approvedPlan, tasks, contextTokens, turns }: Chat) => ({
    title,
    planMode,
    approvedPlan,
    tasks,
    contextTokens,
    turns,
  });
  fc.assert(
    fc.property(fc.array(action, { maxLength: 25, size: 'max' }), (actions) => {
      const events: ChatEvent[] = [];
      let chat: Chat = buildChat('a', []);
      for (const [index, next] of actions.entries()) {
        if ('versionIndex' in next) {
          const versionIds = Object.values(buildVersionIndex(chat)?.versionIdsByTurnId ?? {}).flat();
          if (versionIds.length > 0)
            chat = activateVersion(chat, versionIds[next.versionIndex % versionIds.length]!, versionChange)!;
        } else {
          if ('replacedIndex' in next && chat.turns.length > 0)
            chat = replaceTurnsFrom(chat, Number(next.replacedIndex) % chat.turns.length, versionChange);
          const event = 'planMode' in next ? next : { ...next, turnId: `t${index}`, contextTokens: 100 + index };
          events.push(event);
          chat = applyEvent(chat, event);
        }
        const activeEvents = events.filter(
          (event) => !('turnId' in event) || chat.turns.some(({ id }) => id === event.turnId),
        );
        expect(selectState(chat)).toEqual(selectState(activeEvents.reduce(applyEvent, buildChat('a', []))));
        const turnCount = events.filter((event) => 'turnId' in event).length;
        expect(computeChatUsage(chat)[0]?.requests ?? 0).toBe(turnCount * buildTurn('t').usage[0].requests);
      }
    }),
    getPropertyRunOptions(150),
  );
});

/** Saves `getNext(previous)`, and returns the chat as a crash before each rename or unlink would have left it. */
const listCrashStates = async (previous: Chat, getNext: (stored: Chat) => Chat): Promise<Chat[]> => {
  const [source, copies] = [await createTestDataDirectory(), await createTestDataDirectory({}, { damaged: true })];
  await saveChats(source.open(), previous);
  const writer = await unwrapResult(source.open().history.acquireWriter(previous.id));
  const copyIds: string[] = [];
  const copyChat = (): void => {
    copyIds.push(`copy${copyIds.length}`);
    cpSync(source.getHistoryPath(previous.id), copies.getHistoryPath(copyIds.at(-1)), {
      recursive: true,
      filter: (path) => !path.endsWith('.tmp'),
    });
  };
  hooks.onBeforeFileChange = copyChat;
  await unwrapResult(writer.saveChat(getNext(writer.chat))).finally(() => (hooks.onBeforeFileChange = undefined));
  copyChat();
  await writer.release();
  return Promise.all(copyIds.map((id) => unwrapResult(copies.open().history.readChat(id))));
};

// Each turn fills a shard, so that a save replaces several files.
const longAnswer = 'x'.repeat(70_000);

it('keeps one complete version and every turn at every crash point of a version switch', async () => {
  const replaced = replaceTurnsFrom(buildChat('a', buildTurns(4, longAnswer)), 1, versionChange);
  const previous = buildTurns(3, longAnswer, 'u').reduce(addTurn, replaced);
  const states = await listCrashStates(previous, (chat) => activateVersion(chat, 't1', versionChange)!);
  expect([...new Set(states.map(({ turns }) => joinIds(turns)))]).toEqual(['t0 u0 u1 u2', 't0 t1 t2 t3']);
  expect(states.map((chat) => [listAllTurns(chat).length, chat.damage])).toEqual(states.map(() => [7, undefined]));
});

it('keeps the replaced turns, wherever a resend crashes', async () => {
  const states = await listCrashStates(buildChat('a', buildTurns(3, longAnswer)), (chat) =>
    addTurn(replaceTurnsFrom(chat, 1, versionChange), markAsReplacement(buildRunningTurn('u'), 't1')),
  );
  const describeChat = ({ turns, replacedTurns = [] }: Chat): string =>
    `${joinIds(turns)} | ${replacedTurns
      .map(({ turn }) => turn.id)
      .sort()
      .join(' ')}`;
  expect([...new Set(states.map(describeChat))]).toEqual(['t0 t1 t2 | ', 't0 u | t1 t2']);
});

it('keeps the steps of a continued turn, wherever the save crashes', async () => {
  const failed = buildTurn('t', 'Question', 'Partial', { status: 'error' });
  const states = await listCrashStates(buildChat('a', [failed]), (chat) =>
    updateTurn(chat, 't', (turn) => resumeTurn(turn, () => crypto.randomUUID())),
  );
  expect(states.map(({ turns }) => turns.map(({ steps }) => steps[0]))).toEqual(states.map(() => failed.steps));
  expect([...new Set(states.map(({ turns }) => turns[0]?.status))]).toEqual(['error', 'interrupted']);
});

it('reports a damaged version file, and quarantines it at the next save', async () => {
  const directory = await createTestDataDirectory();
  await saveChats(
    directory.open(),
    addTurn(replaceTurnsFrom(buildChat('a', buildTurns(1)), 0, versionChange), buildTurn('u')),
  );
  writeFileSync(
    join(directory.getHistoryPath('a', '.versions'), readdirSync(directory.getHistoryPath('a', '.versions'))[0]!),
    '{',
  );
  const damaged = await unwrapResult(directory.open().history.readChat('a'));
  expect([joinIds(damaged.turns), damaged.damage.kind]).toEqual(['u', 'storage.damaged']);
  await saveChats(directory.open(), damaged);
  expect((await unwrapResult(directory.open().history.readChat('a'))).damage).toBeUndefined();
  expect(readdirSync(directory.getHistoryPath('a', '.set-aside'))).toHaveLength(1);
});
