import { setTimeout as delay } from 'node:timers/promises';
import type { PageAccess, PageCapture, CaptureViewport } from '../../ports/browser';
import { createPageLoader } from './load-page';
import { runOnNewPage, type PageEnvironment, type Session } from './page';
import { createPageLogger, enableConsole } from './page-log';
import { captureScreenshot, setViewportSize } from './screenshot';

export const capturePage = (
  environment: PageEnvironment,
  url: string,
  viewport: CaptureViewport,
  access: PageAccess,
  signal: AbortSignal,
): Promise<PageCapture> => {
  const limits = { ...environment.limits, totalTimeoutMs: environment.limits.totalTimeoutMs + viewport.waitMs };
  const policy = { type: 'origins', ...access } as const;
  const configureSession = (session: Session) => [
    ...enableConsole(session),
    session.type === 'page' && setViewportSize(session, viewport),
  ];
  return runOnNewPage(
    { ...environment, limits },
    { url, signal, policy, configureSession },
    async (page, pageSignal) => {
      const [tab, logger] = [page.getTab(), createPageLogger(page, access.isOriginAllowed)];
      const { isPartial } = await createPageLoader(page).loadUrl(url, pageSignal);
      await delay(viewport.waitMs, undefined, { signal: pageSignal });
      return { png: await captureScreenshot(tab, 'viewport', isPartial), ...logger.consumeLog(), isPartial };
    },
  );
};
