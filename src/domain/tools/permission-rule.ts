import { createGlobMatcher } from '../patch/glob-matcher';
import { isGlobTooComplex, splitGlobList } from '../patch/globs';
import { collapseWhitespace } from '../patch/lines';
import { getInvocationWords, getProgramName, type SimpleCommand } from '../permission/command-line';
import { normalizePathSpelling } from '../permission/path-pattern';
import type { FileLocation } from '../text/json-tree';

/** What a rule applies to. A `read` rule also forbids changes. */
type RuleTarget = Readonly<{ type: 'tool' | 'command' | 'domain' | 'read' | 'edit'; pattern: string }>;

/** An entry of `permissions.deny` or `permissions.ask` in Claude Code's settings. `allow` entries are never read. */
export type PermissionRule = RuleTarget & Readonly<{ action: 'deny' | 'ask'; text: string; location: FileLocation }>;

const maxRuleLength = 1000;

const targetTypesByToolName = new Map<string, RuleTarget['type']>([
  ...['bash', 'powershell'].map((name) => [name, 'command'] as const),
  ...['read', 'grep', 'glob', 'ls'].map((name) => [name, 'read'] as const),
  ...['edit', 'write', 'multiedit', 'notebookedit'].map((name) => [name, 'edit'] as const),
  ['webfetch', 'domain'],
]);

/** `createGlobMatcher` would split the pattern at a comma. */
const toPathGlob = (pattern: string): string => splitGlobList(pattern.normalize('NFKC')).join('*');

/** Parses `Tool` or `Tool(specifier)`. Undefined if `text` is malformed, or its specifier cannot be applied. */
export const parseRuleTarget = (text: string): RuleTarget | undefined => {
  const match = text.length > maxRuleLength ? null : /^([^\s()]+)\s*(?:\((.*)\))?$/s.exec(text.normalize('NFC').trim());
  const [, toolName, specifier = ''] = match ?? [];
  if (!toolName) return undefined;
  const pattern = specifier.trim();
  if (pattern === '' || pattern === '*') return { type: 'tool', pattern: toolName };
  const type = targetTypesByToolName.get(toolName.toLowerCase());
  if (type === 'command') return { type, pattern: collapseWhitespace(pattern).replace(/ ?:\*$/, ' *') };
  if (type === 'domain') return /^domain:./i.test(pattern) ? { type, pattern: pattern.slice(7).trim() } : undefined;
  const path = pattern.replace(/\\(?![[\]()])/g, '/').replace(/^([a-z]):\//i, '//$1/');
  return type && !path.startsWith('!') && !isGlobTooComplex(toPathGlob(path)) ? { type, pattern: path } : undefined;
};

/** Whether all of `text` matches `pattern`, in which `*` is any text. Unlike a regular expression, it never backtracks. */
const matchesWildcard = (pattern: string, text: string): boolean => {
  const [prefix = '', ...literals] = pattern.toLowerCase().split('*');
  const suffix = literals.pop();
  const subject = text.toLowerCase();
  if (suffix === undefined || !subject.startsWith(prefix)) return subject === prefix && suffix === undefined;
  let offset = prefix.length;
  for (const literal of literals) {
    const index = subject.indexOf(literal, offset);
    if (index < 0) return false;
    offset = index + literal.length;
  }
  return subject.slice(offset).endsWith(suffix);
};

/** `mcp__server` covers every tool of that server. */
export const matchesToolName = ({ pattern }: RuleTarget, toolName: string): boolean =>
  matchesWildcard(pattern, toolName) || (/^mcp__/i.test(pattern) && matchesWildcard(`${pattern}__*`, toolName));

/** `git push *` also matches `git push` alone. */
export const matchesCommandLine = ({ pattern }: RuleTarget, line: string): boolean =>
  [pattern, pattern.replace(/ \*$/, '')].some((candidate) => matchesWildcard(candidate, collapseWhitespace(line)));

/** Also matches `command` without its assignments, wrappers such as `sudo`, and the directory of its program. */
export const matchesCommand = (target: RuleTarget, command: SimpleCommand): boolean => {
  const invocation = getInvocationWords(command);
  const prefixLength = command.words.length - invocation.length;
  return command.words.slice(0, prefixLength + 1).some((word, index) => {
    const args = command.words.slice(index + 1);
    return [word, getProgramName(word)].some((program) => matchesCommandLine(target, [program, ...args].join(' ')));
  });
};

export const matchesUrl = ({ pattern }: RuleTarget, url: string): boolean => {
  const absoluteUrl = url.includes('://') ? url : `https://${url}`;
  return URL.canParse(absoluteUrl) && matchesWildcard(pattern, new URL(absoluteUrl).hostname.replace(/\.$/, ''));
};

/** `C:\a` is `c/a`, as `//c/a` names it in a rule. */
const splitAbsolutePath = (path: string): string[] =>
  normalizePathSpelling(path)
    .split('/')
    .filter(Boolean)
    .map((segment, index) => (index === 0 ? segment.replace(/^([a-z]):$/, '$1') : segment));

/** Each directory is listed in all of its spellings, such as its real path and its copy in a worktree. */
type RuleDirectories = Readonly<{ project: readonly string[]; home: readonly string[] }>;

/**
 * Returns a predicate for absolute paths. `pattern` has the syntax of `.gitignore`, and starts at the file system's root
 * after `//`, at the home directory after `~/`, and otherwise at the project.
 */
export const createRulePathMatcher = async (
  { pattern }: RuleTarget,
  directories: RuleDirectories,
): Promise<(path: string) => boolean> => {
  const [, anchor = '', rest = ''] = /^(\/\/|~\/|(?:\.\.\/)+|\.?\/)?(.*)$/s.exec(pattern) ?? [];
  const parentCount = anchor.split('../').length - 1;
  const bases = (anchor === '//' ? ['/'] : anchor === '~/' ? directories.home : directories.project)
    .map(splitAbsolutePath)
    .map((segments) => segments.slice(0, Math.max(0, segments.length - parentCount)));
  const entryGlob = toPathGlob(rest.replace(/(?<!\/)\/+(\*\*)?$/, '')) || '*';
  // The constant first segment anchors the glob, since `createGlobMatcher` matches a bare name at any depth.
  const glob = `base/${anchor || entryGlob.includes('/') ? '' : '**/'}${entryGlob}`;
  const matchers = await Promise.all([glob, `${glob}/**`].map(createGlobMatcher));
  return (path) => {
    const segments = splitAbsolutePath(path);
    return bases
      .filter((base) => base.every((segment, index) => segment === segments[index]))
      .map((base) => ['base', ...segments.slice(base.length)].join('/'))
      .some((relativePath) => matchers.some((isMatch) => isMatch(relativePath)));
  };
};
