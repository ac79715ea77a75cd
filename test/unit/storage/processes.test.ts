import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { markChatInterrupted } from '../../../src/domain/chat/interruption';
import { createFileWorkspaceLocks } from '../../../src/adapters/locks';
import { removeDirectory, writeFiles } from '../../support/directories';
import { checkLegacyRules } from '../../support/legacy-rules';
import { useProcessBundle } from '../../support/process-bundle';
import {
  updateStoredChat,
  buildChat,
  getFailureKind,
  unwrapResult,
  saveChats,
  buildTurn,
} from '../../support/storage/chats';
import { createTestDataDirectory, findFilesContaining } from '../../support/storage/data-directory';
import { buildChatStateSequence } from '../../support/storage/chat-states';
import { olderLayoutFiles } from '../../support/storage/legacy-data';

const killCount = Number(process.env.KILLS ?? 12);
const bundlePath = useProcessBundle('storage/window-process');

const startJob = (job, { home }, killAt = 0) => {
  const child = spawn(process.execPath, [bundlePath, job, home, String(killAt)], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
};

const runJob = async (job, directory, killAt?) => {
  const child = startJob(job, directory, killAt);
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  return output.split('\n').filter(Boolean);
};

/** Runs `job` to completion once, then kills it at `killShare * killCount` seeded points. */
const runWithKills = async (job, killShare, prepare, check) => {
  const runAttempt = async (killAt?) => {
    const directory = await createTestDataDirectory();
    await prepare(directory);
    const lines = await runJob(job, directory, killAt);
    await check(directory, lines);
    await removeDirectory(directory.home);
    return lines;
  };
  const changeCount = Number((await runAttempt()).at(-1)!.split(' ')[1]);
  for (const killAt of await fc.sample(fc.noBias(fc.integer({ min: 1, max: changeCount })), {
    numRuns: Math.ceil(killCount * killShare),
  })) {
    await runAttempt(killAt).catch((cause) =>
      Promise.reject(new Error(`Killed at change ${killAt} of ${changeCount}`, { cause })),
    );
  }
};
const timeoutMs = 60_000 + killCount * 3000;

it('loses nothing acknowledged when killed while saving or checkpointing', { timeout: timeoutMs }, async () => {
  const states = buildChatStateSequence().map((chat) => markChatInterrupted(chat));
  await runWithKills(
    'save',
    0.5,
    () => {},
    async (directory, lines) => {
      const saved = lines.filter((line) => line === 'saved').length;
      const [before, after] = [states[saved - 1] ?? buildChat('a', []), states[saved] ?? states.at(-1)];
      const readChat = async () => (await directory.open().history.readChat('a')).unwrapOr(buildChat('a', []));
      const recoveredChat = await readChat();
      expect(recoveredChat.damage).toBeUndefined();
      for (const list of ['turns', 'queue']) {
        const listIds = (chat) => chat[list].map(({ id }) => id);
        expect(listIds(recoveredChat)).toEqual(
          expect.arrayContaining(listIds(before).filter((id) => listIds(after).includes(id))),
        );
        expect(listIds(recoveredChat)).toEqual([...new Set(listIds(recoveredChat))].sort());
        for (const item of recoveredChat[list]) expect([...before[list], ...after[list]]).toContainEqual(item);
      }
      await unwrapResult(directory.createMigrator().repairChats());
      checkLegacyRules(directory.path);
      expect(await readChat()).toEqual(recoveredChat);
      await updateStoredChat(directory.open(), 'a', (chat = recoveredChat) => ({
        ...chat,
        turns: [...chat.turns, buildTurn('next')],
      }));
      expect((await readChat()).turns).toEqual([...recoveredChat.turns, buildTurn('next')]);
    },
  );
});

it('keeps a chat whole or removes it wholly when killed while deleting', { timeout: timeoutMs }, async () => {
  const chat = buildChat('a', [buildTurn('t', 'forget-me')]);
  await runWithKills(
    'delete',
    0.2,
    (directory) => saveChats(directory.open(), chat, buildChat('b')),
    async (directory, lines) => {
      const { history } = directory.open();
      const trash = await unwrapResult(history.listAbandonedTrash());
      if (lines.length < 3) {
        await unwrapResult(history.restoreChats(trash));
        expect(await unwrapResult(history.readChat('a'))).toEqual(chat);
        await unwrapResult(history.trashChats(trash));
      } else expect(await getFailureKind(history.readChat('a'))).toBe('storage.notFound');
      await unwrapResult(history.purgeChats(trash));
      if (!existsSync(directory.getHistoryPath('a')))
        expect(findFilesContaining(directory.path, 'forget-me')).toEqual([]);
      expect(await unwrapResult(history.readChat('b'))).toEqual(buildChat('b'));
      checkLegacyRules(directory.path);
    },
  );
});

it('finishes the migrations after being killed in them', { timeout: timeoutMs }, async () => {
  await runWithKills(
    'migrate',
    0.3,
    (directory) => writeFiles(directory.home, olderLayoutFiles),
    async (directory) => {
      for (const step of Object.values<any>(directory.createMigrator()))
        expect((await unwrapResult(step())) ?? []).toEqual([]);
      const { history } = directory.open();
      expect(await unwrapResult(history.readChat('flat'))).toMatchObject({
        turns: [{ id: 'f1' }, { id: 'f2' }, { id: 'f3' }],
        queue: [{ id: 'q1' }],
      });
      expect((await unwrapResult(history.readChat('long'))).turns).toMatchObject([
        { steps: [{ text: 'Long answer' }] },
      ]);
      expect(existsSync(join(directory.path, 'instructions/commit.md'))).toBe(true);
      expect(existsSync(join(directory.home, '.deepseek-agent'))).toBe(false);
      checkLegacyRules(directory.path);
    },
  );
});

it('respects another process’s lease and workspace lock, and acquires them as soon as it is killed', async () => {
  const directory = await createTestDataDirectory();
  const child = startJob('hold', directory);
  await once(child.stdout, 'data');
  const { history } = directory.open();
  await unwrapResult(directory.createMigrator().repairChats());
  expect((await unwrapResult(history.readChat('a'))).turns).toMatchObject([{ status: 'running' }]);
  expect([await getFailureKind(history.acquireWriter('a')), await getFailureKind(history.trashChats(['a']))]).toEqual([
    'storage.busy',
    'storage.busy',
  ]);
  const { promise: blockingHolder, resolve: onWait } = Promise.withResolvers();
  const lock = createFileWorkspaceLocks(directory.home).acquireLocks(['/work/sub'], {
    holder: 'Me',
    signal: new AbortController().signal,
    onWait,
  });
  expect(await blockingHolder).toBe('Other window');

  child.kill('SIGKILL');
  await once(child, 'close');
  const writer = await unwrapResult(history.acquireWriter('a'));
  expect(writer.chat.turns).toMatchObject([{ status: 'interrupted' }]);
  await writer.release();
  await (
    await unwrapResult(lock)
  )();
});

it('loses no chat and no turn to two processes that write at once', async () => {
  const directory = await createTestDataDirectory();
  await Promise.all([runJob('race', directory), runJob('race', directory)]);
  const { history, index } = directory.open();
  expect((await unwrapResult(history.readChat('shared'))).turns).toHaveLength(20);
  expect(await unwrapResult(index.listChats({}))).toHaveLength(21);
});
