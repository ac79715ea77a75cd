import type CDP from 'chrome-remote-interface';
import type { Protocol } from 'devtools-protocol';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping';
import { once } from 'es-toolkit';
import { FailureError } from '../../domain/failure';
import { startEgressProxy, type EgressProxy, type NetworkPolicy } from './egress-proxy';
import { rejectOnAbort } from './errors';
import type { Network } from './network';
import type { ProtocolClient } from './pipe-client';
import type { ProxyConfig } from './proxy-config';

export const defaultPageLimits = {
  /** After this timeout, a partly loaded page is used as it is. */
  loadTimeoutMs: 10_000,
  /** After this timeout, the call fails and the page is closed. */
  totalTimeoutMs: 30_000,
  /** Applies to `readPage` only. */
  maxDownloadBytes: 32 * 1024 * 1024,
};

export type PageLimits = Readonly<typeof defaultPageLimits>;

export type PageEnvironment = Readonly<{
  client: ProtocolClient;
  network: Network;
  limits: PageLimits;
  proxy?: ProxyConfig;
}>;

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** The protocol session of a tab, of a frame in another process, or of a worker. */
export type Session = Readonly<{
  /** The id of the target, which for a tab or a frame is also its frame id. */
  id: string;
  type: string;
  send<Name extends keyof Commands>(
    name: Name,
    params?: Commands[Name]['paramsType'][0],
  ): Promise<Commands[Name]['returnType']>;
}>;

/** A browser context with its egress proxy and its tabs. */
export type Page = Readonly<{
  limits: PageLimits;
  egressProxy: EgressProxy;
  /** The newest tab. Throws if none is open. */
  getTab(): Session;
  listTabs(): readonly Session[];
  findSession(targetId: string): Session | undefined;
  closeTab(tab: Session): Promise<void>;
  /** A rejection of `listener`'s promise is ignored: its command fails if the page has navigated or closed. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name][0], session: Session) => unknown): void;
  /** Rejects when `signal` aborts or the page closes, and closes it after `limits.totalTimeoutMs`. */
  runOperation<Value>(
    url: string,
    signal: AbortSignal,
    operation: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value>;
  isOpen(): boolean;
  /** A running operation rejects with `reason`. */
  close(reason?: FailureError): void;
}>;

type PageOptions = Readonly<{
  policy: NetworkPolicy;
  /** Returns the commands to send to a new tab, frame or worker before its first script runs. */
  configureSession(session: Session): readonly unknown[];
}>;

const maxTabCount = 5;

/** Opens a blank tab in a new browser context. */
export const openPage = async (
  { client, network, limits, proxy }: PageEnvironment,
  { policy, configureSession }: PageOptions,
): Promise<Page> => {
  const egressProxy = await startEgressProxy(network, proxy, policy);
  const sessionsById = new Map<string, Session>();
  const detachControllersById = new Map<string, AbortController>();
  const listeners: ((event: CDP.EventMessage, session: Session) => void)[] = [];
  const closeController = new AbortController();
  const firstTab = Promise.withResolvers<unknown>();
  let browserContextId: string | undefined;
  let operationUrl = '';

  const listTabs = (): Session[] => [...sessionsById.values()].filter(({ type }) => type === 'page');

  const attachSession = ({ sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void => {
    const { targetId: id, type } = targetInfo;
    if (type === 'page' && listTabs().length >= maxTabCount)
      return close(new FailureError('browser.tooManyTabs', { count: maxTabCount }));
    const detachController = new AbortController();
    const session: Session = {
      id,
      type,
      // A command that is pending when its target closes gets no response.
      send: (name, params) =>
        rejectOnAbort(
          client.send(name, params, sessionId),
          detachController.signal,
          () => new Error('the tab or frame has closed'),
        ),
    };
    detachControllersById.set(sessionId, detachController);
    sessionsById.set(sessionId, session);
    // Not awaited one by one: a paused target answers some commands only after it has been resumed.
    const commands = Promise.allSettled([
      session.send('Page.enable'),
      session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      session.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }),
      ...configureSession(session),
      session.send('Runtime.runIfWaitingForDebugger'),
    ]);
    firstTab.resolve(commands);
  };

  const dispatchEvent = (event: CDP.EventMessage): void => {
    const session = sessionsById.get(event.sessionId ?? '');
    if (event.method === 'Target.attachedToTarget') {
      const params = event.params as Protocol.Target.AttachedToTargetEvent;
      const isOwnTab = !event.sessionId && browserContextId && params.targetInfo.browserContextId === browserContextId;
      if (session ?? isOwnTab) attachSession(params);
    } else if (event.method === 'Target.detachedFromTarget') {
      const { sessionId } = event.params as Protocol.Target.DetachedFromTargetEvent;
      detachControllersById.get(sessionId)?.abort();
      detachControllersById.delete(sessionId);
      if (sessionsById.delete(sessionId) && listTabs().length === 0) close();
    } else if (event.method === 'Inspector.targetCrashed' && session?.type === 'page') {
      close(new FailureError('web.crashed', { url: operationUrl }));
    }
    if (session) listeners.forEach((listener) => listener(event, session));
  };

  const handleDisconnect = (): void => close(new FailureError('web.crashed', { url: operationUrl }));

  const close: Page['close'] = once((reason: FailureError = new FailureError('browser.noPage')) => {
    closeController.abort(reason);
    client.off('event', dispatchEvent).off('disconnect', handleDisconnect);
    egressProxy.close();
    if (browserContextId) client.send('Target.disposeBrowserContext', { browserContextId }).catch(() => undefined);
  });

  const runOperation: Page['runOperation'] = async (url, signal, operation) => {
    operationUrl = url;
    const timeoutError = new FailureError('web.timedOut', { url, seconds: Math.round(limits.totalTimeoutMs / 1000) });
    const timer = setTimeout(() => close(timeoutError), limits.totalTimeoutMs);
    const operationSignal = AbortSignal.any([signal, closeController.signal]);
    const getAbortError = () =>
      signal.aborted ? new FailureError('web.stopped') : (closeController.signal.reason as Error);
    try {
      if (operationSignal.aborted) throw getAbortError();
      return await rejectOnAbort(operation(operationSignal), operationSignal, getAbortError);
    } finally {
      clearTimeout(timer);
    }
  };

  const openFirstTab = async (): Promise<void> => {
    // Without `<-loopback>`, Chromium bypasses the proxy for loopback and link-local addresses.
    const proxyOptions = { proxyServer: egressProxy.address, proxyBypassList: '<-loopback>' };
    ({ browserContextId } = await client.send('Target.createBrowserContext', proxyOptions));
    await client.send('Browser.setDownloadBehavior', { behavior: 'deny', browserContextId });
    await client.send('Target.createTarget', { url: 'about:blank', browserContextId });
    await firstTab.promise;
  };

  client.on('event', dispatchEvent);
  client.on('disconnect', handleDisconnect);
  try {
    await rejectOnAbort(
      openFirstTab(),
      AbortSignal.timeout(defaultPageLimits.totalTimeoutMs),
      () => new Error('it opened no tab'),
    );
  } catch (error) {
    close();
    throw error;
  }

  return {
    limits,
    egressProxy,
    getTab() {
      const tab = listTabs().at(-1);
      if (!tab) throw new FailureError('browser.noPage');
      return tab;
    },
    listTabs,
    findSession: (targetId) => sessionsById.values().find(({ id }) => id === targetId),
    async closeTab(tab) {
      // The tab is detached some time after the response, and must not be the current one until then.
      for (const [sessionId, session] of sessionsById) if (session === tab) sessionsById.delete(sessionId);
      await client.send('Target.closeTarget', { targetId: tab.id });
    },
    on: (name, listener) =>
      void listeners.push((event, session) => {
        if (event.method === name) Promise.resolve(listener(event.params as never, session)).catch(() => undefined);
      }),
    runOperation,
    isOpen: () => !closeController.signal.aborted,
    close,
  };
};

/** Runs `operation` on a new page, and always closes that page. */
export const runOnNewPage = async <Value>(
  environment: PageEnvironment,
  options: PageOptions & Readonly<{ url: string; signal: AbortSignal }>,
  operation: (page: Page, signal: AbortSignal) => Promise<Value>,
): Promise<Value> => {
  const page = await openPage(environment, options);
  return page
    .runOperation(options.url, options.signal, (signal) => operation(page, signal))
    .finally(() => page.close());
};
