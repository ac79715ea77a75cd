import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Files } from '../../../src/ports/files';
import type { FileTree } from '../../support/directories';

export function defineFilesContract(open: (tree: FileTree) => Promise<{ files: Files; root: string }>) {
  const createFixture = async (tree: FileTree) => {
    const { files, root } = await open(tree);
    const getPath = (path) => join(root, path);
    const readFile = async (path) => (await files.readFile(getPath(path)))._unsafeUnwrap();
    const listNames = async (path = '.') =>
      (await files.listDirectory(getPath(path)))
        ._unsafeUnwrap()
        .map(({ name }) => name)
        .sort();
    return { files, root, getPath, readFile, listNames };
  };
  const getFailureKind = async (task) => (await task)._unsafeUnwrapErr().kind;

  it('reads text without its BOM, and with its line endings', async () => {
    const { files, readFile } = await createFixture({ '我的 文件.txt': '\uFEFF中文\r\nb\n' });
    expect(await readFile('我的 文件.txt')).toEqual({
      text: '中文\r\nb\n',
      version: files.computeVersion('中文\r\nb\n'),
      hasUnsavedChanges: false,
    });
    expect((await files.decodeText(Buffer.from('\uFEFFé')))._unsafeUnwrap()).toBe('é');
  });

  it('reports why a path cannot be read', async () => {
    const { files, getPath } = await createFixture({ 'a/b.bin': new Uint8Array([1, 0, 0, 2, 0, 0]) });
    expect(await getFailureKind(files.readFile(getPath('gone')))).toBe('files.notFound');
    expect(await getFailureKind(files.readFile(getPath('a')))).toBe('files.isFolder');
    expect(await getFailureKind(files.readFile(getPath('a/b.bin')))).toBe('files.binary');
    expect(await getFailureKind(files.readBytes(getPath('a/b.bin'), 5))).toBe('files.tooLarge');
    expect(await getFailureKind(files.listDirectory(getPath('a/b.bin')))).toBe('files.notFolder');
    expect([...(await files.readBytes(getPath('a/b.bin'), 6))._unsafeUnwrap()]).toEqual([1, 0, 0, 2, 0, 0]);
  });

  it('refuses a text of too many lines, however few its bytes', async () => {
    const { files, getPath } = await createFixture({ 'a.txt': '\n'.repeat(5_000_001) });
    expect(await getFailureKind(files.readFile(getPath('a.txt')))).toBe('files.tooManyLines');
  });

  it('describes files, directories and what is not there', async () => {
    const { files, root, getPath } = await createFixture({ 'a/b.txt': 'four' });
    expect((await files.readStat(getPath('a/b.txt')))._unsafeUnwrap()).toMatchObject({
      type: 'file',
      size: 4,
      isSymbolicLink: false,
    });
    expect((await files.readStat(getPath('a/b.txt/c')))._unsafeUnwrap()).toBeUndefined();
    expect((await files.listDirectory(root))._unsafeUnwrap()).toEqual([
      { name: 'a', type: 'directory', isSymbolicLink: false },
    ]);
  });

  it('tells paths in the workspace from paths outside it', async () => {
    const { files, root, getPath } = await createFixture({ 'a.txt': '' });
    const roots = [{ uri: '', name: 'w', alias: 'w', path: root }];
    const expected = { label: 'b/c', path: getPath('b/c'), realPath: getPath('b/c'), inside: true };
    expect((await files.resolvePath('./x/../b/c', roots))._unsafeUnwrap()).toEqual(expected);
    expect((await files.resolvePath('../b', roots))._unsafeUnwrap()).toMatchObject({
      label: getPath('../b'),
      inside: false,
    });
  });

  it('keeps the newer text when a write is based on a stale read', async () => {
    const { files, getPath, readFile } = await createFixture({ 'b.txt': '' });
    const firstVersion = (await files.writeFile(getPath('new/deep/a.txt'), 'one', null))._unsafeUnwrap();
    (await files.writeFile(getPath('new/deep/a.txt'), 'two', firstVersion))._unsafeUnwrap();
    expect(await getFailureKind(files.writeFile(getPath('new/deep/a.txt'), 'three', firstVersion))).toBe(
      'files.changed',
    );
    expect(await getFailureKind(files.writeFile(getPath('new/deep/a.txt'), 'three', null))).toBe('files.exists');
    expect(await getFailureKind(files.writeFile(getPath('gone.txt'), 'three', firstVersion))).toBe('files.changed');
    expect((await readFile('new/deep/a.txt')).text).toBe('two');
  });

  it('writes, moves and deletes in one step', async () => {
    const { files, getPath, readFile, listNames } = await createFixture({ a: '1', b: '2', 'c/d': '3' });
    const result = await files.applyChanges([
      { type: 'write', path: getPath('a'), text: 'one', expectedVersion: files.computeVersion('1') },
      { type: 'move', path: getPath('a'), destination: getPath('e/a') },
      { type: 'delete', path: getPath('b'), expectedVersion: files.computeVersion('2') },
      { type: 'move', path: getPath('c'), destination: getPath('f') },
    ]);
    result._unsafeUnwrap();
    expect([await listNames(), await listNames('e')]).toEqual([['e', 'f'], ['a']]);
    expect([(await readFile('e/a')).text, (await readFile('f/d')).text]).toEqual(['one', '3']);
  });

  it('changes nothing if the last change cannot be made', async () => {
    const { files, getPath, readFile, listNames } = await createFixture({ a: '1', b: '2', 'c/d': '3' });
    const failingChangesByKind = {
      'files.changed': { type: 'delete', path: getPath('b'), expectedVersion: files.computeVersion('old') },
      'files.exists': { type: 'move', path: getPath('c'), destination: getPath('b') },
      'files.intoItself': { type: 'move', path: getPath('c'), destination: getPath('c/inner') },
      'files.notFound': { type: 'move', path: getPath('gone'), destination: getPath('z') },
      'files.isFolder': { type: 'delete', path: getPath('c') },
      'files.notFolder': { type: 'write', path: getPath('b/under-a-file'), text: '', expectedVersion: null },
    } as const;
    for (const [kind, lastChange] of Object.entries(failingChangesByKind)) {
      const result = files.applyChanges([
        { type: 'write', path: getPath('a'), text: 'one', expectedVersion: files.computeVersion('1') },
        { type: 'write', path: getPath('new/file'), text: 'new', expectedVersion: null },
        lastChange,
      ]);
      expect([await getFailureKind(result), await listNames(), (await readFile('a')).text]).toEqual([
        kind,
        ['a', 'b', 'c'],
        '1',
      ]);
    }
  });

  it('removes a directory recursively', async () => {
    const { files, getPath, listNames } = await createFixture({ 'a/b/c': '', ab: '' });
    (await files.removePath(getPath('a'), 'permanent'))._unsafeUnwrap();
    expect(await listNames()).toEqual(['ab']);
    expect(await getFailureKind(files.removePath(getPath('a'), 'permanent'))).toBe('files.notFound');
  });
}
