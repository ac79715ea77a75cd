import { mapKeys, pickBy } from 'es-toolkit';
import { containsKey } from '../../domain/text/redaction';

export type Environment = Readonly<Record<string, string | undefined>>;

// The editor's own variables. With ELECTRON_RUN_AS_NODE, for example, the user's Electron app would start as plain
// Node.
const excludedVariablePattern =
  /^(DEEPSEEK_API_KEY$|ELECTRON_(RUN_AS_NODE|NO_ATTACH_CONSOLE|NO_ASAR)$|VSCODE_|CODE_SERVER_|GDK_PIXBUF_MODULE|NODE_EXEC_PATH$)/i;

/** Variable names are case-insensitive on Windows, where PATH is usually spelled `Path`. */
export const normalizeVariableName = (name: string, platform = process.platform): string =>
  platform === 'win32' ? name.toUpperCase() : name;

/** Unlike `process.env`, a copy of it is case-sensitive on every platform. */
const findVariable = (
  env: Environment,
  name: string,
  platform: NodeJS.Platform,
): [string, string | undefined] | undefined =>
  Object.entries(env).find(([key]) => normalizeVariableName(key, platform) === normalizeVariableName(name, platform));

export const getVariable = (env: Environment, name: string, platform = process.platform): string | undefined =>
  findVariable(env, name, platform)?.[1];

/** Returns `hostEnv` without the editor's variables and without any variable whose value contains one of `secrets`. */
export const buildChildEnvironment = (hostEnv: Environment, secrets: readonly string[]): Environment =>
  pickBy(hostEnv, (value, name) => !excludedVariablePattern.test(name) && !containsKey(value ?? '', secrets));

/** Applies `env`, where undefined removes a variable, and prepends `pathDirectories` to PATH. */
export const extendEnvironment = (
  baseEnv: Environment,
  { env = {}, pathDirectories = [] }: Readonly<{ env?: Environment; pathDirectories?: readonly string[] }>,
  platform: NodeJS.Platform,
): Environment => {
  const resolveName = (name: string): string => findVariable(baseEnv, name, platform)?.[0] ?? name;
  const mergedEnv = { ...baseEnv, ...mapKeys(env, (_, name) => resolveName(name)) };
  const pathName = resolveName('PATH');
  const searchPath = [...pathDirectories, mergedEnv[pathName]].filter(Boolean).join(platform === 'win32' ? ';' : ':');
  // node-pty would pass an undefined value as the text "undefined".
  return pickBy({ ...mergedEnv, [pathName]: searchPath || undefined }, (value) => value !== undefined);
};

/**
 * Disables pagers, editors, prompts, update notices and output buffering, and build servers, which would be killed with
 * their command.
 */
export const nonInteractiveEnvironment: Environment = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  npm_config_update_notifier: 'false',
  PYTHONUNBUFFERED: '1',
  DOTNET_CLI_USE_MSBUILD_SERVER: '0',
  MSBUILDDISABLENODEREUSE: '1',
  UseSharedCompilation: 'false',
};
