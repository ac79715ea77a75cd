import { Tokenizer, type MarkedExtension, type TokenizerExtension, type Tokens } from 'marked';
import { hasUnclosedFormula } from './formulas';
import { maxFormattedLength } from './source-masker';

const linesPerParagraphPart = 20;

const overlongTextExtension: TokenizerExtension = {
  name: 'overlong',
  level: 'inline',
  tokenizer: (source) => (source.length > maxFormattedLength ? { type: 'text', raw: source, text: source } : undefined),
};

const chinesePattern = /[\p{Script=Han}\u3000-\u303f\uff00-\uffef]/u;

/** CommonMark does not close `**注意：**后文`, because it expects a space after the punctuation. */
const chineseBoldExtension: TokenizerExtension = {
  name: 'chineseBold',
  level: 'inline',
  tokenizer(source, previousTokens) {
    const [raw, text] = /^\*\*(?![\s*])((?:`[^`\n]*`|[^*`\n])+)(?<!\s)\*\*(?!\*)/.exec(source) ?? [];
    if (!raw || !text) return undefined;
    const surroundingText = (previousTokens.at(-1)?.raw.slice(-1) ?? '') + source.slice(0, raw.length + 1);
    return chinesePattern.test(surroundingText)
      ? { type: 'strong', raw, text, tokens: this.lexer.inlineTokens(text) }
      : undefined;
  },
};

/** How masked source is lexed. The sidebar and the search index share it, so a search matches what is displayed. */
export const markdownDialect: MarkedExtension = {
  gfm: true,
  breaks: true,
  extensions: [chineseBoldExtension, overlongTextExtension],
  // Undefined turns a rule off; false leaves the text to marked's own rule.
  tokenizer: {
    // HTML is displayed as text, except `<br>`, which table cells need.
    html: () => undefined,
    tag: (source) => (/^<br ?\/?>/i.test(source) ? false : undefined),
    // CommonMark reads the brackets of `vector<std::string>` as a link.
    autolink: (source) => (/^<https?:\/\//i.test(source) ? false : undefined),
    // Link definitions and setext headings would let a later line change a block that is already rendered.
    def: () => undefined,
    lheading: () => undefined,
    // One tilde is a range, as in 3~5.
    del: (source) => (source.startsWith('~~') ? false : undefined),
    url(source) {
      const url = /^(?:https?:\/\/|www\.)[^\s\u3000-\u303f\uff00-\uffef]+/i.exec(source)?.[0];
      return url ? Tokenizer.prototype.url.call(this, url) : undefined;
    },
  },
};

/** Each group of lines is formatted by itself, so that a streaming paragraph redraws only its last group. */
export const splitParagraph = ({ text }: Pick<Tokens.Paragraph, 'text'>): string[][] => {
  const groups: string[][] = [];
  for (const line of text.trimEnd().split('\n')) {
    const group = groups.at(-1);
    if (group && (group.length < linesPerParagraphPart || hasUnclosedFormula(group.join('\n')))) group.push(line);
    else groups.push([line]);
  }
  return groups;
};

/** Splitting on it puts character references such as `&amp;` at the odd indexes. */
export const characterReferencePattern = /(&#?\w{1,32};)/;
