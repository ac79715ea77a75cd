import { memoize } from 'es-toolkit';
import { ok, okAsync, ResultAsync } from 'neverthrow';
import { limitConcurrency } from '../../domain/concurrency';
import { fail, failAsync, type AsyncResult, type Failure } from '../../domain/failure';
import { normalizeLineEndings } from '../../domain/patch/lines';
import type { Clock } from '../../ports/clock';
import type { Files, FileStat } from '../../ports/files';
import { listSortedEntries, type PathEntry } from './directory-entries';

export type ScanCacheDependencies = Readonly<{
  files: Pick<Files, 'readStat' | 'readBytes' | 'decodeText' | 'listDirectory'>;
  clock: Clock;
}>;

/** The disk access of one scan. Every path that it is given invalidates the scan's result when it changes. */
export type ScanReader = Readonly<{
  readStat(path: string): Promise<FileStat | undefined>;
  listEntries(directory: string): Promise<readonly PathEntry[]>;
  /** Reads the saved text, with LF line endings. A failure refers to the file as `name`. */
  readText(path: string, name: string, maxBytes: number): AsyncResult<string>;
}>;

/** Returns the cached result under `key`, or the result of `scan` if a path that it read has changed. */
type ScanCache<Value> = (key: string, scan: (reader: ScanReader) => Promise<Value>) => Promise<Value>;

/** A path that was modified this recently can change again without a new timestamp. FAT has the coarsest resolution. */
const timestampResolutionMs = 2000;

const formatSignature = (stat: FileStat | undefined): string => (stat ? `${stat.size} ${stat.modifiedAt}` : '');

/** Detects, for example, GBK decoded as UTF-8, which would send corrupted instructions to the model. */
const hasDecodingErrors = (bytes: Uint8Array, decodedText: string): boolean =>
  decodedText.includes('\uFFFD') && !Buffer.from(bytes).includes('\uFFFD');

/** Every turn uses every scan, so an unchanged one costs a single batch of parallel `readStat` calls. */
export const createScanCache = <Value>({ files, clock }: ScanCacheDependencies): ScanCache<Value> => {
  const scansByKey = new Map<string, Readonly<{ value: Value; signaturesByPath: ReadonlyMap<string, string> }>>();
  const textsByPath = new Map<string, Readonly<{ text: string; signature: string }>>();
  const readStat = (path: string): Promise<FileStat | undefined> => files.readStat(path).unwrapOr(undefined);
  const readBytes = limitConcurrency(([path, maxBytes]: [string, number]) => files.readBytes(path, maxBytes));

  const readText = (path: string, stat: FileStat | undefined, name: string, maxBytes: number): AsyncResult<string> => {
    if (stat && stat.size > maxBytes) return failAsync('instructions.tooLarge', { name, limit: maxBytes / 1024 });
    const signature = formatSignature(stat);
    const cachedText = textsByPath.get(path);
    if (cachedText?.signature === signature) return okAsync(cachedText.text);
    return readBytes([path, maxBytes])
      .andThen((bytes) => files.decodeText(bytes, path).map((decodedText) => ({ bytes, decodedText })))
      .mapErr((): Failure => ({ kind: 'instructions.unreadable', params: { name } }))
      .andThen(({ bytes, decodedText }) =>
        hasDecodingErrors(bytes, decodedText)
          ? fail('instructions.encoding', { name })
          : ok(normalizeLineEndings(decodedText).trimEnd()),
      )
      .andTee((text) => textsByPath.set(path, { text, signature }));
  };

  const isUnchanged = async (signaturesByPath: ReadonlyMap<string, string>): Promise<boolean> => {
    const comparisons = [...signaturesByPath].map(
      async ([path, signature]) => formatSignature(await readStat(path)) === signature,
    );
    return (await Promise.all(comparisons)).every(Boolean);
  };

  return async (key, scan) => {
    const cachedScan = scansByKey.get(key);
    if (cachedScan && (await isUnchanged(cachedScan.signaturesByPath))) return cachedScan.value;
    scansByKey.delete(key);

    const signaturesByPath = new Map<string, string>();
    const maxCacheableTime = clock.getTime() - timestampResolutionMs;
    let isCacheable = true;
    const recordStat = memoize(async (path: string) => {
      const stat = await readStat(path);
      signaturesByPath.set(path, formatSignature(stat));
      if (stat && stat.modifiedAt > maxCacheableTime) isCacheable = false;
      return stat;
    });
    const value = await scan({
      readStat: recordStat,
      listEntries: memoize(async (directory: string) => {
        const [entries] = await Promise.all([listSortedEntries(files, directory), recordStat(directory)]);
        return entries;
      }),
      readText: (path, name, maxBytes) =>
        ResultAsync.fromSafePromise(recordStat(path))
          .andThen((stat) => readText(path, stat, name, maxBytes))
          // A change of permissions or of the editor's encoding setting can fix it without changing the signature.
          .orTee(({ kind }) => (isCacheable &&= kind === 'instructions.tooLarge')),
    });
    if (isCacheable) scansByKey.set(key, { value, signaturesByPath });
    return value;
  };
};
