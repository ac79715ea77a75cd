import { memoize } from 'es-toolkit';
import { unzipSync, Zip, ZipPassThrough } from 'fflate';
import { deflate } from 'libdeflate';
import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { isExecutable } from './native-packages.ts';

const unixOsCode = 3;
const regularFileMode = 0o100000;
export const maxCompressionLevel = 12;

/** The packages of all targets have the same bundles, so each is compressed once. */
const compressContent = memoize(
  ({ content, level }: { content: Uint8Array; level: number }) => new Uint8Array(deflate(content, level)),
  { getCacheKey: ({ content, level }) => `${level} ${hash('sha256', content)}` },
);

class DeflateEntry extends ZipPassThrough {
  level = maxCompressionLevel;
  override compression = 8;
  override os = unixOsCode;
  override attrs = (regularFileMode | (isExecutable(this.filename) ? 0o755 : 0o644)) * 2 ** 16;
  protected override process(content: Uint8Array): void {
    this.ondata(null, compressContent({ content, level: this.level }), true);
  }
}

/**
 * Rewrites `vsixPath` at libdeflate's `level`, whose maximum is 5% smaller than zlib's, and sets the execute bit on its
 * programs on any build platform.
 */
export function recompressVsix(vsixPath: string, level: number): void {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const [name, content] of Object.entries(unzipSync(readFileSync(vsixPath)))) {
    const entry = Object.assign(new DeflateEntry(name), { level });
    zip.add(entry);
    entry.push(content, true);
  }
  zip.end();
  writeFileSync(vsixPath, Buffer.concat(chunks));
}
