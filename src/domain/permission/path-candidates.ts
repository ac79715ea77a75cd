import { dropWhile, uniq, uniqBy } from 'es-toolkit';
import { expandCommand, getInvocationWords, getProgramName, type SimpleCommand } from './command-line';
import { getFileOperations, moveProgramPattern, removeProgramPattern, type FileOperation } from './file-operations';
import { expandBraces, maxPathLength } from './path-pattern';
import type { ShellDialect, PathAccess } from './permission';
import { isNonWritingPowerShell } from './read-only-powershell';
import type { ShellParser, ShellScript, ShellVariables } from './shell-script';

type AccessType = PathAccess['access'];

/** A part of a command that may be a path or a glob. */
export type PathCandidate = Readonly<{
  text: string;
  access: AccessType;
  /**
   * `folder`: a directory that later words may be relative to. `quoted`: from inside another word, such as a script.
   */
  role: 'word' | 'redirection' | 'folder' | 'quoted';
  operation?: FileOperation;
  /** `operation` applies only if the path exists: `text` is quoted, incomplete, or may reach another command. */
  isUncertain?: boolean;
}>;

/** Programs that never modify the files in their arguments. Any other program is assumed to write. */
const readOnlyProgramPattern =
  /^(cat|head|tail|wc|cut|tr|ls|dir|stat|file|du|grep|egrep|diff|cmp|jq|echo|printf|test|\[\[?|realpath|readlink|findstr|type|gc|gci|sls|(get|test|resolve|select|measure|write)-\w+)$/;
const readOnlyGitSubcommandPattern = /^(add|status|diff|log|show|blame|ls-files|check-ignore)$/;
const changeDirectoryProgramPattern = /^(cd|chdir|pushd|sl|(set|push)-location)$/;
const directoryOptionPattern = /^(-C|--(cwd|chdir|dir|directory|prefix|work-tree|target-directory)|-WorkingDirectory)$/;

const streamTargetPattern = /^(-?|\/dev\/(null|stdout|stderr))$/;

const maxNestingDepth = 8;
const dialects: readonly ShellDialect[] = ['posix', 'powershell'];

const inferAccessType = (invocation: readonly string[]): AccessType => {
  const [firstWord = '', subcommand = ''] = invocation;
  const program = getProgramName(firstWord);
  const hasWord = (pattern: RegExp): boolean => invocation.some((word) => pattern.test(word));
  if (removeProgramPattern.test(program) || moveProgramPattern.test(program)) return 'delete';
  if (program === 'git')
    return readOnlyGitSubcommandPattern.test(subcommand) && !hasWord(/^--output/) ? 'read' : 'write';
  if (program === 'find') return hasWord(/^-(delete|exec|ok|fprint|fls)/) ? 'write' : 'read';
  if (program === 'xargs') return inferAccessType(dropWhile(invocation.slice(1), (word) => /^(-|\d|\{)/.test(word)));
  if (program === 'sort' || program === 'tree') return hasWord(/^-(\w*o|-out)/) ? 'write' : 'read';
  if (program === 'rg') return hasWord(/^--pre/) ? 'write' : 'read';
  return readOnlyProgramPattern.test(program) || changeDirectoryProgramPattern.test(program) ? 'read' : 'write';
};

/** `word` and the paths that it may contain: `--file=x`, `-fx`, `@x`, `HEAD:x`, `x,y`, `{x,y}`, `file:///x`. */
export const extractPathsFromWord = (word: string): string[] =>
  uniq(
    expandBraces(word).flatMap((expandedWord) => {
      if (/^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(expandedWord)) return [];
      const text = expandedWord.replace(/file:\/\/(\/(?=[a-z]:))?/i, '');
      const attachedValueMatch = /^-[a-z]+?([.~/\\].*)|^-[a-z](.+)/i.exec(text);
      const pieces = text.split(/[=,@]|(?<!\b[a-z]):|:(?![\\/])/i);
      return [
        text,
        text.slice(text.indexOf('=') + 1),
        attachedValueMatch?.[1] ?? attachedValueMatch?.[2] ?? '',
        ...pieces,
      ];
    }),
  ).filter((text) => text !== '' && text.length <= maxPathLength && !/^-|[\n\0]/.test(text));

/** `git config NAME VALUE` writes `.git/config` without naming it, and can make Git run any program. */
const isGitConfigWrite = (invocation: readonly string[]): boolean => {
  const configIndex = invocation.indexOf('config');
  const configArguments = invocation.slice(configIndex + 1);
  if (
    getProgramName(invocation[0] ?? '') !== 'git' ||
    configIndex < 0 ||
    configArguments.some((word) => /^(--get|get$|list$)/.test(word))
  )
    return false;
  return configArguments.filter((word) => !word.startsWith('-')).length > 1;
};

/** A command of a line, or of a script that is nested in one of its words. */
export type NestedCommand = Readonly<{
  command: SimpleCommand;
  /** `command.words`, with a commit message blanked. */
  words: readonly string[];
  role: 'word' | 'quoted';
  /** The access assumed for a read-only program: `write` if another command may act on its output. */
  minimumAccess: AccessType;
  /** The script deletes or moves paths that come from a pipe, a substitution or a variable. */
  hasIndirectRemoval: boolean;
  /** The whole line is known not to write, so its strings are data, whatever commands they resemble. */
  isReadOnly: boolean;
}>;

const extractCommandCandidates = ({
  command,
  words,
  role,
  minimumAccess,
  hasIndirectRemoval,
}: NestedCommand): PathCandidate[] => {
  const operations = getFileOperations(command);
  const invocation = getInvocationWords(command);
  const programAccess = inferAccessType(invocation);
  const access = programAccess === 'read' ? minimumAccess : programAccess;
  const program = getProgramName(invocation[0] ?? '');
  const isDirectoryChange = changeDirectoryProgramPattern.test(program);
  const candidates = words.flatMap((word, index): PathCandidate[] => {
    const isProgram = index === command.words.length - invocation.length;
    // A list bullet or a block comment's `*` in a here-document is not a glob.
    if (isProgram && /^[*/]+$/.test(word)) return [];
    const isDirectory =
      isDirectoryChange ||
      [words[index - 1], word.split('=')[0]].some((flag) => directoryOptionPattern.test(flag ?? ''));
    const isDestination = moveProgramPattern.test(program) && index === words.length - 1;
    const wordAccess = isProgram && role === 'word' ? minimumAccess : isDestination ? 'write' : access;
    // A word that stands alone may be the argument of a .NET method such as `[IO.File]::Delete("x")`.
    const operation =
      isProgram && !(hasIndirectRemoval && words.length === 1 && operations.size === 0)
        ? undefined
        : (operations.get(index) ?? (hasIndirectRemoval && operations.size === 0 ? 'remove' : undefined));
    const isUncertain = role === 'quoted' || hasIndirectRemoval;
    const directories = isDirectory && !isProgram ? extractPathsFromWord(word).slice(-1) : [];
    return [
      ...directories.map((text) => ({ text, access: 'read', role: 'folder' }) as const),
      ...extractPathsFromWord(word).map((text) => ({ text, access: wordAccess, role, operation, isUncertain })),
    ];
  });
  return [
    ...candidates,
    ...(isDirectoryChange && invocation.length === 1 ? [{ text: '~', access: 'read', role: 'folder' } as const] : []),
    ...(isGitConfigWrite(invocation) ? [{ text: '.git/config', access: 'write', role: 'redirection' } as const] : []),
    ...command.redirections.flatMap(({ word, access }) =>
      expandBraces(word).map((text) => ({ text, access, role: 'redirection' }) as const),
    ),
  ];
};

const extractReadCandidates = (command: NestedCommand): PathCandidate[] =>
  extractCommandCandidates(command).map(({ text, role }) => ({ text, role, access: 'read' }));

/** A commit message that mentions `.env` does not access it. */
const omitCommitMessage = (command: SimpleCommand): readonly string[] =>
  getInvocationWords(command).slice(0, 2).join(' ') === 'git commit'
    ? command.words.map((word, index) => (/^(-a?m|--message)$/.test(command.words[index - 1] ?? '') ? '' : word))
    : command.words;

/** Expands every variable and substitution to `$`, so that they can be detected. */
const placeholderVariables: ShellVariables = new Proxy({}, { get: () => '$' });

const canRemoveComputedPaths = (command: SimpleCommand, isOutputForwarded: boolean): boolean => {
  const operations = getFileOperations(command);
  if (![...operations.values()].includes('remove')) return false;
  return (
    isOutputForwarded ||
    operations.size === 1 ||
    [...operations.keys()].some((index) => command.words[index]?.includes('$'))
  );
};

const inputConsumerPattern = /^(\w*sh|iex|invoke-expression|ri|del|(remove|set|clear|move)-\w+)$/;

/** In `echo x | xargs rm` or `rm $(echo x)`, one program modifies the paths that another only prints. */
const hasForwardedOutput = ({ dialect, syntax, commands }: ShellScript): boolean =>
  commands.some((command) => {
    const programs = getInvocationWords(expandCommand(command)).map(getProgramName);
    const hasSubstitution = command.words.some(({ source }) => /\$\(|`/.test(source));
    return (
      (command.isNested && (dialect === 'powershell' || syntax === 'invalid')) ||
      hasSubstitution ||
      programs.includes('xargs') ||
      (command.isPiped && inputConsumerPattern.test(programs[0] ?? ''))
    );
  });

/**
 * The commands of `script`, in order. Unless it `isKnownReadOnly`, any word or here-document may be a script for
 * another shell, so each is parsed as one. Undefined if the nesting exceeds `maxNestingDepth`.
 */
export const listNestedCommands = (
  parseScript: ShellParser,
  script: ShellScript,
  variables: ShellVariables,
  isKnownReadOnly = false,
): NestedCommand[] | undefined => {
  const nestedCommands: NestedCommand[] = [];
  const isReadOnly = isKnownReadOnly || isNonWritingPowerShell(script);
  const visitedTexts = new Set<string>();

  const collectFromText = (text: string, depth: number): boolean => {
    if (isKnownReadOnly || !/[\s;&|<>()'"`$]/.test(text) || visitedTexts.has(text)) return true;
    visitedTexts.add(text);
    return depth <= maxNestingDepth && dialects.every((dialect) => collectCommands(parseScript(text, dialect), depth));
  };

  const collectCommands = (currentScript: ShellScript, depth: number): boolean => {
    const commands = currentScript.commands.map((command) => expandCommand(command, variables));
    const isOutputForwarded = hasForwardedOutput(currentScript);
    const minimumAccess =
      isOutputForwarded && commands.some((command) => inferAccessType(getInvocationWords(command)) !== 'read')
        ? 'write'
        : 'read';
    const hasIndirectRemoval = currentScript.commands.some((command) =>
      canRemoveComputedPaths(expandCommand(command, placeholderVariables), isOutputForwarded),
    );
    const role = depth === 0 ? 'word' : 'quoted';
    return (
      commands.every((command) => {
        // In an approximation, a substitution is still part of the message.
        const words =
          currentScript.syntax === 'invalid' && isOutputForwarded ? command.words : omitCommitMessage(command);
        nestedCommands.push({ command, words, role, minimumAccess, hasIndirectRemoval, isReadOnly });
        return [...words, ...command.redirections.map(({ word }) => word)].every((word) =>
          collectFromText(word, depth + 1),
        );
      }) && currentScript.hereDocuments.every((text) => collectFromText(text, depth + 1))
    );
  };
  return collectCommands(script, 0) ? nestedCommands : undefined;
};

/** Every path that `commands` may access, in order. */
export const extractPathCandidates = (commands: readonly NestedCommand[]): PathCandidate[] =>
  // Directory changes and file operations are not deduplicated: each `cd ..` changes what later words resolve to.
  uniqBy(
    commands
      .flatMap((command) => (command.isReadOnly ? extractReadCandidates : extractCommandCandidates)(command))
      .filter(({ text }) => !streamTargetPattern.test(text)),
    (candidate) =>
      candidate.role === 'folder' || candidate.operation
        ? candidate
        : `${candidate.access} ${candidate.role} ${candidate.text}`,
  );
