import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { ResultAsync } from 'neverthrow';
import { expect, it } from 'vitest';
import { createToolCallReply, createPausedReply, createTextReply } from '../../support/deepseek';
import { writeFiles } from '../../support/directories';
import { createEditReply, createCommandReply } from '../../support/undo';
import { startUndoApp } from '../../support/undo-app';

const listChangeNotes = (app) =>
  app.server.requests.at(-1).messages.flatMap(({ content }) => (/^<workspace_changes>/.test(content) ? [content] : []));

it('reports external changes once, and not the chat’s own changes, also after a reload', async () => {
  const files = { own: '1', ran: '1', edited: '1', gone: '1', '.gitignore': '*.log\n' };
  const { app, root, runTurn } = await startUndoApp(files);
  await runTurn([
    createCommandReply('echo 2 > ran; touch brief'),
    createCommandReply('rm brief'),
    createEditReply('own', '1', '2'),
  ]);
  expect(listChangeNotes(app)).toEqual([]);
  await app.restart();
  writeFiles(root, { edited: '2', added: '1', 'ignored.log': '1' });
  rmSync(join(root, 'gone'));
  await runTurn([createCommandReply('exit 0')]);
  await runTurn([createCommandReply('exit 0')]);
  const [note, ...otherNotes] = listChangeNotes(app);
  expect([/: (.*)\n/.exec(note)![1]!.split(', ').sort(), otherNotes]).toEqual([['added', 'edited', 'gone'], []]);
});

it('puts saves in the editor and other chats’ edits in the very first request', async () => {
  const { app, root, runTurn } = await startUndoApp({ saved: '1', other: '1' });
  const { ids } = await runTurn([createCommandReply('exit 0')]);
  await runTurn([createEditReply('other', '1', '2')], { chatId: null });
  writeFiles(root, { saved: '2' });
  await app.sendRequestOrThrow('recordUserChange', { path: join(root, 'saved') });
  await runTurn([], { chatId: ids.chatId });
  expect(listChangeNotes(app)).toEqual([expect.stringContaining('other, saved')]);
  await runTurn([createCommandReply('exit 0')], { chatId: ids.chatId });
  expect(listChangeNotes(app)).toHaveLength(1);
});

it('reports a change once if the next scan starts before the previous result is reported', async () => {
  const { app, root, startTurn, finishTurn, runTurn } = await startUndoApp({ edited: '1' });
  await runTurn([createCommandReply('exit 0')]);
  writeFiles(root, { edited: '2' });
  const { snapshots, memoryStore } = app.ports;
  const [{ listChangedPaths }, { readText }] = [snapshots, memoryStore];
  const [firstScanEnd, secondScanStart, secondScanRelease] = range(3).map(() => Promise.withResolvers<void>());

  // The first scan ends after its turn's only request.
  const firstReply = createPausedReply(createTextReply('Done.'));
  snapshots.listChangedPaths = (...args) =>
    ResultAsync.fromSafePromise(firstReply.reached)
      .andThen(() => listChangedPaths(...args))
      .andTee(() => firstScanEnd.resolve());
  const firstTurn = await startTurn([firstReply]);
  await firstScanEnd.promise;
  firstReply.release();
  await finishTurn(firstTurn);

  // The second scan starts before its turn's first request, and ends after it.
  snapshots.listChangedPaths = (...args) => {
    secondScanStart.resolve();
    return ResultAsync.fromSafePromise(secondScanRelease.promise).andThen(() => listChangedPaths(...args));
  };
  memoryStore.readText = (uri) => ResultAsync.fromSafePromise(secondScanStart.promise).andThen(() => readText(uri));
  const secondReply = createPausedReply(createCommandReply('exit 0'));
  const secondTurn = await startTurn([secondReply, createTextReply('Done again.')]);
  await secondReply.reached;
  secondScanRelease.resolve();
  secondReply.release();
  await finishTurn(secondTurn);
  expect(listChangeNotes(app)).toEqual([expect.stringContaining('edited')]);
});

it('tells the model of a revert, also after a reload', async () => {
  const { app, runTurn } = await startUndoApp({ a: '1' });
  await (await runTurn([createEditReply('a', '1', '2')])).revertAndConfirm();
  await app.restart();
  await runTurn([createCommandReply('exit 0')]);
  await runTurn([]);
  expect(listChangeNotes(app)).toEqual([
    '<workspace_changes>\nThe user reverted what the turn "Task 1" did to: a\n</workspace_changes>',
  ]);
});

it('makes no request and no file tool wait for a scan', async () => {
  const { app, startTurn, finishTurn } = await startUndoApp({ a: '1' });
  const { snapshots } = app.ports;
  const { beginScan } = snapshots;
  const scanRelease = Promise.withResolvers<void>();
  const runAfterRelease = (task) => ResultAsync.fromSafePromise(scanRelease.promise).andThen(task);
  snapshots.beginScan = (...args) =>
    beginScan(...args).map((scan) => ({ ...scan, collectChanges: () => runAfterRelease(scan.collectChanges) }));
  const lastReply = createPausedReply(createTextReply('Done.'));
  const runningTurn = await startTurn([
    createEditReply('a', '1', '2'),
    createCommandReply('touch b'),
    createToolCallReply('read_file', { path: 'a' }),
    lastReply,
  ]);
  await lastReply.reached;
  lastReply.release();
  scanRelease.resolve();
  expect(await (await finishTurn(runningTurn)).listChangedPaths()).toEqual(['a', 'b']);
});

it('does not preselect a file that the user saved while a command ran', async () => {
  const { app, root, startTurn, finishTurn } = await startUndoApp({ user: '1', agent: '1' });
  const runningTurn = await startTurn([
    createCommandReply('echo 2 > agent; until grep -q 2 user; do sleep 0.02; done'),
    createTextReply('Done.'),
  ]);
  await expect.poll(() => app.readWorkspaceFile('agent')).toBe('2\n');
  await app.sendRequestOrThrow('recordUserChange', { path: join(root, 'user') });
  writeFiles(root, { user: '2' });
  const finishedTurn = await finishTurn(runningTurn);
  expect(await finishedTurn.revertAndConfirm()).toMatchObject([
    { displayPath: 'user', isPossiblyUserEdit: true },
    { displayPath: 'agent' },
  ]);
  expect([
    app.readWorkspaceFile('user'),
    app.readWorkspaceFile('agent'),
    (await finishedTurn.readChanges()).reverted,
  ]).toEqual(['2', '1', true]);
});
