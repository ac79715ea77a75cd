import { basename } from 'node:path';
import { getProgramName } from '../../domain/permission/command-line';
import type { ShellDialect } from '../../domain/permission/permission';
import { codePagesByEncoding, type OutputEncoding } from '../../domain/settings/output-encoding';
import { canWriteText } from '../../domain/text/encoding-change';
import type { Environment } from '../process/environment';
import { findProgram } from '../process/find-program';
import { findDefaultShell } from './find-shell';
import keepEncodingScript from './keep-encoding.ps1?raw';
import { findStatusHook, powerShellStatusHook, statusHookVariable, statusPathVariable } from './status-report';

export type Invocation = Readonly<{ file: string; args: string[]; env?: Environment }>;

type InvocationOptions = Readonly<{
  /** The shell writes the exit code of each stage of the command line to this file. */
  statusPath?: string;
  /** The encoding that the shell and its console write. */
  encoding?: OutputEncoding;
}>;

export type ShellProgram = Readonly<{
  name: string;
  dialect: ShellDialect;
  buildInvocation(commandLine: string, ioMode: 'pipes' | 'terminal', options?: InvocationOptions): Invocation;
}>;

// Node's stdio pipes are sockets, which Linux cannot reopen, so `> /dev/stderr` would fail. This relays through real
// pipes.
const pipeRelayScript = `relay() { trap '' TERM; cat <&0 & }; exec "$@" 2> >(relay >&2) > >(relay)`;

/** The script for a POSIX shell's `-c`, and the variables that it reads. */
const buildPosixScript = (
  file: string,
  commandLine: string,
  statusPath: string | undefined,
): Readonly<{ script: string; env?: Environment }> => {
  const hook = statusPath && findStatusHook(file, commandLine);
  if (!hook) return { script: commandLine };
  // `hook` is evaluated on line 1, so that it does not shift the line numbers in the shell's error messages.
  return {
    script: `eval "$${statusHookVariable}"; ${commandLine}`,
    env: { [statusHookVariable]: hook, [statusPathVariable]: statusPath },
  };
};

const createPosixShell = (file: string, relayBashPath: string | undefined): ShellProgram => ({
  name: basename(file),
  dialect: 'posix',
  buildInvocation(commandLine, ioMode, { statusPath } = {}) {
    const { script, env } = buildPosixScript(file, commandLine, statusPath);
    const args = ['-c', '--', script];
    return relayBashPath && ioMode === 'pipes'
      ? { file: relayBashPath, args: ['-c', pipeRelayScript, 'bash', file, ...args], env }
      : { file, args, env };
  },
});

// An MSYS `exec` replaces the Windows process, which breaks the chain of parent ids that the process tree follows. This
// orphaned subshell kills the shell's process group once the shell has exited.
const groupWatcherScript =
  '( (cd /; while kill -0 $$; do sleep 1; done; kill -s KILL -- -$$) </dev/null >/dev/null 2>&1 & )';

// MSYS unescapes backslashes and expands globs in the arguments from a Windows program, so the script is passed in
// DEEPSEEK_AGENT_LINE. `chcp.com` sets the encoding of Windows' own console programs.
const createGitBash = (file: string): ShellProgram => ({
  name: 'Git Bash',
  dialect: 'posix',
  buildInvocation(commandLine, _ioMode, { statusPath, encoding = 'utf-8' } = {}) {
    const { script, env } = buildPosixScript(file, commandLine, statusPath);
    const launcherScript = [
      'line=$DEEPSEEK_AGENT_LINE',
      'unset DEEPSEEK_AGENT_LINE',
      `chcp.com ${codePagesByEncoding[encoding]} </dev/null >/dev/null 2>&1`,
      groupWatcherScript,
      'exec "$BASH" -c -- "$line" bash',
    ].join('; ');
    return { file, args: ['-c', launcherScript], env: { ...env, DEEPSEEK_AGENT_LINE: script } };
  },
});

// By default version 5.1 uses the ANSI code page, ASCII or UTF-16, depending on the cmdlet. If a reader and a writer
// differ, `Get-Content a | Set-Content b` transcodes the text. Version 7 already uses UTF-8 for all of them.
const utf8FileDefaultsScript = `'Get-Content', 'Set-Content', 'Add-Content', 'Out-File', 'Select-String', 'Import-Csv', 'Export-Csv' | ForEach-Object { $PSDefaultParameterValues[$_ + ':Encoding'] = 'utf8' }`;

// `GetEncoding(65001)` has a byte order mark, which would be piped to native programs.
const buildEncodingExpression = (encoding: OutputEncoding): string =>
  encoding === 'utf-8'
    ? '[Text.UTF8Encoding]::new($false)'
    : `[Text.Encoding]::GetEncoding(${codePagesByEncoding[encoding]})`;

// The command line is passed in DEEPSEEK_AGENT_LINE, which needs no argument quoting.
const buildPowerShellPrelude = (encoding: OutputEncoding, setupScripts: readonly string[]): string =>
  [
    "$ProgressPreference = 'SilentlyContinue'",
    `$OutputEncoding = ${buildEncodingExpression(encoding)}`,
    'try { [Console]::OutputEncoding = $OutputEncoding } catch {}',
    ...setupScripts,
    'if ($env:DEEPSEEK_AGENT_SETUP) { Invoke-Expression $env:DEEPSEEK_AGENT_SETUP }',
    '$env:DEEPSEEK_AGENT_SETUP = $null',
    '$agentLine = $env:DEEPSEEK_AGENT_LINE',
    '$env:DEEPSEEK_AGENT_LINE = $null',
    `$agentStatusPath = $env:${statusPathVariable}`,
    `$env:${statusPathVariable} = $null`,
    'Invoke-Expression $agentLine',
  ].join('; ');

// PowerShell would map every failure to exit code 1, and a plain `exit` drops buffered table output.
// Version 5.1 also treats a program's redirected stderr, as in `npm test 2>&1`, as a failure.
const preserveExitCodeScript = `if (-not $?) { $Host.SetShouldExit($(
  if ($LASTEXITCODE) { $LASTEXITCODE } elseif ($Error[0].FullyQualifiedErrorId -like 'NativeCommandError*') { 0 } else { 1 }
)) }`;

const createPowerShell = (file: string, name: string, setupScripts: readonly string[]): ShellProgram => ({
  name,
  dialect: 'powershell',
  buildInvocation: (commandLine, ioMode, { statusPath, encoding = 'utf-8' } = {}) => ({
    file,
    // Windows' default policy refuses npm.ps1 and every other local script.
    args: [
      ...['-NoLogo', '-NoProfile', '-ExecutionPolicy', 'RemoteSigned'],
      ...(ioMode === 'pipes' ? ['-NonInteractive'] : []),
      ...['-Command', buildPowerShellPrelude(encoding, setupScripts)],
    ],
    env: {
      DEEPSEEK_AGENT_LINE: `${commandLine}\n\n${preserveExitCodeScript}\n${powerShellStatusHook}`,
      DEEPSEEK_AGENT_SETUP: canWriteText(commandLine) ? keepEncodingScript : undefined,
      [statusPathVariable]: statusPath,
    },
  }),
});

export const createShellProgram = (file: string, platform: NodeJS.Platform, env: Environment): ShellProgram => {
  const program = getProgramName(file);
  if (program === 'pwsh') return createPowerShell(file, 'PowerShell 7', []);
  if (program === 'powershell') return createPowerShell(file, 'Windows PowerShell 5.1', [utf8FileDefaultsScript]);
  if (platform === 'win32') return createGitBash(file);
  return createPosixShell(file, platform === 'linux' ? findProgram('bash', env.PATH) : undefined);
};

/** The shell for `shellPath: auto`. */
export const chooseShell = (platform: NodeJS.Platform, env: Environment): ShellProgram =>
  createShellProgram(findDefaultShell(platform, env), platform, env);
