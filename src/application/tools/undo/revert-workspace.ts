import { partition } from 'es-toolkit';
import { ok, ResultAsync, safeTry } from 'neverthrow';
import { z } from 'zod';
import { fail, type AsyncResult } from '../../../domain/failure';
import { translateMessage } from '../../../domain/i18n';
import type { PathAccess } from '../../../domain/permission/permission';
import { formatPathList, isOutsideWorkspace } from '../../../domain/snapshot/display-path';
import type { Snapshot } from '../../../domain/snapshot/snapshot';
import type { UndoPlan, UndoPlanItem } from '../../../domain/snapshot/undo-plan';
import type { Files } from '../../../ports/files';
import type { SnapshotScope } from '../../../ports/snapshots';
import { findLatestRevertibleTurn } from '../../snapshots/latest-revertible-turn';
import type { SnapshotService } from '../../snapshots/snapshot-service';
import { applyUndoPlan, planUndo } from '../../snapshots/undo-plan';
import { formatTurnName, type UndoService } from '../../snapshots/undo-service';
import { defineTool, type PlannedToolCall } from '../../turns/tool';
import type { TurnContext } from '../../turns/turn-context';

type Dependencies = Readonly<{
  files: Pick<Files, 'resolvePath'>;
  snapshotService: SnapshotService;
  undoService: Pick<UndoService, 'runJournalChange'>;
}>;

const maxFileCount = 500;
const maxListedPathCount = 30;

const listDisplayPaths = (items: readonly UndoPlanItem[]): string[] => items.map(({ displayPath }) => displayPath);

const formatItems = (items: readonly UndoPlanItem[]): string =>
  formatPathList(listDisplayPaths(items), maxListedPathCount);

/** Plans the revert of `displayPaths`, and fails if any of them has a conflict. */
const planConflictFreeRevert = (
  dependencies: Dependencies,
  scope: SnapshotScope,
  snapshot: Snapshot,
  displayPaths: readonly string[],
): AsyncResult<UndoPlan> =>
  planUndo(dependencies, scope, snapshot, { direction: 'revert', labels: displayPaths }).andThen((plan) => {
    const conflicts = plan.items.flatMap(({ displayPath, conflictReason }) =>
      conflictReason
        ? [
            `${displayPath} (${translateMessage('en', { kind: 'undo.obstacle', params: { obstacle: conflictReason } })})`,
          ]
        : [],
    );
    return conflicts.length > 0
      ? fail('undo.conflict', { files: formatPathList(conflicts, maxListedPathCount) })
      : ok(plan);
  });

const resolvePathAccess = (
  { files }: Dependencies,
  { roots }: TurnContext,
  { displayPath, action }: UndoPlanItem,
): AsyncResult<PathAccess> =>
  files
    .resolvePath(isOutsideWorkspace(displayPath) ? displayPath : `./${displayPath}`, roots, {
      preservesFinalLink: true,
    })
    .map((resolvedPath) => ({ place: resolvedPath, access: action === 'delete' ? 'delete' : 'write' }));

/** Plans again from the current snapshot, since files may have changed while the call awaited confirmation. */
const revertPaths = (
  dependencies: Dependencies,
  turn: TurnContext,
  scope: SnapshotScope,
  displayPaths: readonly string[],
): AsyncResult => {
  const revertSnapshot = (snapshot: Snapshot): AsyncResult =>
    planConflictFreeRevert(dependencies, scope, snapshot, displayPaths).andThen((plan) =>
      applyUndoPlan(dependencies, scope, 'revert', plan),
    );
  return new ResultAsync(
    dependencies.undoService.runJournalChange(turn.chat, scope, revertSnapshot).then(({ result }) => result),
  );
};

export const revertWorkspaceTool = defineTool({
  name: 'revert_workspace',
  description:
    "Undo an earlier turn's file changes, commands' too, if the user asks. Default: the latest not yet undone.",
  effect: 'write',
  isRepeatable: true,
  args: z.object({ generationId: z.string().optional() }),
  plan: (dependencies: Dependencies, { generationId }, { turn }) =>
    safeTry(async function* () {
      const chat = turn.chat.getChat();
      const targetTurn = generationId
        ? chat.turns.find(({ id, status }) => id === generationId && status !== 'running')
        : await findLatestRevertibleTurn(dependencies, chat);
      if (!targetTurn) return fail(generationId ? 'undo.unknownTurn' : 'undo.nothingToRevert');

      const scope = { chatId: chat.id, turnId: targetTurn.id, roots: turn.roots };
      const snapshot = yield* dependencies.snapshotService.loadUndoableSnapshot(scope);
      const fullPlan = yield* planUndo(dependencies, scope, snapshot, { direction: 'revert' });
      const [skippedItems, items] = partition(fullPlan.items, ({ isPossiblyUserEdit }) => Boolean(isPossiblyUserEdit));
      if (items.length > maxFileCount) return fail('undo.tooManyForTool', { limit: maxFileCount });
      const displayPaths = [
        ...listDisplayPaths(items),
        ...fullPlan.satisfiedTransitions.map((transition) => transition.label),
      ];
      if (displayPaths.length === 0) return fail('undo.nothingToRevert');
      yield* planConflictFreeRevert(dependencies, scope, snapshot, displayPaths);

      const scannedItems = items.filter(({ isFromScan }) => isFromScan);
      const result = [
        `Reverted the turn ${formatTurnName(targetTurn)}: ${formatItems(items) || 'its files were back already'}.`,
        ...(skippedItems.length > 0 ? [`Left as the user saved them: ${formatItems(skippedItems)}.`] : []),
      ].join('\n');
      return ok<PlannedToolCall>({
        target: formatItems(items),
        touches: yield* ResultAsync.combine(items.map((item) => resolvePathAccess(dependencies, turn, item))),
        consent:
          scannedItems.length > 0 && turn.getSettings().permissionMode !== 'full-access'
            ? { kind: 'undo.confirmScanned', params: { files: formatItems(scannedItems) } }
            : undefined,
        run: () => revertPaths(dependencies, turn, scope, displayPaths).map(() => ({ result })),
      });
    }),
});
