import type { AsyncResult, Failure } from '../domain/failure';

export type ViewportSize = Readonly<{ width: number; height: number }>;

/** `waitMs` counts from the moment that the page has loaded. */
export type CaptureViewport = ViewportSize & Readonly<{ waitMs: number }>;

/** What happened on a page since the previous report. Each list is bounded, and holds text from the page. */
export type PageLog = Readonly<{
  consoleErrors: readonly string[];
  failedRequests: readonly string[];
  /** JavaScript dialogs with their answers, and refused downloads, file choosers and tabs. */
  dialogs: readonly string[];
  /** One URL for each origin that `PageAccess.isOriginAllowed` refused. */
  blockedUrls: readonly string[];
}>;

/** `isPartial` is true if the page was still loading or was too large. */
export type PageCapture = PageLog & Readonly<{ png: Uint8Array; isPartial: boolean }>;

/** `url` is the final URL after redirects. */
export type PageText = Readonly<{ url: string; title: string; text: string; isPartial: boolean }>;

/** A response that is a PDF or DOCX file instead of a page. */
export type DownloadedDocument = Readonly<{ url: string; bytes: Uint8Array }>;

export type PageAccess = Readonly<{
  /** Called for every request and connection of the page, its frames, tabs and workers. */
  isOriginAllowed(origin: string): boolean;
  /** Serves `workspaceOrigin`. `path` is relative and decoded. Undefined becomes a 404 response. */
  readWorkspaceFile(path: string): Promise<Uint8Array | undefined>;
}>;

export const clickGestures = ['double', 'right', 'hover'] as const;
export const scrollDirections = ['up', 'down', 'left', 'right', 'top', 'bottom'] as const;

/** Without `ref`, an action applies to the whole page or, for keyboard input, to the focused element. */
export type PageAction = Readonly<
  (
    | { type: 'open'; url: string }
    | { type: 'snapshot'; ref?: string; filter?: string }
    | { type: 'click'; ref: string; gesture?: (typeof clickGestures)[number] }
    | { type: 'type'; ref?: string; text: string }
    | { type: 'select'; ref: string; option: string }
    | { type: 'press'; ref?: string; keys: string }
    | { type: 'scroll'; ref?: string; direction?: (typeof scrollDirections)[number] }
    | { type: 'wait'; text?: string }
    | { type: 'screenshot'; ref?: string; isFullPage: boolean }
    | ({ type: 'resize' } & ViewportSize)
    | { type: 'closeTab' }
  ) & {
    /** Accepts the `confirm` and `prompt` dialogs of this action, the latter with this text. Otherwise they are dismissed. */
    dialogAnswer?: string;
  }
>;

/** The current tab after an action. */
export type PageState = Readonly<{
  url: string;
  title: string;
  /** Changes with each navigation, reload and switch of tabs. */
  documentId: string;
  /** One element a line, indented by depth. A ref denotes one element, and is never reused by the page. */
  outline: readonly string[];
  /** `outline` has only the elements near the viewport, or the first matches of a filter. */
  isTruncated: boolean;
  isLoading: boolean;
  tabCount: number;
  log: PageLog;
  png?: Uint8Array;
  /** Why the action was not performed, such as a stale ref. The page is still usable. */
  actionFailure?: Failure;
}>;

/** A page with its own cookies and storage. A tab that it opens becomes the current one. */
export interface BrowserPage {
  /** Waits for the page to settle. A timeout or a crash closes the page; an abort of `signal` does not. */
  performAction(action: PageAction, signal: AbortSignal): AsyncResult<PageState>;
  isOpen(): boolean;
  close(): void;
}

/** Each page starts with no cookies or storage, and every call ends within a time limit. */
export interface RunningBrowser {
  /** Opens a blank page that can reach only what `access` allows. */
  openPage(access: PageAccess): AsyncResult<BrowserPage>;
  /** Loads `url` in a new page that can reach only what `access` allows. */
  capturePage(
    url: string,
    viewport: CaptureViewport,
    access: PageAccess,
    signal: AbortSignal,
  ): AsyncResult<PageCapture>;
  /** Allows only public addresses over HTTPS, for the page, its redirects and its subresources. */
  readPage(url: string, signal: AbortSignal): AsyncResult<PageText | DownloadedDocument>;
  /** False once it has crashed or been closed. */
  isAlive(): boolean;
  /** Resolves when the browser's processes have exited and its profile is deleted. */
  close(): Promise<void>;
}

export type BrowserLaunchOptions = Readonly<{
  /** Environment variables that contain one of these values are not passed to the browser. */
  secrets: readonly string[];
  signal: AbortSignal;
  onDownload(percent: number): void;
}>;

/** A headless browser with a temporary profile. It exits with the extension host, even after a crash. */
export interface Browser {
  /** True when running as root, where Chromium starts only with its sandbox disabled. */
  readonly isChromiumSandboxUnavailable: boolean;
  /** Downloads a browser first if none is installed. */
  launchBrowser(options: BrowserLaunchOptions): AsyncResult<RunningBrowser>;
}
