import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { computeReadRanges, findEditedRange } from '../../../src/domain/tools/read-version';
import { startApp } from '../../support/app';
import { createToolCallReply, createToolCallsReply, createTextReply } from '../../support/deepseek';
import { openFileTools, buildPatch } from '../../support/file-tools';
import { getPropertyRunOptions } from '../../support/property-runs';

const overwriteArgs = { path: 'a.txt', content: 'new\n' };
const overwriteReply = createToolCallReply('create_file', overwriteArgs);
const readReply = createToolCallReply('read_file', { path: 'a.txt' });
const doneReply = createTextReply('Done.');
const startWithFile = (model, options: any = {}) =>
  startApp({ files: { 'a.txt': 'one\n' }, settings: { permissionMode: 'auto-approve' }, model, ...options });
const getLastFailureKind = (turn) => turn.calls.at(-1).failure?.kind;

describe('a whole-file write', () => {
  it.each([
    ['create_file', overwriteArgs],
    ['apply_patch', buildPatch('*** Add File: a.txt', '+new')],
    ['apply_patch', buildPatch('*** Delete File: a.txt', '*** Add File: a.txt', '+new')],
  ])('by %s is refused until every line is read', async (name, args) => {
    const tools = await openFileTools({ 'a.txt': '一\r\n二\r\n三\r\n四' });
    expect(await tools.call(name, args)).toContain('read_file with offset=1 limit=4)');
    await tools.call('read_file', { path: 'a.txt', limit: 1 });
    await tools.call('read_file', { path: 'a.txt', offset: 4 });
    expect(await tools.call(name, args)).toContain('read_file with offset=2 limit=2)');
    expect(tools.readText('a.txt')).toBe('一\r\n二\r\n三\r\n四');
    await tools.call('read_file', { path: 'a.txt', offset: 2, limit: 2 });
    expect(await tools.call(name, args)).toContain('Overwrote a.txt');
  });

  it('needs the rest of a truncated line', async () => {
    const tools = await openFileTools({ 'a.txt': `a\n${'x'.repeat(3000)}\n` });
    await tools.call('read_file', { path: 'a.txt' });
    expect(await tools.call('create_file', overwriteArgs)).toContain('offset=2 limit=1 column=2001)');
    await tools.call('read_file', { path: 'a.txt', offset: 2, limit: 1, column: 2001 });
    expect(await tools.call('create_file', overwriteArgs)).toContain('Overwrote');
  });

  it('needs no read of an empty file, or of one that the model wrote, edited and moved', async () => {
    const tools = await openFileTools({ 'b.txt': '' });
    expect(await tools.call('create_file', { path: 'b.txt', content: 'a\nb\n' })).toContain('Overwrote');
    await tools.call('edit_file', { path: 'b.txt', search: 'a', replace: 'longer' });
    await tools.call('move_path', { path: 'b.txt', destination: 'a.txt' });
    expect(await tools.call('create_file', overwriteArgs)).toContain('Overwrote');
  });

  it('is not allowed by an edit of a partly read file', async () => {
    const tools = await openFileTools({ 'a.txt': 'a\nb\nc\n' });
    await tools.call('read_file', { path: 'a.txt', limit: 2 });
    await tools.call('edit_file', { path: 'a.txt', search: 'a', replace: 'x\ny' });
    expect(await tools.call('create_file', overwriteArgs)).toContain('offset=4 limit=1)');
  });
});

describe('read versions are derived from the transcript', () => {
  it('discards the read of a regenerated turn', async () => {
    const app = await startWithFile([readReply, doneReply, readReply, doneReply, overwriteReply, doneReply]);
    await app.runTurn('Read');
    writeFileSync(join(app.root, 'a.txt'), 'one\nuser\n');
    const { id: turnId } = await app.runTurn('Read again');
    const { id: chatId } = await app.readChat();
    app.server.allowCacheMiss('edit');
    await app.sendRequestOrThrow('regenerateTurn', { chatId, turnId });
    expect(getLastFailureKind(await app.followTurn(chatId, 1).waitForTurnEnd())).toBe('files.changed');
    expect(app.readWorkspaceFile('a.txt')).toBe('one\nuser\n');
  });

  it('keeps a read across a reload and in a fork', async () => {
    const app = await startWithFile([readReply, doneReply, overwriteReply, doneReply]);
    const { id: turnId } = await app.runTurn('Read');
    const { id: chatId } = await app.readChat();
    await app.restart();
    await app.sendRequestOrThrow('forkChat', { chatId, turnId });
    expect((await app.readChat()).id).not.toBe(chatId);
    await app.runTurn('Write');
    expect(app.readWorkspaceFile('a.txt')).toBe('new\n');
  });

  it('discards a read that a summary replaced, although a later edit is kept', async () => {
    const editReply = createToolCallReply('edit_file', { path: 'a.txt', search: 'one', replace: 'two' });
    const usage = { input: 530_000, cached: 0, output: 10 };
    const model = [
      readReply,
      createTextReply('word '.repeat(2000)),
      editReply,
      createTextReply('Two.', { usage }),
      overwriteReply,
      doneReply,
    ];
    const app = await startWithFile(model);
    app.server.allowCacheMiss('compaction');
    await app.runTurn('Read');
    await app.runTurn('Edit');
    expect(getLastFailureKind(await app.runTurn('Write'))).toBe('files.unread');
  });

  it('does not count a rejected repeated read', async () => {
    const app = await startWithFile([readReply, readReply, overwriteReply, doneReply], { settings: {} });
    const turn = await app.send('Go');
    await turn.allow();
    await turn.waitUntil(({ steps }) => steps.filter(({ calls }) => calls?.[0]?.request).length === 2);
    writeFileSync(join(app.root, 'a.txt'), 'user\n');
    await turn.reject();
    expect(getLastFailureKind(await turn.waitForTurnEnd())).toBe('files.changed');
  });

  it.each([
    [
      'in the same round',
      [
        createToolCallsReply([
          ['read_file', { path: 'a.txt' }],
          ['create_file', overwriteArgs],
        ]),
      ],
    ],
    [
      'by a subagent',
      [createToolCallReply('delegate', { tasks: ['Read'] }), readReply, createTextReply('Report.'), overwriteReply],
    ],
  ])('does not count a read %s', async (_, replies) => {
    const app = await startWithFile([...replies, doneReply]);
    expect(getLastFailureKind(await app.runTurn('Go'))).toBe('files.unread');
  });

  it.each([
    ['whole', 'one\r\n', undefined],
    ['as an excerpt', 'line\n'.repeat(30_000), 'files.unread'],
  ])('counts a file as read only if its attachment is complete (attached %s)', async (_, content, failureKind) => {
    const app = await startWithFile([overwriteReply, doneReply], { files: { 'a.txt': content } });
    const references = [{ id: 'a', kind: 'file', path: './a.txt', name: 'a.txt' }];
    const turn = await app.runTurn('Rewrite', { draft: { references } });
    expect([turn.calls[0].status, getLastFailureKind(turn)]).toEqual([
      failureKind ? 'error' : 'completed',
      failureKind,
    ]);
  });

  it('paginates a read to fit a small context window', async () => {
    const app = await startWithFile([readReply, doneReply], {
      files: { 'a.txt': 'a line of the file\n'.repeat(1900) },
      settings: { permissionMode: 'auto-approve', contextWindow: 40_000 },
    });
    const [{ result }] = (await app.runTurn('Read')).calls;
    expect(result).not.toContain('omitted');
    expect(result).toMatch(/More: offset=\d+]$/);
  });
});

it('an edit never marks an unread character as seen, and keeps a fully read file fully seen', () => {
  const indexArbitrary = fc.nat(12);
  fc.assert(
    fc.property(
      indexArbitrary,
      indexArbitrary,
      indexArbitrary,
      indexArbitrary,
      fc.stringMatching(/^[A-Z]{0,5}$/),
      (seenStart, seenEnd, start, length, insertedText) => {
        const before = 'abcdefghijkl';
        const after = before.slice(0, start) + insertedText + before.slice(start + length);
        const getSeenText = (range) =>
          computeReadRanges(
            [
              { type: 'read', path: 'a', version: '1', ranges: [range] },
              { type: 'edit', path: 'a', version: '2', baseVersion: '1', ...findEditedRange(before, after) },
            ],
            '2',
          )
            .map((seenRange) => after.slice(...seenRange))
            .join('');
        const getLowercase = (text) => text.replace(/[A-Z]/g, '');
        expect(getLowercase(getSeenText([seenStart, seenEnd]))).toBe(
          [...before.slice(seenStart, seenEnd)].filter((letter) => after.includes(letter)).join(''),
        );
        expect(getSeenText([0, before.length])).toBe(after);
      },
    ),
    getPropertyRunOptions(500),
  );
});
