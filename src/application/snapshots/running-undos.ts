import { sumBy } from 'es-toolkit';
import { attachCleanup, type AsyncResult } from '../../domain/failure';
import type { Snapshot } from '../../domain/snapshot/snapshot';
import type { UndoDirection } from '../../domain/snapshot/undo-plan';
import type { RestoreOptions } from '../../ports/snapshots';
import type { EventBus } from '../shared/events';
import type { TurnIds } from './snapshot-service';

/** The undo of a turn with fewer changes ends before a user could read its progress. */
const minReportedEditCount = 500;

/** The reverts and redos that the user is waiting for in this window. */
export type RunningUndos = Readonly<{
  /** Runs `work` so that it can be cancelled. For a large `snapshot` it emits `undoProgressed` and `undoEnded`. */
  runUndo<T>(
    request: TurnIds & Readonly<{ direction: UndoDirection }>,
    snapshot: Snapshot,
    work: (options: RestoreOptions) => AsyncResult<T>,
  ): AsyncResult<T>;
  /** The files that are already restored stay so, and the turn can be reverted or redone from there. */
  cancelUndo(ids: TurnIds): void;
}>;

export const createRunningUndos = (events: EventBus): RunningUndos => {
  const controllersByTurnId = new Map<string, AbortController>();
  return {
    runUndo({ chatId, turnId, direction }, { entries }, work) {
      const controller = new AbortController();
      controllersByTurnId.set(turnId, controller);
      const isReported = sumBy(entries, ({ edits }) => edits.length) >= minReportedEditCount;
      let lastPercent: number | undefined;
      const onProgress: RestoreOptions['onProgress'] = ({ done, total }) => {
        const percent = Math.floor((100 * done) / total);
        if (isReported && percent !== lastPercent)
          events.emit('undoProgressed', { chatId, turnId, direction, percent });
        lastPercent = percent;
      };
      if (isReported) events.emit('undoProgressed', { chatId, turnId, direction });
      return attachCleanup(work({ signal: controller.signal, onProgress }), () => {
        controllersByTurnId.delete(turnId);
        if (isReported) events.emit('undoEnded', { chatId, turnId });
      });
    },
    cancelUndo: ({ turnId }) => controllersByTurnId.get(turnId)?.abort(),
  };
};
