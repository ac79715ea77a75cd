import type { Protocol } from 'devtools-protocol';
import { FailureError } from '../../domain/failure';
import { takeStart } from '../../domain/text/truncate';
import { getHttpOrigin } from '../../domain/web/origins';
import type { PageAccess, PageLog } from '../../ports/browser';
import type { Page, Session } from './page';

type PageLogger = Readonly<{
  /** Returns the entries since the previous call. */
  consumeLog(): PageLog;
  /** Sets how `confirm` and `prompt` dialogs are answered from now on. Undefined dismisses them. */
  setDialogAnswer(answer: string | undefined): void;
}>;

const maxLineCount = 20;
const maxLineLength = 500;
const maxDialogCount = 50;
const maxTrackedRequestCount = 1000;

/** Applies the format specifiers of the first argument, which React's warnings use. `%c` only sets a style. */
const formatConsoleArguments = (args: readonly Protocol.Runtime.RemoteObject[]): string => {
  const [template = '', ...values] = args.map(({ description, value }) => description ?? String(value));
  const message = template.replace(/%[sdifoOc]/g, (specifier) => {
    const value = values.shift() ?? specifier;
    return specifier === '%c' ? '' : value;
  });
  return [message, ...values].join(' ');
};

/** The commands without which a session reports no console errors. */
export const enableConsole = (session: Session): Promise<unknown>[] => [
  session.send('Runtime.enable'),
  session.send('Log.enable'),
];

/** Records what goes wrong on `page`, and answers its dialogs, which would otherwise block it. */
export const createPageLogger = (
  page: Page,
  isOriginAllowed: PageAccess['isOriginAllowed'] = () => true,
): PageLogger => {
  const createEntries = () => ({
    consoleErrors: new Map<string, string>(),
    failedRequests: new Map<string, string>(),
    dialogs: new Map<string, string>(),
    blockedUrls: new Map<string, string>(),
  });
  let entries = createEntries();
  let dialogCount = 0;
  let dialogAnswer: string | undefined;
  const requestsById = new Map<string, Readonly<{ method: string; url: string }>>();

  const appendLine = (list: keyof PageLog, text: string, key?: string): void => {
    const line = takeStart(text, maxLineLength).toWellFormed();
    if (entries[list].size < maxLineCount) entries[list].set(key ?? line, line);
  };

  const recordBlockedUrl = (url: string): boolean => {
    const origin = getHttpOrigin(url);
    const isBlocked = origin !== undefined && !isOriginAllowed(origin);
    if (isBlocked) appendLine('blockedUrls', url, origin);
    return isBlocked;
  };

  const recordFailedRequest = (requestId: string, cause: string): void => {
    const request = requestsById.get(requestId);
    requestsById.delete(requestId);
    // The browser requests /favicon.ico on its own, so a failure there is not an error of the page.
    if (request && !request.url.endsWith('/favicon.ico'))
      appendLine('failedRequests', `${cause} ${request.method} ${request.url}`);
  };

  page.on('Runtime.consoleAPICalled', ({ type, args }) => {
    if (type !== 'error' && type !== 'assert') return;
    appendLine('consoleErrors', formatConsoleArguments(args));
  });
  page.on('Runtime.exceptionThrown', ({ exceptionDetails: { text, exception } }) =>
    appendLine('consoleErrors', `${text} ${exception?.description ?? exception?.value ?? ''}`),
  );
  page.on('Log.entryAdded', ({ entry: { level, source, text } }) => {
    // The `Network` events report every other failed request.
    if (level === 'error' && (source !== 'network' || text.startsWith('WebSocket'))) appendLine('consoleErrors', text);
  });

  page.on('Network.requestWillBeSent', ({ requestId, request: { method, url } }) => {
    if (requestsById.size >= maxTrackedRequestCount) requestsById.clear();
    if (recordBlockedUrl(url)) requestsById.delete(requestId);
    else requestsById.set(requestId, { method, url: takeStart(url, maxLineLength) });
  });
  page.on('Network.webSocketCreated', ({ url }) => recordBlockedUrl(url.replace(/^ws/, 'http')));
  page.on(
    'Network.responseReceived',
    ({ requestId, response }) => response.status >= 400 && recordFailedRequest(requestId, `${response.status}`),
  );
  page.on('Network.loadingFinished', ({ requestId }) => requestsById.delete(requestId));
  page.on('Network.loadingFailed', ({ requestId, errorText, blockedReason, canceled }) => {
    if (canceled) return void requestsById.delete(requestId);
    const url = URL.parse(requestsById.get(requestId)?.url ?? '');
    const proxyCause = url && page.egressProxy.findError(url)?.failure.params?.cause;
    recordFailedRequest(requestId, String(proxyCause ?? (errorText || blockedReason)));
  });

  page.on('Page.windowOpen', ({ url }) => recordBlockedUrl(url));
  page.on('Page.downloadWillBegin', ({ suggestedFilename }) =>
    appendLine('dialogs', `Refused the download of ${suggestedFilename}`),
  );
  page.on('Page.fileChooserOpened', () => appendLine('dialogs', 'Refused a file chooser'));
  page.on('Page.javascriptDialogOpening', ({ type, message }, session) => {
    if (++dialogCount > maxDialogCount)
      return page.close(new FailureError('browser.tooManyDialogs', { count: maxDialogCount }));
    const accept = type === 'alert' || type === 'beforeunload' || dialogAnswer !== undefined;
    appendLine('dialogs', `${accept ? 'Accepted' : 'Dismissed'} ${type}: ${message}`);
    return session.send('Page.handleJavaScriptDialog', { accept, promptText: dialogAnswer });
  });

  return {
    consumeLog() {
      const { consoleErrors, failedRequests, dialogs, blockedUrls } = entries;
      entries = createEntries();
      dialogCount = 0;
      return {
        consoleErrors: [...consoleErrors.values()],
        failedRequests: [...failedRequests.values()],
        dialogs: [...dialogs.values()],
        blockedUrls: [...blockedUrls.values()],
      };
    },
    setDialogAnswer: (answer) => void (dialogAnswer = answer),
  };
};
