import { readFile, realpath, stat, unlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { unescape } from 'node:querystring';
import { attempt, identity } from 'es-toolkit';
import { FailureError, throwFailure } from '../../domain/failure';
import { byteOrderMark, findUtf16Encoding, removeByteOrderMark } from '../../domain/text/byte-order-mark';
import type { MemoryStore } from '../../ports/memory-store';
import { catchFileErrors, ignoreErrors, ignoreNotFound } from '../disk/errors';
import { computeSha256, isStagedFileName, listEntryNames, writeFileAtomically } from '../disk/file-operations';
import { runWithDirectoryLock } from '../locks/directory-lock';

const maxFileBytes = 256 * 1024;

/** The name helps the user to find the file; the hash separates projects that have the same name. */
const getProjectFileName = (projectUri: string): string => {
  const name = unescape(projectUri.split(/[/:]/).findLast(Boolean) ?? '').replace(/[^\p{L}\p{N}]+/gu, '-');
  return `${[...name].slice(0, 40).join('')}-${computeSha256(projectUri).slice(0, 12)}.md`;
};

/** Includes the BOM. Throws on invalid bytes, since saving their replacement characters would destroy the text. */
const readMemoryFile = async (path: string): Promise<string> => {
  const stats = await ignoreNotFound(stat(path));
  if (!stats) return '';
  if (stats.size > maxFileBytes) throw new FailureError('memory.fileTooLarge', { path, limit: maxFileBytes / 1024 });
  const bytes = await readFile(path);
  const encoding = findUtf16Encoding(bytes) ?? 'utf-8';
  const [, text] = attempt(() => new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes));
  if (text === null) throw new FailureError('memory.encoding', { path });
  return text;
};

/** A killed window can leave a staged copy of `path`, which would keep a fact that the user deletes. */
const removeStagedCopies = async (path: string): Promise<void> => {
  for (const name of await listEntryNames(dirname(path)))
    if (isStagedFileName(name) && name.startsWith(`.${basename(path)}.`)) await unlink(join(dirname(path), name));
};

export const createDiskMemoryStore = (dataDirectory: string): MemoryStore => {
  const directory = join(dataDirectory, 'memory');
  const getPath: MemoryStore['getPath'] = (projectUri) =>
    projectUri === null ? join(directory, 'global.md') : join(directory, 'projects', getProjectFileName(projectUri));

  return {
    getPath,
    readText: (projectUri) =>
      catchFileErrors(directory, () => readMemoryFile(getPath(projectUri))).map(removeByteOrderMark),
    updateText: (projectUri, transform) =>
      catchFileErrors(directory, () =>
        runWithDirectoryLock(join(directory, '.memory.lock'), async () => {
          // A rename onto a symbolic link, as into a dotfiles repository, would replace the link.
          const path = (await ignoreNotFound(realpath(getPath(projectUri)))) ?? getPath(projectUri);
          const text = await readMemoryFile(path);
          const newText = transform(removeByteOrderMark(text)).match(identity, throwFailure);
          await writeFileAtomically(path, (text.startsWith(byteOrderMark) ? byteOrderMark : '') + newText);
          await ignoreErrors(removeStagedCopies(path));
        }),
      ),
  };
};
