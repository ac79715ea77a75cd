import { Result } from 'neverthrow';
import { findUtf16Encoding } from './byte-order-mark';

/** `legacy` is any encoding without a BOM that is not valid UTF-8, such as GBK. */
type Encoding = 'ascii' | 'utf-8' | 'utf-8-bom' | 'utf-16le' | 'utf-16be' | 'legacy' | 'binary';

export type EncodingChange = Readonly<{ description: string; isTextLost: boolean }>;

const namesByEncoding: Record<Encoding, string> = {
  ascii: 'UTF-8 without a BOM',
  'utf-8': 'UTF-8 without a BOM',
  'utf-8-bom': 'UTF-8 with a BOM',
  'utf-16le': 'UTF-16LE',
  'utf-16be': 'UTF-16BE',
  legacy: 'a legacy encoding such as GBK',
  binary: 'UTF-16 without a BOM, or binary data',
};

/** The cmdlets and .NET methods that write text, a script that may call them, or a redirection to a file. */
const textWriterPattern =
  /\b(?:(?:Set|Add)-Content|Out-File|Export-Csv|Tee-Object|sc|ac|epcsv|tee)\b|(?:Write|Append)All|StreamWriter|\.Save\(|\.ps1\b|>(?![>&]|\s*\$null)/i;

export const canWriteText = (powerShellLine: string): boolean => textWriterPattern.test(powerShellLine);

const decodeStrictUtf8 = Result.fromThrowable((bytes: Uint8Array) =>
  new TextDecoder('utf-8', { fatal: true }).decode(bytes),
);

const startsWithBytes = (bytes: Uint8Array, prefix: Uint8Array | readonly number[]): boolean =>
  prefix.every((byte, index) => bytes[index] === byte);

const detectEncoding = (bytes: Uint8Array): Encoding => {
  const utf16Encoding = findUtf16Encoding(bytes);
  if (utf16Encoding) return utf16Encoding;
  if (bytes.includes(0)) return 'binary';
  if (startsWithBytes(bytes, [0xef, 0xbb, 0xbf])) return 'utf-8-bom';
  const text = decodeStrictUtf8(bytes).unwrapOr(undefined);
  if (text === undefined) return 'legacy';
  return text.length === bytes.length ? 'ascii' : 'utf-8';
};

/** A legacy file is decoded with a single-byte encoding, so that its own bytes do not count as U+FFFD. */
const countCharacter = (bytes: Uint8Array, encoding: Encoding, character: string): number => {
  const decoderName = encoding === 'legacy' ? 'latin1' : encoding.startsWith('utf-16') ? encoding : 'utf-8';
  return new TextDecoder(decoderName).decode(bytes).split(character).length - 1;
};

/** Compares a file's contents around a command. `before` is empty for a new file. */
export const findEncodingChange = (before: Uint8Array, after: Uint8Array): EncodingChange | undefined => {
  const newEncoding = detectEncoding(after);
  const newName = namesByEncoding[newEncoding];
  if (before.length === 0) {
    const hasBom = ['utf-8-bom', 'utf-16le', 'utf-16be'].includes(newEncoding);
    return hasBom ? { description: `written as ${newName}`, isTextLost: false } : undefined;
  }
  const oldEncoding = detectEncoding(before);
  if (oldEncoding === 'binary' || after.length === 0) return undefined;
  const oldName = namesByEncoding[oldEncoding];
  const isCharacterCountIncreased = (character: string): boolean =>
    countCharacter(after, newEncoding, character) > countCharacter(before, oldEncoding, character);

  if (newEncoding !== 'binary' && oldEncoding !== 'ascii' && isCharacterCountIncreased('\uFFFD'))
    return { description: `was ${oldName}; characters were replaced with U+FFFD`, isTextLost: true };
  if (newEncoding === 'ascii' && ['utf-8', 'legacy'].includes(oldEncoding) && isCharacterCountIncreased('?'))
    return { description: `was ${oldName}; non-ASCII characters were replaced with "?"`, isTextLost: true };
  if (oldEncoding === 'legacy' && startsWithBytes(after, before)) {
    const appendedEncoding = detectEncoding(after.subarray(before.length));
    if (appendedEncoding !== 'ascii' && appendedEncoding !== 'legacy')
      return { description: `is ${oldName}, but ${namesByEncoding[appendedEncoding]} was appended`, isTextLost: false };
  }
  // ASCII is a subset of UTF-8 and of the legacy encodings.
  const isAsciiSubset = [oldEncoding, newEncoding].sort().join() === 'ascii,legacy';
  return oldName === newName || isAsciiSubset
    ? undefined
    : { description: `changed from ${oldName} to ${newName}`, isTextLost: false };
};
