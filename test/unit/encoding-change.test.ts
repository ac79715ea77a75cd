import { okAsync } from 'neverthrow';
import { expect, it } from 'vitest';
import { reportEncodingChanges } from '../../src/application/snapshots/encoding-report';
import { findEncodingChange } from '../../src/domain/text/encoding-change';

const encodeUtf8 = (text: string) => Buffer.from(text);
const encodeUtf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const gbkBytes = Buffer.from('b4edcef3', 'hex');

it.each<[string, Buffer, Buffer, RegExp, boolean]>([
  ['an added BOM', encodeUtf8('a'), encodeUtf8('\uFEFFb'), /without a BOM to UTF-8 with a BOM/, false],
  ['a removed BOM', encodeUtf8('\uFEFF中'), encodeUtf8('中'), /with a BOM to UTF-8 without/, false],
  ['a new file with a BOM', encodeUtf8(''), encodeUtf8('\uFEFF{}'), /written as UTF-8 with a BOM/, false],
  ['UTF-16 rewritten as UTF-8', encodeUtf16('中'), encodeUtf8('中'), /from UTF-16LE/, false],
  ['UTF-8 rewritten as GBK', encodeUtf8('错误'), gbkBytes, /to a legacy encoding/, false],
  ['UTF-8 appended to GBK', gbkBytes, Buffer.concat([gbkBytes, encodeUtf8('中')]), /was appended/, false],
  ['GBK decoded as UTF-8', gbkBytes, encodeUtf8(`\uFEFF${gbkBytes.toString()}`), /U\+FFFD/, true],
  ['UTF-8 rewritten as ASCII', encodeUtf8('错误?'), encodeUtf8('???'), /replaced with "\?"/, true],
])('reports %s', (_name, before, after, pattern, isTextLost) =>
  expect(findEncodingChange(before, after)).toEqual({ description: expect.stringMatching(pattern), isTextLost }),
);

it.each<[string, Buffer, Buffer]>([
  ['a new UTF-8 file', encodeUtf8(''), encodeUtf8('中')],
  ['Chinese text added to an ASCII file', encodeUtf8('a'), encodeUtf8('a中')],
  ['an edit that keeps the BOM', encodeUtf8('\uFEFFa'), encodeUtf8('\uFEFFb?')],
  ['an edit that keeps GBK', gbkBytes, Buffer.concat([gbkBytes, gbkBytes])],
  ['an existing U+FFFD', encodeUtf8('\uFFFDa'), encodeUtf8('\uFFFDb')],
  ['an emptied file', encodeUtf16('a'), encodeUtf8('')],
  ['a binary file', Buffer.from([0, 0xc0]), encodeUtf8('\uFFFD')],
])('ignores %s', (_name, before, after) => expect(findEncodingChange(before, after)).toBeUndefined());

it('checks existing files first, and names the files past its limits', async () => {
  const contentsByState = {
    absent: encodeUtf8(''),
    '644:plain': encodeUtf8('a'),
    '644:bom': encodeUtf8('\uFEFFa'),
    '644:large': Buffer.alloc(8 * 1024 * 1024 + 1),
  };
  const dependencies = { snapshotService: { readContent: (_scope, state) => okAsync(contentsByState[state]) } };
  const report = await reportEncodingChanges(dependencies, {}, [
    ...Array.from({ length: 1998 }, (_, index) => ({ label: `${index}.txt`, before: 'absent', after: '644:plain' })),
    { label: 'bom.txt', before: '644:plain', after: '644:bom' },
    { label: 'large.txt', before: '644:plain', after: '644:large' },
    { label: 'unread.txt', before: 'unread:1-1', after: '644:plain' },
    { label: 'deleted.txt', before: '644:plain', after: 'absent' },
  ]);
  expect(report).toMatch(/- bom\.txt: .*3 written file\(s\) was not checked.*: large\.txt, unread\.txt, 1997\.txt$/s);
});
