import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Documents } from '../../../src/ports/documents';
import { createNodeFiles } from '../../../src/adapters/files/node-files';
import { createTempDirectory } from '../../support/temp';

/** `typeText` is undefined for a host without an editor. */
type DocumentsFixture = { documents: Documents; typeText?(path: string, text: string): unknown };

const encodeUtf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

/** What the files adapter relies on in the editor, seen through that adapter. */
export function defineDocumentsContract(open: () => DocumentsFixture) {
  const createFixture = async (content) => {
    const { documents, typeText } = open();
    const path = join(await createTempDirectory({ 'a.txt': content }), 'a.txt');
    const files = createNodeFiles(documents);
    const replaceText = (from, to) =>
      files.readFile(path).andThen(({ text, version }) => files.writeFile(path, text.replace(from, to), version));
    return { documents, typeText, path, files, replaceText };
  };

  it.each([
    ['UTF-8', (text) => Buffer.from(text)],
    ['UTF-8 with a BOM', (text) => Buffer.from(`\uFEFF${text}`)],
    ['UTF-16 LE', encodeUtf16],
    ['UTF-16 BE', (text) => encodeUtf16(text).swap16()],
  ])('keeps %s and mixed line endings', async (_, encode) => {
    const { path, replaceText } = await createFixture(encode('中文 😀\r\nx = 1\nend'));
    (await replaceText('1', '2'))._unsafeUnwrap();
    expect(readFileSync(path).toString('hex')).toBe(encode('中文 😀\r\nx = 2\nend').toString('hex'));
  });

  it('detects the encoding of a file, and defaults to UTF-8', async () => {
    const { documents, path } = await createFixture('\uFEFFx');
    expect(await documents.detectEncoding(path)).toBe('utf8bom');
    expect(documents.getDefaultEncoding(join(path, '..'))).toBe('utf8');
  });

  it('moves a file to the trash if it has one, and otherwise keeps the file', async () => {
    const { documents, path, files } = await createFixture('x');
    const result = await files.removePath(path, 'trash');
    expect([result.isOk(), existsSync(path)]).toEqual([documents.hasTrash, !documents.hasTrash]);
  });

  it('refuses to write a file whose bytes the editor cannot decode', async () => {
    const bytes = Buffer.from('# \xd6\xd0\xce\xc4\nx = 1\n', 'latin1');
    const { path, replaceText } = await createFixture(bytes);
    expect((await replaceText('1', '2'))._unsafeUnwrapErr()).toEqual({
      kind: 'files.undecodable',
      params: { path, encoding: 'utf8' },
    });
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });

  it('edits the unsaved text, and leaves it on disk with the editor clean', async () => {
    const { documents, typeText, path, files, replaceText } = await createFixture('\uFEFFx = 1\n');
    if (!typeText) return expect(documents.listUnsaved()).toEqual([]);
    await typeText(path, '// mine\nx = 1\n');
    expect((await files.readFile(path))._unsafeUnwrap()).toMatchObject({
      text: '// mine\nx = 1\n',
      hasUnsavedChanges: true,
    });
    expect((await files.removePath(path, 'permanent'))._unsafeUnwrapErr().kind).toBe('files.unsaved');
    (await replaceText('1', '2'))._unsafeUnwrap();
    expect(readFileSync(path, 'utf8')).toBe('\uFEFF// mine\nx = 2\n');
    expect(documents.listUnsaved()).toEqual([]);
  });

  it('reads what a command wrote a moment ago, also in a file that was open', async () => {
    const { path, files, replaceText } = await createFixture('\uFEFFx = 1\n');
    (await replaceText('1', '2'))._unsafeUnwrap();
    writeFileSync(path, 'no BOM now: 3\n');
    expect((await files.readFile(path))._unsafeUnwrap().text).toBe('no BOM now: 3\n');
    (await replaceText('3', '4'))._unsafeUnwrap();
    expect(readFileSync(path, 'utf8')).toBe('no BOM now: 4\n');
  });
}
