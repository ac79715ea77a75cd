import { existsSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createFakeDocuments } from '../../../src/adapters/fakes/documents';
import { createDiskSnapshotStore } from '../../../src/adapters/snapshots/store/disk-snapshot-store';
import { createSnapshotEngine } from '../../../src/adapters/snapshots/engine';
import { maxCopiedFileBytes } from '../../../src/domain/snapshot/file-state';
import { writeFiles } from '../../support/directories';
import { startScanWorker } from '../../support/snapshots';
import { unwrapResult } from '../../support/storage/chats';
import { createTempDirectory } from '../../support/temp';
import { commitAll, measureDiskBytes, createCommandReply } from '../../support/undo';
import { startUndoApp } from '../../support/undo-app';

const mebibyte = 2 ** 20;

async function openStore(files, quotaBytes: number) {
  const [root, dataDirectory] = [await createTempDirectory(files), await createTempDirectory()];
  const storeDirectory = join(dataDirectory, 'snapshoots');
  const snapshotStore = createDiskSnapshotStore(storeDirectory);
  const disk = { isFull: false };
  const appendEntry = (scope, entry) =>
    disk.isFull
      ? Promise.reject(Object.assign(new Error('No space'), { code: 'ENOSPC' }))
      : snapshotStore.appendEntry(scope, entry);
  const snapshots = createSnapshotEngine(
    { ...snapshotStore, appendEntry },
    { dataDirectory, documents: createFakeDocuments(), startScanWorker },
  );
  onTestFinished(snapshots.close);

  /** One turn, in which a command runs `change`. */
  const runCommand = async (chatId: string, change: () => void) => {
    const scope = { chatId, turnId: 'turn', roots: [{ uri: 'file:///p', name: 'p', alias: 'p', path: root }] };
    const scan = await unwrapResult(snapshots.beginScan(scope, quotaBytes, () => {}));
    change();
    const edits = await unwrapResult(scan.collectChanges());
    await unwrapResult(snapshots.recordEntry(scope, { id: 'call', by: 'scan', edits }));
    await scan.close();
    await unwrapResult(snapshots.finishTurn(scope, quotaBytes));
    const readBefore = async (label: string) =>
      String(await unwrapResult(snapshots.readContent(scope, edits.find((edit) => edit.label === label).before)));
    return { scope, scan, edits, readBefore };
  };
  return { root, storeDirectory, disk, snapshotStore, snapshots, runCommand };
}

const createDirectories = (count: number) =>
  Object.fromEntries(Array.from({ length: 2 * count }, (_, index) => [`d${index % count}/f${index}`, `${index}`]));

describe('the quota', () => {
  it('skips only the largest files, and leaves space for later small ones', async () => {
    const largeFiles = Object.fromEntries(
      [0, 1, 2, 3, 4].map((index) => [`big${index}`, Buffer.alloc(2 * mebibyte + index, index)]),
    );
    const { root, storeDirectory, runCommand } = await openStore({ ...largeFiles, 'a.txt': '0' }, 9 * mebibyte);
    for (let index = 0; index < 3; index++) {
      const { scan, readBefore } = await runCommand(`chat${index}`, () =>
        writeFiles(root, { 'a.txt': `${index + 1}` }),
      );
      expect(scan).toMatchObject({ skippedPaths: ['big4'], backupFailure: { kind: 'undo.overQuota' } });
      expect(await readBefore('a.txt')).toBe(`${index}`);
    }
    expect(measureDiskBytes(storeDirectory)).toBeLessThan(9 * mebibyte);
  });

  it('is not filled by 100 chats that each change one line', async () => {
    const { root, storeDirectory, runCommand } = await openStore(
      { ...createDirectories(500), 'a.txt': '0' },
      64 * mebibyte,
    );
    const turns: Awaited<ReturnType<typeof runCommand>>[] = [];
    for (let index = 0; index < 100; index++) {
      turns.push(await runCommand(`chat${index}`, () => writeFiles(root, { 'a.txt': `${index + 1}` })));
    }
    expect(measureDiskBytes(storeDirectory)).toBeLessThan(3 * measureDiskBytes(root));
    expect(readdirSync(join(storeDirectory, 'chat0'))).toEqual(['.snapshot']);
    expect(['a.txt', 'd7/f507'].map((label) => readFileSync(join(storeDirectory, 'chat99', label), 'utf8'))).toEqual([
      '100',
      '507',
    ]);
    for (const [index, { readBefore }] of turns.entries()) expect(await readBefore('a.txt')).toBe(`${index}`);
  });

  it('evicts the oldest whole-tree copy for a command’s versions, and keeps every turn’s', async () => {
    const { root, storeDirectory, runCommand } = await openStore({ 'a.txt': '0' }, 4 * mebibyte);
    const turns: Awaited<ReturnType<typeof runCommand>>[] = [];
    for (let index = 0; index < 6; index++) {
      // No turn changes `data`, so only whole-tree copies hold its earlier contents.
      writeFiles(root, { data: Buffer.alloc(900_000, index) });
      turns.push(await runCommand(`chat${index}`, () => writeFiles(root, { 'a.txt': `${index + 1}` })));
    }
    expect(turns.flatMap(({ scan }) => scan.skippedPaths)).toEqual([]);
    expect(turns.map(({ scope }) => existsSync(join(storeDirectory, scope.chatId, 'data')))).toEqual([
      false,
      false,
      true,
      true,
      true,
      true,
    ]);
    for (const [index, { readBefore }] of turns.entries()) expect(await readBefore('a.txt')).toBe(`${index}`);
  });
});

it('serves from memory an entry that failed on a full disk, and saves it once there is space', async () => {
  const { root, storeDirectory, disk, snapshotStore, snapshots, runCommand } = await openStore(
    { 'a.txt': 'old' },
    64 * mebibyte,
  );
  const listPendingCalls = () =>
    readdirSync(join(storeDirectory, '.pending')).filter((name) => name.startsWith('call-'));
  disk.isFull = true;
  const { scope, edits, readBefore } = await runCommand('chat', () => writeFiles(root, { 'a.txt': 'new' }));
  const entries = [{ id: 'call', by: 'scan', edits }];
  expect([
    (await unwrapResult(snapshots.loadSnapshot(scope))).entries,
    await snapshotStore.loadSnapshot(scope),
  ]).toEqual([entries, undefined]);
  expect([await readBefore('a.txt'), listPendingCalls().length]).toEqual(['old', 1]);

  disk.isFull = false;
  await expect.poll(listPendingCalls).toEqual([]);
  expect((await snapshotStore.loadSnapshot(scope))?.entries).toEqual(entries);
});

describe('a file too large to copy', () => {
  it('is deleted by a revert of the command that created it', async () => {
    const { root, runTurn } = await startUndoApp();
    const finishedTurn = await runTurn([
      createCommandReply(`dd if=/dev/null of=big.log bs=1 seek=${maxCopiedFileBytes + 1}`),
    ]);
    expect(await finishedTurn.revertAndConfirm()).toMatchObject([
      { displayPath: 'big.log', action: 'delete', conflictReason: undefined },
    ]);
    expect(readdirSync(root)).toEqual([]);
  });

  it('is named when a command moves it, and stays when the rest is reverted', async () => {
    const { root, runTurn } = await startUndoApp({ 'old.bin': '' });
    truncateSync(join(root, 'old.bin'), maxCopiedFileBytes + 1);
    const finishedTurn = await runTurn([createCommandReply('mv old.bin new.bin; touch other')]);
    expect(await finishedTurn.listNotices()).toEqual([
      expect.stringMatching(/cannot be reverted: old\.bin\. .*256 MiB/),
    ]);
    await finishedTurn.revertAndConfirm();
    expect(readdirSync(root)).toEqual(['new.bin']);
  });
});

it.each(['with Git', 'without Git'])('does not list a directory that ignores itself, %s', async (variant) => {
  const { root, runCommand } = await openStore({ 'a.txt': '1' }, 64 * mebibyte);
  if (variant === 'with Git') commitAll(root);
  const cacheFiles = { '.pytest_cache/.gitignore': '*\n', '.pytest_cache/v/cache/nodeids': '[]' };
  const created = await runCommand('first', () =>
    writeFiles(root, { ...cacheFiles, 'logs/.gitignore': '*\n!.gitignore\n' }),
  );
  expect(created.edits.map(({ label }) => label)).toEqual(['logs', 'logs/.gitignore']);
  const deleted = await runCommand('second', () => rmSync(join(root, '.pytest_cache'), { recursive: true }));
  expect(deleted.edits).toEqual([]);
});
