import { takeEnd, takeStart } from '../text/truncate';

/** SQLite ignores the case of ASCII letters only, and stops reading at a NUL. */
export const foldSearchText = (text: string): string => text.toLowerCase().replaceAll('\0', ' ');

export const normalizeSearchTerm = (search = ''): string => foldSearchText(takeStart(search.trim(), 1000));

export const buildSearchExcerpt = (text: string, term: string): string => {
  const matchIndex = Math.max(0, foldSearchText(text).indexOf(term));
  const [before, after] = [takeEnd(text.slice(0, matchIndex), 30), takeStart(text.slice(matchIndex), term.length + 90)];
  const excerpt = `${before.length < matchIndex ? '…' : ''}${before}${after}${matchIndex + after.length < text.length ? '…' : ''}`;
  return excerpt.replace(/\s+/g, ' ');
};
