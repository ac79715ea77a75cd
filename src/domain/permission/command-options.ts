import { getWordText, type ShellWord } from './shell-script';

/** The options that a program may be given, by name: `flag` takes no value, and `optional` only an attached one. */
type OptionTable = ReadonlyMap<string, 'flag' | 'value' | 'optional'>;

export type ParsedArguments = Readonly<{ options: readonly string[]; operands: readonly string[] }>;

export type ArgumentSyntax = Readonly<{
  options: OptionTable;
  /** A cmdlet's parameters ignore case and cannot be bundled. */
  isCmdlet?: boolean;
  /** No option of the program has a side effect, so a glob may match a file whose name starts with `-`. */
  allowsAnyGlob?: boolean;
}>;

/** In `names`, `-n=` takes a value and `--color?` may have an attached one. `-#` stands for a number, as in `head -5`. */
export const defineOptions = (names: string): OptionTable =>
  new Map(
    (names.match(/\S+/g) ?? []).map((name) => [
      name.replace(/[=?]$/, ''),
      name.endsWith('=') ? 'value' : name.endsWith('?') ? 'optional' : 'flag',
    ]),
  );

/** The options in one word. Undefined if one is not listed. Abbreviations are not listed. */
const parseOptionWord = (
  text: string,
  { options, isCmdlet }: ArgumentSyntax,
): Readonly<{ names: readonly string[]; needsValue: boolean }> | undefined => {
  const wholeName = isCmdlet ? text.toLowerCase() : text.replace(/^-\d+$/, '-#');
  if (options.has(wholeName)) return { names: [wholeName], needsValue: options.get(wholeName) === 'value' };
  if (isCmdlet) return undefined;
  if (text.startsWith('--')) {
    const [name = ''] = text.split('=');
    return (options.get(name) ?? 'flag') === 'flag' ? undefined : { names: [name], needsValue: false };
  }
  const names: string[] = [];
  for (const letter of text.slice(1)) {
    const type = options.get(`-${letter}`);
    if (!type) return undefined;
    names.push(`-${letter}`);
    if (type !== 'flag') return { names, needsValue: type === 'value' && names.length === text.length - 1 };
  }
  return { names, needsValue: false };
};

/** Undefined unless every word is a listed option, its value, or an operand that the shell cannot turn into an option. */
export const parseArguments = (words: readonly ShellWord[], syntax: ArgumentSyntax): ParsedArguments | undefined => {
  const options: string[] = [];
  const operands: string[] = [];
  let needsValue = false;
  for (const word of words) {
    const text = getWordText(word);
    const isOptionLike = /^-./s.test(text);
    const canExpandToOptions = word.type === 'glob' && !syntax.isCmdlet && !syntax.allowsAnyGlob;
    if (word.type === 'computed') return undefined;
    if (needsValue) {
      // Where a version of the program takes no value, it would read `text` as an option.
      if (canExpandToOptions || (isOptionLike && !/^-\d+$/.test(text))) return undefined;
      needsValue = false;
    } else if (!isOptionLike) {
      if (canExpandToOptions && /^[*?[]/.test(text) && !options.includes('--')) return undefined;
      operands.push(text);
    } else {
      const option = parseOptionWord(text, syntax);
      if (!option || options.includes('--') || (canExpandToOptions && !/^--[\w-]+=/.test(text))) return undefined;
      options.push(...option.names);
      needsValue = option.needsValue;
    }
  }
  return needsValue ? undefined : { options, operands };
};
