import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { attempt, once } from 'es-toolkit';
import { hasSensitiveName, isSensitivePathPrefix } from '../../domain/permission/sensitive-files';
import { readSmallFile } from '../disk/read-small-file';
import { listEntries } from './file-lookup';

/** Searched in addition to the home directory, since no sensitive name reveals that they lead to credentials. */
const searchedDirectories = ['.local/share', '.cache/huggingface'];

/** Editors keep their extensions' secrets and our grants in `User/globalStorage` beneath these. */
const editorDirectories = [
  ...['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Windsurf', 'Trae', 'Trae CN'].flatMap((name) => [
    `.config/${name}`,
    `Library/Application Support/${name}`,
  ]),
  '.vscode-server/data',
  '.local/share/code-server',
];

const otherHomeSecrets = ['.claude/.credentials.json', '.config/code-server/config.yaml', '.docker/desktop'];

/** A read-only mount does not prevent connecting to a socket, and these services run programs on request. */
const serviceSocketPaths = [
  ...['user', 'dbus', 'systemd/private', 'WSL', 'screen', 'libvirt', 'snapd.socket'],
  ...['docker.sock', 'docker', 'containerd', 'podman'],
].map((name) => `/run/${name}`);

/** A line with a password or token, in a package manager's configuration. */
export const credentialLinePattern = /auth|passw|passphrase|secret|token|key|:\/\/[^/\s]*@/i;

/** These often only name a mirror, and their programs fail if they are unreadable. */
const isPlainBuildConfig = (path: string): boolean =>
  /\/(\.m2\/settings\.xml|\.gradle\/gradle\.properties)$/.test(path) &&
  !credentialLinePattern.test(readSmallFile(path)?.toString() ?? 'secret');

const maxSearchDepth = 4;

const findSensitivePaths = (homeDirectory: string, directory: string, depth = 1): string[] =>
  listEntries(join(homeDirectory, directory)).flatMap(({ name }) => {
    const path = directory ? `${directory}/${name}` : name;
    if (hasSensitiveName(path)) return [path];
    return depth < maxSearchDepth && isSensitivePathPrefix(path)
      ? findSensitivePaths(homeDirectory, path, depth + 1)
      : [];
  });

const isReadable = (path: string): boolean => !attempt(() => accessSync(path, constants.R_OK))[0];

/** Candidates, which may not exist or may be symbolic links. */
export const listCredentialPaths = (homeDirectory: string): string[] => [
  ...[
    ...['', ...searchedDirectories].flatMap((directory) => findSensitivePaths(homeDirectory, directory)),
    ...editorDirectories.map((directory) => `${directory}/User/globalStorage`),
    ...otherHomeSecrets,
  ]
    .map((path) => join(homeDirectory, path))
    .filter((path) => !isPlainBuildConfig(path)),
  ...['/etc/shadow', '/etc/gshadow', '/run/secrets'].filter(isReadable),
];

export const listServiceSockets = (runtimeDirectory: string | undefined): string[] => [
  ...serviceSocketPaths,
  ...(runtimeDirectory ? [runtimeDirectory] : []),
];

/** Without them, a program would silently fall back to the CPU. */
export const listGpuDevices = once((): string[] =>
  listEntries('/dev')
    .filter(({ name }) => /^(nvidia.*|dri|dxg|kfd)$/.test(name))
    .map(({ name }) => `/dev/${name}`),
);
