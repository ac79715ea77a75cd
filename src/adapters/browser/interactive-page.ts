import { setTimeout as delay } from 'node:timers/promises';
import { isEqual } from 'es-toolkit';
import { match } from 'ts-pattern';
import { FailureError } from '../../domain/failure';
import { takeStart } from '../../domain/text/truncate';
import { getHttpOrigin } from '../../domain/web/origins';
import { maxUrlLength } from '../../domain/web/page-url';
import type { BrowserPage, PageAccess, PageAction, PageState, ViewportSize } from '../../ports/browser';
import { catchBrowserErrors } from './errors';
import { pressKeys, typeText } from './keyboard';
import { createPageLoader } from './load-page';
import { clickAt, scrollAt, waitForLocation } from './mouse';
import { createOutlineReader, type Outline } from './outline-reader';
import { openPage, type Page, type PageEnvironment, type Session } from './page';
import { createPageLogger, enableConsole } from './page-log';
import { ActionRefusedError, callPageScript } from './page-script';
import { captureScreenshot, setViewportSize } from './screenshot';

type ActionResult = Readonly<{ outline?: Outline; png?: Uint8Array; actionFailure?: PageState['actionFailure'] }>;

const settleIntervalMs = 40;
/** The limit on waiting for a stable outline: a clock or a progress bar changes it all the time. */
const maxSettleMs = 1000;
/** How long an action that changed nothing is given for a debounced reaction. */
const debounceWaitMs = 400;
const defaultWaitMs = 2000;
const textPollIntervalMs = 200;
const maxReadAttemptCount = 5;

/** A navigation or a closing tab fails a read that is in progress. */
const retryRead = async <Value>(read: () => Promise<Value>, signal: AbortSignal): Promise<Value> => {
  for (let attempt = 1; ; attempt++) {
    try {
      return await read();
    } catch (error) {
      if (error instanceof FailureError || attempt === maxReadAttemptCount) throw error;
      await delay(settleIntervalMs, undefined, { signal });
    }
  }
};

/** The egress proxy would also refuse the navigation, but the page would be replaced by an error page. */
const blockForbiddenNavigations = (page: Page, access: PageAccess): void =>
  page.on('Fetch.requestPaused', async ({ requestId, request, frameId }, session) => {
    const origin = getHttpOrigin(request.url);
    if (origin && access.isOriginAllowed(origin)) return session.send('Fetch.continueRequest', { requestId });
    await session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    if (frameId !== session.id || !page.listTabs().slice(1).includes(session)) return;
    // A new tab whose first navigation was refused would stay blank.
    const { frame } = (await session.send('Page.getFrameTree')).frameTree;
    if (!getHttpOrigin(frame.url)) await page.closeTab(session);
  });

export const openInteractivePage = async (environment: PageEnvironment, access: PageAccess): Promise<BrowserPage> => {
  let viewport: ViewportSize = { width: 1280, height: 720 };
  let currentUrl = '';
  let previousLines: readonly string[] = [];

  const configureSession = (session: Session): unknown[] => [
    ...enableConsole(session),
    // A reload must show the source as it is now.
    session.send('Network.setCacheDisabled', { cacheDisabled: true }),
    session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }], handleAuthRequests: true }),
    session.send('Page.setInterceptFileChooserDialog', { enabled: true }),
    session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
    session.type === 'page' && setViewportSize(session, viewport),
  ];
  const page = await openPage(environment, { policy: { type: 'origins', ...access }, configureSession });
  const loader = createPageLoader(page);
  const logger = createPageLogger(page, access.isOriginAllowed);
  const { readOutline, findFrame } = createOutlineReader(page);
  blockForbiddenNavigations(page, access);
  // Nobody can answer the browser's login dialog, so the page gets the 401 response.
  page.on('Fetch.authRequired', ({ requestId }, session) =>
    session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse: { response: 'CancelAuth' } }),
  );

  const readOutlineWithRetry = (signal: AbortSignal, filter?: string): Promise<Outline> =>
    retryRead(() => readOutline({ filter }), signal);

  const waitUntilSettled = async (startedAt: number, signal: AbortSignal): Promise<Outline> => {
    await loader.waitForIdle(startedAt, signal);
    const idleAt = performance.now();
    for (let outline = await readOutlineWithRetry(signal); ;) {
      await delay(settleIntervalMs, undefined, { signal });
      await loader.waitForIdle(startedAt, signal);
      const earlierLines = outline.lines;
      outline = await readOutlineWithRetry(signal);
      const elapsedMs = performance.now() - idleAt;
      const removeFocusMarker = (lines: readonly string[]): string => lines.join('\n').replace(' [focused]', '');
      const mayBeDebounced =
        elapsedMs < debounceWaitMs && removeFocusMarker(outline.lines) === removeFocusMarker(previousLines);
      const isStable = isEqual(outline.lines, earlierLines) && !outline.isAnimating && !mayBeDebounced;
      if (isStable || elapsedMs > maxSettleMs) return outline;
    }
  };

  const waitForText = async (text: string, signal: AbortSignal): Promise<void> => {
    const { loadTimeoutMs } = page.limits;
    const deadline = performance.now() + loadTimeoutMs;
    while ((await readOutlineWithRetry(signal, text)).lines.length === 0) {
      if (performance.now() > deadline)
        throw new ActionRefusedError('browser.textNotFound', { text, seconds: Math.round(loadTimeoutMs / 1000) });
      await delay(textPollIntervalMs, undefined, { signal });
    }
  };

  const loadUrl = (url: string, signal: AbortSignal): Promise<unknown> =>
    loader.loadUrl(url, signal).catch((error: unknown) => {
      if (!(error instanceof FailureError) || error.failure.kind !== 'web.notAPage') throw error;
      // `blockForbiddenNavigations` aborts a redirect, which the loader cannot tell from a download.
      const origin = getHttpOrigin(String(error.failure.params?.url));
      throw origin && access.isOriginAllowed(origin)
        ? error
        : new FailureError('browser.originBlocked', { origin: origin ?? url });
    });

  /** Returns an `outline` only for an action that does not change the page, and need not wait for it to settle. */
  const dispatchAction = (action: PageAction, signal: AbortSignal): Promise<ActionResult | void> => {
    const tab = page.getTab();
    const locateElement = (ref: string, isClick: boolean) => waitForLocation(findFrame(ref), ref, isClick, signal);
    return match(action)
      .returnType<Promise<ActionResult | void>>()
      .with({ type: 'open' }, async ({ url }) => void (await loadUrl(url, signal)))
      .with({ type: 'snapshot' }, async ({ ref, filter }) => ({
        outline: await (ref ? readOutline({ ref, filter }) : readOutlineWithRetry(signal, filter)),
      }))
      .with({ type: 'click' }, async ({ ref, gesture }) =>
        clickAt(tab, (await locateElement(ref, gesture !== 'hover')).point, gesture),
      )
      .with({ type: 'type' }, async ({ ref, text }) => {
        if (ref && !(await callPageScript(findFrame(ref), 'prepareTyping', ref, text))) return;
        await (ref && text === '' ? pressKeys(tab, 'Delete') : typeText(tab, text, signal));
      })
      .with({ type: 'select' }, async ({ ref, option }) => callPageScript(findFrame(ref), 'selectOption', ref, option))
      .with({ type: 'press' }, async ({ ref, keys }) => {
        if (ref) await callPageScript(findFrame(ref), 'focusElement', ref);
        await pressKeys(tab, keys);
      })
      .with({ type: 'scroll' }, async ({ ref, direction }) => {
        const center = { x: viewport.width / 2, y: viewport.height / 2 };
        const { point, rectangle } = ref ? await locateElement(ref, false) : { point: center, rectangle: viewport };
        if (direction ?? !ref) await scrollAt(tab, point, rectangle, direction ?? 'down');
      })
      .with({ type: 'wait' }, ({ text }) =>
        text ? waitForText(text, signal) : delay(defaultWaitMs, undefined, { signal }),
      )
      .with({ type: 'screenshot' }, async ({ ref, isFullPage }) => {
        const area = ref ? (await locateElement(ref, false)).rectangle : isFullPage ? 'page' : 'viewport';
        return {
          png: await captureScreenshot(tab, area, loader.isLoading()),
          outline: await readOutlineWithRetry(signal),
        };
      })
      .with({ type: 'resize' }, async ({ width, height }) => {
        viewport = { width, height };
        await Promise.all(page.listTabs().map((openTab) => setViewportSize(openTab, viewport)));
      })
      .with({ type: 'closeTab' }, async () => void (page.listTabs().length > 1 && (await page.closeTab(tab))))
      .exhaustive();
  };

  const performAction = async (action: PageAction, signal: AbortSignal): Promise<PageState> => {
    const [startedAt, initialTab] = [performance.now(), page.getTab()];
    logger.setDialogAnswer(action.dialogAnswer);
    // The errors of the previous document would seem to outlast their fix.
    if (action.type === 'open') logger.consumeLog();
    initialTab.send('Page.bringToFront').catch(() => undefined);
    const result = await dispatchAction(action, signal).catch(async (error: unknown): Promise<ActionResult | void> => {
      if (error instanceof ActionRefusedError)
        return { actionFailure: error.failure, outline: await readOutlineWithRetry(signal) };
      // A click can close its own tab before the input event is acknowledged.
      if (page.listTabs().includes(initialTab)) throw error;
    });
    const { lines, title, isTruncated } = result?.outline ?? (await waitUntilSettled(startedAt, signal));
    const { frame } = (await retryRead(() => page.getTab().send('Page.getFrameTree'), signal)).frameTree;
    currentUrl = takeStart(frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? ''), maxUrlLength);
    previousLines = lines;
    return {
      url: currentUrl,
      title,
      documentId: frame.loaderId,
      outline: lines,
      isTruncated,
      isLoading: loader.isLoading(),
      tabCount: page.listTabs().length,
      log: logger.consumeLog(),
      png: result?.png,
      actionFailure: result?.actionFailure,
    };
  };

  return {
    performAction: (action, signal) =>
      catchBrowserErrors(
        page
          .runOperation(action.type === 'open' ? action.url : currentUrl, signal, (pageSignal) =>
            performAction(action, pageSignal),
          )
          .finally(() => {
            logger.setDialogAnswer(undefined);
            // A pending navigation would delay every later command to the tab.
            if (signal.aborted)
              page
                .listTabs()
                .at(-1)
                ?.send('Page.stopLoading')
                .catch(() => undefined);
          }),
      ),
    isOpen: page.isOpen,
    close: () => page.close(),
  };
};
