import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createSnapshotPorts } from '../../src/adapters/snapshots';
import { createFakeDocuments } from '../../src/adapters/fakes/documents';
import { computeTransitions } from '../../src/domain/snapshot/snapshot';
import { writeFiles } from '../support/directories';
import { startScanWorker } from '../support/snapshots';
import { createTempDirectory } from '../support/temp';
import { commitAll, computeSha256, readDirectoryTree } from '../support/undo';

const quotaBytes = 2 ** 30;
const unwrapResult = async (asyncResult) => (await asyncResult)._unsafeUnwrap({ withStackTrace: true });
const invertTransitions = (edits) => edits.map(({ label, before, after }) => ({ label, before: after, after: before }));

async function openSnapshots(kind, files = {}) {
  const [root, dataDirectory] = [await createTempDirectory(files), await createTempDirectory()];
  const ports = createSnapshotPorts(dataDirectory, createFakeDocuments(), startScanWorker);
  const snapshots = kind === 'on disk' ? ports.snapshots : ports.createInMemorySnapshots();
  onTestFinished(snapshots.close);
  const scope = { chatId: 'chat', turnId: 'turn', roots: [{ uri: 'file:///p', name: 'p', alias: 'p', path: root }] };
  const collectChangesDuring = async (operation: () => void) => {
    const scan = await unwrapResult(snapshots.beginScan(scope, quotaBytes, () => {}));
    operation();
    const edits = await unwrapResult(scan.collectChanges());
    await scan.close();
    return edits;
  };
  const listChangedDuring = async (operation) =>
    (await collectChangesDuring(operation)).map(({ label }) => label).sort();
  return { root, store: join(dataDirectory, 'snapshoots'), snapshots, scope, collectChangesDuring, listChangedDuring };
}

describe.each(['on disk', 'in memory'])('Snapshots %s', (kind) => {
  it('restores what it saved, and stops at a file that has changed again', async () => {
    const { root, snapshots, scope } = await openSnapshots(kind, { 'Dir/文 件': 'old' });
    const [before, displayPaths] = [readDirectoryTree(root), ['Dir/文 件', 'new/deep/file']];
    const saved = await unwrapResult(snapshots.captureStates(scope, displayPaths));
    writeFiles(root, { 'Dir/文 件': 'new', 'new/deep/file': 'x' });
    const edits = computeTransitions(
      saved.statesByPath,
      (await unwrapResult(snapshots.captureStates(scope, displayPaths))).statesByPath,
    );
    await unwrapResult(snapshots.restoreFiles(scope, invertTransitions(edits)));
    expect(readDirectoryTree(root)).toEqual(before);

    writeFiles(root, { 'Dir/文 件': 'mine' });
    expect(await snapshots.restoreFiles(scope, edits)).toMatchObject({ error: { kind: 'undo.changedMeanwhile' } });
    expect(readdirSync(join(root, 'Dir')).map((name) => readFileSync(join(root, 'Dir', name), 'utf8'))).toEqual([
      'mine',
    ]);
  });

  it('reports the SHA-256 of a file, and stores its content only in captureStates', async () => {
    const { snapshots, scope } = await openSnapshots(kind, { a: 'content' });
    const { statesByPath } = await unwrapResult(snapshots.readStates(scope, ['a', 'missing']));
    const state = statesByPath.get('a');
    expect(state).toMatch(new RegExp(`^[0-7]+:${computeSha256('content')}$`));
    expect(statesByPath.get('missing')).toBe('absent');
    expect(await snapshots.readContent(scope, state)).toMatchObject({ error: { kind: 'undo.noCopy' } });
    await unwrapResult(snapshots.captureStates(scope, ['a']));
    expect(String(await unwrapResult(snapshots.readContent(scope, state)))).toBe('content');
  });

  it('keeps a separate journal for each turn, and another chat’s data when a chat is deleted', async () => {
    const { snapshots, scope } = await openSnapshots(kind);
    const scopes = [scope, { ...scope, turnId: 'other' }, { ...scope, chatId: 'other' }];
    const state = `644:${computeSha256('shared')}`;
    for (const [index, turnScope] of scopes.entries()) {
      await unwrapResult(snapshots.storeContent(turnScope, Buffer.from('shared'), state));
      const edits = [{ label: 'a', before: state, after: 'absent' }];
      await unwrapResult(snapshots.recordEntry(turnScope, { id: String(index), by: 'tool', edits }));
    }
    const listEntryIds = async (turnScope) =>
      (await unwrapResult(snapshots.loadSnapshot(turnScope)))?.entries.map(({ id }) => id);
    expect(await Promise.all(scopes.map(listEntryIds))).toEqual([['0'], ['1'], ['2']]);
    await unwrapResult(snapshots.deleteChatSnapshots(['chat']));
    expect(await Promise.all(scopes.map(listEntryIds))).toEqual([undefined, undefined, ['2']]);
    expect(String(await unwrapResult(snapshots.readContent(scopes[2], state)))).toBe('shared');
  });

  it('can capture an existing or missing file, but not a directory', async () => {
    const { snapshots, scope } = await openSnapshots(kind, { 'dir/a': 'a' });
    expect(await snapshots.canCapture(scope, ['dir/a', 'new'])).toBe(true);
    expect(await snapshots.canCapture(scope, ['dir/a', 'dir'])).toBe(false);
    expect(await snapshots.canCapture(scope, ['../a'])).toBe(false);
  });

  it('removes the temporary file of an interrupted restore, and nothing else', async () => {
    const getTempName = (name) => `.deepseek-${computeSha256(name).slice(0, 12)}.tmp`;
    const { root, snapshots, scope } = await openSnapshots(kind, {
      a: 'a',
      [getTempName('a')]: 'half',
      [getTempName('b')]: 'half',
    });
    await unwrapResult(snapshots.removeTempFiles(scope, ['a']));
    expect(readdirSync(root).sort()).toEqual([getTempName('b'), 'a']);
  });

  it.each(['../a', 'a/../../b', ''])('rejects the display path "%s"', async (label) => {
    const { snapshots, scope } = await openSnapshots(kind);
    expect(await snapshots.captureStates(scope, [label])).toMatchObject({ error: { kind: 'undo.badLabel' } });
  });

  it('keeps a turn’s journal and contents until its chat is deleted', async () => {
    const { snapshots, scope } = await openSnapshots(kind);
    const after = await unwrapResult(snapshots.storeContent(scope, Buffer.from('kept'), `644:${computeSha256('')}`));
    const entry = { id: 'e', by: 'revert', edits: [{ label: 'a', before: 'absent', after }] } as const;
    await unwrapResult(snapshots.recordEntry(scope, { ...entry, open: true }));
    await unwrapResult(snapshots.recordEntry(scope, entry));
    expect(await unwrapResult(snapshots.loadSnapshot(scope))).toEqual({ roots: ['file:///p'], entries: [entry] });
    expect(String(await unwrapResult(snapshots.readContent(scope, after)))).toBe('kept');
    await unwrapResult(snapshots.deleteChatSnapshots(['chat']));
    expect(await unwrapResult(snapshots.loadSnapshot(scope))).toBeUndefined();
    expect(await snapshots.readContent(scope, after)).toMatchObject({ error: { kind: 'undo.noCopy' } });
  });

  it.each(['with Git', 'without Git'])(
    'detects changes %s, but not in ignored files or build output',
    async (gitMode) => {
      const projects = { 'web/package.json': '{}', 'app/App.csproj': '', 'rust/Cargo.toml': '' };
      const { root, listChangedDuring } = await openSnapshots(kind, {
        ...projects,
        '.gitignore': '*.log\n!keep.log\n',
        'sub/.gitignore': 'x/',
      });
      if (gitMode === 'with Git') commitAll(root);
      const includedPaths = ['bin/tool.sh', 'dist/a', 'keep.log', 'x/a'];
      const excludedPaths = [
        'a.log',
        'sub/x/a',
        'web/dist/a',
        'web/node_modules/a',
        'app/bin/a',
        'app/obj/a',
        'rust/target/a',
      ];
      const displayPaths = await listChangedDuring(() =>
        writeFiles(root, Object.fromEntries([...includedPaths, ...excludedPaths].map((path) => [path, '1']))),
      );
      expect(displayPaths).toEqual([...includedPaths, 'bin', 'dist', 'x'].sort());
    },
  );

  it('does not report an unignored file as new', async () => {
    const { root, listChangedDuring } = await openSnapshots(kind, { '.gitignore': '.env\n', '.env': 'secret' });
    expect(await listChangedDuring(() => writeFiles(root, { '.gitignore': '# Nothing\n' }))).toEqual(['.gitignore']);
  });

  it('names the files that changed since a given time', async () => {
    const { root, snapshots, scope } = await openSnapshots(kind, { a: '1', b: '1', c: '1' });
    const listChanged = (since, knownStates = new Map()) =>
      unwrapResult(snapshots.listChangedPaths(scope.roots, { since, now: since + 1, knownStates }));
    const start = Date.now() + 1000;
    expect(await listChanged(start)).toEqual([]);
    writeFiles(root, { a: '22', own: '1' });
    rmSync(join(root, 'b'));
    expect(
      (await listChanged(start, (await unwrapResult(snapshots.readStates(scope, ['own']))).statesByPath)).sort(),
    ).toEqual(['a', 'b']);
  });
});

describe('Snapshots in memory', () => {
  it('writes nothing to the data directory, and only detects a command’s changes', async () => {
    const { root, store, snapshots, scope } = await openSnapshots('in memory', { a: 'one', b: 'two' });
    const before = (await unwrapResult(snapshots.captureStates(scope, ['a']))).statesByPath;
    await unwrapResult(snapshots.beginWrite(scope, { entryId: '1', labels: ['a'], before }));
    const scan = await unwrapResult(snapshots.beginScan(scope, quotaBytes, () => {}));
    writeFiles(root, { b: 'changed' });
    const edits = await unwrapResult(scan.collectChanges());
    await unwrapResult(snapshots.recordEntry(scope, { id: '1', by: 'tool', edits }));
    await scan.saveCheckpoint();
    expect(readdirSync(dirname(store))).toEqual([]);
    await scan.close();
    await unwrapResult(snapshots.finishTurn(scope, quotaBytes));
    expect(scan.isDetectionOnly).toBe(true);
    expect(edits).toMatchObject([{ label: 'b' }]);
    expect(await snapshots.readContent(scope, edits[0].before)).toMatchObject({ error: { kind: 'undo.noCopy' } });
    await snapshots.close();
    expect(readdirSync(dirname(store))).toEqual([]);
  });

  it('stores at most 256 MiB, counts identical content once, and frees it when its chat is deleted', async () => {
    const { snapshots, scope } = await openSnapshots('in memory', { a: 'content' });
    const storeBytes = (bytes) => snapshots.storeContent(scope, bytes, `644:${computeSha256('')}`);
    for (const bytes of [Buffer.from('1'), Buffer.from('1'), Buffer.alloc(2 ** 28 - 1)])
      await unwrapResult(storeBytes(bytes));
    expect(await storeBytes(Buffer.from('2'))).toMatchObject({ error: { kind: 'undo.memoryFull' } });
    expect(await snapshots.canCapture(scope, ['a'])).toBe(false);
    await unwrapResult(snapshots.deleteChatSnapshots(['chat']));
    expect(await snapshots.canCapture(scope, ['a'])).toBe(true);
  });
});

describe('Snapshots on disk', () => {
  it('detects a rewrite with the same size and mtime, and ignores a change of mtime only', async () => {
    const { root, snapshots, scope, collectChangesDuring } = await openSnapshots('on disk', { a: 'one', b: 'one' });
    const edits = await collectChangesDuring(() => {
      const { atime, mtime } = statSync(join(root, 'a'));
      writeFiles(root, { a: 'two', b: 'one' });
      utimesSync(join(root, 'a'), atime, mtime);
    });
    expect(edits).toMatchObject([{ label: 'a' }]);
    expect(String(await unwrapResult(snapshots.readContent(scope, edits[0].before)))).toBe('one');
  });

  it('reads no unchanged file a second time, also in a new thread', async () => {
    const { store, snapshots, collectChangesDuring } = await openSnapshots('on disk', { a: 'one' });
    const poolPath = join(store, '.pool-v1', computeSha256('one').slice(0, 2), computeSha256('one').slice(2));
    // A cached stat is trusted only once it is older than the timestamp granularity. A second read would repair the
    // copy.
    await expect
      .poll(async () => {
        await collectChangesDuring(() => appendFileSync(poolPath, '!'));
        await snapshots.close();
        await collectChangesDuring(() => {});
        return readFileSync(poolPath, 'utf8');
      })
      .toContain('!');
  });

  it('repairs a copy that a crash truncated', async () => {
    const { root, store, snapshots, scope, collectChangesDuring } = await openSnapshots('on disk', { a: 'whole' });
    writeFiles(join(store, '.pool-v1', computeSha256('whole').slice(0, 2)), {
      [computeSha256('whole').slice(2)]: 'wh',
    });
    await unwrapResult(
      snapshots.restoreFiles(scope, invertTransitions(await collectChangesDuring(() => rmSync(join(root, 'a'))))),
    );
    expect(readFileSync(join(root, 'a'), 'utf8')).toBe('whole');
  });

  it('never enters an ignored directory', async () => {
    const { root, listChangedDuring } = await openSnapshots('on disk', {
      '.gitignore': 'logs/',
      'logs/a': '',
      'node_modules/a': '',
      'src/a': '',
    });
    const directories = ['logs', 'node_modules'].map((name) => join(root, name));
    // Listing a directory updates an atime that is older than its mtime.
    for (const directory of directories) utimesSync(directory, 1000, 2000);
    expect(await listChangedDuring(() => writeFiles(root, { 'src/a': '1' }))).toEqual(['src/a']);
    expect(directories.map((directory) => statSync(directory).atimeMs)).toEqual([1e6, 1e6]);
  });

  it('reads a journal whose last line a crash truncated', async () => {
    const { store, snapshots, scope } = await openSnapshots('on disk');
    await unwrapResult(snapshots.recordEntry(scope, { id: '1', by: 'tool', edits: [] }));
    appendFileSync(join(store, 'chat/.snapshot/turns/turn/journal.jsonl'), '\n{"version":1,"ro');
    await unwrapResult(snapshots.recordEntry(scope, { id: '2', by: 'tool', edits: [] }));
    expect((await unwrapResult(snapshots.loadSnapshot(scope))).entries.map(({ id }) => id)).toEqual(['1', '2']);
  });

  it('updates the chat’s mirror, and never deletes more than one chat', async () => {
    const { root, store, snapshots, scope } = await openSnapshots('on disk', { 'a/b': '1', c: '1' });
    await unwrapResult(snapshots.recordEntry(scope, { id: '1', by: 'tool', edits: [] }));
    await unwrapResult(snapshots.finishTurn(scope, quotaBytes));
    for (const name of ['a', 'c']) rmSync(join(root, name), { recursive: true });
    writeFiles(root, { a: '2', 'c/d': '2' });
    await unwrapResult(snapshots.finishTurn(scope, quotaBytes));
    for (const id of ['..', '.', '.pool-v1', 'chat/..']) await unwrapResult(snapshots.deleteChatSnapshots([id]));
    expect(['a', 'c/d'].map((name) => readFileSync(join(store, 'chat', name), 'utf8'))).toEqual(['2', '2']);
    expect(existsSync(join(store, '.pool-v1'))).toBe(true);
  });
});
