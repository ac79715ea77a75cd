import { err, ok, type Result } from 'neverthrow';
import { describeError, type Failure } from '../../domain/failure';
import { canChangeWorkspace } from '../../domain/permission/permission';
import { isUnreadState } from '../../domain/snapshot/file-state';
import { omitImpliedDirectories, type FileTransition } from '../../domain/snapshot/snapshot';
import { setCallChanges, setCallWaiting } from '../../domain/turn/tool-call';
import { hasUndeliveredGuidance } from '../../domain/turn/guidance';
import { createErrorOutcome } from '../../domain/turn/error-outcome';
import { isResumed } from '../../domain/turn/resume';
import { setTurnChanges } from '../../domain/turn/turn';
import type { LockRequest, WorkspaceLocks, WriteAdmitter } from '../../ports/locks';
import { getLockHolderName } from '../chats/lock-holder';
import type { PlannedToolCall } from '../turns/tool';
import { cancelledOutcome, skippedForGuidanceOutcome, type ToolCallStage } from '../turns/tool-call-stage';
import type { TurnContext } from '../turns/turn-context';
import {
  createChangeRecorder,
  getTurnScope,
  listWrittenPaths,
  type ChangeRecorder,
  type ChangeRecorderDependencies,
  type RecordingContext,
} from './change-recorder';
import { createChangedFile, maxListedFileCount, summarizeChanges } from './change-summary';
import { canTranscodeFiles, reportEncodingChanges, type EncodingReportDependencies } from './encoding-report';
import type { TurnExternalChanges } from './external-changes';
import { unwrapOrLog } from './log-failure';
import { createSharedLocks, type SharedLocks } from './shared-locks';
import type { SnapshotService } from './snapshot-service';
import { recoverInterruptedUndo } from './undo-plan';

export type TurnChangeTracker = Readonly<{
  /** Schedules the scan for external changes, without delaying the first request. Not called for a compaction. */
  startTracking(): void;
  /** Runs a call that can change the workspace under the workspace lock, and journals its changes for undo. */
  lockAndTrackChanges: ToolCallStage;
  /** The same for a program that is not a tool call. Fails without calling `run` if the lock is not acquired. */
  trackCommand<Value>(context: RecordingContext, run: () => Promise<Value>): Promise<Result<Value, Failure>>;
  /** Call it within `trackCommand`, for a program that outlives it. `exited` must not reject. */
  trackProcess(exited: Promise<unknown>): void;
  /** Sets `turn.changes`. Call it after the turn's processes have stopped, or their last changes are missed. */
  dispose(): Promise<void>;
}>;

export type ChangeTracker = Readonly<{
  beginTurn(turn: TurnContext, turnExternalChanges: TurnExternalChanges): TurnChangeTracker;
}>;

type Dependencies = ChangeRecorderDependencies & EncodingReportDependencies & Readonly<{ locks: WorkspaceLocks }>;

/** Whether the files that `plannedCall` overwrites can be stored for undo. */
export const canUndoWrite = (
  { snapshotService }: Readonly<{ snapshotService: Pick<SnapshotService, 'getStore'> }>,
  turn: TurnContext,
  plannedCall: PlannedToolCall,
): Promise<boolean> => snapshotService.getStore().canCapture(getTurnScope(turn), listWrittenPaths(plannedCall));

const buildLockRequest = (
  { translator }: Dependencies,
  { turn, signal, updateCall }: RecordingContext,
): LockRequest => ({
  holder: getLockHolderName(translator, turn.chat.getChat(), turn.getSettings()),
  signal,
  onWait: (holderName) =>
    updateCall((call) => setCallWaiting(call, { kind: 'call.waitingForChat', params: { chat: holderName } })),
});

/** Lists on the call the changed files that have a stored copy of both sides. */
const showCallChanges = ({ updateCall }: RecordingContext, transitions: readonly FileTransition[]): void => {
  const changedFiles = omitImpliedDirectories(transitions)
    .filter(({ before, after }) => !isUnreadState(before) && !isUnreadState(after))
    .slice(0, maxListedFileCount)
    .map(createChangedFile);
  if (changedFiles.length > 0) updateCall((call) => setCallChanges(call, changedFiles));
};

const createTurnChangeTracker = (
  dependencies: Dependencies,
  sharedLocks: SharedLocks,
  turn: TurnContext,
  turnExternalChanges: TurnExternalChanges,
): TurnChangeTracker => {
  const { snapshotService, changeAttribution, locks, events, log } = dependencies;
  const scope = getTurnScope(turn);
  const rootPaths = turn.roots.map(({ path }) => path);
  let isStarted = false;
  /** Undefined until the turn's first call that can change the workspace. */
  let recorder: ChangeRecorder | undefined;
  /** Resolves to the last call's changes, once they are journaled and its lock is released. */
  let lastRecording: Promise<readonly FileTransition[]> = Promise.resolve([]);

  /** Keeps another window's write out of the journal of this turn's running command. */
  const admitExternalWrite: WriteAdmitter = (runWrite) =>
    changeAttribution.runAttributedChange(turn.roots, async (claim) =>
      claim((await runWrite()).map((label) => ({ label }))),
    );

  /** Journals what `execute` changes. It calls `execute` once the previous states are stored. */
  const recordCall = (
    context: RecordingContext,
    plannedWrite: PlannedToolCall | undefined,
    execute: () => Promise<void>,
  ): Promise<readonly FileTransition[]> =>
    changeAttribution.runAttributedChange(turn.roots, async (claim) => {
      await snapshotService.recoverInterruptedCalls(turn.roots);
      // The progress of an interrupted revert is read from the files, so it must be read before the turn changes them.
      if (!recorder && isResumed(turn.getTurn())) await recoverInterruptedUndo(dependencies, scope);
      recorder ??= createChangeRecorder(dependencies, turn, turnExternalChanges);
      const finishRecording = await (plannedWrite
        ? recorder.beginWrite(context, plannedWrite)
        : recorder.beginCommand(context));
      await (plannedWrite ? execute() : sharedLocks.shareLockDuring(rootPaths, execute, admitExternalWrite));
      const transitions = await finishRecording();
      claim(transitions);
      showCallChanges(context, transitions);
      return transitions;
    });

  /** `plannedWrite` is undefined for a command. */
  const runTracked = async <Value>(
    context: RecordingContext,
    plannedWrite: PlannedToolCall | undefined,
    run: () => Promise<Value>,
  ): Promise<Result<Value, Failure>> => {
    await lastRecording;
    const lockRequest = buildLockRequest(dependencies, context);
    const lock = await (plannedWrite
      ? sharedLocks.acquireForWrite(rootPaths, lockRequest)
      : locks.acquireLocks(rootPaths, lockRequest));
    if (lock.isErr()) return err(lock.error);
    context.updateCall((call) => setCallWaiting(call, undefined));

    // If the editor crashes during the call, the stored chat must show that the call had started.
    const checkpointSaved = turn.chat.saveCheckpoint();
    const outcome = Promise.withResolvers<Value>();
    const execute = (): Promise<void> =>
      Promise.resolve(checkpointSaved).then(run).then(outcome.resolve, outcome.reject);
    lastRecording = recordCall(context, plannedWrite, execute)
      .catch((error: unknown): readonly FileTransition[] => {
        log('error', `Tracking a call's changes failed: ${describeError(error)}`);
        outcome.reject(error);
        return [];
      })
      .then(async (transitions) => {
        await lock.value(transitions.map(({ label }) => label));
        return transitions;
      });
    try {
      return ok(await outcome.promise);
    } finally {
      // The scan after a command is not awaited: it holds the lock while the next request to the model runs.
      if (plannedWrite) await lastRecording;
    }
  };

  const lockAndTrackChanges: ToolCallStage = async (invocation, next) => {
    const { context, plannedCall, effect } = invocation;
    if (!canChangeWorkspace(effect)) return next(invocation);
    await lastRecording;
    if (hasUndeliveredGuidance(turn.getTurn(), context.callId)) return skippedForGuidanceOutcome;
    const result = await runTracked(context, effect === 'write' ? plannedCall : undefined, () => next(invocation));
    if (result.isErr()) return context.signal.aborted ? cancelledOutcome : createErrorOutcome(result.error);
    if (context.signal.aborted || !canTranscodeFiles(dependencies, plannedCall)) return result.value;
    const encodingReport = await reportEncodingChanges(dependencies, turn, await lastRecording);
    return { ...result.value, result: result.value.result + encodingReport };
  };

  return {
    lockAndTrackChanges,
    trackCommand: (context, run) => runTracked(context, undefined, run),
    trackProcess: (exited) => recorder?.trackProcess(exited),
    startTracking() {
      turnExternalChanges.scheduleScan();
      isStarted = true;
    },
    async dispose() {
      // Continue clears `turn.changes`, so a resumed turn is summarized again even if it made no further change.
      if (!isStarted || (!recorder && !isResumed(turn.getTurn()))) return;
      await lastRecording;
      await recorder?.dispose();
      const snapshot = await unwrapOrLog(log, "Reading a turn's changes", snapshotService.findSnapshot(scope));
      const summary = snapshot && (await summarizeChanges(dependencies, scope, snapshot));
      if (summary?.files.length) turn.updateTurn((currentTurn) => setTurnChanges(currentTurn, summary));
      // A diff view of a resumed turn can already be open.
      if (isResumed(turn.getTurn())) events.emit('turnChangesUpdated', { chatId: turn.chatId, turnId: turn.turnId });
      const finished = snapshotService.getStore().finishTurn(scope, snapshotService.getQuotaBytes());
      void unwrapOrLog(log, 'Updating a mirror', finished);
    },
  };
};

export const createChangeTracker = (dependencies: Dependencies): ChangeTracker => {
  const sharedLocks = createSharedLocks(dependencies.locks);
  return {
    beginTurn: (turn, turnExternalChanges) =>
      createTurnChangeTracker(dependencies, sharedLocks, turn, turnExternalChanges),
  };
};
