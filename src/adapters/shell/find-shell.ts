import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { attempt } from 'es-toolkit';
import { ok, type Result } from 'neverthrow';
import { fail, type Failure } from '../../domain/failure';
import { getProgramName } from '../../domain/permission/command-line';
import { getVariable, type Environment } from '../process/environment';
import { findProgram, listSearchDirectories } from '../process/find-program';
import { getWindowsPowerShellPath } from '../process/windows-watcher';

/** The shells whose syntax models know and the permission rules parse. */
const posixShellPattern = /^(bash|zsh|sh|pwsh)$/;
const windowsShellPattern = /^(pwsh|powershell|bash|git-bash)$/;

/** Uses `lstat`, because `stat`, and so `which`, fails on the app execution alias of a Store or winget installation. */
const isWindowsFile = (path: string): boolean => attempt(() => lstatSync(path))[1]?.isDirectory() === false;

const getWindowsVariable = (env: Environment, name: string): string => getVariable(env, name, 'win32') ?? '';

/** A relative directory is skipped: it comes from an unset variable. */
const findInDirectories = (directories: readonly string[], fileName: string): string | undefined =>
  directories.map((directory) => join(directory, fileName)).find((path) => isAbsolute(path) && isWindowsFile(path));

const listPathDirectories = (env: Environment): string[] => listSearchDirectories(getWindowsVariable(env, 'PATH'));

/** The editor's PATH lacks a program that was installed after it started, or without the installer's PATH option. */
const findPowerShell7 = (env: Environment): string | undefined =>
  findInDirectories(
    [
      ...listPathDirectories(env),
      join(getWindowsVariable(env, 'ProgramFiles'), 'PowerShell', '7'),
      join(getWindowsVariable(env, 'ProgramFiles(x86)'), 'PowerShell', '7'),
      join(getWindowsVariable(env, 'LOCALAPPDATA'), 'Microsoft', 'WindowsApps'),
      join(getWindowsVariable(env, 'USERPROFILE'), 'scoop', 'shims'),
      join(getWindowsVariable(env, 'USERPROFILE'), '.dotnet', 'tools'),
      join(getWindowsVariable(env, 'ProgramFiles'), 'PowerShell', '7-preview'),
    ],
    'pwsh.exe',
  );

/** Of Git's launchers only `bin\bash.exe` both puts the Unix tools on the PATH and opens no window. */
const findGitBashIn = (gitDirectories: readonly string[]): string | undefined =>
  findInDirectories(gitDirectories, join('bin', 'bash.exe'));

/** Found through `git.exe`, because the `bash.exe` on the PATH is usually WSL's. */
const findGitBash = (env: Environment): string | undefined => {
  const gitPath = findInDirectories(listPathDirectories(env), 'git.exe');
  return findGitBashIn([
    ...(gitPath ? [join(gitPath, '..', '..'), join(gitPath, '..', '..', '..')] : []),
    join(getWindowsVariable(env, 'ProgramFiles'), 'Git'),
    join(getWindowsVariable(env, 'LOCALAPPDATA'), 'Programs', 'Git'),
    join(getWindowsVariable(env, 'USERPROFILE'), 'scoop', 'apps', 'git', 'current'),
  ]);
};

const findWindowsShell = (shellPath: string, env: Environment): string | undefined => {
  const program = getProgramName(shellPath);
  if (basename(shellPath) === shellPath) {
    if (program === 'powershell') return getWindowsPowerShellPath(env);
    if (program === 'pwsh') return findPowerShell7(env);
    return findGitBash(env);
  }
  if (program === 'git-bash') return findGitBashIn([dirname(shellPath)]);
  const gitBashPath = /[\\/]usr[\\/]bin[\\/]bash(\.exe)?$/i.test(shellPath)
    ? findGitBashIn([join(shellPath, '..', '..', '..')])
    : undefined;
  return gitBashPath ?? findInDirectories([dirname(shellPath)], `${program}.exe`);
};

/** The executable for `shellPath: auto`. An unsupported `env.SHELL`, such as fish, is replaced by bash. */
export const findDefaultShell = (platform: NodeJS.Platform, env: Environment): string => {
  if (platform === 'win32') return findPowerShell7(env) ?? getWindowsPowerShellPath(env);
  const userShellPath =
    env.SHELL && posixShellPattern.test(basename(env.SHELL)) ? findProgram(env.SHELL, env.PATH) : undefined;
  return userShellPath ?? findProgram('bash', env.PATH) ?? '/bin/sh';
};

/** The executable for the setting `shellPath`: `auto`, a shell's name or an absolute path. */
export const findShell = (shellPath: string, platform: NodeJS.Platform, env: Environment): Result<string, Failure> => {
  if (shellPath === 'auto') return ok(findDefaultShell(platform, env));
  const params = { path: shellPath };
  // WSL's launcher runs commands in another file system, whose paths the permission rules cannot resolve.
  const isWslLauncher = /[\\/](system32|sysnative|windowsapps)[\\/]bash(\.exe)?$/i.test(shellPath);
  const supportedShellPattern = platform === 'win32' ? windowsShellPattern : posixShellPattern;
  if (isWslLauncher || !supportedShellPattern.test(getProgramName(shellPath)))
    return fail('commands.shellUnsupported', params);
  const expandedPath = shellPath.replace(/^~(?=[\\/])/, () => homedir());
  if (basename(expandedPath) !== expandedPath && !isAbsolute(expandedPath))
    return fail('commands.shellNotFound', params);
  const file = platform === 'win32' ? findWindowsShell(expandedPath, env) : findProgram(expandedPath, env.PATH);
  return file ? ok(file) : fail('commands.shellNotFound', params);
};
