import { execFile } from 'node:child_process';
import { win32 } from 'node:path';
import { promisify } from 'node:util';
import type { Environment } from '../process/environment';
import { helperWorkingDirectory } from '../process/helper-directory';

export type SystemProxy = Readonly<{ address: string; noProxy: readonly string[] }>;

type ProxyQuery = Readonly<{
  getProgram(env: Environment): string;
  args: readonly string[];
  parseOutput(output: string): SystemProxy | undefined;
}>;

const queryTimeoutMs = 3000;

/** The kinds of proxy that a system can set, in order of preference, each with the scheme of its address. */
const proxyKinds = [
  ['https', 'http'],
  ['http', 'http'],
  ['socks', 'socks5'],
] as const;

/** `findEndpoint` returns the `host:port` or URL of the enabled proxy of one kind. */
const selectProxy = (
  findEndpoint: (kind: string) => string | undefined,
  noProxy: readonly string[],
): SystemProxy | undefined => {
  for (const [kind, scheme] of proxyKinds) {
    const endpoint = findEndpoint(kind);
    if (endpoint) return { address: endpoint.includes('://') ? endpoint : `${scheme}://${endpoint}`, noProxy };
  }
  return undefined;
};

const formatEndpoint = (host: string | undefined, port: string | undefined): string | undefined =>
  host && Number(port) ? `${host.includes(':') ? `[${host}]` : host}:${port}` : undefined;

/** `pattern` captures a key and a value. */
const parseEntries = (text: string, pattern: RegExp): Record<string, string | undefined> =>
  Object.fromEntries([...text.matchAll(pattern)].map(([, key = '', value]) => [key.toLowerCase(), value?.trim()]));

const windowsQuery: ProxyQuery = {
  // An absolute path, because Windows would search the working directory first.
  getProgram: (env) => win32.join(env.SystemRoot ?? env.SYSTEMROOT ?? 'C:\\Windows', 'System32', 'reg.exe'),
  args: ['query', 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Internet Settings'],
  parseOutput(output) {
    const values = parseEntries(output, /^ +Proxy(\w+) +REG_\w+ +(.*)/gim);
    if (!Number(values.enable) || !values.server) return undefined;
    // ProxyServer is either one endpoint or a list such as `http=host:80;https=host:443`.
    const endpoints = values.server.includes('=')
      ? parseEntries(values.server, /(\w+)=([^; ]+)/g)
      : { https: values.server };
    return selectProxy((kind) => endpoints[kind], values.override?.split(';') ?? []);
  },
};

const macosQuery: ProxyQuery = {
  getProgram: () => '/usr/sbin/scutil',
  args: ['--proxy'],
  parseOutput(output) {
    // Deeper indentation belongs to `__SCOPED__`, the settings of each network interface.
    const values = parseEntries(output, /^ {2}(\w+) : (.*)/gm);
    const exceptions = /^ {2}ExceptionsList : <array> \{([^}]*)/m.exec(output)?.[1] ?? '';
    return selectProxy(
      (kind) =>
        values[`${kind}enable`] === '1' ? formatEndpoint(values[`${kind}proxy`], values[`${kind}port`]) : undefined,
      exceptions.match(/(?<= : )\S+/g) ?? [],
    );
  },
};

const gnomeQuery: ProxyQuery = {
  getProgram: () => 'gsettings',
  args: ['list-recursively', 'org.gnome.system.proxy'],
  parseOutput(output) {
    const values = parseEntries(output.replaceAll("'", ''), /^org\.gnome\.system\.(\S+ \S+) (.*)/gm);
    if (values['proxy mode'] !== 'manual') return undefined;
    return selectProxy(
      (kind) => formatEndpoint(values[`proxy.${kind} host`], values[`proxy.${kind} port`]),
      /\[(.+)\]/.exec(values['proxy ignore-hosts'] ?? '')?.[1]?.split(', ') ?? [],
    );
  },
};

export const proxyQueriesByPlatform: Partial<Record<NodeJS.Platform, ProxyQuery>> = {
  win32: windowsQuery,
  darwin: macosQuery,
  linux: gnomeQuery,
};

/** Reads the fixed proxy in the system's settings. Returns undefined if there is none or the query program fails. */
export const readSystemProxy = async (env: Environment): Promise<SystemProxy | undefined> => {
  const query = proxyQueriesByPlatform[process.platform];
  if (!query) return undefined;
  return promisify(execFile)(query.getProgram(env), query.args, {
    cwd: helperWorkingDirectory,
    env,
    timeout: queryTimeoutMs,
    windowsHide: true,
  }).then(
    ({ stdout }) => query.parseOutput(stdout),
    () => undefined,
  );
};
