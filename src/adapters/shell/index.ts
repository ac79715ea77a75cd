import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { once } from 'es-toolkit';
import { ResultAsync, type Result } from 'neverthrow';
import { describeError, type AsyncResult, type Failure } from '../../domain/failure';
import { defaultSettings } from '../../domain/settings/settings';
import type { Sandbox } from '../../ports/sandbox';
import type { CommandOptions, ShellProcess, Shell, ShellSettings } from '../../ports/shell';
import {
  buildChildEnvironment,
  extendEnvironment,
  nonInteractiveEnvironment,
  type Environment,
} from '../process/environment';
import { findLoginPath } from '../process/login-path';
import { buildEncodingEnvironment, resolveOutputEncoding } from '../process/output-decoding';
import { confineToSandbox } from './confine-to-sandbox';
import { findShell } from './find-shell';
import { chooseShell, createShellProgram, type ShellProgram } from './shell-programs';
import { startWithPipes, startInTerminal } from './start-process';
import { consumeStatusFile, createStatusFile } from './status-report';
import { isolateTerminal } from './terminal-host';

type NodeShellOptions = Readonly<{
  /** The path of the built `terminal-host.worker.ts`. */
  terminalHostPath?: string;
  getLoginPath?: typeof findLoginPath;
}>;

export const createNodeShell = (
  hostEnv: Environment = process.env,
  sandbox?: Sandbox,
  {
    terminalHostPath = join(import.meta.dirname, 'terminal-host.worker.cjs'),
    getLoginPath = findLoginPath,
  }: NodeShellOptions = {},
): Shell => {
  const { platform } = process;
  const startTerminal = platform === 'win32' ? isolateTerminal(terminalHostPath) : startInTerminal;
  const getDefaultProgram = once(() => chooseShell(platform, hostEnv));
  let settings: ShellSettings = defaultSettings;
  let cachedProgram: Result<ShellProgram, Failure> | undefined;
  let loginPath: Promise<string> | undefined;

  /** A failure is looked up again, so a shell that the user then installs needs no reload. */
  const resolveProgram = (shellPath = settings.shellPath): Result<ShellProgram, Failure> => {
    const createProgram = (): Result<ShellProgram, Failure> =>
      findShell(shellPath, platform, hostEnv).map((file) => createShellProgram(file, platform, hostEnv));
    if (shellPath !== settings.shellPath) return createProgram();
    if (!cachedProgram?.isOk()) cachedProgram = createProgram();
    return cachedProgram;
  };
  const getShellProgram = (): ShellProgram => resolveProgram().unwrapOr(undefined) ?? getDefaultProgram();

  const buildEnvironment = async ({ cwd, secrets }: CommandOptions): Promise<Environment> => {
    const inheritedEnv = { ...buildChildEnvironment(hostEnv, secrets), ...nonInteractiveEnvironment };
    if (platform === 'win32') return inheritedEnv;
    loginPath ??= getLoginPath(hostEnv.SHELL ?? getDefaultProgram().name, hostEnv, secrets);
    return { ...inheritedEnv, PATH: await loginPath, PWD: cwd };
  };

  const startProcess = async (
    program: ShellProgram,
    options: CommandOptions,
    ioMode: 'pipes' | 'terminal',
  ): Promise<ShellProcess> => {
    // A missing `cwd` would be reported as a missing shell by `spawn`, and not at all by node-pty.
    await stat(options.cwd);
    const inheritedEnv = extendEnvironment(await buildEnvironment(options), options, platform);
    const statusPath = ioMode === 'pipes' ? await createStatusFile(options.line) : undefined;
    const encoding = resolveOutputEncoding(settings.commandOutputEncoding, platform, hostEnv);
    const invocation = program.buildInvocation(options.line, ioMode, { statusPath, encoding });
    const env = { ...inheritedEnv, ...buildEncodingEnvironment(encoding, platform, inheritedEnv), ...invocation.env };
    const startUnconfined = ioMode === 'pipes' ? startWithPipes : startTerminal;
    const start = options.sandbox
      ? confineToSandbox(startUnconfined, sandbox, options.sandbox, {
          writableFiles: statusPath ? [statusPath] : [],
          isTerminal: ioMode === 'terminal',
        })
      : startUnconfined;
    const processPromise = start({ ...invocation, env }, { ...options, encoding });
    if (!statusPath) return processPromise;
    const exited = processPromise
      .then((startedProcess) => startedProcess.exited)
      .then(async (exit) => ({ ...exit, stageExitCodes: await consumeStatusFile(statusPath) }));
    exited.catch(() => consumeStatusFile(statusPath));
    return { ...(await processPromise), exited };
  };

  const tryStartProcess = (options: CommandOptions, ioMode: 'pipes' | 'terminal'): AsyncResult<ShellProcess> =>
    resolveProgram(options.shellPath).asyncAndThen((program) =>
      ResultAsync.fromPromise(startProcess(program, options, ioMode), (error): Failure => ({
        kind: 'commands.cannotStart',
        params: { cause: describeError(error) },
      })),
    );

  return {
    get name() {
      return getShellProgram().name;
    },
    get dialect() {
      return getShellProgram().dialect;
    },
    applySettings(nextSettings) {
      if (nextSettings.shellPath !== settings.shellPath) cachedProgram = undefined;
      settings = nextSettings;
    },
    validateShellPath: (shellPath) => resolveProgram(shellPath).map(() => undefined),
    runCommand: (options) => tryStartProcess(options, 'pipes'),
    runInTerminal: (options) => tryStartProcess(options, 'terminal'),
  };
};
