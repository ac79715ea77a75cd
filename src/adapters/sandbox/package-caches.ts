import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, mapValues, pickBy } from 'es-toolkit';
import { readSmallFile } from '../disk/read-small-file';
import type { Environment } from '../process/environment';
import { readEntryStats } from './file-lookup';
import { credentialLinePattern } from './host-paths';

// The sandbox has its own package caches. The user's hold code that runs unsandboxed, as when `npx` or `uvx` starts an
// MCP server, or a language server builds another project.

const cacheNamesByVariable = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-global',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  POETRY_CACHE_DIR: 'poetry',
  GOCACHE: 'go-build',
  GOMODCACHE: 'go-modules',
  CCACHE_DIR: 'ccache',
  NUGET_PACKAGES: 'nuget',
  NUGET_HTTP_CACHE_PATH: 'nuget-http',
  COMPOSER_CACHE_DIR: 'composer',
  CARGO_HOME: 'cargo',
  GRADLE_USER_HOME: 'gradle',
};

/** Downloads in the user's `XDG_CACHE_HOME` that are too large to repeat. They stay where they are, read-only. */
const downloadNamesByVariable = {
  PLAYWRIGHT_BROWSERS_PATH: 'ms-playwright',
  CYPRESS_CACHE_FOLDER: 'Cypress',
  HF_HOME: 'huggingface',
};

/** Cargo and Gradle read their mirrors from the directory that holds their cache. */
const linkUserConfigs = (cacheDirectory: string, homeDirectory: string, env: Environment): void => {
  const gradleDirectory = env.GRADLE_USER_HOME ?? join(homeDirectory, '.gradle');
  const targetsByLink = {
    'cargo/config.toml': join(env.CARGO_HOME ?? join(homeDirectory, '.cargo'), 'config.toml'),
    'gradle/init.gradle': join(gradleDirectory, 'init.gradle'),
    'gradle/init.d': join(gradleDirectory, 'init.d'),
  };
  for (const [link, target] of Object.entries(targetsByLink)) {
    const linkPath = join(cacheDirectory, link);
    if (!readEntryStats(target) || readEntryStats(linkPath)) continue;
    attempt(() => mkdirSync(dirname(linkPath)));
    // A sandboxed command can replace the parent with a symbolic link to any directory.
    if (readEntryStats(dirname(linkPath))?.isDirectory()) attempt(() => symlinkSync(target, linkPath));
  }
};

/** `~/.npmrc` is hidden, so npm gets a copy with its registry and without its credentials. */
const copyNpmConfig = (stateDirectory: string, homeDirectory: string, env: Environment): Environment => {
  const sourcePath = env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? join(homeDirectory, '.npmrc');
  const lines = readSmallFile(sourcePath)?.toString().split('\n');
  if (!lines) return {};
  const copyPath = join(stateDirectory, 'npm-config');
  const text = lines.filter((line) => !credentialLinePattern.test(line)).join('\n');
  if (readSmallFile(copyPath)?.toString() !== text) writeFileSync(copyPath, text);
  return { npm_config_userconfig: copyPath, NPM_CONFIG_USERCONFIG: undefined };
};

type PackageCaches = Readonly<{ cacheDirectory: string; env: Environment }>;

/** Creates the writable `cacheDirectory`, and returns the variables that direct package managers to it. */
export const preparePackageCaches = (homeDirectory: string, env: Environment): PackageCaches => {
  const userCacheDirectory = env.XDG_CACHE_HOME || join(homeDirectory, '.cache');
  const stateDirectory = join(userCacheDirectory, 'deepseek-agent-sandbox');
  mkdirSync(join(stateDirectory, 'caches'), { recursive: true, mode: 0o700 });
  const cacheDirectory = realpathSync.native(join(stateDirectory, 'caches'));
  linkUserConfigs(cacheDirectory, homeDirectory, env);
  const downloadDirectories = mapValues(downloadNamesByVariable, (name) => join(userCacheDirectory, name));
  return {
    cacheDirectory,
    env: {
      ...pickBy(downloadDirectories, (path, variable) => !env[variable] && readEntryStats(path) !== undefined),
      ...mapValues(cacheNamesByVariable, (name) => join(cacheDirectory, name)),
      NPM_CONFIG_CACHE: undefined,
      // Go writes its checksum database to the first entry.
      GOPATH: `${join(cacheDirectory, 'go')}:${env.GOPATH ?? join(homeDirectory, 'go')}`,
      MAVEN_OPTS: `${env.MAVEN_OPTS ?? ''} -Dmaven.repo.local=${join(cacheDirectory, 'maven')}`.trim(),
      ...copyNpmConfig(stateDirectory, homeDirectory, env),
    },
  };
};
