import { join } from 'node:path';
import { okAsync } from 'neverthrow';
import * as vscode from 'vscode';
import { createApplication, type Application } from '../../application/protocol';
import { createHistoryWatcher } from '../../application/sidebar/history-watcher';
import { createSidebar, type Sidebar } from '../../application/sidebar/sidebar';
import type { WebviewConnection } from '../../application/sidebar/webview-connection';
import { createVscodePorts, type ActivationAdapters } from './create-ports';
import { registerUndoSupport } from './diff';
import { registerEditorFeatures } from './editor';
import { registerQuickFix } from './editor/quick-fix';
import type { HostContext } from './shared/host-context';
import { createChatNotifier } from './sidebar/chat-notifications';
import { createChatTab } from './sidebar/chat-tab';

export type Host = Readonly<{
  attachView(view: vscode.WebviewView): WebviewConnection;
  attachPanel(panel: vscode.WebviewPanel): void;
  runCommand(commandId: string, args: never[]): unknown;
  dispose(): Promise<void>;
}>;

/** Another window or program may change the settings files at any time. */
const watchSettingsFiles = (application: Application, dataDirectory: string): vscode.Disposable[] =>
  [dataDirectory, join(dataDirectory, 'deepseek')].map((directory) => {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(directory, 'settings.json'));
    for (const onEvent of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete])
      onEvent(() => void application.executeCommand('refreshSettings', {}));
    return watcher;
  });

/** Updates the sidebar after the changes for which the core has no event. */
const watchWindow = ({ application, sidebar }: HostContext, secrets: vscode.SecretStorage): vscode.Disposable[] => {
  let wasFocused = vscode.window.state.focused;
  return [
    secrets.onDidChange(sidebar.invalidateView),
    vscode.workspace.onDidChangeWorkspaceFolders(sidebar.invalidateView),
    vscode.workspace.onDidGrantWorkspaceTrust(sidebar.invalidateView),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      if (uri.path.endsWith('mcp.json')) sidebar.incrementRevision('mcp');
    }),
    vscode.window.onDidChangeWindowState(({ focused }) => {
      // Another window may have changed settings or chats while it had the focus.
      if (focused && !wasFocused)
        void application.executeCommand('refreshSettings', {}).map(() => sidebar.incrementRevision('history'));
      wasFocused = focused;
    }),
  ];
};

export const startHost = async (
  extensionContext: vscode.ExtensionContext,
  adapters: ActivationAdapters,
): Promise<Host> => {
  const vscodePorts = await createVscodePorts(extensionContext, adapters);
  const runAction: typeof vscodePorts.editor.runAction = (action) => {
    const panel = action === 'revealSidebar' && chatTab.getPanel();
    return panel ? okAsync(panel.reveal()) : vscodePorts.editor.runAction(action);
  };
  const ports = { ...vscodePorts, editor: { ...vscodePorts.editor, runAction } };
  const application = createApplication(ports, {
    listOpenChatIds: () => sidebar.listOpenChatIds(),
    isEditorWindow: true,
  });
  const sidebar: Sidebar = createSidebar({ ...ports, application });
  const connectWebview = (webview: vscode.Webview): WebviewConnection => {
    const connection = sidebar.connectWebview((message) => void webview.postMessage(message));
    // VS Code buffers messages until the page has loaded, so push the first view before the page sends `ready`.
    void connection.receive({ type: 'ready' });
    return connection;
  };
  const onVisibilityChanged = (): void => {
    void updateBadge();
    updateHistoryWatcher();
  };
  const chatTab = createChatTab({ extensionUri: extensionContext.extensionUri, connectWebview, onVisibilityChanged });
  await application.start();
  await sidebar.restoreLastChat();

  const context: HostContext = { ...ports, application, sidebar, chatTab, translate: application.translator.translate };
  let sidebarView: vscode.WebviewView | undefined;
  const isViewVisible = (): boolean => (chatTab.getPanel() ?? sidebarView)?.visible === true;
  const { updateBadge } = createChatNotifier(context, () => sidebarView, isViewVisible);
  const historyWatcher = createHistoryWatcher({
    readSignature: () => application.executeQuery('readHistorySignature', {}),
    onChange: () => sidebar.incrementRevision('history'),
  });
  const updateHistoryWatcher = (): void => {
    const { screen, chatId } = sidebar.getNavigation();
    // The terminal command can continue the open chat in this window's terminal, with no change of window focus.
    const isChatShared = screen === 'chat' && chatId !== null && vscode.window.terminals.length > 0;
    historyWatcher.setEnabled(isViewVisible() && (screen === 'history' || isChatShared));
  };
  const unsubscribeHistoryWatcher = sidebar.onContextChanged(updateHistoryWatcher);

  extensionContext.subscriptions.push(
    ...watchSettingsFiles(application, ports.workspace.dataDirectory),
    ...watchWindow(context, extensionContext.secrets),
    vscode.window.onDidOpenTerminal(updateHistoryWatcher),
    vscode.window.onDidCloseTerminal(updateHistoryWatcher),
    registerQuickFix(context),
    registerUndoSupport(context),
    registerEditorFeatures(context),
  );

  return {
    attachView(view) {
      const connection = connectWebview(view.webview);
      sidebarView = view;
      updateHistoryWatcher();
      view.onDidChangeVisibility(onVisibilityChanged);
      view.onDidDispose(() => {
        connection.close();
        if (sidebarView === view) sidebarView = undefined;
        updateHistoryWatcher();
      });
      return connection;
    },
    attachPanel: chatTab.attachPanel,
    async runCommand(commandId, args) {
      const { paletteCommands } = await import('./palette');
      return paletteCommands[commandId.replace('deepseekAgent.', '')]?.(context, ...args);
    },
    dispose() {
      unsubscribeHistoryWatcher();
      historyWatcher.setEnabled(false);
      return application.dispose().finally(sidebar.dispose);
    },
  };
};
