import type { Chat } from '../../domain/chat/chat';
import { listPendingReports, outsideChangesPrefix } from '../../domain/chat/pending-reports';
import { updateChangeReport } from '../../domain/chat/transitions';
import { formatPathList } from '../../domain/snapshot/display-path';
import { wrapInTag } from '../../domain/text/wrap-in-tag';
import type { ModelNote } from '../../domain/turn/turn';
import type { EventSubscriber } from '../shared/events';
import type { TurnContext } from '../turns/turn-context';
import {
  scanForExternalChanges,
  type ExternalChangeScan,
  type ExternalChangeScanDependencies,
} from './external-change-scan';
import type { KnownChanges } from './known-changes';

/** The delay before a scan, so that it does not compete for CPU with the turn's first request. */
const scanDelayMs = 250;
const maxListedPathCount = 50;
const maxReportLineCount = 40;

type ChangeReport = Omit<ModelNote, 'type' | 'id'>;

export type TurnExternalChanges = Readonly<{
  /** Schedules the turn's scan, to start after `scanDelayMs`. */
  scheduleScan(): void;
  /** Runs the scheduled scan now. Resolves at once if that has already started. */
  runScheduledScan(): Promise<void>;
  /** Excludes files that this turn has changed from its reports. */
  excludeOwnPaths(displayPaths: readonly string[]): void;
  /** The external changes and reverts that the model has not been told about. Call it before every request. */
  consumeChangeReport(): ChangeReport | undefined;
}>;

/** Tells the model which files the user, another chat or another program changed. */
export type ExternalChangeMonitor = Readonly<{
  beginTurn(turn: TurnContext): TurnExternalChanges;
  /** Schedules a scan while the user types, so that its result is ready for the first request. */
  prefetchExternalChanges(chatId: string): void;
  dispose(): void;
}>;

/** One chat's state in this window. The stored part is `chat.news`. */
type ExternalChangeState = {
  scanTimer?: ReturnType<typeof setTimeout>;
  runningScanCount: number;
  unreportedScan?: ExternalChangeScan;
  /** `knownChanges` up to this time have been reported. */
  knownChangesReportTime?: number;
  /** Reported paths that the next scan result will list again: from `knownChanges`, or reported during that scan. */
  earlyReportedPaths: Set<string>;
};

type Dependencies = ExternalChangeScanDependencies & Readonly<{ knownChanges: KnownChanges; events: EventSubscriber }>;

/** `legacyReverts` is `chat.news.reverts`, which only version 0.1.0 stored. */
const buildChangeReport = (
  chat: Chat,
  changedPaths: readonly string[],
  legacyReverts: readonly string[],
): ChangeReport | undefined => {
  const outsideChanges =
    changedPaths.length > 0 ? outsideChangesPrefix + formatPathList(changedPaths, maxListedPathCount) : undefined;
  const reports = listPendingReports(chat);
  const lines = [...legacyReverts, ...reports.map(({ text }) => text), ...(outsideChanges ? [outsideChanges] : [])];
  if (lines.length === 0) return undefined;
  const text = wrapInTag('workspace_changes', {}, lines.slice(-maxReportLineCount).join('\n'));
  return { text, outsideChanges, sourceIds: reports.map(({ id }) => id) };
};

export const createExternalChangeMonitor = (dependencies: Dependencies): ExternalChangeMonitor => {
  const { knownChanges, chats, events, clock } = dependencies;
  const statesByChatId = new Map<string, ExternalChangeState>();
  const unsubscribe = events.on('chatDeleted', ({ chatId }) => {
    clearTimeout(statesByChatId.get(chatId)?.scanTimer);
    statesByChatId.delete(chatId);
  });

  const getChatState = (chatId: string): ExternalChangeState => {
    const state = statesByChatId.get(chatId) ?? { runningScanCount: 0, earlyReportedPaths: new Set() };
    statesByChatId.set(chatId, state);
    return state;
  };

  /** Replaces the chat's scheduled scan. Returns the function that runs it before its timer fires. */
  const scheduleChatScan = (chatId: string, isFirstScan: boolean): (() => Promise<void>) => {
    const state = getChatState(chatId);
    const runScan = async (): Promise<void> => {
      if (state.scanTimer !== timer) return;
      clearTimeout(timer);
      state.scanTimer = undefined;
      state.runningScanCount++;
      const scan = await scanForExternalChanges(dependencies, chatId, isFirstScan);
      state.runningScanCount--;
      if (scan) state.unreportedScan = scan;
    };
    clearTimeout(state.scanTimer);
    const timer = (state.scanTimer = setTimeout(() => void runScan(), scanDelayMs));
    return runScan;
  };

  const beginTurn = ({ chat, chatId }: TurnContext): TurnExternalChanges => {
    const ownPaths = new Set<string>();
    let runScan: (() => Promise<void>) | undefined;
    let hasReportedKnownChanges = false;

    const consumeScannedPaths = (state: ExternalChangeState): string[] => {
      const scan = state.unreportedScan;
      if (!scan) return [];
      // A revert during the scan is missing from the journals that the scan read, so it looks like an external change.
      const paths = scan.displayPaths.filter(
        (path) => !state.earlyReportedPaths.has(path) && !knownChanges.isChangedByChat(path, chatId, scan.startTime),
      );
      if (state.runningScanCount === 0) state.earlyReportedPaths.clear();
      else for (const path of scan.displayPaths) state.earlyReportedPaths.add(path);
      state.unreportedScan = undefined;
      return paths;
    };

    /** Only the turn's first call returns paths. Otherwise every auto-save would add a message. */
    const consumeKnownPaths = (state: ExternalChangeState, checkedTime: number): string[] => {
      if (hasReportedKnownChanges) return [];
      hasReportedKnownChanges = true;
      const sinceTime = Math.max(state.knownChangesReportTime ?? 0, checkedTime);
      const paths = knownChanges.listExternallyChangedPaths(chatId, sinceTime);
      state.knownChangesReportTime = clock.getTime();
      for (const path of paths) state.earlyReportedPaths.add(path);
      return paths;
    };

    return {
      scheduleScan() {
        const isFirstScan = chat.getChat().news?.checkedAt === undefined;
        if (isFirstScan)
          chat.updateChat((currentChat) => updateChangeReport(currentChat, { checkedAt: clock.getTime() }));
        runScan = scheduleChatScan(chatId, isFirstScan);
      },
      runScheduledScan: async () => runScan?.(),
      excludeOwnPaths(displayPaths) {
        for (const path of displayPaths) ownPaths.add(path);
      },
      consumeChangeReport() {
        const state = getChatState(chatId);
        const { checkedAt = clock.getTime(), reverts: legacyReverts = [] } = chat.getChat().news ?? {};
        const scanTime = state.unreportedScan?.scanTime;
        if (scanTime !== undefined || legacyReverts.length > 0) {
          chat.updateChat((currentChat) =>
            updateChangeReport(currentChat, { checkedAt: Math.max(checkedAt, scanTime ?? 0), reverts: undefined }),
          );
        }
        const changedPaths = new Set([
          ...consumeScannedPaths(state),
          ...consumeKnownPaths(state, scanTime ?? checkedAt),
        ]);
        const externalPaths = [...changedPaths].filter((path) => !ownPaths.has(path));
        return buildChangeReport(chat.getChat(), externalPaths, legacyReverts);
      },
    };
  };

  return {
    beginTurn,
    prefetchExternalChanges(chatId) {
      if (!chats.findOpenChat(chatId) && !getChatState(chatId).scanTimer) scheduleChatScan(chatId, false);
    },
    dispose() {
      unsubscribe();
      for (const { scanTimer } of statesByChatId.values()) clearTimeout(scanTimer);
    },
  };
};
