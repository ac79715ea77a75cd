import { setTimeout as delay } from 'node:timers/promises';
import { FailureError } from '../../domain/failure';
import { takeStart } from '../../domain/text/truncate';
import { maxUrlLength } from '../../domain/web/page-url';
import type { Page } from './page';

type LoadResult = Readonly<{ url: string; status: number; isPartial: boolean }>;

type PageLoader = Readonly<{
  /** Navigates the current tab and calls `waitForIdle`. Opening the current URL reloads it. */
  loadUrl(url: string, signal: AbortSignal): Promise<LoadResult>;
  /**
   * Waits for the current tab to load and for the requests that began after `startedAt` to end, for at most
   * `limits.loadTimeoutMs` from `startedAt`.
   */
  waitForIdle(startedAt: number, signal: AbortSignal): Promise<void>;
  isLoading(): boolean;
}>;

type MainDocument = { url: string; requestId: string; status: number; error: string; loadedAt: number };

const pollIntervalMs = 10;
/** A client-rendered page usually sends its next request within this time after the previous response. */
const networkIdleMs = 50;
/** A new tab is attached and sends its request within this time after `window.open`. */
const newTabDelayMs = 500;
/** The limit on waiting for network idle: some requests never end, such as a dev server's event stream. */
const maxNetworkWaitMs = 2000;
const maxPendingRequestCount = 1000;

const awaitedRequestTypes = new Set(['Document', 'Fetch', 'XHR', 'Script', 'Stylesheet', 'Image']);

export const createPageLoader = (page: Page): PageLoader => {
  const startTimesByRequestId = new Map<string, number>();
  const documentsByTabId = new Map<string, MainDocument>();
  let lastActivityAt = 0;
  const recordActivity = (delayMs = 0): number =>
    (lastActivityAt = Math.max(lastActivityAt, performance.now() + delayMs));
  const findDocument = (requestId: string): MainDocument | undefined =>
    documentsByTabId.values().find((document) => document.requestId === requestId);
  const onRequestEnd = ({ requestId }: Readonly<{ requestId: string }>): unknown =>
    startTimesByRequestId.delete(requestId) && recordActivity();
  const beginLoad = (tabId: string, url: string, requestId = ''): unknown =>
    documentsByTabId.set(tabId, {
      url: takeStart(url, maxUrlLength),
      requestId,
      status: 200,
      error: '',
      loadedAt: Infinity,
    });

  page.on('Network.requestWillBeSent', ({ requestId, request, type = '', frameId }, session) => {
    if (type === 'Document' && session.type === 'page' && frameId === session.id)
      beginLoad(frameId, request.url, requestId);
    if (startTimesByRequestId.size >= maxPendingRequestCount) startTimesByRequestId.clear();
    if (awaitedRequestTypes.has(type)) startTimesByRequestId.set(requestId, performance.now());
  });
  page.on('Network.responseReceived', ({ requestId, response }) => {
    const document = findDocument(requestId);
    if (document) document.status = response.status;
  });
  page.on('Network.loadingFinished', onRequestEnd);
  page.on('Network.loadingFailed', (event) => {
    const document = findDocument(event.requestId);
    if (document) document.error = event.errorText;
    onRequestEnd(event);
  });
  page.on('Page.frameRequestedNavigation', () => recordActivity());
  page.on('Page.windowOpen', () => recordActivity(newTabDelayMs));
  page.on('Page.frameStoppedLoading', ({ frameId }) => {
    const document = documentsByTabId.get(frameId);
    if (document?.loadedAt === Infinity) document.loadedAt = recordActivity();
  });

  const getLoadedAt = (): number => documentsByTabId.get(page.getTab().id)?.loadedAt ?? 0;

  const waitForIdle: PageLoader['waitForIdle'] = async (startedAt, signal) => {
    const isWaitOver = (now: number): boolean => {
      const loadedAt = Math.max(getLoadedAt(), startedAt);
      if (now > startedAt + page.limits.loadTimeoutMs || now > loadedAt + maxNetworkWaitMs) return true;
      const hasPendingRequest = startTimesByRequestId.values().some((time) => time >= startedAt);
      return !hasPendingRequest && now > Math.max(loadedAt, lastActivityAt) + networkIdleMs;
    };
    while (!isWaitOver(performance.now())) await delay(pollIntervalMs, undefined, { signal });
  };

  const loadUrl: PageLoader['loadUrl'] = async (url, signal) => {
    const [tab, startedAt] = [page.getTab(), performance.now()];
    documentsByTabId.delete(tab.id);
    const { errorText, loaderId } = await tab.send('Page.navigate', { url });
    // A navigation to a fragment of the current document has no loader, and would show no change to its source.
    if (!errorText && !loaderId) {
      beginLoad(tab.id, url);
      await tab.send('Page.reload');
    }
    if (!errorText) await waitForIdle(startedAt, signal);
    const { url: requestedUrl = url, status = 200, error = '', loadedAt } = documentsByTabId.get(tab.id) ?? {};
    // Chromium aborts a navigation whose response is a download.
    if (errorText === 'net::ERR_ABORTED') throw new FailureError('web.notAPage', { url: requestedUrl });

    const frame = errorText ? undefined : (await tab.send('Page.getFrameTree')).frameTree.frame;
    if (!frame || frame.unreachableUrl) {
      const cause = status >= 400 ? `HTTP ${status}` : (errorText ?? error);
      // The proxy's error is more specific than the browser's.
      throw (
        page.egressProxy.findError(new URL(requestedUrl)) ??
        new FailureError('web.cannotLoad', { url: requestedUrl, cause })
      );
    }
    return {
      url: takeStart(frame.url + (frame.urlFragment ?? ''), maxUrlLength),
      status,
      isPartial: loadedAt === Infinity,
    };
  };

  return { loadUrl, waitForIdle, isLoading: () => getLoadedAt() === Infinity };
};
