import * as vscode from 'vscode';
import { chatTabViewType } from '../../../adapters/vscode/active-text-editor';
import type { WebviewConnection } from '../../../application/sidebar/webview-connection';
import { loadPage } from './page';

type ChatTab = Readonly<{
  /** Undefined while the chat is in the sidebar. */
  getPanel(): vscode.WebviewPanel | undefined;
  /** Shows the chat in `panel`, which VS Code has restored after a reload. */
  attachPanel(panel: vscode.WebviewPanel): void;
  moveToEditor(): void;
  moveToSidebar(): Promise<void>;
}>;

type Dependencies = Readonly<{
  extensionUri: vscode.Uri;
  connectWebview: (webview: vscode.Webview) => WebviewConnection;
  onVisibilityChanged: () => void;
}>;

/** The `when` clause of the sidebar's view hides it meanwhile, so that two composers never edit the same draft. */
const setTabContext = (isInEditor: boolean): Thenable<unknown> =>
  vscode.commands.executeCommand('setContext', 'deepseekAgent.isChatInEditor', isInEditor);

export const createChatTab = ({ extensionUri, connectWebview, onVisibilityChanged }: Dependencies): ChatTab => {
  let currentPanel: vscode.WebviewPanel | undefined;

  const attachPanel = (panel: vscode.WebviewPanel): void => {
    // A restored tab is attached only when it is first shown, by which time the user may have opened another.
    const previousPanel = currentPanel;
    currentPanel = panel;
    previousPanel?.dispose();
    panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    loadPage(panel.webview, extensionUri);
    const connection = connectWebview(panel.webview);
    panel.webview.onDidReceiveMessage((message) => connection.receive(message));
    panel.onDidChangeViewState(onVisibilityChanged);
    panel.onDidDispose(() => {
      connection.close();
      if (currentPanel !== panel) return;
      currentPanel = undefined;
      void setTabContext(false);
      onVisibilityChanged();
    });
    void setTabContext(true);
    onVisibilityChanged();
  };

  return {
    getPanel: () => currentPanel,
    attachPanel,
    moveToEditor() {
      if (currentPanel) return currentPanel.reveal();
      const options = { retainContextWhenHidden: true, enableFindWidget: true };
      attachPanel(
        vscode.window.createWebviewPanel(chatTabViewType, 'DeepSeek Agent', vscode.ViewColumn.Beside, options),
      );
    },
    async moveToSidebar() {
      currentPanel?.dispose();
      await setTabContext(false);
    },
  };
};
