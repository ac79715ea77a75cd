import { parseArguments } from './command-options';
import { maxPathLength } from './path-pattern';
import type { ShellDialect } from './permission';
import { readOnlyGitSubcommands } from './read-only-git';
import { findReadOnlyProgram, type ReadOnlyProgram, type ReadTraits } from './read-only-programs';
import { getWordText, type ShellCommand, type ShellScript, type ShellWord } from './shell-script';

export type ReadOnlyCommand = ReadTraits &
  Readonly<{
    paths: readonly string[];
    git?: Readonly<{
      /** The value of `-C`. */
      directory?: string;
      /** The offsets in the line after which guard options are inserted. */
      programEndIndex: number;
      subcommandEndIndex: number;
      guardOptions?: string;
    }>;
  }>;

/**
 * The path rules would resolve these differently from the shell, or not at all: a network share, a quoted `~`, quoted
 * braces, a URL, a line break, and `..` after a wildcard.
 */
const isUncheckablePath = (path: string): boolean =>
  path.length > maxPathLength || /(^|,)([\\/]{2}|~)|\{.*,|:\/\/|\n|[*?[].*\.\./s.test(path);

const classifyArguments = (
  program: ReadOnlyProgram | undefined,
  words: readonly ShellWord[],
  isPiped: boolean,
): ReadOnlyCommand | undefined => {
  const args = program && parseArguments(words, program);
  const traits = args && program.getTraits(args, isPiped);
  if (!args || !traits) return undefined;
  const { paths = args.operands } = traits;
  return paths.some(isUncheckablePath) ? undefined : { ...traits, paths };
};

const classifyGit = (programWord: ShellWord, allWords: readonly ShellWord[]): ReadOnlyCommand | undefined => {
  let words = allWords;
  let directory: string | undefined;
  for (let [option, value] = words; option?.source.startsWith('-'); [option, value] = words) {
    const isDirectoryOption = option.source === '-C' && directory === undefined && value?.type === 'literal';
    if (isDirectoryOption) directory = value && getWordText(value);
    else if (option.source !== '--no-pager') return undefined;
    words = words.slice(isDirectoryOption ? 2 : 1);
  }
  const [subcommandWord, ...args] = words;
  const subcommand = readOnlyGitSubcommands.get(subcommandWord?.source ?? '');
  const command = classifyArguments(subcommand, args, false);
  if (!command || !subcommandWord || isUncheckablePath(directory ?? '')) return undefined;
  const indexes = { programEndIndex: programWord.endIndex, subcommandEndIndex: subcommandWord.endIndex };
  return { ...command, git: { ...indexes, directory, guardOptions: subcommand?.guardOptions } };
};

const classifyCommand = (
  { words: [programWord, ...args], redirections, isPiped }: ShellCommand,
  dialect: ShellDialect,
): ReadOnlyCommand | undefined => {
  if (!programWord || redirections.length > 0) return undefined;
  const name = dialect === 'posix' ? programWord.source : programWord.source.toLowerCase();
  if (name === 'git' || (name === 'git.exe' && dialect === 'powershell')) return classifyGit(programWord, args);
  return classifyArguments(findReadOnlyProgram(name, dialect), args, isPiped);
};

/** `Select-String` opens the files that a listing pipes to it, which no word names. */
const hasPipedFileSearch = ({ commands }: ShellScript): boolean => {
  const names = commands.map(({ words, isPiped }) => `${isPiped ? '|' : ';'}${words[0]?.source ?? ''} `).join('');
  return /;(get-(child)?item|gc?i|dir|ls) [^;]*\|(select-string|sls) /i.test(names);
};

/** For each command of `script`, what it reads, or undefined if it is not known to be read-only. */
export const classifyCommands = (script: ShellScript): (ReadOnlyCommand | undefined)[] => {
  const isClassifiable = script.syntax === 'plain' && !hasPipedFileSearch(script);
  return script.commands.map((command) => (isClassifiable ? classifyCommand(command, script.dialect) : undefined));
};

/** `line` with the options that keep Git's configuration from running a program. `globalOptions` precede the subcommand. */
export const insertGitGuards = (line: string, commands: readonly ReadOnlyCommand[], globalOptions: string): string =>
  commands.reduceRight((text, { git }) => {
    if (!git) return text;
    return [
      text.slice(0, git.programEndIndex),
      ` ${globalOptions}`,
      text.slice(git.programEndIndex, git.subcommandEndIndex),
      git.guardOptions ? ` ${git.guardOptions}` : '',
      text.slice(git.subcommandEndIndex),
    ].join('');
  }, line);
