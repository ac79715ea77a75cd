import { resolve } from 'node:path';
import type { Frame, FrameLocator, Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { openPage } from './browser';
import type { Server } from './global-setup';
import { waitForNextHost, type Host } from './host';

export type Sidebar = Frame | FrameLocator;

const inputName = /^(Message|消息|Mensaje)$/;

export type EditorWindow = {
  page: Page;
  /** The product's webview, once it is open. Its locators are valid until the next `reload` or `reloadWebview`. */
  readonly sidebar: Sidebar;
  /** The `Message` text box. */
  readonly input: Locator;
  runInHost: Host['run'];
  getHostPid(): number;
  /** Runs a command by its id, and waits for it to finish. */
  execute(command: string, ...args: unknown[]): Promise<void>;
  /** Picks a command in the palette by its whole title, as a user would. */
  runCommand(title: string): Promise<void>;
  /** Types into the open input box or quick pick, and presses Enter. */
  answerPrompt(text: string): Promise<void>;
  openSidebar(): Promise<void>;
  /** Enters the key through the palette, opens the sidebar and waits for the composer. */
  setKey(key: string): Promise<void>;
  /** Types a message and presses Enter. */
  send(text: string): Promise<void>;
  /** Waits for `answer` in the transcript and then for the end of its turn, before which a message would be guidance. */
  waitForAnswer(answer: string | RegExp): Promise<void>;
  /** Runs New Chat and waits for the empty chat: the command returns before the webview has switched. */
  openNewChat(): Promise<void>;
  /** Answers the confirmation that precedes the first browser start, which appears only for the root user. */
  allowBrowserAsRoot(): Promise<void>;
  /** Lists notifications in the notification center. Toasts close after a timeout, and are skipped in a burst. */
  findNotifications(text: string): Promise<Locator>;
  waitForNotification(text: string): Promise<Locator>;
  openFile(path: string): Promise<void>;
  setSidebarWidth(pixels: number): Promise<void>;
  saveScreenshot(path: string, part?: 'window' | 'sidebar'): Promise<void>;
  /** The editor saves its layout every few seconds, and a reload shows only what it has saved. */
  waitForSavedLayout(text: string): Promise<void>;
  reload(): Promise<void>;
  /** Replaces the sidebar's page, and keeps the extension host. */
  reloadWebview(): Promise<void>;
  /** Kills the extension host, to simulate a crash. `reload` starts a new one. */
  killHost(): Promise<void>;
};

function buildWindowUrl(server: Server, workspace: string | null): string {
  if (workspace === null) return `${server.url}?ew=true`;
  const kind = workspace.endsWith('.code-workspace') ? 'workspace' : 'folder';
  return `${server.url}?${kind}=${encodeURIComponent(workspace)}`;
}

/** Runs in the page, where code-server keeps a window's state. */
async function readStoredState(): Promise<string> {
  const waitForResult = <T>(request: IDBRequest<T>) =>
    new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
  const names = (await indexedDB.databases()).flatMap(({ name }) => (name?.includes('state-db') ? name : []));
  const stores = names.map(async (name) => {
    const database = await waitForResult(indexedDB.open(name));
    const values = await waitForResult(database.transaction('ItemTable').objectStore('ItemTable').getAll());
    database.close();
    return values;
  });
  return (await Promise.all(stores)).flat().join('\n');
}

export async function openWindow(server: Server, workspace: string | null, locale: string): Promise<EditorWindow> {
  const hosts: Host[] = [];
  const getHost = () => hosts.at(-1)!;
  // code-server keeps a closed window's host for hours, in case the window reconnects.
  const page = await openPage(server, locale, async () => void (await Promise.all(hosts.map(({ kill }) => kill()))));
  page.on('dialog', (dialog) => void dialog.accept());
  const loadWindow = async (open: () => Promise<unknown>) => {
    hosts.push(await waitForNextHost(server, open));
    await page.locator('.monaco-workbench .part.activitybar').waitFor();
  };
  await loadWindow(() => page.goto(buildWindowUrl(server, workspace)));
  // In a new browser, code-server intermittently opens a .code-workspace file with none of its folders.
  const hasNoRoots = () => getHost().run(({ vscode }) => !vscode.workspace.workspaceFolders?.length);
  for (let attemptCount = 0; workspace && attemptCount < 3 && (await hasNoRoots()); attemptCount++)
    await loadWindow(() => page.reload());

  const frameLocator = page.frameLocator('iframe.webview[src*="purpose=webviewView"]').frameLocator('#active-frame');
  // Each action through `frameLocator` looks up both frames again, which takes four times the CPU time.
  let sidebar: Sidebar = frameLocator;
  /** An answer can be complete before its prompt is saved, and a chat can be shown before its draft is loaded. */
  const waitForComposer = () => sidebar.locator('.composer[aria-busy=true]').waitFor({ state: 'detached' });
  const sidebarPart = page.locator('.part.sidebar');
  const prompt = page.locator('.quick-input-widget');

  const window: EditorWindow = {
    page,
    get sidebar() {
      return sidebar;
    },
    get input() {
      return sidebar.getByRole('textbox', { name: inputName }).or(sidebar.getByRole('combobox', { name: inputName }));
    },
    runInHost: (code, argument) => getHost().run(code, argument),
    getHostPid: () => getHost().pid,
    killHost: () => getHost().kill(),
    waitForSavedLayout: (text) => expect.poll(() => page.evaluate(readStoredState)).toContain(text),
    reload() {
      sidebar = frameLocator;
      return loadWindow(() => page.reload());
    },
    async reloadWebview() {
      await sidebar.locator('body').evaluate((body) => (body.dataset['stale'] = ''));
      sidebar = frameLocator;
      // The command returns before the page is replaced.
      await window.execute('workbench.action.webview.reloadWebviewAction');
      await sidebar.locator('body:not([data-stale]) [role=log]').waitFor();
    },
    execute: (command, ...args) =>
      getHost().run(
        async ({ vscode }, call) => void (await vscode.commands.executeCommand(call.command, ...call.args)),
        {
          command,
          args,
        },
      ),
    async runCommand(title) {
      await window.execute('workbench.action.quickOpen', `>${title}`);
      await prompt.locator('.label-name').getByText(title, { exact: true }).first().click();
    },
    async answerPrompt(text) {
      await prompt.locator('.quick-input-box input').fill(text);
      await prompt.locator('.quick-input-box input').press('Enter');
    },
    async openSidebar() {
      await window.execute('deepseekAgent.sidebar.focus');
      await frameLocator.locator('button:visible').first().waitFor();
      sidebar = (await (await frameLocator.owner().elementHandle())!.contentFrame())!;
    },
    async setKey(key) {
      await window.openSidebar();
      // The command ends only once its prompt is answered.
      await Promise.all([
        window.execute('deepseekAgent.setApiKey'),
        prompt
          .locator('input[type=password]')
          .waitFor()
          .then(() => window.answerPrompt(key)),
      ]);
      await window.execute('notifications.clearAll');
      await window.input.waitFor();
    },
    async send(text) {
      // A modal dialog makes the message box inert, which `fill` does not notice.
      await sidebar.locator('dialog:modal').waitFor({ state: 'detached' });
      await window.input.fill(text);
      await window.input.press('Enter');
    },
    async waitForAnswer(answer) {
      await sidebar.getByRole('log').getByText(answer).first().waitFor();
      await sidebar.getByRole('button', { name: /^(Send|发送|Enviar)$/ }).waitFor();
      await waitForComposer();
    },
    async openNewChat() {
      await window.execute('deepseekAgent.newChat');
      await sidebar
        .getByRole('heading', { name: /^(What shall we work on|今天想做点什么|¿En qué trabajamos)/ })
        .waitFor();
      await waitForComposer();
    },
    async allowBrowserAsRoot() {
      if (process.getuid!() !== 0) return;
      await sidebar.getByText('the browser has no sandbox').waitFor();
      await sidebar.getByRole('button', { name: 'Allow', exact: true }).click();
    },
    async findNotifications(text) {
      await window.execute('notifications.showList');
      return page.locator('.notifications-center .notification-list-item', { hasText: text });
    },
    async waitForNotification(text) {
      // Each poll reopens the center: it closes when it becomes empty, as when a progress ends before a warning.
      await expect.poll(async () => (await window.findNotifications(text)).count()).toBeGreaterThan(0);
      return window.findNotifications(text);
    },
    openFile: (path) =>
      getHost().run(
        async ({ vscode }, file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))),
        resolve(workspace ?? '', path),
      ),
    async setSidebarWidth(pixels) {
      const { x, y, width, height } = (await sidebarPart.boundingBox())!;
      await page.mouse.move(x + width, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + pixels, y + height / 2, { steps: 2 });
      await page.mouse.up();
    },
    saveScreenshot: async (path, part = 'window') =>
      void (await (part === 'window' ? page : sidebarPart).screenshot({ path })),
  };
  return window;
}
