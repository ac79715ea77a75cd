import { join } from 'node:path';
import type { WorkspaceRoot } from '../../domain/chat/workspace-binding';
import type { HookConfig } from '../../domain/hooks/config-file';
import type { Files } from '../../ports/files';

export type SettingsFileDependencies = Readonly<{ files: Pick<Files, 'readBytes' | 'decodeText'> }>;

/** `root` is undefined for the data directory's file. */
type SettingsFileLocation = Readonly<{ path: string; displayPath: string; root?: WorkspaceRoot }>;

/** A file in the format of Claude Code's settings. */
export type SettingsFile = SettingsFileLocation & HookConfig;

const projectFileNames = ['.claude/settings.json', '.claude/settings.local.json'];
const maxFileBytes = 1024 * 1024;

export const listProjectSettingsLocations = (roots: readonly WorkspaceRoot[]): SettingsFileLocation[] =>
  roots.flatMap((root) =>
    projectFileNames.map((name) => ({
      root,
      path: join(root.path, name),
      displayPath: roots.length > 1 ? `${root.alias}/${name}` : name,
    })),
  );

/** Reads the bytes on disk: unsaved text in an editor must not start a program. */
export const readSettingsFile = async (
  { files }: SettingsFileDependencies,
  location: SettingsFileLocation,
): Promise<SettingsFile> => {
  const { path, displayPath, root } = location;
  const config = await files
    .readBytes(path, maxFileBytes)
    .andThen((bytes) => files.decodeText(bytes, path))
    .map(async (text) =>
      (await import('../../domain/hooks/config-file')).parseHookConfig(text, displayPath, root ? 'project' : 'user'),
    )
    .match(
      (parsedConfig) => parsedConfig,
      (failure): HookConfig => ({ hooks: [], failures: failure.kind === 'files.notFound' ? [] : [failure] }),
    );
  return { ...location, ...config };
};
