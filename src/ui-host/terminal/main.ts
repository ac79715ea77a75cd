// The entry of the `deepseek-agent` command. Each command loads its own code.
import './configure-zod';
import './retain-timeout-signals';
import { noop } from 'es-toolkit';
import { version } from '../../../package.json';
import { isFailureError } from '../../adapters/disk/errors';
import { getSystemLocale } from '../../adapters/node/locale';
import { createFileSettingsStore } from '../../adapters/settings';
import { createUnexpectedFailure, type Failure } from '../../domain/failure';
import { translateMessage, type Translate } from '../../domain/i18n';
import { chooseLanguage } from '../../domain/i18n/language';
import { resolveDataDirectory } from '../node/environment';
import { formatHelp } from './help';
import { parseArguments } from './parse-arguments';
import { exitCodes, type CommandName, type CommandRunner } from './shared/options';
import { describeFailure, writeDiagnostic, writeOutput } from './shared/output';

const runnerLoaders: Record<CommandName, () => Promise<CommandRunner>> = {
  chat: async () =>
    process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb'
      ? (await import('./chat')).runChat
      : () => reportFailure({ kind: 'terminal.needsTerminal' }, exitCodes.badUsage),
  print: async () => (await import('./print')).runPrint,
  history: async () => (await import('./history')).runHistory,
  revert: async () => (await import('./revert')).runRevert,
  worktree: async () => (await import('./worktree')).runWorktree,
  acp: async () => async (invocation) => (await import('./acp')).runAcp(invocation, await loadTranslator()),
  login: async () => (await import('./login')).runLogin,
  logout: async () => (await import('./login')).runLogout,
};

/** For the messages that are shown without starting the core. */
const loadTranslator = async (): Promise<Translate> => {
  const reading = await createFileSettingsStore(resolveDataDirectory()).readSettings().unwrapOr(undefined);
  const language = chooseLanguage(reading?.values.interfaceLanguage ?? 'auto', getSystemLocale());
  return (message) => translateMessage(language, message);
};

const reportFailure = async (failure: Failure, exitCode: number): Promise<number> => {
  writeDiagnostic(describeFailure(await loadTranslator(), failure));
  return exitCode;
};

const runCommand = async (args: readonly string[]): Promise<number> => {
  const parseResult = parseArguments(args);
  if (parseResult.isErr()) return reportFailure(parseResult.error, exitCodes.badUsage);
  const invocation = parseResult.value;
  const { help, version: isVersionRequested } = invocation.options;
  if (!help && !isVersionRequested) return (await runnerLoaders[invocation.command]())(invocation);
  writeOutput(help ? formatHelp(await loadTranslator()) : version);
  return exitCodes.done;
};

/** `process.exit` discards the output that a pipe has not accepted yet. */
const flushStream = (stream: NodeJS.WriteStream): Promise<unknown> =>
  new Promise((resolve) => stream.write('', resolve));

// A closed pipe is not an error.
for (const stream of [process.stdout, process.stderr]) stream.on('error', noop);

void runCommand(process.argv.slice(2))
  .catch((error: unknown) =>
    reportFailure(isFailureError(error) ? error.failure : createUnexpectedFailure(error), exitCodes.failed),
  )
  .then(async (exitCode) => {
    await Promise.all([process.stdout, process.stderr].map(flushStream));
    // Idle connections and worker threads would keep the process alive.
    process.exit(exitCode);
  });
