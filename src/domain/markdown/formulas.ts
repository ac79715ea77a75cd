import { formulaStartPattern, unmaskText } from './mask';

/** A display formula that continues on the next line. */
export type OpenFormula = Readonly<{ closer: string; spansBlankLines: boolean; isQuoted: boolean }>;

/** `end` is the index in the line just after the formula. */
type Formula = Readonly<{ end: number; openFormula?: OpenFormula }>;

const closerByOpener: Readonly<Record<string, string>> = { '\\(': '\\)', '\\[': '\\]', $$: '$$' };

const getCloser = (opener: string): string => closerByOpener[opener] ?? opener.replace('begin', 'end');

/** Pandoc's rule, under which `$5 or $10` is text: no space inside the delimiters, and no digit after the closing one. */
const tightFormulaPattern = /^\$(?!\s)(?:\\.|[^$`\\])+(?<!\s)\$(?![a-z\d{])/i;
const spacedFormulaPattern = /^\$ (?=[^$`]*[\\^_=*])[^$`]+ \$(?![a-z\d{])/i;
const priceOrVariablePattern = /^\$(?:[\d.,]+(?![\d.,a-z\\^_]|\*[\w(])|[A-Z]{2}|[{(]|\s[^\\]|\s?$)/;

const findInlineFormula = (line: string, start: number, isPartial: boolean): Formula | undefined => {
  if (/[a-z\d$]/i.test(line.charAt(start - 1))) return undefined;
  const rest = line.slice(start);
  const length = (tightFormulaPattern.exec(rest) ?? spacedFormulaPattern.exec(rest))?.[0].length;
  if (length) return { end: start + length };
  const isAwaitingCloser = isPartial && !rest.includes('$', 1) && !priceOrVariablePattern.test(rest);
  return isAwaitingCloser ? { end: line.length } : undefined;
};

/** The formula that `opener` begins at index `start`. `isPartial` says that the rest of `line` is still streaming. */
export const findFormula = (line: string, start: number, opener: string, isPartial: boolean): Formula | undefined => {
  if (opener === '$') return findInlineFormula(line, start, isPartial);
  const closer = getCloser(opener);
  const closerIndex = line.indexOf(closer, start + opener.length);
  if (closerIndex >= 0) return { end: closerIndex + closer.length };

  const [before, after] = [line.slice(0, start), line.slice(start + opener.length)];
  // As in `app\[id]\page.tsx`, and in "the shell expands $$ to its PID".
  const isProse = /[a-z\d)\]]$/i.test(before) || (opener === '$$' && /[^\s>]/.test(before) && /^\s+\S/.test(after));
  if (isProse && !isPartial) return undefined;
  if (opener === '\\(' || /^[\s>]*\|/.test(before)) return { end: line.length };
  const spansBlankLines = /^[\s>]*$/.test(before) && after.trim() === '';
  return { end: line.length, openFormula: { closer, spansBlankLines, isQuoted: /^\s*>/.test(before) } };
};

const openerPattern = /^(?:\\[([]|\\begin\{[a-z]+\*?\}|\$\$?)/i;
const maxFormulaLength = 4000;

/** The source of the formula at the start of `maskedText`, or undefined if it is not closed before the next one. */
const findClosedFormula = (maskedText: string): string | undefined => {
  const nextStart = maskedText.slice(1, maxFormulaLength).search(formulaStartPattern);
  const text = unmaskText(maskedText.slice(0, nextStart < 0 ? maxFormulaLength : nextStart + 1));
  const opener = openerPattern.exec(text)?.[0] ?? '';
  if (opener === '$') return /^\$(?:\\.|[^$\\\n])+\$/.exec(text)?.[0];
  const closerIndex = text.indexOf(getCloser(opener), opener.length);
  return closerIndex < 0 ? undefined : text.slice(0, closerIndex + getCloser(opener).length);
};

/** Escaped brackets, as in the citation `\[1\]`. */
const bracketedWordPattern = /^\\\[[\p{L}\p{N},]+\\\]$/u;

/** If `maskedText` starts with a complete formula, its source, which has the same length as its masked form. */
export const parseMaskedFormula = (maskedText: string): string | undefined => {
  const source = formulaStartPattern.test(maskedText.charAt(0)) ? findClosedFormula(maskedText) : undefined;
  return source && bracketedWordPattern.test(source) ? undefined : source;
};

/** Whether `maskedText` ends inside a display formula. */
export const hasUnclosedFormula = (maskedText: string): boolean => {
  const start = Math.max(maskedText.lastIndexOf('\ufffe'), maskedText.lastIndexOf('\uffff'));
  if (start < 0 || maskedText.length - start > maxFormulaLength) return false;
  const maskedFormula = maskedText.slice(start);
  return /^(?:\$\$|\\[[b])/.test(unmaskText(maskedFormula.slice(0, 2))) && !findClosedFormula(maskedFormula);
};

/** Removes the delimiters of `source`, except those of an environment, which are part of its TeX. */
export const splitFormula = (source: string): Readonly<{ tex: string; isDisplay: boolean }> => {
  const opener = openerPattern.exec(source)?.[0] ?? '';
  const tex = opener.length > 2 ? source : source.slice(opener.length, -opener.length);
  return { tex, isDisplay: opener !== '$' && opener !== '\\(' };
};
