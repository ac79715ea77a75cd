import { join } from 'node:path';
import { uniq } from 'es-toolkit';
import { isWithinDirectory } from '../../../domain/permission/path-pattern';
import { classifyCommands, insertGitGuards, type ReadOnlyCommand } from '../../../domain/permission/read-only-command';
import { buildGitGuardOptions } from '../../../domain/permission/read-only-git';
import type { ShellScript } from '../../../domain/permission/shell-script';
import type { Git } from '../../../ports/git';
import type { Search } from '../../../ports/search';
import { createPathExpander, type PathExpanderDependencies } from '../../permissions/path-expander';
import { isReachedBySearch, type CommandReads, type RecursiveSearch } from '../../turns/parsed-command-line';
import type { ToolContext } from '../../turns/tool';
import type { SensitivePathReader } from '../../workspace/sensitive-paths';

export type ReadOnlyPlanDependencies = PathExpanderDependencies &
  Readonly<{
    git: Pick<Git, 'listConfigKeys'>;
    search: Pick<Search, 'findSensitiveFiles'>;
    sensitivePaths: SensitivePathReader;
  }>;

type ReadOnlyPlan = Readonly<{
  reads: CommandReads;
  /** The line to run, in which no read-only Git command can start a program. */
  guardedLine: string;
  /** False if the output has only names and metadata, so that there is no secret to mask. */
  printsContent: boolean;
}>;

/** `directories` are those that the command may start in: a failure or `||` decides which `cd` is in force. */
type LocatedCommand = ReadOnlyCommand & Readonly<{ directories: readonly string[] }>;

type DirectoryResolver = (directories: readonly string[], word: string) => Promise<string[]>;

const maxCommandCount = 32;
const maxDirectoryCount = 8;

/** From the first command whose directory is unknown, none is read-only. */
const locateCommands = async (
  commands: readonly (ReadOnlyCommand | undefined)[],
  cwd: string,
  resolveDirectories: DirectoryResolver,
): Promise<(LocatedCommand | undefined)[]> => {
  const locatedCommands: (LocatedCommand | undefined)[] = commands.map(() => undefined);
  let directories = [cwd];
  for (const [index, command] of commands.slice(0, maxCommandCount).entries()) {
    const word = command?.changesDirectory ? command.paths[0] : command?.git?.directory;
    const targets = word === undefined ? directories : await resolveDirectories(directories, word);
    if (targets.length === 0 || targets.length > maxDirectoryCount) break;
    if (command?.changesDirectory) directories = uniq([...directories, ...targets]);
    locatedCommands[index] = command && { ...command, directories: targets };
  }
  return locatedCommands;
};

const findGitGuardOptions = async (
  { git }: ReadOnlyPlanDependencies,
  commands: readonly LocatedCommand[],
): Promise<string | undefined> => {
  const directories = uniq(commands.flatMap((command) => (command.git ? command.directories : [])));
  const keyLists = await Promise.all(directories.map((directory) => git.listConfigKeys(directory)));
  return keyLists.every((keys) => keys !== undefined) ? buildGitGuardOptions(keyLists.flat()) : undefined;
};

const resolveRealPath = async ({ files }: ReadOnlyPlanDependencies, { turn }: ToolContext, path: string) =>
  (await files.resolvePath(path, turn.roots).unwrapOr(undefined))?.realPath ?? path;

const listRecursiveSearches = async (
  dependencies: ReadOnlyPlanDependencies,
  context: ToolContext,
  { recursion, paths, directories }: LocatedCommand,
  resolveDirectories: DirectoryResolver,
): Promise<RecursiveSearch[]> => {
  if (!recursion) return [];
  // A glob with many matches is expanded only in part, so the directory before its first wildcard counts too.
  const words = paths.length > 0 ? paths.flatMap((path) => [path, path.replace(/[^\\/]*[*?[].*/s, '.')]) : ['.'];
  const searchedDirectories = await Promise.all(uniq(words).map((word) => resolveDirectories(directories, word)));
  const realPaths = searchedDirectories.flat().map((path) => resolveRealPath(dependencies, context, path));
  return uniq(await Promise.all(realPaths)).map((directory) => ({ directory, includesHidden: recursion === 'all' }));
};

/** Whether one of `searches` would open a sensitive file, or leave the workspace. */
const canSearchExposeSecrets = async (
  dependencies: ReadOnlyPlanDependencies,
  context: ToolContext,
  searches: readonly RecursiveSearch[],
): Promise<boolean> => {
  const { turn, signal } = context;
  if (searches.length === 0) return false;
  // The result matters only if the mode changes before the call is authorized, so the search is skipped.
  if (turn.getSettings().permissionMode === 'full-access') return true;
  const workspaceRoots = await Promise.all(turn.roots.map(({ path }) => resolveRealPath(dependencies, context, path)));
  if (!searches.every(({ directory }) => workspaceRoots.some((root) => isWithinDirectory(directory, root))))
    return true;
  const { dataDirectories } = await dependencies.sensitivePaths.loadPolicy();
  const results = workspaceRoots.map(async (workspaceRoot) => {
    const sensitiveFiles = await dependencies.search.findSensitiveFiles(workspaceRoot, signal);
    if (sensitiveFiles.isErr()) return true;
    const protectedPaths = [...dataDirectories, ...sensitiveFiles.value.map((path) => join(workspaceRoot, path))];
    return protectedPaths.some((path) => searches.some((search) => isReachedBySearch(search, path)));
  });
  return (await Promise.all(results)).includes(true);
};

/** Finds the read-only commands of `script`, which is `line` parsed. `cwd` is absolute. */
export const planReadOnlyCommands = async (
  dependencies: ReadOnlyPlanDependencies,
  context: ToolContext,
  { line, script, cwd }: Readonly<{ line: string; script: ShellScript; cwd: string }>,
): Promise<ReadOnlyPlan> => {
  const { roots } = context.turn;
  const { expandWord, readFileType } = createPathExpander(dependencies, roots, []);
  const resolveDirectories: DirectoryResolver = async (directories, word) => {
    const candidates = (await Promise.all(directories.map((directory) => expandWord(directory, word)))).flat();
    const types = await Promise.all(candidates.map(({ path }) => readFileType(path)));
    return uniq(candidates.filter((_, index) => types[index] === 'directory').map(({ path }) => path));
  };

  const locatedCommands = await locateCommands(classifyCommands(script), cwd, resolveDirectories);
  const gitOptions = await findGitGuardOptions(
    dependencies,
    locatedCommands.filter((command) => command !== undefined),
  );
  const commands = locatedCommands.map((command) => (command?.git && !gitOptions ? undefined : command));
  const readOnlyCommands = commands.filter((command) => command !== undefined);
  const isReadOnly = commands.length > 0 && readOnlyCommands.length === commands.length;
  const searchLists = await Promise.all(
    readOnlyCommands.map((command) => listRecursiveSearches(dependencies, context, command, resolveDirectories)),
  );
  const recursiveSearches = searchLists.flat();
  const defeatsMasking =
    readOnlyCommands.some(({ output }) => output === 'repository') &&
    readOnlyCommands.some(({ splitsLines }) => splitsLines);
  return {
    reads: {
      readOnlyFlags: commands.map((command) => command !== undefined),
      isReadOnly,
      mayExposeSecrets: defeatsMasking || (await canSearchExposeSecrets(dependencies, context, recursiveSearches)),
      recursiveSearches,
    },
    guardedLine: insertGitGuards(line, readOnlyCommands, gitOptions ?? ''),
    printsContent: !isReadOnly || readOnlyCommands.some(({ output }) => output !== 'names'),
  };
};
