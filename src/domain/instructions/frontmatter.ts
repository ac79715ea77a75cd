import { splitAtTopLevelCommas } from '../patch/globs';
import { takeStart } from '../text/truncate';

/** `value` is the raw text after the colon, with its continuation lines. `line` is one-based. */
type FrontmatterField = Readonly<{ value: string; line: number }>;

export type Frontmatter = Readonly<{
  /** Keyed by the lower-case field name. */
  fields: ReadonlyMap<string, FrontmatterField>;
  body: string;
  /** The line of an opening `---` that has fields but no closing `---`. */
  unclosedLine?: number;
}>;

const maxFrontmatterLength = 16_384;
const keyPattern = /^([ \t]*)([\w-]+)[ \t]*[:：](.*)$/;

/**
 * Splits `text`, which has LF line endings, into fields and body. It is not a YAML parser: `description: Use when: x`
 * and Cursor's own `globs: *.ts` are common, and neither is valid YAML.
 */
export const parseFrontmatter = (text: string): Frontmatter => {
  const fields = new Map<string, FrontmatterField>();
  const lines = takeStart(text, maxFrontmatterLength).split('\n');
  const openingIndex = lines.findIndex((line) => line.trim() !== '');
  if (lines[openingIndex]?.trim() !== '---') return { fields, body: text };
  const closingIndex = lines.findIndex((line, index) => index > openingIndex && line.startsWith('---'));

  let currentKey: string | undefined;
  let keyIndent = Infinity;
  for (let index = openingIndex + 1; index < (closingIndex < 0 ? lines.length : closingIndex); index++) {
    const line = lines[index] ?? '';
    const [, indent = '', key, value = ''] = keyPattern.exec(line) ?? [];
    const field = currentKey === undefined ? undefined : fields.get(currentKey);
    if (key !== undefined && indent.length <= keyIndent) {
      [currentKey, keyIndent] = [key.toLowerCase(), indent.length];
      fields.set(currentKey, { value: value.trim(), line: index + 1 });
    } else if (currentKey !== undefined && field && /^([ \t]|-( |$)|\]|$)/.test(line))
      fields.set(currentKey, { ...field, value: `${field.value}\n${line}` });
    else currentKey = undefined;
  }
  if (closingIndex < 0) return { fields, body: text, unclosedLine: fields.size > 0 ? openingIndex + 1 : undefined };
  return { fields, body: text.slice(lines.slice(0, closingIndex + 1).join('\n').length).replace(/^\n+/, '') };
};

const removeQuotes = (value: string): string => value.replace(/^["']|["']$/g, '');
const removeComment = (line: string): string => line.replace(/(^|\s)#(\s.*)?$/, '').trim();

/** A plain, quoted or block scalar. Whitespace is not normalized. */
export const parseTextValue = async (field: FrontmatterField | undefined): Promise<string> => {
  const value = field?.value.trim() ?? '';
  if (!/^["']/.test(value)) return value.replace(/^[>|][+\d-]*[ \t]*(\n|$)/, '');
  if (/^("[^"\\]*"|'[^']*')$/.test(value)) return removeQuotes(value);
  const { parseDocument } = await import('yaml');
  const yamlDocument = parseDocument(value);
  const parsed: unknown = yamlDocument.errors.length === 0 ? yamlDocument.toJS() : undefined;
  return typeof parsed === 'string' ? parsed : removeQuotes(value);
};

/** Returns `fallback` for an empty value, and undefined for one that is not a boolean. */
export const parseBooleanValue = ({ value }: FrontmatterField, fallback: boolean): boolean | undefined => {
  const word = removeQuotes(removeComment(value.trim())).toLowerCase();
  if (word === '') return fallback;
  return /^(true|yes|on)$/.test(word) ? true : /^(false|no|off)$/.test(word) ? false : undefined;
};

/** A block list, a `[flow, list]` or comma-separated text. Undefined if a bracket or a brace is not closed. */
export const parseListValue = ({ value }: FrontmatterField): string[] | undefined => {
  const text = value
    .split('\n')
    .map((line) => removeComment(line).replace(/^-(\s+|$)/, ''))
    .filter(Boolean)
    .join(',');
  const countCharacter = (character: string): number => text.split(character).length;
  if (countCharacter('[') !== countCharacter(']') || countCharacter('{') !== countCharacter('}')) return undefined;
  return splitAtTopLevelCommas(text.replace(/^\[(.*)\]$/, '$1'))
    .map((item) => removeQuotes(item.trim()).trim())
    .filter((item) => item !== '' && item !== 'null');
};
