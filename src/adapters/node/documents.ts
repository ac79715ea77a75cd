import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { attempt, once } from 'es-toolkit';
import { parse } from 'jsonc-parser';
import { hasNotebookExtension } from '../../domain/text/file-types';
import type { Documents } from '../../ports/documents';
import { readSmallFile } from '../disk/read-small-file';

const bomsByEncoding = { utf8bom: [0xef, 0xbb, 0xbf], utf16le: [0xff, 0xfe], utf16be: [0xfe, 0xff] };

/** VS Code looks for a NUL in this many bytes to detect a binary file. */
const binaryProbeByteCount = 512;

const findBomEncoding = (bytes: Uint8Array): string | undefined =>
  Object.entries(bomsByEncoding).find(([, bom]) => bom.every((byte, index) => bytes[index] === byte))?.[0];

const loadIconv = async () => (await import('iconv-lite')).default;

/** A BOM overrides `defaultEncoding`. Undefined if `bytes` are binary. */
export const decodeBytes = async (bytes: Uint8Array, defaultEncoding = 'utf8'): Promise<string | undefined> => {
  const encoding = findBomEncoding(bytes) ?? defaultEncoding;
  if (!encoding.startsWith('utf16') && bytes.subarray(0, binaryProbeByteCount).includes(0)) return undefined;
  return encoding.startsWith('utf8')
    ? new TextDecoder().decode(bytes)
    : (await loadIconv()).decode(Buffer.from(bytes), encoding);
};

const encodeText = async (text: string, encoding: string): Promise<Uint8Array> => {
  const content = encoding in bomsByEncoding ? `\uFEFF${text}` : text;
  return encoding.startsWith('utf8') ? Buffer.from(content) : (await loadIconv()).encode(content, encoding);
};

/** The values of `files.encoding`. iconv-lite also has `utf7` and `base64`, in which a diff would misrepresent a file. */
const editorEncodingPattern =
  /^(utf8(bom)?|utf16[lb]e|(windows|iso8859|cp)\d+|macroman|koi8[rut]+|gb(k|2312|18030)|big5(hkscs)?|shiftjis|euc(jp|kr))$/;

/** Like the editor, falls back to UTF-8 for an unknown encoding. */
const readWorkspaceEncoding = (rootPath: string): string => {
  const text = readSmallFile(join(rootPath, '.vscode', 'settings.json'))?.toString() ?? '';
  const [, settings] = attempt((): unknown => parse(text));
  const value = (Object(settings) as Record<string, unknown>)['files.encoding'];
  const encoding = typeof value === 'string' ? value.toLowerCase().replace(/[-_]/g, '') : '';
  return editorEncodingPattern.test(encoding) ? encoding : 'utf8';
};

/** Documents without an editor. A file without a BOM has the `files.encoding` of `rootPath/.vscode/settings.json`. */
export const createNodeDocuments = (rootPath: string): Documents => {
  const getDefaultEncoding = once(() => readWorkspaceEncoding(rootPath));
  const getFileEncoding = (path: string): string => (hasNotebookExtension(path) ? 'utf8' : getDefaultEncoding());
  return {
    listUnsaved: () => [],
    decode: (path, bytes) => decodeBytes(bytes, getFileEncoding(path)),
    encode: (path, text, encoding = getFileEncoding(path)) => encodeText(text, encoding),
    detectEncoding: async (path) => findBomEncoding(await readFile(path)) ?? getFileEncoding(path),
    getDefaultEncoding,
    hasTrash: true,
    moveToTrash: async (path) => (await import('trash')).default(path, { glob: false }),
  };
};
