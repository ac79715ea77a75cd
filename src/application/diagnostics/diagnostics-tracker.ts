import { uniqBy } from 'es-toolkit';
import { formatDiagnostics } from '../../domain/code/diagnostic';
import type { ResolvedPath } from '../../domain/permission/permission';
import { setTurnDiagnostics } from '../../domain/turn/turn';
import type { PlannedToolCall } from '../turns/tool';
import type { ToolCallStage } from '../turns/tool-call-stage';
import type { TurnContext } from '../turns/turn-context';
import { compareWithBaselines, isUnsearched, maxCheckedFileCount, omitCheckedFiles, readBaselines } from './baselines';
import { findDependents } from './dependents';
import { createEditLog, type EditLog } from './edit-log';
import type { DiagnosticsDependencies } from './read-diagnostics';
import { listNewSyntaxErrors, readSyntaxBaselines } from './syntax-errors';

export type TurnDiagnostics = Readonly<{
  /** Call it while the model streams an edit of `path`, so that the server's first check does not delay the write. */
  prepareForEdit(path: string): Promise<void>;
  /** Appends to the result of a completed write the errors that it caused, in its files and in their dependents. */
  reportNewErrors: ToolCallStage;
  /** Checks the turn's edited files again and sets `turn.diagnostics`, unless the turn was stopped. */
  dispose(): Promise<void>;
}>;

export type DiagnosticsTracker = Readonly<{ beginTurn(turn: TurnContext): TurnDiagnostics }>;

const createTurnDiagnostics = (dependencies: DiagnosticsDependencies, turn: TurnContext): TurnDiagnostics => {
  const { files, languageServers, parser, sensitivePaths } = dependencies;
  let turnEditLog: EditLog | undefined;

  /** Reads the baselines before a write. Call the result after the write, for the text to append to the call's result. */
  const prepareErrorReport = async ({
    touches: pathAccesses = [],
    diff,
  }: PlannedToolCall): Promise<() => Promise<string>> => {
    const { isSensitiveOrExternal } = await sensitivePaths.loadPolicy();
    const listPaths = (accessType: 'write' | 'delete', isSupported: (path: string) => boolean): ResolvedPath[] =>
      uniqBy(
        pathAccesses.filter(({ access }) => access === accessType).map(({ place }) => place),
        ({ path }) => path,
      ).filter((resolvedPath) => !isSensitiveOrExternal(resolvedPath) && isSupported(resolvedPath.path));
    const writtenPaths = listPaths('write', (path) => languageServers.supportsFile(path));
    const deletedPaths = listPaths('delete', (path) => languageServers.supportsFile(path));
    const parsablePaths = listPaths('write', (path) => parser.canCheckSyntax(path));
    if (writtenPaths.length + deletedPaths.length + parsablePaths.length === 0) return async () => '';
    const editLog = (turnEditLog ??= createEditLog(dependencies, turn));
    const syntaxBaselines = await readSyntaxBaselines(dependencies, parsablePaths.slice(0, maxCheckedFileCount));
    const publishedBefore = languageServers.listPublishedDiagnostics();
    const editedFiles = await readBaselines(dependencies, turn, writtenPaths, { isDependent: false });

    // A server that did not answer the check would not answer a search for references either.
    const searchablePaths = [
      ...editedFiles.filter(({ before }) => before).map(({ resolvedPath }) => resolvedPath),
      ...deletedPaths,
    ];
    const searches = await Promise.all(
      searchablePaths
        .slice(0, maxCheckedFileCount)
        .map((resolvedPath) => findDependents(dependencies, turn, resolvedPath, diff)),
    );
    const isSearchIncomplete =
      searchablePaths.length > searches.length || searches.some(({ isComplete }) => !isComplete);
    const accessedDisplayPaths = new Set(pathAccesses.map(({ place }) => place.label));
    const dependentPaths = uniqBy(
      searches.flatMap(({ paths }) => paths),
      ({ label }) => label,
    ).filter(({ label }) => !accessedDisplayPaths.has(label));
    const baselines = [
      ...editedFiles,
      ...(await readBaselines(dependencies, turn, dependentPaths, { isDependent: true })),
    ];

    return async () => {
      const affectedPaths = [...writtenPaths, ...dependentPaths];
      editLog.recordWrite(affectedPaths, baselines, syntaxBaselines);
      const { newErrors, checkedFiles, uncheckedPaths } = await compareWithBaselines(
        dependencies,
        turn,
        baselines,
        publishedBefore,
      );
      const syntaxErrors = await listNewSyntaxErrors(dependencies, omitCheckedFiles(syntaxBaselines, checkedFiles));
      const unreportedPaths = uncheckedPaths.filter((path) => !syntaxErrors.some((error) => error.path === path));
      const hasUnknownDependents = isSearchIncomplete || checkedFiles.some(isUnsearched);
      if (hasUnknownDependents) editLog.markUnknownDependents();
      const heading = baselines.every(({ before }) => before) ? 'New errors' : 'Errors, which may predate the edit';
      return [
        newErrors.length > 0 ? `\n${heading}:\n${formatDiagnostics(newErrors)}` : '',
        syntaxErrors.length > 0
          ? `\nNew syntax errors (from a parser, which may not know the newest syntax):\n${formatDiagnostics(syntaxErrors)}`
          : '',
        unreportedPaths.length > 0
          ? `\nNot checked for errors (no answer from a language server): ${unreportedPaths.join(', ')}`
          : '',
        affectedPaths.length > baselines.length
          ? `\nOnly the first ${baselines.length} files were checked for errors.`
          : '',
        hasUnknownDependents ? '\nOther files that use the changed code may not have been checked.' : '',
      ].join('');
    };
  };

  return {
    async prepareForEdit(path) {
      // Other servers publish a file's errors once it is opened, and those would count as caused by another edit.
      if (!languageServers.isCheckConclusive(path)) return;
      const { isSensitiveOrExternal } = await sensitivePaths.loadPolicy();
      const resolvedPath = await files.resolvePath(path, turn.roots).unwrapOr(undefined);
      if (!resolvedPath || isSensitiveOrExternal(resolvedPath)) return;
      // The answer is discarded, since the file can change before the write. The server keeps what is still valid.
      await files
        .readFile(resolvedPath.path)
        .map(({ text }) => languageServers.listSymbols({ path: resolvedPath.path, text }));
    },
    async reportNewErrors(invocation, next) {
      if (invocation.effect !== 'write') return next(invocation);
      const buildErrorReport = await prepareErrorReport(invocation.plannedCall);
      const outcome = await next(invocation);
      return outcome.status === 'completed'
        ? { ...outcome, result: outcome.result + (await buildErrorReport()) }
        : outcome;
    },
    async dispose() {
      if (turn.getSignal().aborted) return;
      const summary = await turnEditLog?.summarizeDiagnostics();
      if (summary) turn.updateTurn((currentTurn) => setTurnDiagnostics(currentTurn, summary));
    },
  };
};

export const createDiagnosticsTracker = (dependencies: DiagnosticsDependencies): DiagnosticsTracker => ({
  beginTurn: (turn) => createTurnDiagnostics(dependencies, turn),
});
