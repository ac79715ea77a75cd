import { uniqBy } from 'es-toolkit';
import type { WorkspaceRoot } from '../../domain/chat/workspace-binding';
import type { LocalizedMessage } from '../../domain/i18n';
import { findGitInvocation } from '../../domain/permission/file-operations';
import { findGitRiskReason } from '../../domain/permission/git-risk';
import { getMinimumRisk, isGitHookName } from '../../domain/permission/minimum-risk';
import {
  extractPathCandidates,
  extractPathsFromWord,
  listNestedCommands,
  type NestedCommand,
  type PathCandidate,
} from '../../domain/permission/path-candidates';
import type { PathAccess, ResolvedPath } from '../../domain/permission/permission';
import { createSpeculativeParser, type ShellVariables } from '../../domain/permission/shell-script';
import type { Parser } from '../../ports/parser';
import type { ParsedCommandLine } from '../turns/parsed-command-line';
import type { SensitivePathReader } from '../workspace/sensitive-paths';
import { createPathExpander, maxPathCount, type PathExpanderDependencies } from './path-expander';

const maxWorkingDirectoryCount = 32;

export type CommandScopeDependencies = PathExpanderDependencies &
  Readonly<{ parser: Pick<Parser, 'loadShellParser'>; sensitivePaths: SensitivePathReader }>;

/** `cwd` is absolute. */
type CommandLocation = Readonly<{ roots: readonly WorkspaceRoot[]; cwd: string }>;

export type CommandScope = Readonly<{
  /** The existing or protected paths that words and redirections name. */
  pathAccesses: readonly PathAccess[];
  copySources: readonly ResolvedPath[];
  copyDestinations: readonly ResolvedPath[];
  /** Set if the command discards Git work, rewrites a remote, or deletes or moves outside the workspace. */
  destructiveReason?: LocalizedMessage;
}>;

type ResolvedCandidate = Readonly<{
  candidate: PathCandidate;
  resolvedPath: ResolvedPath;
  exists: boolean;
  /** It was resolved against the directory of the last `cd` before it. */
  isInLatestDirectory: boolean;
}>;

/** Code such as `process.env` or `event.key`, which only resembles the name of a sensitive file. */
const isPropertyAccess = ({ text, role }: PathCandidate): boolean =>
  /^(process|import\.meta)\\?\.env\b/.test(text) || (role === 'quoted' && /^[^/\\]*\w\.(env|key)\.?$/.test(text));

const buildShellVariables = (homeDirectory: string): ShellVariables => ({
  HOME: homeDirectory,
  USERPROFILE: homeDirectory,
  PWD: '.',
  APPDATA: `${homeDirectory}/AppData/Roaming`,
  LOCALAPPDATA: `${homeDirectory}/AppData/Local`,
  XDG_CONFIG_HOME: `${homeDirectory}/.config`,
  XDG_DATA_HOME: `${homeDirectory}/.local/share`,
  PROFILE: `${homeDirectory}/Documents/PowerShell/Microsoft.PowerShell_profile.ps1`,
});

const findPathRiskReason = async (
  { files }: CommandScopeDependencies,
  roots: readonly WorkspaceRoot[],
  { candidate: { operation, isUncertain, text }, resolvedPath, exists, isInLatestDirectory }: ResolvedCandidate,
): Promise<LocalizedMessage | undefined> => {
  if (operation === 'checkout' && exists)
    return { kind: 'permissions.discardsWork', params: { subcommand: operation } };
  if (resolvedPath.inside || (operation !== 'remove' && operation !== 'move-destination')) return undefined;
  // Resolved against every directory, the new name in `cd src && mv a ../b` would seem to be outside the workspace.
  if (!exists && (isUncertain || !isInLatestDirectory)) return undefined;
  // `rm link` removes only the link, but `rm -r link/` removes its target.
  if (exists && operation === 'remove' && !/[\\/]\.?$/.test(text)) {
    const entryPath = await files
      .resolvePath(resolvedPath.path, roots, { preservesFinalLink: true })
      .unwrapOr(resolvedPath);
    if (entryPath.inside) return undefined;
  }
  return { kind: 'permissions.removesOutside', params: { path: resolvedPath.label } };
};

/**
 * Resolves each candidate against every directory that the command may enter, because subshells and failures decide
 * which `cd` is in force. Undefined if a limit is exceeded.
 */
const resolveCandidates = async (
  { expandWord, readFileType, isLimitExceeded }: ReturnType<typeof createPathExpander>,
  candidates: readonly PathCandidate[],
  cwd: string,
): Promise<ResolvedCandidate[] | undefined> => {
  const directories = new Set([cwd]);
  let latestDirectory = cwd;
  const latestDirectoriesByCandidate = new Map<PathCandidate, string>();
  for (const candidate of candidates) {
    latestDirectoriesByCandidate.set(candidate, latestDirectory);
    const { text, role } = candidate;
    if (role !== 'folder') continue;
    latestDirectory = (await expandWord(latestDirectory, text))[0]?.path ?? latestDirectory;
    for (const { path } of (
      await Promise.all([...directories].map((directory) => expandWord(directory, text)))
    ).flat()) {
      if ((await readFileType(path)) === 'directory') directories.add(path);
    }
    // `latestDirectory` may not exist yet, as in `mkdir x && cd x`.
    directories.add(latestDirectory);
    if (directories.size > maxWorkingDirectoryCount) return undefined;
  }
  if (candidates.length * directories.size > maxPathCount * 2) return undefined;

  const resolveCandidate = async (candidate: PathCandidate, directory: string): Promise<ResolvedCandidate[]> =>
    Promise.all(
      (await expandWord(directory, candidate.text)).map(async (resolvedPath) => ({
        candidate,
        resolvedPath,
        exists: (await readFileType(resolvedPath.path)) !== undefined,
        isInLatestDirectory: latestDirectoriesByCandidate.get(candidate) === directory,
      })),
    );
  const resolvedCandidates = await Promise.all(
    candidates.flatMap((candidate) => [...directories].map((directory) => resolveCandidate(candidate, directory))),
  );
  return isLimitExceeded() ? undefined : resolvedCandidates.flat();
};

const buildCommandScope = async (
  dependencies: CommandScopeDependencies,
  { roots, cwd }: CommandLocation,
  commands: readonly NestedCommand[],
  candidates: readonly PathCandidate[],
): Promise<CommandScope | undefined> => {
  const { dataDirectories } = await dependencies.sensitivePaths.loadPolicy();
  const resolvedCandidates = await resolveCandidates(
    createPathExpander(dependencies, roots, dataDirectories),
    candidates,
    cwd,
  );
  if (!resolvedCandidates) return undefined;

  const isProtected = (pathAccess: PathAccess): boolean =>
    getMinimumRisk([pathAccess], dataDirectories) !== undefined ||
    (pathAccess.access !== 'read' && isGitHookName(pathAccess.place.path));
  const pathAccesses = resolvedCandidates.flatMap(({ candidate, resolvedPath, exists }) => {
    const pathAccess = { place: resolvedPath, access: candidate.access };
    const isPath =
      candidate.role === 'redirection' || exists || (!isPropertyAccess(candidate) && isProtected(pathAccess));
    return isPath ? [pathAccess] : [];
  });
  const listOperands = (operation: PathCandidate['operation']): ResolvedPath[] =>
    resolvedCandidates
      .filter(({ candidate }) => candidate.operation === operation)
      .map(({ resolvedPath }) => resolvedPath);
  const riskReasons = [
    ...commands
      .flatMap(({ command, isReadOnly }) => (isReadOnly ? [] : (findGitInvocation(command) ?? [])))
      .map(findGitRiskReason),
    ...(await Promise.all(resolvedCandidates.map((candidate) => findPathRiskReason(dependencies, roots, candidate)))),
  ];
  return {
    pathAccesses: uniqBy(pathAccesses, ({ place, access }) => `${access} ${place.path}`),
    copySources: listOperands('copy'),
    copyDestinations: listOperands('copy-destination'),
    destructiveReason: riskReasons.find(Boolean),
  };
};

/** Undefined if `script` names too many paths to check. The caller must treat that as access to a protected path. */
export const resolveCommandScope = async (
  dependencies: CommandScopeDependencies,
  location: CommandLocation,
  { script, reads }: ParsedCommandLine,
): Promise<CommandScope | undefined> => {
  const variables = buildShellVariables(dependencies.workspace.homeDirectory);
  const commands = listNestedCommands(
    createSpeculativeParser(await dependencies.parser.loadShellParser()),
    script,
    variables,
    reads?.isReadOnly,
  );
  return commands && buildCommandScope(dependencies, location, commands, extractPathCandidates(commands));
};

/** Like `resolveCommandScope`, for an MCP tool: each argument may be a command, or a path that the tool writes. */
export const resolveArgumentScope = async (
  dependencies: CommandScopeDependencies,
  location: CommandLocation,
  stringArguments: readonly string[],
): Promise<CommandScope | undefined> => {
  const pathCandidates = stringArguments
    .flatMap(extractPathsFromWord)
    .map((text) => ({ text, access: 'write', role: /\s/.test(text) ? 'quoted' : 'word' }) as const);
  const { parser, shell, workspace } = dependencies;
  const parseScript = createSpeculativeParser(await parser.loadShellParser());
  const variables = buildShellVariables(workspace.homeDirectory);
  const commandLists = stringArguments.map((argument) =>
    listNestedCommands(parseScript, parseScript(argument, shell.dialect), variables),
  );
  if (!commandLists.every((commands) => commands !== undefined)) return undefined;
  const commands = commandLists
    .flat()
    .map((command): NestedCommand => ({ ...command, role: 'quoted', isReadOnly: false }));
  return buildCommandScope(dependencies, location, commands, [...pathCandidates, ...extractPathCandidates(commands)]);
};
