import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sumBy } from 'es-toolkit';
import { globbySync } from 'globby';
import { buildCommand, commandFileName, copyCommandPackages } from '../../scripts/build/command.ts';
import { devCacheDirectory } from '../../scripts/lib/programs.ts';
import { writeFiles } from '../../test/support/directories';
import { startProxy } from '../../test/support/proxy';

/** `args` follow the path of Node. */
export type Agent = { args: string[]; env?: NodeJS.ProcessEnv; installedMib?: number };

type AgentOptions = { baseUrl: string; home: string; prompt: string };

const reasonixVersion = '2.61.0';

const measureDirectoryMib = (directory: string): number =>
  sumBy(globbySync('**', { cwd: directory, absolute: true, dot: true }), (file) => statSync(file).size) / 2 ** 20;

export const prepareBareAgent = ({ baseUrl, prompt }: AgentOptions): Agent => ({
  args: [join(import.meta.dirname, 'bare-agent.cjs'), baseUrl, prompt],
});

export async function prepareProduct({ baseUrl, home, prompt }: AgentOptions): Promise<Agent & { acpArgs: string[] }> {
  const directory = join(home, 'command');
  await buildCommand(directory);
  copyCommandPackages(directory, { includesOptionalPackages: true });
  const binPath = join(directory, commandFileName);
  const flags = ['--base-url', baseUrl, '--permission-mode', 'auto-approve'];
  return {
    args: [binPath, '-p', prompt, ...flags],
    acpArgs: [binPath, 'acp', ...flags],
    env: { DEEPSEEK_API_KEY: 'sk-bench-0123456789' },
    installedMib: measureDirectoryMib(directory),
  };
}

/** Installs Reasonix from npm on first use. Its telemetry is off, and a proxy refuses any host but the server. */
export async function prepareReasonix({ baseUrl, home, prompt }: AgentOptions): Promise<Agent> {
  const directory = join(devCacheDirectory, `reasonix-${reasonixVersion}`);
  const binPath = join(directory, 'node_modules', 'reasonix', 'bin', 'reasonix.js');
  if (!existsSync(binPath))
    execSync(`npm install --prefix "${directory}" --ignore-scripts --no-audit --no-fund reasonix@${reasonixVersion}`);
  const config = `default_model = "bench"
[telemetry]
cli_metrics = "off"
[[providers]]
name = "bench"
kind = "openai"
base_url = "${baseUrl}"
model = "deepseek-flash"
api_key_env = "BENCH_KEY"
`;
  writeFiles(join(home, 'reasonix'), { 'config.toml': config, '.env': 'BENCH_KEY=sk-bench-0123456789\n' });
  const { url: proxyUrl } = await startProxy();
  return {
    args: [binPath, '-p', prompt],
    env: { REASONIX_HOME: join(home, 'reasonix'), DO_NOT_TRACK: '1', HTTP_PROXY: proxyUrl, HTTPS_PROXY: proxyUrl },
    installedMib: measureDirectoryMib(directory),
  };
}
