import { uniqBy } from 'es-toolkit';
import { errAsync, ok, okAsync, Result, ResultAsync } from 'neverthrow';
import type { AsyncResult, Failure } from '../../../domain/failure';
import { buildDiffPreview } from '../../../domain/patch/diff-preview';
import { checkLineLimit } from '../../../domain/patch/lines';
import type { PathAccess, ResolvedPath } from '../../../domain/permission/permission';
import { findEditedRange, type ReadVersion } from '../../../domain/tools/read-version';
import type { ToolCallOutput } from '../../../domain/turn/tool-call';
import type { FileChange, Files, TextFile } from '../../../ports/files';
import type { Translator } from '../../shared/translator';
import type { PlannedToolCall, ToolContext } from '../../turns/tool';
import type { SensitivePathReader } from '../../workspace/sensitive-paths';
import { hasReadVersion, isStale } from './read-versions';
import {
  createReadAction,
  formatPathTarget,
  useDisplayPathInFailure,
  verifyRealPathsUnchanged,
  type FileDependencies,
} from './resolve-paths';

export type RevisionDependencies = Readonly<{
  files: Files;
  sensitivePaths: SensitivePathReader;
  translator: Translator;
}>;

/** A planned change to one file. */
export type Revision = Readonly<{
  file: ResolvedPath;
  /** Undefined if the file is new, or cannot be read as text. */
  before?: TextFile;
  /** Undefined if the file is deleted. */
  after?: string;
  destination?: ResolvedPath;
  /** True if the model wrote all of `after`. */
  isWholeWrite?: boolean;
}>;

/** `readVersions` are recorded in addition to the versions of the written files. */
export type RevisionPlan = Readonly<{
  revisions: readonly Revision[];
  result: string;
  readVersions?: readonly ReadVersion[];
}>;

export const readFileIfExists = (
  { files }: FileDependencies,
  { path }: ResolvedPath,
): AsyncResult<TextFile | undefined> =>
  files.readFile(path).orElse((failure) => (failure.kind === 'files.notFound' ? ok(undefined) : errAsync(failure)));

const listFileChanges = ({ file: { path }, before, after, destination }: Revision): FileChange[] => {
  if (after === undefined) return [{ type: 'delete', path, expectedVersion: before?.version }];
  const write: FileChange = { type: 'write', path, text: after, expectedVersion: before?.version ?? null };
  if (!destination) return [write];
  return [...(after === before?.text ? [] : [write]), { type: 'move', path, destination: destination.path }];
};

const applyRevisions = (
  { files }: FileDependencies,
  context: ToolContext,
  { revisions, result, readVersions: plannedVersions = [] }: RevisionPlan,
): AsyncResult<ToolCallOutput> =>
  files.applyChanges(revisions.flatMap(listFileChanges)).map(() => {
    const resultLines = [result];
    const readVersions = [...plannedVersions];
    for (const { file, before, after, destination = file, isWholeWrite } of revisions) {
      if (after === undefined) continue;
      const writtenVersion = { path: destination.realPath, version: files.computeVersion(after) };
      if (!before || isWholeWrite) {
        readVersions.push({ ...writtenVersion, type: 'write', ranges: [[0, after.length]] });
      } else if (isStale({ files }, context, file, before)) {
        // The edit preserves external changes. No version is recorded, so the model must read them before an overwrite.
        resultLines.push(`${file.label} had also changed since you read it.`);
      } else {
        const editedRange = findEditedRange(before.text, after);
        readVersions.push({ ...writtenVersion, type: 'edit', baseVersion: before.version, ...editedRange });
      }
    }
    const paths = revisions.flatMap(({ file, before }) => (before?.hasUnsavedChanges ? [file.label] : [])).join(', ');
    if (!paths) return { result: resultLines.join('\n'), readVersions };
    resultLines.push(`The user's unsaved changes in ${paths} were saved too.`);
    return { result: resultLines.join('\n'), readVersions, notice: { kind: 'files.savedUnsaved', params: { paths } } };
  });

/**
 * A `failure` can quote lines of its file, and for a sensitive or external file even a failed match discloses content.
 * In those cases, returns a read call that produces `failure`, so that it requires read permission. A quotation of an
 * ordinary file that the model has already read needs none.
 */
const planFailureDisclosure = (
  dependencies: RevisionDependencies,
  context: ToolContext,
  resolvedPaths: readonly ResolvedPath[],
  failure: Failure,
): AsyncResult<PlannedToolCall> =>
  ResultAsync.fromSafePromise(dependencies.sensitivePaths.loadPolicy()).andThen(({ isSensitiveOrExternal }) => {
    const unreadQuotedPaths = resolvedPaths
      .filter((file) => failure.params?.path === file.label && 'lines' in failure.params)
      .filter((file) => !hasReadVersion(dependencies, context, file));
    const disclosedPaths = uniqBy(
      [...resolvedPaths.filter(isSensitiveOrExternal), ...unreadQuotedPaths],
      ({ path }) => path,
    );
    if (disclosedPaths.length === 0) return errAsync(failure);
    const params = { path: formatPathTarget(disclosedPaths) };
    const target = dependencies.translator.translate({ kind: 'files.missedEdit', params });
    return ok<PlannedToolCall>({
      ...createReadAction(target, disclosedPaths, () => errAsync(failure)),
      effect: 'read',
    });
  });

const buildRevisionPreview = (revisions: readonly Revision[]): Pick<PlannedToolCall, 'diff' | 'fileDiffs'> => ({
  diff: buildDiffPreview(
    revisions.map(({ file, before, after, destination }) => ({
      label: file.label,
      movedTo: destination?.label,
      before: before?.text ?? (after === undefined ? '' : undefined),
      after,
    })),
  ),
  fileDiffs: revisions.map(({ file, before, after = '', destination = file }) => ({
    label: destination.label,
    before: before?.text ?? '',
    after,
  })),
});

/**
 * Plans a call that applies the revisions of `pendingPlan` atomically. `pathAccesses` must cover every path that the
 * plan reads or changes. `entries` are those of its paths that were resolved with the option `entry`.
 */
export const planRevisions = (
  dependencies: RevisionDependencies,
  context: ToolContext,
  pathAccesses: readonly PathAccess[],
  pendingPlan: AsyncResult<RevisionPlan>,
  entries: readonly ResolvedPath[] = [],
): AsyncResult<PlannedToolCall> => {
  const resolvedPaths = pathAccesses.map((pathAccess) => pathAccess.place);
  const followedPaths = resolvedPaths.filter((resolvedPath) => !entries.includes(resolvedPath));
  return pendingPlan
    .andThrough(({ revisions }) =>
      Result.combine(revisions.map(({ file, after = '' }) => checkLineLimit(file.path, after))),
    )
    .mapErr(useDisplayPathInFailure(...resolvedPaths))
    .map((plan): PlannedToolCall => ({
      target: formatPathTarget(resolvedPaths),
      touches: uniqBy(pathAccesses, (pathAccess) => `${pathAccess.access} ${pathAccess.place.path}`),
      ...buildRevisionPreview(plan.revisions),
      run: () =>
        ResultAsync.combine([
          verifyRealPathsUnchanged(dependencies, context, followedPaths),
          verifyRealPathsUnchanged(dependencies, context, entries, { preservesFinalLink: true }),
        ])
          .andThen(() => applyRevisions(dependencies, context, plan))
          .mapErr(useDisplayPathInFailure(...resolvedPaths)),
    }))
    .orElse((failure) => planFailureDisclosure(dependencies, context, resolvedPaths, failure));
};

export const createWriteAccess = (file: ResolvedPath): PathAccess => ({ place: file, access: 'write' });

/** Plans one call that writes several files. Each `before` must be the unmodified result of `files.readFile`. */
export const planWrites = (
  dependencies: RevisionDependencies,
  context: ToolContext,
  writes: readonly Readonly<{ file: ResolvedPath; before: TextFile | undefined; after: string }>[],
  result: string,
): AsyncResult<PlannedToolCall> => {
  const pathAccesses = writes.map(({ file }) => createWriteAccess(file));
  return planRevisions(dependencies, context, pathAccesses, okAsync({ revisions: writes, result }));
};
