import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import type { Transport } from '@modelcontextprotocol/client';
import { mapValues, uniqBy } from 'es-toolkit';
import { FailureError, type Failure } from '../../domain/failure';
import type { McpServerConfig } from '../../domain/mcp/server-config';
import type { McpOptions } from '../../ports/mcp';
import { buildChildEnvironment, getVariable, normalizeVariableName } from '../process/environment';
import { findProgram } from '../process/find-program';
import { findLoginPath } from '../process/login-path';
import { resolveOutputEncoding } from '../process/output-decoding';
import { createHttpTransport } from './http-transport';
import { createTokenProvider } from './oauth';
import { createStdioTransport } from './stdio-transport';
import { createVariableExpander } from './variables';

const maxMessageBytes = 24 * 1024 * 1024;

type TransportListeners = Readonly<{
  onEnd: (failure: Failure) => void;
  /** Receives the end of all that a local server has printed outside the protocol. */
  onOutput: (output: string) => void;
  /** Receives each access token before it is sent. */
  onToken: (token: string) => void;
}>;

export const createTransport = async (
  serverConfig: McpServerConfig,
  options: McpOptions,
  { onEnd, onOutput, onToken }: TransportListeners,
): Promise<Transport> => {
  const { cwd, secrets, credentialStore, stderrEncoding = 'auto' } = options;
  if ('url' in serverConfig) {
    const expandVariables = createVariableExpander(options);
    const url = new URL(expandVariables(serverConfig.url));
    const headers = mapValues(serverConfig.headers, expandVariables);
    const hasOwnToken = Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');
    const authProvider = hasOwnToken
      ? undefined
      : createTokenProvider(url, credentialStore, onToken, ({ failure }) => onEnd(failure));
    return createHttpTransport({ url, headers, authProvider }, maxMessageBytes, onEnd);
  }

  // The Windows variable keeps `cmd /c npx` from running a workspace's `npx.cmd`.
  const programLookupEnv =
    process.platform === 'win32'
      ? { NoDefaultCurrentDirectoryInExePath: '1' }
      : { PATH: await findLoginPath(process.env.SHELL ?? 'sh', process.env, secrets) };
  const inheritedEnv = { ...buildChildEnvironment(process.env, secrets), ...programLookupEnv };
  const expandVariables = createVariableExpander(options, inheritedEnv);
  const variables = [mapValues(serverConfig.env, expandVariables), inheritedEnv].flatMap((source) =>
    Object.entries(source),
  );
  const env = Object.fromEntries(uniqBy(variables, ([name]) => normalizeVariableName(name)));
  const workingDirectory = resolve(cwd, expandVariables(serverConfig.cwd ?? '.'));
  // `spawn` would report a missing `workingDirectory` as ENOENT for the command.
  await stat(workingDirectory).catch(() => {
    throw new FailureError('mcp.noDirectory', { path: workingDirectory });
  });
  const program = expandVariables(serverConfig.command);
  // `spawn` resolves a path against `workingDirectory`.
  const command = basename(program) === program ? findProgram(program, getVariable(env, 'PATH')) : program;
  if (!command) throw new FailureError('mcp.noProgram', { command: program });
  return createStdioTransport(
    {
      command,
      args: serverConfig.args.map(expandVariables),
      cwd: workingDirectory,
      env,
      stderrEncoding: resolveOutputEncoding(stderrEncoding, process.platform, env),
    },
    maxMessageBytes,
    { onEnd, onOutput },
  );
};
