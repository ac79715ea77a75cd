import { delay, noop } from 'es-toolkit';
import { ok, okAsync, ResultAsync, type Result } from 'neverthrow';
import { fail, failAsync, type AsyncResult, type Failure } from '../../../domain/failure';
import { takeStart } from '../../../domain/text/truncate';
import { wrapInTag } from '../../../domain/text/wrap-in-tag';
import type { PageCapture, CaptureViewport } from '../../../ports/browser';
import type { CaptureSource } from '../../../ports/images';
import type { NativeWindow, Screen } from '../../../ports/screen';
import type { Workspace } from '../../../ports/workspace';
import type { Translator } from '../../shared/translator';
import type { ToolContext } from '../../turns/tool';
import type { PageRegistry } from '../browser/page-registry';
import { describeBlockedOrigins, listLogLines } from '../browser/page-report';
import type { BrowserLease } from '../web/browser-pool';

export type CaptureTargetDependencies = Readonly<{
  screen: Screen;
  turnBrowser: BrowserLease;
  browserPages: Pick<PageRegistry, 'createAccess'>;
  workspace: Pick<Workspace, 'listDebuggedPids'>;
  translator: Translator;
}>;

export type CaptureTarget = CaptureSource &
  Readonly<{
    /** The origin or window title that a first-use consent is saved for. If undefined, no consent is saved. */
    consentId?: string;
    captureImage(): AsyncResult<Readonly<{ png: Uint8Array; description: string }>>;
  }>;

const maxCandidateCount = 10;

const waitUnlessAborted = (waitMs: number, signal: AbortSignal): AsyncResult =>
  ResultAsync.fromSafePromise(delay(waitMs, { signal }).catch(noop));

const describePageCapture = (url: URL, capture: PageCapture): string => {
  const errorLines = listLogLines(capture);
  const report =
    errorLines.length > 0 ? wrapInTag('untrusted', {}, errorLines.join('\n')) : 'No console errors or failed requests.';
  const heading = `${url.href}${capture.isPartial ? ', which had not finished loading' : ''}`;
  return [heading, report, describeBlockedOrigins(capture)].filter(Boolean).join('\n');
};

export const resolvePageTarget = (
  { turnBrowser, browserPages }: CaptureTargetDependencies,
  context: ToolContext,
  rawUrl = '',
  viewport: CaptureViewport,
): AsyncResult<CaptureTarget> => {
  const url = URL.parse(rawUrl);
  if (!url || !/^https?:$/.test(url.protocol)) return failAsync('capture.needsUrl');
  const access = browserPages.createAccess(context.turn, url.origin);
  return okAsync({
    kind: 'web',
    target: url.href,
    consentId: url.origin,
    captureImage: () =>
      turnBrowser
        .acquireBrowser(context)
        .andThen((browser) => browser.capturePage(url.href, viewport, access, context.signal))
        .map((capture) => ({ png: capture.png, description: describePageCapture(url, capture) })),
  });
};

export const resolveScreenTarget = (
  { screen, translator }: CaptureTargetDependencies,
  { signal }: ToolContext,
  waitMs: number,
): AsyncResult<CaptureTarget> =>
  okAsync({
    kind: 'screen',
    target: translator.translate({ kind: 'capture.wholeScreen' }),
    captureImage: () =>
      waitUnlessAborted(waitMs, signal)
        .andThen(() => screen.captureScreen(signal))
        .map((png) => ({ png, description: 'the whole screen' })),
  });

/** Window titles are private, so neither failure lists any. */
const selectSingleWindow = (matches: readonly NativeWindow[], query: string): Result<NativeWindow, Failure> => {
  const [firstMatch] = matches;
  if (!firstMatch) return fail('capture.noWindow', { wanted: query });
  if (matches.length === 1) return ok(firstMatch);
  const ids = matches.slice(0, maxCandidateCount).map(({ id, pid }) => `${id} (pid ${pid ?? '?'})`);
  return fail('capture.ambiguous', { wanted: query, ids: ids.join(', ') });
};

const filterWindows = (windows: readonly NativeWindow[], query: string): NativeWindow[] => {
  const exactMatches = windows.filter(({ id, title, pid }) => [id, title, String(pid)].includes(query));
  return exactMatches.length > 0
    ? exactMatches
    : windows.filter(({ title }) => title.toLowerCase() === query.toLowerCase());
};

const findWindow = (
  { screen, workspace }: CaptureTargetDependencies,
  signal: AbortSignal,
  kind: 'window' | 'debug',
  query: string,
): AsyncResult<NativeWindow> => {
  if (kind === 'window') {
    if (query === '') return failAsync('capture.needsWindow');
    return screen.listWindows(signal).andThen((windows) => selectSingleWindow(filterWindows(windows, query), query));
  }
  const pids = workspace.listDebuggedPids();
  if (pids.length === 0) return failAsync('capture.notDebugging');
  const isDebugged = ({ pid }: NativeWindow): boolean => pid !== undefined && pids.includes(pid);
  return screen
    .listWindows(signal)
    .andThen((windows) => selectSingleWindow(windows.filter(isDebugged), pids.join(', ')));
};

/** Resolves the window whose title, id or pid is `query`, or for the `kind` 'debug', the debugged program's window. */
export const resolveWindowTarget = (
  dependencies: CaptureTargetDependencies,
  { signal }: ToolContext,
  kind: 'window' | 'debug',
  query: string,
  waitMs: number,
): AsyncResult<CaptureTarget> => {
  const { screen, translator } = dependencies;
  const captureWindow = (windowId: string, description: string) =>
    screen.captureWindow(windowId, signal).map((png) => ({ png, description }));
  // Wait before the lookup: a program that has just started may not have a window yet.
  return waitUnlessAborted(waitMs, signal).andThen((): AsyncResult<CaptureTarget> =>
    screen.requiresSystemPicker
      ? okAsync({
          kind,
          target: translator.translate({ kind: 'capture.userChoice' }),
          captureImage: () =>
            captureWindow('', 'the window that the user chose. Nothing verifies that it is the one you meant'),
        })
      : findWindow(dependencies, signal, kind, query).map(({ id, title }) => ({
          kind,
          target: takeStart(title, 500) || id,
          consentId: title || undefined,
          captureImage: () => captureWindow(id, `the window ${JSON.stringify(takeStart(title, 200))}`),
        })),
  );
};
