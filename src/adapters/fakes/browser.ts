import { okAsync } from 'neverthrow';
import { failAsync, type AsyncResult } from '../../domain/failure';
import type {
  Browser,
  BrowserPage,
  DownloadedDocument,
  PageAccess,
  PageAction,
  PageCapture,
  PageText,
} from '../../ports/browser';

type FakePage = Partial<PageCapture & PageText & DownloadedDocument> &
  Readonly<{
    isPrivate?: boolean;
    outline?: readonly string[];
    /** The URL to which a click on each ref navigates. */
    linksByRef?: Readonly<Record<string, string>>;
    /** The URLs that the page requests when it is captured. */
    resourceUrls?: readonly string[];
  }>;

type FakeBrowser = Browser & {
  readonly visitedUrls: string[];
  readonly actions: PageAction[];
  readonly pageAccesses: PageAccess[];
  startCount: number;
  runningCount: number;
};

/** Serves only `pages`, keyed by URL. */
export const createFakeBrowser = (
  pages: Readonly<Record<string, FakePage>> = {},
  isSandboxUnavailable = false,
): FakeBrowser => {
  const loadPage = (url: string, signal: AbortSignal): AsyncResult<FakePage> => {
    if (signal.aborted) return failAsync('web.stopped');
    browser.visitedUrls.push(url);
    const page = pages[url];
    return page ? okAsync(page) : failAsync('web.cannotLoad', { url, cause: 'no such page' });
  };

  const openPage = (access: PageAccess): BrowserPage => {
    let isOpen = true;
    let current: Readonly<{ url: string; page: FakePage; documentId: string }> = {
      url: 'about:blank',
      page: {},
      documentId: '',
    };
    browser.pageAccesses.push(access);
    return {
      performAction(action, signal) {
        if (!isOpen) return failAsync('browser.noPage');
        browser.actions.push(action);
        const ref = 'ref' in action ? action.ref : undefined;
        const isStale = ref !== undefined && !current.page.outline?.some((line) => line.endsWith(`[ref=${ref}]`));
        const url =
          action.type === 'open'
            ? action.url
            : action.type === 'click'
              ? current.page.linksByRef?.[action.ref]
              : undefined;
        const isBlocked = url !== undefined && !access.isOriginAllowed(new URL(url).origin);
        const navigation: AsyncResult<unknown> =
          url && !isBlocked
            ? loadPage(url, signal).map((page) => (current = { url, page, documentId: `${browser.actions.length}` }))
            : okAsync(undefined);
        return navigation.map(() => ({
          url: current.url,
          title: current.page.title ?? '',
          documentId: current.documentId,
          outline: current.page.outline ?? [],
          isTruncated: false,
          isLoading: false,
          tabCount: 1,
          log: { consoleErrors: [], failedRequests: [], dialogs: [], blockedUrls: isBlocked ? [url] : [] },
          png: action.type === 'screenshot' ? current.page.png : undefined,
          actionFailure: isStale ? { kind: 'browser.staleRef', params: { ref } } : undefined,
        }));
      },
      isOpen: () => isOpen,
      close: () => void (isOpen = false),
    };
  };

  const browser: FakeBrowser = {
    isChromiumSandboxUnavailable: isSandboxUnavailable,
    visitedUrls: [],
    actions: [],
    pageAccesses: [],
    startCount: 0,
    runningCount: 0,
    launchBrowser() {
      let isAlive = true;
      browser.startCount++;
      browser.runningCount++;
      return okAsync({
        openPage: (access) => okAsync(openPage(access)),
        capturePage: (url, _viewport, access, signal) =>
          loadPage(url, signal).map(
            ({
              png = new Uint8Array(),
              consoleErrors = [],
              failedRequests = [],
              isPartial = false,
              resourceUrls = [],
            }) => ({
              png,
              consoleErrors,
              failedRequests,
              dialogs: [],
              blockedUrls: resourceUrls.filter((resourceUrl) => !access.isOriginAllowed(new URL(resourceUrl).origin)),
              isPartial,
            }),
          ),
        readPage: (address, signal) =>
          loadPage(address, signal).andThen(
            ({ url = address, title = '', text = '', isPartial = false, isPrivate, bytes }) =>
              isPrivate
                ? failAsync('web.notPublic', { host: new URL(url).hostname })
                : okAsync(bytes ? { url, bytes } : { url, title, text, isPartial }),
          ),
        isAlive: () => isAlive,
        async close() {
          if (isAlive) browser.runningCount--;
          isAlive = false;
        },
      });
    },
  };
  return browser;
};
