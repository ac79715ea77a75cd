import { normalizeLineEndings } from '../patch/lines';
import { mergeRanges, type TextRange } from '../text/ranges';

/**
 * What one tool call showed the model of one version of a file. `path` is the real path, `version` the content hash.
 * Offsets are in the text with `\n` line endings, since line numbers cannot describe part of a line.
 */
export type ReadVersion = Readonly<
  { path: string; version: string } & (
    | { type: 'read' | 'write'; ranges: readonly TextRange[] }
    // `start` to `oldEnd` of `baseVersion` became `start` to `newEnd`. The ranges are not stored, because the read
    // that they come from can leave the context in a compaction.
    | { type: 'edit'; baseVersion: string; start: number; oldEnd: number; newEnd: number }
  )
>;

/** Sorted, with no empty, adjacent or overlapping ranges. */
const normalizeRanges = (ranges: readonly TextRange[]): TextRange[] =>
  mergeRanges(ranges.filter(([start, end]) => start < end));

/** The part of a line that a result shows. Without `end`, it includes the line ending. */
export type LineSlice = Readonly<{ lineIndex: number; start?: number; end?: number }>;

export const convertSlicesToRanges = (lines: readonly string[], slices: readonly LineSlice[]): TextRange[] => {
  let [index, offset] = [0, 0];
  return normalizeRanges(
    slices
      .toSorted((a, b) => a.lineIndex - b.lineIndex)
      .map(({ lineIndex, start = 0, end }) => {
        for (; index < lineIndex; index++) offset += (lines[index]?.length ?? 0) + 1;
        return [offset + start, offset + (end ?? (lines[lineIndex]?.length ?? 0) + 1)];
      }),
  );
};

/** The smallest range that holds every difference between the two texts. */
export const findEditedRange = (before: string, after: string): Record<'start' | 'oldEnd' | 'newEnd', number> => {
  const [oldText, newText] = [normalizeLineEndings(before), normalizeLineEndings(after)];
  let [start, oldEnd, newEnd] = [0, oldText.length, newText.length];
  while (start < oldEnd && start < newEnd && oldText.charCodeAt(start) === newText.charCodeAt(start)) start++;
  while (oldEnd > start && newEnd > start && oldText.charCodeAt(oldEnd - 1) === newText.charCodeAt(newEnd - 1)) {
    oldEnd--;
    newEnd--;
  }
  return { start, oldEnd, newEnd };
};

const shiftRanges = (
  ranges: readonly TextRange[],
  { start, oldEnd, newEnd }: Extract<ReadVersion, { type: 'edit' }>,
): TextRange[] => {
  const isEditedRangeRead = start === oldEnd || ranges.some(([from, to]) => from <= start && oldEnd <= to);
  const shift = newEnd - oldEnd;
  return [
    ...ranges.map(([from, to]): TextRange => [from, Math.min(to, start)]),
    ...(isEditedRangeRead ? [[start, newEnd] as const] : []),
    ...ranges.map(([from, to]): TextRange => [Math.max(from, oldEnd) + shift, to + shift]),
  ].filter(([from, to]) => from < to);
};

/** Keyed by content, not by path, so that read ranges still apply after a move or a case-only rename. */
export const computeReadRanges = (records: readonly ReadVersion[], version: string): readonly TextRange[] => {
  const rangesByVersion = new Map<string, readonly TextRange[]>();
  const getRanges = (key: string) => rangesByVersion.get(key) ?? [];
  for (const record of records) {
    const added = record.type === 'edit' ? shiftRanges(getRanges(record.baseVersion), record) : record.ranges;
    rangesByVersion.set(record.version, normalizeRanges([...getRanges(record.version), ...added]));
  }
  return getRanges(version);
};

/** The first range of a text of `length` characters that the merged `seenRanges` leave out. */
export const findUnreadRange = (seenRanges: readonly TextRange[], length: number): TextRange | undefined => {
  const start = seenRanges[0]?.[0] === 0 ? seenRanges[0][1] : 0;
  const end = seenRanges.find(([from]) => from > start)?.[0] ?? length;
  return start < length ? [start, Math.min(end, length)] : undefined;
};

/** For a result that did not reach the model as the tool returned it: the version is known, but not the text. */
export const clearReadRanges = (records: readonly ReadVersion[] | undefined): ReadVersion[] | undefined =>
  records?.map((record) => (record.type === 'read' ? { ...record, ranges: [] } : record));
