import { join } from 'node:path';
import { isPlainObject } from 'es-toolkit';
import { listNestedCommands } from '../../domain/permission/path-candidates';
import { isWithinDirectory } from '../../domain/permission/path-pattern';
import type { PathAccess } from '../../domain/permission/permission';
import { createSpeculativeParser } from '../../domain/permission/shell-script';
import { listClaudeToolNames } from '../../domain/tools/claude-tool-names';
import { matchesCommand, matchesCommandLine, matchesToolName, matchesUrl } from '../../domain/tools/permission-rule';
import type { Search } from '../../ports/search';
import { isReachedBySearch } from '../turns/parsed-command-line';
import type { ToolInvocation } from '../turns/tool-call-stage';
import type { LoadedRule } from '../workspace/permission-rules';
import { resolveAccessScope } from './access-scope';
import { listIndirectAccesses, type CallRiskDependencies } from './call-risk';
import type { CommandScopeDependencies } from './command-scope';

export type RuleMatchingDependencies = CommandScopeDependencies &
  CallRiskDependencies &
  Readonly<{ search: Pick<Search, 'findFiles'> }>;

/**
 * `possible`: the call names what the rule covers, but may not do what it forbids, as in `echo "git push"`.
 * `search`: a recursive search would open a file that the rule covers.
 */
type RuleMatch = Readonly<{ rule: LoadedRule; type: 'certain' | 'possible' | 'search' }>;

type RuleMatcher = (
  dependencies: RuleMatchingDependencies,
  invocation: ToolInvocation,
  rules: readonly LoadedRule[],
) => Promise<RuleMatch[]>;

const matchToolRules: RuleMatcher = async (_dependencies, { context: { toolName }, tool, args, effect }, rules) => {
  const isFileChange = effect === 'write' && !tool.isExternal;
  const toolNames = [tool.schema.name, ...listClaudeToolNames(toolName), ...(isFileChange ? ['Edit'] : [])];
  const url = isPlainObject(args) && !tool.isExternal ? String(args.url ?? '') : '';
  const isMatch = (rule: LoadedRule): boolean =>
    rule.type === 'tool'
      ? toolNames.some((name) => matchesToolName(rule, name))
      : rule.type === 'domain' && matchesUrl(rule, url);
  return rules.filter(isMatch).map((rule) => ({ rule, type: 'certain' }));
};

const matchCommandRules: RuleMatcher = async ({ parser, shell }, { plannedCall, tool }, rules) => {
  const commandRules = rules.filter(({ type }) => type === 'command');
  // The `stringArguments` of a built-in tool are the input to a session, which may be a shell.
  const line = plannedCall.command?.line ?? (tool.isExternal ? undefined : plannedCall.stringArguments?.join('\n'));
  if (commandRules.length === 0 || line === undefined) return [];
  const parseScript = createSpeculativeParser(await parser.loadShellParser());
  const { script = parseScript(line, shell.dialect), reads } = { ...plannedCall.parsedLine };
  const commands = listNestedCommands(parseScript, script, {}, reads?.isReadOnly);
  return commandRules.flatMap((rule): RuleMatch[] => {
    const matches = commands?.filter(({ command }) => matchesCommand(rule, command));
    if (matchesCommandLine(rule, line) || matches?.some(({ role }) => role === 'word'))
      return [{ rule, type: 'certain' }];
    return matches?.length === 0 ? [] : [{ rule, type: 'possible' }];
  });
};

const isAccessCovered = ({ type, matchesPath }: LoadedRule, { place, access }: PathAccess): boolean =>
  (type === 'read' || access !== 'read') && [place.path, place.realPath].some((path) => matchesPath?.(path));

const matchPathRules: RuleMatcher = async (dependencies, { context, plannedCall }, rules) => {
  const pathRules = rules.filter(({ matchesPath }) => matchesPath);
  if (pathRules.length === 0) return [];
  const scope = await resolveAccessScope(dependencies, context.turn, plannedCall);
  const indirectAccesses = scope.isUnchecked ? undefined : await listIndirectAccesses(dependencies, plannedCall, scope);
  const accesses = [...scope.pathAccesses, ...(indirectAccesses ?? [])];
  // A program that is not known to be read-only is assumed to write each path that it is given.
  const isInferred = (plannedCall.command ?? plannedCall.stringArguments) !== undefined;
  return pathRules.flatMap((rule): RuleMatch[] => {
    const matches = accesses.filter((pathAccess) => isAccessCovered(rule, pathAccess));
    if (matches.some(({ access }) => !isInferred || access === 'read')) return [{ rule, type: 'certain' }];
    return matches.length > 0 || !indirectAccesses ? [{ rule, type: 'possible' }] : [];
  });
};

const matchRecursiveSearches: RuleMatcher = async ({ search }, { context, plannedCall }, rules) => {
  const readRules = rules.filter(({ type }) => type === 'read');
  if (readRules.length === 0) return [];
  const listings = (plannedCall.parsedLine?.reads?.recursiveSearches ?? []).map(async (recursiveSearch) => {
    const { directory, includesHidden } = recursiveSearch;
    // Opening a UNC path before the user has answered would send the user's Windows credentials to its host.
    if (directory.startsWith('\\\\') && !context.turn.roots.some(({ path }) => isWithinDirectory(directory, path)))
      return [];
    const paths = await search
      .findFiles(directory, undefined, context.signal, { includeIgnored: includesHidden })
      .unwrapOr([]);
    return paths.map((path) => join(directory, path)).filter((path) => isReachedBySearch(recursiveSearch, path));
  });
  const paths = (await Promise.all(listings)).flat();
  return readRules
    .filter(({ matchesPath }) => paths.some((path) => matchesPath?.(path)))
    .map((rule) => ({ rule, type: 'search' }));
};

export const listRuleMatches: RuleMatcher = async (dependencies, invocation, rules) => {
  const matchers = [matchToolRules, matchCommandRules, matchPathRules, matchRecursiveSearches];
  return (await Promise.all(matchers.map((matchRules) => matchRules(dependencies, invocation, rules)))).flat();
};
