import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { createDiskStorage } from '../../../src/adapters/data-directory/disk-storage';
import { listAllTurns } from '../../../src/domain/chat/chat';
import { emptyDraft } from '../../../src/domain/draft/draft';
import { listPrompts } from '../../../src/domain/turn/turn';
import {
  createToolCallsReply,
  createErrorReply,
  createPausedReply,
  createTextReply,
  startDeepSeek,
} from '../../support/deepseek';
import { checkLegacyRules } from '../../support/legacy-rules';
import { useProcessBundle } from '../../support/process-bundle';
import { getPropertyRunOptions } from '../../support/property-runs';
import { createTempDirectory } from '../../support/temp';
import { readDirectoryTree } from '../../support/undo';

const bundlePath = useProcessBundle('sidebar-process');
const maxStepCount = 24;
// Each attempt edits a line of its own, next to that of the attempt before, so reverts have to merge.
const sharedText = `\uFEFF${Array.from({ length: maxStepCount }, (_, index) => `行 ${index};\r\n`).join('')}`;

const stepArbitrary = fc.record({
  action: fc.constantFrom(
    ...['send', 'send', 'continue', 'continue', 'stop', 'guide', 'regenerate', 'edit', 'switchVersion'],
    ...['fork', 'revert', 'switchWindow', 'kill'],
  ),
  outcome: fc.constantFrom('answer', 'fail', 'stall'),
  files: fc.constantFrom('revert', 'keep'),
  index: fc.nat(5),
});

async function openWindow(options) {
  const child = fork(bundlePath, [JSON.stringify(options)], { serialization: 'advanced', execArgv: [] });
  const exited = once(child, 'exit');
  const kill = () => (child.kill('SIGKILL'), exited);
  onTestFinished(async () => void (await kill()));
  await once(child, 'message');
  const sendRequest = async (method, input = {}) => (child.send({ method, input }), (await once(child, 'message'))[0]);
  return { kill, sendRequest };
}

async function runSteps(steps) {
  const [root, home, server] = await Promise.all([
    createTempDirectory({ 'shared.txt': sharedText }),
    createTempDirectory(),
    startDeepSeek(),
  ]);
  const options = { root, dataDirectory: join(home, '.ycrasy-agent'), url: server.url, key: server.key };
  const windows = await Promise.all([openWindow(options), openWindow(options)]);
  const initialTree = readDirectoryTree(root);
  const { history } = createDiskStorage(options.dataDirectory, () => ({ uri: '', name: '' }));
  const readChat = async (id) => (await history.readChat(id))._unsafeUnwrap();
  const tokenCountsByChatId = new Map<string, number>();
  const typedTexts: string[] = [];
  let [windowIndex, chatId, pendingReplies] = [0, null, []] as [number, string | null, any[]];
  /** The window whose turn waits for a stalled reply. */
  let busyWindowIndex: number | undefined;
  server.respond(() => pendingReplies.shift());
  server.allowCacheMiss('edit');

  const sendRequest = async (method, input = {}, index = windowIndex) =>
    (await windows[index].sendRequest(method, { chatId, ...input })).reply;
  const readView = async (index, id = chatId) =>
    (await windows[index].sendRequest('openChat', { chatId: id })).view.chats[id!];
  const waitUntilIdle = (index) =>
    expect
      .poll(async () => (await readView(index)).isBusy || (await readChat(chatId)).turns.at(-1)!.status === 'running')
      .toBe(false);

  /** If the request starts or guides a turn, that changes two files and then answers, fails or stalls. */
  const runAttempt = async (stepIndex, outcome, method, input) => {
    const stalledReply = createPausedReply(createTextReply(`Thinking about ${stepIndex}`));
    pendingReplies = [
      createToolCallsReply([
        ['edit_file', { path: 'shared.txt', search: `行 ${stepIndex};`, replace: `row ${stepIndex};` }],
        ['run_terminal_command', { command: `echo ${stepIndex} > output-${stepIndex}.txt` }],
      ]),
      { answer: createTextReply(`Done ${stepIndex}`), fail: createErrorReply(402), stall: stalledReply }[outcome],
    ];
    const reply = await sendRequest(method, input);
    if (!reply.ok || reply.value?.question) return reply;
    chatId ??= reply.value.chatId;
    busyWindowIndex = outcome === 'stall' ? windowIndex : undefined;
    await (outcome === 'stall' ? stalledReply.reached : waitUntilIdle(windowIndex));
    return reply;
  };

  const revertTurn = async (id, turnId) => {
    const input = { chatId: id, turnId, direction: 'revert' };
    const items = (await sendRequest('undoTurn', input)).value;
    if (items)
      await sendRequest('undoTurn', { ...input, labels: items.map(({ displayPath }) => displayPath), confirmed: true });
  };

  const stopTurn = async () => {
    if (busyWindowIndex === undefined) return;
    await sendRequest('stopTurn', {}, busyWindowIndex);
    await waitUntilIdle(busyWindowIndex);
    busyWindowIndex = undefined;
  };

  const runStep = async ({ action, outcome, files, index }, stepIndex) => {
    const turns = chatId ? (await readChat(chatId)).turns : [];
    const [turnId, lastTurnId] = [turns[index % turns.length]?.id, turns.at(-1)?.id];
    const draft = { ...emptyDraft, text: `Typed at step ${stepIndex}.` };
    if (!chatId || action === 'send' || action === 'guide') {
      await sendRequest('saveDraftText', { text: draft.text });
      const isQueued = action === 'send' && busyWindowIndex === windowIndex;
      const reply = isQueued
        ? await sendRequest('sendMessage', { draft, whileRunning: 'queue' })
        : await runAttempt(stepIndex, outcome, 'sendMessage', { draft, whileRunning: 'guide' });
      if (isQueued) await stopTurn();
      // Only the other window's running turn may refuse a message, which then stays in the draft.
      if (reply.ok) typedTexts.push(draft.text);
      else
        expect([busyWindowIndex, (await sendRequest('readDraft')).value.text]).toEqual([1 - windowIndex, draft.text]);
    } else if (action === 'continue' && busyWindowIndex !== undefined)
      await sendRequest('continueTurn', { turnId: lastTurnId });
    else if (action === 'continue') await runAttempt(stepIndex, outcome, 'continueTurn', { turnId: lastTurnId });
    else if (action === 'regenerate')
      await runAttempt(stepIndex, outcome, 'regenerateTurn', { turnId: lastTurnId, files });
    else if (action === 'edit') {
      const reply = await runAttempt(stepIndex, outcome, 'editPrompt', { turnId, lastTurnId, draft, files });
      if (reply.ok) typedTexts.push(draft.text);
    } else if (action === 'switchVersion') {
      const versions = (await readChat(chatId)).replacedTurns ?? [];
      if (versions[0]) await sendRequest('switchVersion', { turnId: versions[index % versions.length]!.turn.id });
    } else if (action === 'fork') {
      await stopTurn();
      chatId = (await sendRequest('forkChat', { turnId })).value.chatId;
      expect((await readView(windowIndex)).usage).toEqual([]);
    } else if (action === 'revert') await revertTurn(chatId, turnId);
    else if (action === 'stop') await stopTurn();
    else if (action === 'switchWindow') windowIndex = 1 - windowIndex;
    else {
      const killedIndex = busyWindowIndex ?? windowIndex;
      await windows[killedIndex].kill();
      windows[killedIndex] = await openWindow(options);
      busyWindowIndex = undefined;
    }
  };

  const readChats = () => Promise.all([...tokenCountsByChatId.keys()].map(readChat));

  const checkInvariants = async () => {
    const { usage } = await readView(busyWindowIndex ?? windowIndex);
    const tokenCount = usage.reduce((sum, row) => sum + row.input + row.output, 0);
    expect(tokenCount, 'The cost fell').toBeGreaterThanOrEqual(tokenCountsByChatId.get(chatId!) ?? 0);
    tokenCountsByChatId.set(chatId!, tokenCount);

    const chats = await readChats();
    const storedPrompts = chats.flatMap((chat) => [
      ...listAllTurns(chat).flatMap(listPrompts),
      ...chat.queue.map(({ prompt }) => prompt),
    ]);
    expect(storedPrompts.map(({ text }) => text)).toEqual(expect.arrayContaining(typedTexts));

    const revertablePaths: string[] = [];
    for (const chat of chats) {
      for (const { id: turnId } of listAllTurns(chat)) {
        const changes = (await sendRequest('refreshTurnChanges', { chatId: chat.id, turnId }, busyWindowIndex)).value;
        revertablePaths.push(...(changes?.files ?? []).filter(({ reverted }) => !reverted).map(({ label }) => label));
      }
    }
    const tree = readDirectoryTree(root);
    const changedPaths = Object.keys(tree).filter((path) => tree[path] !== initialTree[path]);
    expect([...new Set(revertablePaths)].sort()).toEqual(changedPaths.sort());
    server.verify();
  };

  for (const [stepIndex, step] of steps.entries()) {
    await runStep(step, stepIndex);
    // The scan after a command runs beside the next request, which may be the stalled one.
    await expect.poll(() => checkInvariants().then(() => true)).toBe(true);
  }

  await stopTurn();
  for (const chat of await readChats()) {
    for (const turn of listAllTurns(chat)) await revertTurn(chat.id, turn.id);
    [chatId, pendingReplies] = [chat.id, [createTextReply(`Last answer in ${chat.id}`)]];
    expect(await sendRequest('sendMessage', { draft: { ...emptyDraft, text: 'Last' } })).toMatchObject({ ok: true });
    await waitUntilIdle(windowIndex);
    expect((await readChat(chatId)).turns.at(-1)!.status).toBe('completed');
  }
  expect(readDirectoryTree(root)).toEqual(initialTree);
  await Promise.all(windows.map(({ kill }) => kill()));
  await server.close();
  await checkLegacyRules(options.dataDirectory);
}

it('loses no text, cost or undo across failures, versions, forks, two windows and kills', async () => {
  await fc.assert(fc.asyncProperty(fc.array(stepArbitrary, { minLength: 18, maxLength: maxStepCount }), runSteps), {
    ...getPropertyRunOptions(4),
    endOnFailure: true,
  });
}, 600_000);
