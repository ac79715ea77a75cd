import { okAsync } from 'neverthrow';
import { failAsync, type AsyncResult } from '../../../domain/failure';
import { listToolCalls } from '../../../domain/turn/turn';
import { getHttpOrigin } from '../../../domain/web/origins';
import type { BrowserPage, PageAccess, PageAction, PageState } from '../../../ports/browser';
import type { ChatReader } from '../../chats/chat-repository';
import type { StorageReader } from '../../chats/storage-selector';
import type { EventSubscriber } from '../../shared/events';
import type { ToolContext } from '../../turns/tool';
import type { TurnContext } from '../../turns/turn-context';
import type { BrowserLease, BrowserPool } from '../web/browser-pool';
import { createPageAccess, type PageAccessDependencies, type PageScope } from './page-access';

type Dependencies = PageAccessDependencies &
  Readonly<{ browserPool: BrowserPool; events: EventSubscriber; storage: StorageReader; chats: ChatReader }>;

/** What the model knows of its page. */
type PageView = Readonly<{
  openedOrigin: string;
  /** The latest HTTP URL, also if it failed to load. */
  url: string;
  tabCount: number;
  /** The whole outline as last reported, to which the next one is compared. */
  baseline?: PageState;
  /** The latest outlines, also partial ones, for the names of their elements. */
  recentLines: readonly string[];
}>;

type PageEntry = {
  isSubagent: boolean;
  lease: BrowserLease;
  scope: PageScope;
  view: PageView;
  /** The calls that this page performed, and the latest one before each. */
  knownCallIds: Set<string | undefined>;
  page?: BrowserPage;
  idleTimer?: NodeJS.Timeout;
  deletionTimer: NodeJS.Timeout;
};

/** The open page of each chat. A subagent has its own, so that it cannot navigate away from the chat's. */
export type PageRegistry = Readonly<{
  /** Undefined if the agent of `turn` has no open page. */
  findView(turn: TurnContext): PageView | undefined;
  isOriginApproved(chatId: string, origin: string): boolean;
  approveOrigin(chatId: string, origin: string): void;
  /** What a page outside the registry can reach, if `turn` has been authorized to load it from `openedOrigin`. */
  createAccess(turn: TurnContext, openedOrigin: string): PageAccess;
  /** The action must be authorized. `open` creates the page if there is none. */
  performAction(context: ToolContext, action: PageAction): AsyncResult<PageState>;
  closePage(turn: TurnContext): Promise<void>;
  dispose(): void;
}>;

/** Counted separately for chats and for subagents. The least recently used page is closed. */
const maxPageCount = 5;
const idleTimeoutMs = 60 * 60 * 1000;
/** No event reports that another window has deleted a chat. */
const deletionPollIntervalMs = 30_000;
const maxRecentLineCount = 3000;

const getPageKey = (turn: TurnContext): string => (turn.parent ? turn.getTurn().id : turn.chatId);

const findLatestCallId = (turn: TurnContext): string | undefined =>
  (turn.parent ? [] : turn.chat.getChat().turns)
    .flatMap(listToolCalls)
    .findLast(({ name, status }) => name === 'browser' && status === 'completed')?.id;

const isPartialSnapshot = (action: PageAction): boolean =>
  action.type === 'snapshot' && Boolean(action.ref ?? action.filter);

export const createPageRegistry = (dependencies: Dependencies): PageRegistry => {
  const { browserPool, events, storage, chats } = dependencies;
  // In order of last use.
  const entriesByKey = new Map<string, PageEntry>();
  const approvedOriginsByChatId = new Map<string, Set<string>>();

  const getApprovedOrigins = (chatId: string): Set<string> => {
    const origins = approvedOriginsByChatId.get(chatId) ?? new Set();
    approvedOriginsByChatId.set(chatId, origins);
    return origins;
  };

  const closeEntry = async (key: string): Promise<void> => {
    const entry = entriesByKey.get(key);
    entriesByKey.delete(key);
    clearTimeout(entry?.idleTimer);
    clearInterval(entry?.deletionTimer);
    entry?.page?.close();
    await entry?.lease.dispose();
  };

  const closeEntries = (isSelected: (entry: PageEntry) => boolean): void =>
    entriesByKey.forEach((entry, key) => isSelected(entry) && void closeEntry(key));

  const closeChatEntries = (chatId: string): void => {
    approvedOriginsByChatId.delete(chatId);
    closeEntries(({ scope }) => scope.chatId === chatId);
  };

  const closeIfChatDeleted = (chatId: string): unknown =>
    storage
      .getStorage()
      .index.readChatPage(chatId, 1)
      .orTee(({ kind }) => kind === 'storage.notFound' && !chats.findOpenChat(chatId) && closeChatEntries(chatId));

  const buildScope = ({ chatId, roots, getSettings }: TurnContext, openedOrigin: string): PageScope => ({
    chatId,
    roots,
    openedOrigin,
    approvedOrigins: getApprovedOrigins(chatId),
    isAutomaticMode: getSettings().permissionMode !== 'default',
  });

  /** Creates or updates the entry of `turn`, and makes it the most recently used. */
  const useEntry = (turn: TurnContext, openedOrigin: string): PageEntry => {
    const key = getPageKey(turn);
    const scope = buildScope(turn, openedOrigin);
    const isSubagent = turn.parent !== undefined;
    const entry: PageEntry = entriesByKey.get(key) ?? {
      isSubagent,
      lease: browserPool.createLease(),
      scope,
      view: { openedOrigin, url: openedOrigin, tabCount: 1, recentLines: [] },
      knownCallIds: new Set(),
      deletionTimer: setInterval(closeIfChatDeleted, deletionPollIntervalMs, turn.chatId).unref(),
    };
    entry.scope = scope;
    entry.view = { ...entry.view, openedOrigin };
    clearTimeout(entry.idleTimer);
    entry.idleTimer = setTimeout(() => void closeEntry(key), idleTimeoutMs).unref();
    entriesByKey.delete(key);
    entriesByKey.set(key, entry);
    const evictedEntries = [...entriesByKey.values()]
      .filter((other) => other.isSubagent === isSubagent)
      .slice(0, -maxPageCount);
    closeEntries((other) => evictedEntries.includes(other));
    return entry;
  };

  const ensurePage = (context: ToolContext, entry: PageEntry): AsyncResult<BrowserPage> =>
    entry.page?.isOpen()
      ? okAsync(entry.page)
      : entry.lease
          .acquireBrowser(context)
          .andThen((browser) => browser.openPage(createPageAccess(dependencies, () => entry.scope)))
          .map((page) => {
            // The chat may have been deleted while the browser started.
            if (entriesByKey.get(getPageKey(context.turn)) !== entry) page.close();
            return (entry.page = page);
          });

  const findView = (turn: TurnContext): PageView | undefined => {
    const entry = entriesByKey.get(getPageKey(turn));
    // After a call in another window, the model's refs would denote other elements of this page.
    return entry?.page?.isOpen() && entry.knownCallIds.has(findLatestCallId(turn)) ? entry.view : undefined;
  };

  const performAction: PageRegistry['performAction'] = (context, action) => {
    const { turn, signal } = context;
    const openedOrigin = action.type === 'open' ? new URL(action.url).origin : findView(turn)?.openedOrigin;
    if (!openedOrigin) return failAsync('browser.noPage');
    const entry = useEntry(turn, openedOrigin);
    entry.knownCallIds.add(findLatestCallId(turn)).add(context.callId);
    if (action.type === 'open') entry.view = { ...entry.view, url: action.url };
    return ensurePage(context, entry)
      .andThen((page) => page.performAction(action, signal))
      .andTee((state) => {
        const { url, baseline, recentLines } = entry.view;
        const isPartial = isPartialSnapshot(action) && !state.actionFailure;
        entry.view = {
          openedOrigin,
          url: getHttpOrigin(state.url) ? state.url : url,
          tabCount: state.tabCount,
          baseline: isPartial ? baseline : { ...state, png: undefined },
          recentLines: [...state.outline, ...recentLines].slice(0, maxRecentLineCount),
        };
      })
      .orTee(() => entry.page?.isOpen() || void closeEntry(getPageKey(turn)));
  };

  const unsubscribers = [
    events.on('turnEnded', ({ chatId }) =>
      closeEntries(({ isSubagent, scope }) => isSubagent && scope.chatId === chatId),
    ),
    events.on('chatDeleted', ({ chatId }) => closeChatEntries(chatId)),
    events.on('storageSwitched', () => {
      approvedOriginsByChatId.clear();
      closeEntries(() => true);
    }),
  ];

  return {
    findView,
    isOriginApproved: (chatId, origin) => approvedOriginsByChatId.get(chatId)?.has(origin) ?? false,
    approveOrigin: (chatId, origin) => void getApprovedOrigins(chatId).add(origin),
    createAccess: (turn, openedOrigin) => createPageAccess(dependencies, () => buildScope(turn, openedOrigin)),
    performAction,
    closePage: (turn) => closeEntry(getPageKey(turn)),
    dispose() {
      unsubscribers.forEach((unsubscribe) => unsubscribe());
      closeEntries(() => true);
    },
  };
};
