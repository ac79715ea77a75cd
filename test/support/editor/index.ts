import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { inject, TestRunner } from 'vitest';
import { createDirectory, removeDirectory, writeFiles, type FileTree } from '../directories';
import { skipOrFailInCi } from '../programs';
import { closePages } from './browser';
import type { Server } from './global-setup';
import { openWindow, type EditorWindow } from './window';

export type EditorOptions = {
  /** The workspace's files. */
  files?: FileTree;
  /** An existing directory or .code-workspace file to open in place of a new directory; null opens none. */
  workspace?: string | null;
  /** The scripted DeepSeek server, whose address becomes the base URL. */
  api?: { url: string };
  /** The product's settings.json. */
  settings?: object;
  /** Its deepseek/settings.json. */
  providerSettings?: object;
  /** More files in the data directory. */
  dataFiles?: FileTree;
  /** Files in the home directory. */
  homeFiles?: FileTree;
  /** VS Code's user settings. */
  editorSettings?: object;
  theme?: Theme;
  /** VS Code's display language, such as `zh-cn`. */
  locale?: string;
  /** False opens the workspace in Restricted Mode. */
  trusted?: boolean;
  /** Another code-server on the same profile, such as one with different environment variables. */
  address?: string;
};

export type Editor = EditorWindow & {
  workspace: string;
  home: string;
  dataDirectory: string;
  setTheme(theme: Theme): Promise<void>;
  /** Another window on the same home directory, with its own extension host and secrets. */
  openNewWindow(workspace?: string): Promise<EditorWindow>;
};

const themes = {
  dark: { name: 'Dark Modern', class: 'vs-dark' },
  light: { name: 'Light Modern', class: 'vs' },
  'high-contrast': { name: 'Default High Contrast', class: 'hc-black' },
};
type Theme = keyof typeof themes;

/** Disables notifications, focus changes and network requests that the test did not request. */
const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  // A webview that finishes loading takes the focus, which would close a quick pick that a test has just opened.
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'extensions.autoCheckUpdates': false,
  'files.autoSave': 'off',
  'git.openRepositoryInParentFolders': 'never',
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  // Otherwise each window that shows a script starts two TypeScript servers.
  'typescript.tsserver.useSyntaxServer': 'never',
  'remote.autoForwardPorts': false,
  // Otherwise the extension host lists every process's ports every few seconds.
  'remote.autoForwardPortsSource': 'output',
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
};

/** The code-server of this vitest worker. */
export function getSharedServer(): Server {
  const servers = inject('editorServers');
  if (!('missing' in servers)) return servers[Number(process.env.VITEST_POOL_ID) - 1]!;
  const test = TestRunner.getCurrentTest();
  if (!test) throw new Error(servers.missing);
  return skipOrFailInCi(test.context, servers.missing);
}

export function writeDataFiles(directory: string, { api, settings, providerSettings, dataFiles }: EditorOptions): void {
  writeFiles(directory, {
    ...(settings && { 'settings.json': JSON.stringify(settings) }),
    ...((api ?? providerSettings) && {
      'deepseek/settings.json': JSON.stringify({ baseUrl: api?.url, ...providerSettings }),
    }),
    ...dataFiles,
  });
}

async function resetProfile(server: Server, dataDirectory: string, options: EditorOptions): Promise<void> {
  const { theme = 'dark', trusted = true } = options;
  const storageDirectories = ['globalStorage', 'workspaceStorage'].map((name) => join(server.userData, 'User', name));
  await Promise.all([server.home, ...storageDirectories].map(removeDirectory));
  mkdirSync(server.home);
  writeFiles(server.home, options.homeFiles ?? {});
  writeDataFiles(dataDirectory, options);
  writeFiles(server.userData, {
    'User/settings.json': JSON.stringify({
      ...quietSettings,
      'workbench.colorTheme': themes[theme].name,
      'security.workspace.trust.enabled': !trusted,
      ...options.editorSettings,
    }),
  });
}

/**
 * Opens a window of the real editor, with the packaged extension installed, on an empty home directory.
 * It stays open until the next call or the end of the test file.
 */
export async function startEditor(options: EditorOptions = {}): Promise<Editor> {
  const server = { ...getSharedServer(), ...(options.address && { url: options.address }) };
  const dataDirectory = join(server.home, '.ycrasy-agent');
  await closePages();
  await resetProfile(server, dataDirectory, options);
  const workspace = options.workspace ?? join(createDirectory(server.scratch), 'project');
  if (!options.workspace) mkdirSync(workspace);
  writeFiles(workspace, options.files ?? {});

  const locale = options.locale ?? 'en';
  const window = await openWindow(server, options.workspace === null ? null : workspace, locale);
  return Object.assign(window, {
    workspace,
    home: server.home,
    dataDirectory,
    openNewWindow: (otherWorkspace = workspace) => openWindow(server, otherWorkspace, locale),
    async setTheme(theme: Theme) {
      await window.runInHost(
        ({ vscode }, name) => vscode.workspace.getConfiguration('workbench').update('colorTheme', name, true),
        themes[theme].name,
      );
      await window.page.locator(`.monaco-workbench.${themes[theme].class}`).waitFor();
    },
  });
}
