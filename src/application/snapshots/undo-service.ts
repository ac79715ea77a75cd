import { err, ok, safeTry, type Result } from 'neverthrow';
import { findTurn, updateTurn } from '../../domain/chat/chat';
import { addRevertReports } from '../../domain/chat/pending-reports';
import { fail, failAsync, attachCleanup, type AsyncResult, type Failure } from '../../domain/failure';
import { formatPathList } from '../../domain/snapshot/display-path';
import {
  formatTransitionPath,
  omitImpliedDirectories,
  type JournalEntry,
  type Snapshot,
} from '../../domain/snapshot/snapshot';
import { canSkipConfirmation, type UndoDirection, type UndoPlanItem } from '../../domain/snapshot/undo-plan';
import { takeStart } from '../../domain/text/truncate';
import { setTurnChanges, type Turn } from '../../domain/turn/turn';
import type { Clock } from '../../ports/clock';
import type { WorkspaceLocks } from '../../ports/locks';
import type { SnapshotScope } from '../../ports/snapshots';
import type { ChatRepository, WritableChat } from '../chats/chat-repository';
import { getLockHolderName } from '../chats/lock-holder';
import type { SettingsReader } from '../settings/settings-service';
import type { EventBus } from '../shared/events';
import type { Translator } from '../shared/translator';
import type { ChangeAttribution } from './change-attribution';
import { summarizeChanges } from './change-summary';
import { applyHunkRevert, type HunkSelection } from './hunks';
import type { KnownChanges } from './known-changes';
import { createRunningUndos, type RunningUndos } from './running-undos';
import type { SnapshotService, TurnIds } from './snapshot-service';
import { applyUndoPlan, planUndo, recoverInterruptedUndo, storeScannedFiles } from './undo-plan';
import { acquireLockForUser } from './user-lock';

const maxReportedPathCount = 20;
const maxTurnNameLength = 60;

type UndoRequest = TurnIds &
  Readonly<{
    direction: UndoDirection;
    /** The display paths of the files to undo. Default: all. */
    labels?: readonly string[];
    /** The user has seen the plan and selected `labels`. */
    confirmed?: boolean;
    /** Returns the plan's items even if they need no confirmation. */
    isPreview?: boolean;
  }>;

type JournalChange<T> = Readonly<{ result: Result<T, Failure>; addedEntries: readonly JournalEntry[] }>;

export type UndoService = Readonly<{
  /** Reverts or redoes a turn, and returns null. If the user must confirm first, it only returns the plan's items. */
  undoTurn(request: UndoRequest): AsyncResult<readonly UndoPlanItem[] | null>;
  cancelUndo: RunningUndos['cancelUndo'];
  revertHunk(selection: HunkSelection): AsyncResult;
  /**
   * Runs `work`, which adds entries to the journal of `scope`, and then updates that turn's change summary in `chat`.
   * The caller must hold the workspace lock.
   */
  runJournalChange<T>(
    chat: WritableChat,
    scope: SnapshotScope,
    work: (snapshot: Snapshot) => AsyncResult<T>,
  ): Promise<JournalChange<T>>;
}>;

type Dependencies = Readonly<{
  snapshotService: SnapshotService;
  knownChanges: KnownChanges;
  changeAttribution: ChangeAttribution;
  chats: Pick<ChatRepository, 'acquireChat'>;
  locks: WorkspaceLocks;
  settings: SettingsReader;
  translator: Translator;
  events: EventBus;
  clock: Clock;
}>;

/** The quoted start of the turn's prompt, which identifies the turn to the model. */
export const formatTurnName = ({ prompt }: Turn): string =>
  JSON.stringify(takeStart(prompt.text.replace(/\s+/g, ' '), maxTurnNameLength));

/** The sentence that tells the model about a revert or redo by the user. */
const formatUndoReport = (turn: Turn, { by, edits }: JournalEntry, isPartial: boolean): string => {
  const pathList = formatPathList(omitImpliedDirectories(edits).map(formatTransitionPath), maxReportedPathCount);
  const subject = `${isPartial ? 'part of ' : ''}what the turn ${formatTurnName(turn)} did to: ${pathList}`;
  return by === 'revert' ? `The user reverted ${subject}` : `The user took back a revert, restoring ${subject}`;
};

export const createUndoService = (dependencies: Dependencies): UndoService => {
  const { snapshotService, knownChanges, changeAttribution, chats, locks, settings, translator, events, clock } =
    dependencies;
  const { runUndo, cancelUndo } = createRunningUndos(events);

  const runJournalChange: UndoService['runJournalChange'] = (chat, scope, work) =>
    changeAttribution.runAttributedChange(scope.roots, async (claim) => {
      const { chatId, turnId } = scope;
      const recovery = await recoverInterruptedUndo(dependencies, scope);
      if (recovery.isErr()) return { result: err(recovery.error), addedEntries: [] };
      const previousSnapshot = recovery.value;
      const result = await work(previousSnapshot);

      const snapshot = await snapshotService.loadSnapshot(scope).unwrapOr(previousSnapshot);
      const addedEntries = snapshot.entries
        .slice(previousSnapshot.entries.length)
        .filter(({ edits }) => edits.length > 0);
      const transitions = addedEntries.flatMap(({ edits }) => edits);
      claim(transitions);
      knownChanges.recordChanges(omitImpliedDirectories(transitions).map(formatTransitionPath), chatId);
      const previousSummary = findTurn(chat.getChat(), turnId)?.changes;
      if (previousSummary?.entries !== snapshot.entries.length) {
        const summary = await summarizeChanges(dependencies, scope, snapshot, previousSummary);
        chat.updateChat((currentChat) => updateTurn(currentChat, turnId, (turn) => setTurnChanges(turn, summary)));
        events.emit('turnChangesUpdated', { chatId, turnId });
      }
      return { result, addedEntries };
    });

  /** Runs `work` on a finished turn under the chat's lease and the workspace lock, and reports it to the model. */
  const runUserUndo = <T>(
    ids: TurnIds,
    { isPartial }: Readonly<{ isPartial: boolean }>,
    work: (scope: SnapshotScope, snapshot: Snapshot) => AsyncResult<T>,
  ): AsyncResult<T> => {
    const scope = snapshotService.getScope(ids);
    const runLocked = (chat: WritableChat, turn: Turn): AsyncResult<T> =>
      safeTry(async function* () {
        const holder = getLockHolderName(translator, chat.getChat(), settings.getSettings());
        const releaseLock = yield* acquireLockForUser(locks, scope.roots, holder);
        const previousChat = chat.getChat();
        const { result, addedEntries } = await runJournalChange(chat, scope, (snapshot) =>
          work(scope, snapshot),
        ).finally(releaseLock);
        const time = clock.getTime();
        const reports = addedEntries.map((entry) => ({
          id: entry.id,
          at: time,
          text: formatUndoReport(turn, entry, isPartial),
        }));
        if (reports.length > 0) chat.updateChat((currentChat) => addRevertReports(currentChat, turn.id, reports));
        // The repository shows and retries a failed save, so its result is ignored here.
        if (chat.getChat() !== previousChat) await chat.saveChat();
        // Another window may have run the same undo already, so clients must read the chat again.
        else events.emit('historyUpdated');
        return result;
      });
    return chats.acquireChat(ids.chatId).andThen((chat) => {
      const turn = findTurn(chat.getChat(), ids.turnId);
      const result =
        turn && turn.status !== 'running' ? runLocked(chat, turn) : failAsync(turn ? 'turn.busy' : 'turn.turnGone');
      return attachCleanup(result, chat.release);
    });
  };

  return {
    runJournalChange,
    cancelUndo,
    revertHunk: (selection) =>
      runUserUndo(selection, { isPartial: true }, (scope, snapshot) =>
        applyHunkRevert(dependencies, scope, snapshot, selection),
      ),
    undoTurn: (request) =>
      runUserUndo(request, { isPartial: false }, (scope, snapshot) =>
        runUndo(request, snapshot, (options) =>
          safeTry(async function* () {
            const { direction, confirmed } = request;
            const plan = yield* planUndo(dependencies, scope, snapshot, request);
            if (options.signal?.aborted) return fail('undo.cancelled');
            const isConflictFree = plan.items.every(({ conflictReason }) => !conflictReason);
            const canApply = confirmed || direction === 'redo' ? isConflictFree : canSkipConfirmation(plan);
            if (!canApply || request.isPreview) return ok(plan.items);
            await storeScannedFiles(dependencies, scope, plan);
            yield* applyUndoPlan(dependencies, scope, direction, plan, options);
            return ok(null);
          }),
        ),
      ),
  };
};
