import { countLineBreaks, mergeRanges, type TextRange } from './ranges';
import { takeEnd, takeStart } from './truncate';

/** How compilers, test runners and runtimes report an error. */
const errorReportPattern =
  /\b(?:ERROR|ERR!|FAIL(?:ED|URES?)?\b|FATAL|Traceback\b|[Ee]rror(?::|\[| [A-Z]+\d)|fatal:|panic(?::|ked\b))|[a-z](?:Error|Exception)\b|^[ \t]*(?:not ok\b|[✗✕✖×●] |E {3})|(?:错误|失败|异常)[:：]/gm;
/** Words that a test's name or a log line may also contain. */
const errorWordPattern = /\b(?:errors?|fail(?:s|ed|ing|ures?)?|fatal|exception|denied)\b|错误|失败|异常/gi;
const successPattern = /^\s*(?:[✓✔√]|ok\b|PASS\b|--- PASS)|\bPASSED\b|\.\.\. ok\s*$|\b(?:0|no) (?:errors|fail)/;

const lineCountBeforeError = 2;
const lineCountAfterError = 8;
/** On each side of a match, so that a minified line cannot use the whole budget. */
const maxContextLength = 800;
/** Counted for each range, for the marker that precedes it. */
const markerLength = 64;

/** Moves from `index` to the start of its line and then back by `lineCount` lines. */
const findContextStart = (text: string, index: number, lineCount: number): number => {
  const window = takeEnd(text.slice(0, index), maxContextLength);
  const keptLines = window.split('\n').slice(-lineCount - 1);
  return index - keptLines.join('\n').length;
};

/** Moves from `index` past the end of its line and then forward by `lineCount` lines. */
const findContextEnd = (text: string, index: number, lineCount: number): number => {
  const window = takeStart(text.slice(index), maxContextLength);
  const keptLines = window.split('\n', lineCount + 1);
  return index + Math.min(window.length, keptLines.join('\n').length + 1);
};

const measureRanges = (ranges: readonly TextRange[]): number =>
  ranges.reduce((length, [start, end]) => length + end - start + markerLength, 0);

/** The lines around the earliest matches of each of `patterns` in turn, until they fill `maxLength`. */
const findErrorRanges = (text: string, maxLength: number, patterns: readonly RegExp[]): TextRange[] => {
  let ranges: TextRange[] = [];
  for (const pattern of patterns) {
    let lineEnd = 0;
    for (const { index } of text.matchAll(pattern)) {
      if (index < lineEnd) continue;
      lineEnd = findContextEnd(text, index, 0);
      if (successPattern.test(text.slice(findContextStart(text, index, 0), lineEnd))) continue;
      const range: TextRange = [
        findContextStart(text, index, lineCountBeforeError),
        findContextEnd(text, index, lineCountAfterError),
      ];
      const extendedRanges = mergeRanges([...ranges, range]);
      if (measureRanges(extendedRanges) > maxLength) return ranges;
      ranges = extendedRanges;
    }
  }
  return ranges;
};

/** The passages of `text` around error reports, at most `maxLength` characters in all. */
export const listErrorPassages = (text: string, maxLength: number): string[] =>
  findErrorRanges(text, maxLength, [errorReportPattern]).map((range) => text.slice(...range));

const joinRanges = (text: string, ranges: readonly TextRange[]): string => {
  let [excerpt, offset, lineNumber] = ['', 0, 1];
  for (const [start, end] of ranges) {
    if (start > offset) {
      const lastLineNumber = lineNumber + countLineBreaks(text, offset, start - 1);
      const marker = `[... ${start - offset} characters omitted, in lines ${lineNumber}-${lastLineNumber} ...]`;
      excerpt += `${excerpt.endsWith('\n') ? '' : '\n'}${marker}\n`;
    }
    excerpt += text.slice(start, end);
    lineNumber += countLineBreaks(text, offset, end);
    offset = end;
  }
  return excerpt;
};

/**
 * Shortens a program's output to about `maxLength`: its start, its end, and in up to half of the length, the lines
 * around the errors between them. Each marker has the line numbers of its gap.
 */
export const buildOutputExcerpt = (text: string, maxLength: number): string => {
  if (text.length <= maxLength) return text;
  const minEdgeLength = Math.floor(maxLength / 4);
  // From the start of a line, so that the first line keeps its success mark.
  const middleStart = findContextStart(text, takeStart(text, minEdgeLength).length, 0);
  const middleEnd = findContextEnd(text, text.length - takeEnd(text, minEdgeLength).length, 0);
  const errorRanges = findErrorRanges(text.slice(middleStart, middleEnd), 2 * minEdgeLength, [
    errorReportPattern,
    errorWordPattern,
  ]).map(([start, end]): TextRange => [middleStart + start, middleStart + end]);
  const edgeLength = Math.floor((maxLength - measureRanges(errorRanges)) / 2);
  const startRange: TextRange = [0, takeStart(text, edgeLength).length];
  const endRange: TextRange = [text.length - takeEnd(text, edgeLength).length, text.length];
  return joinRanges(text, mergeRanges([startRange, ...errorRanges, endRange]));
};
