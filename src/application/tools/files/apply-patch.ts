import { memoize } from 'es-toolkit';
import { err, ok, okAsync, ResultAsync, safeTry } from 'neverthrow';
import { z } from 'zod';
import { limitConcurrency } from '../../../domain/concurrency';
import { fail, type AsyncResult } from '../../../domain/failure';
import { applyHunks } from '../../../domain/patch/apply-hunks';
import { parsePatch, type PatchSection } from '../../../domain/patch/parse';
import type { PathAccess, ResolvedPath } from '../../../domain/permission/permission';
import { getLookalikeKey } from '../../../domain/text/similar-names';
import type { TextFile } from '../../../ports/files';
import type { Workspace } from '../../../ports/workspace';
import { defineTool, type ToolContext } from '../../turns/tool';
import { isStale } from './read-versions';
import {
  createPathFailure,
  resolveDestination,
  resolveExactPath,
  resolvePath,
  verifyDestinationAbsent,
  type FileDependencies,
} from './resolve-paths';
import { addDisplayPathToFailure, describeEdit } from './result-format';
import {
  createWriteAccess,
  planRevisions,
  readFileIfExists,
  type Revision,
  type RevisionDependencies,
  type RevisionPlan,
} from './revisions';
import { prepareWholeFileWrite } from './whole-file-write';

type ResolvedSection = Readonly<{
  section: PatchSection;
  file: ResolvedPath;
  /** The directory entry to move or delete. It differs from `file` if it is a symbolic link. */
  entry?: ResolvedPath;
  destination?: ResolvedPath;
}>;
type SectionResult = Readonly<{ revision: Revision; result: string }>;
type FileReader = (file: ResolvedPath) => AsyncResult<TextFile | undefined>;
type Dependencies = RevisionDependencies & Readonly<{ workspace: Pick<Workspace, 'platform'> }>;

const maxFileCount = 500;

const resolveSection = (
  dependencies: FileDependencies,
  context: ToolContext,
  section: PatchSection,
  sections: readonly PatchSection[],
): AsyncResult<ResolvedSection> =>
  safeTry(async function* () {
    const isDeletion = section.type === 'delete';
    // Deleting `A.ts` and adding `a.ts` is a rename, so the added path must not resolve to the deleted one.
    const isLookalikeRename =
      section.type === 'add' &&
      sections.some(
        ({ type, path }) =>
          type === 'delete' && path !== section.path && getLookalikeKey(path) === getLookalikeKey(section.path),
      );
    const resolveFile = isLookalikeRename ? resolveExactPath : resolvePath;
    const file = yield* resolveFile(dependencies, context, section.path, { preservesFinalLink: isDeletion });
    if (section.type !== 'update' || !section.moveTo)
      return ok({ section, file, entry: isDeletion ? file : undefined });
    const entry = yield* resolvePath(dependencies, context, section.path, { preservesFinalLink: true });
    const destination = yield* resolveDestination(dependencies, context, entry, section.moveTo);
    return ok(destination.path === file.path ? { section, file } : { section, file, entry, destination });
  });

const listPathAccesses = ({ file, entry, destination }: ResolvedSection): PathAccess[] => [
  ...(entry ? [{ place: entry, access: 'delete' as const }] : []),
  ...(entry?.realPath === file.realPath ? [] : [createWriteAccess(file)]),
  ...(destination ? [createWriteAccess(destination)] : []),
];

const planDeletion = (
  { files }: FileDependencies,
  context: ToolContext,
  file: ResolvedPath,
): AsyncResult<SectionResult> =>
  files
    .readFile(file.path)
    .orElse((failure) =>
      ['files.binary', 'files.tooLarge', 'files.tooManyLines'].includes(failure.kind) ? ok(undefined) : err(failure),
    )
    .andThen((before) =>
      before && isStale({ files }, context, file, before)
        ? err(createPathFailure('files.changed', file))
        : ok({ revision: { file, before }, result: `Deleted ${file.label}.` }),
    );

/** `previousRevision` is the result of the earlier sections for the same file. */
const planSection = (
  dependencies: FileDependencies,
  context: ToolContext,
  { section, file, destination }: ResolvedSection,
  readFile: FileReader,
  previousRevision?: Revision,
): AsyncResult<SectionResult> =>
  safeTry(async function* () {
    const isAddAfterDelete = section.type === 'add' && previousRevision?.after === undefined;
    const isUpdateAfterWrite = section.type === 'update' && previousRevision?.after !== undefined;
    if (previousRevision && (previousRevision.destination || !(isAddAfterDelete || isUpdateAfterWrite)))
      return err(createPathFailure('files.patchTwice', file));
    if (section.type === 'delete') return planDeletion(dependencies, context, file);

    const before = yield* previousRevision ? okAsync(previousRevision.before) : readFile(file);
    if (section.type === 'add') {
      const { after, result } = yield* prepareWholeFileWrite(dependencies, context, file, before, section.text);
      return ok({ revision: { file, before, after, isWholeWrite: true }, result });
    }

    const text = previousRevision?.after ?? before?.text;
    if (text === undefined) return err(createPathFailure('files.notFound', file));
    if (destination && !before) return err(createPathFailure('files.patchTwice', file));
    if (destination) yield* verifyDestinationAbsent(dependencies, file, destination);
    const editResult = yield* applyHunks(text, section.hunks).mapErr(addDisplayPathToFailure(file));
    const resultLines = [
      editResult.lines.length > 0 && describeEdit(file, editResult),
      destination && `Moved ${file.label} to ${destination.label}.`,
    ];
    const revision = {
      file,
      before,
      after: editResult.text,
      destination,
      isWholeWrite: previousRevision?.isWholeWrite,
    };
    return ok({ revision, result: resultLines.filter(Boolean).join('\n') });
  });

const planPatch = (
  dependencies: Dependencies,
  context: ToolContext,
  sections: readonly ResolvedSection[],
): AsyncResult<RevisionPlan> =>
  safeTry(async function* () {
    // Most Windows and macOS file systems are case-insensitive.
    const getFileKey = ({ realPath }: ResolvedPath) =>
      dependencies.workspace.platform === 'linux' ? realPath : realPath.toLowerCase();
    // Each read is a round trip to the editor window for decoding, so all reads are prefetched.
    const readFile: FileReader = memoize(
      limitConcurrency((file: ResolvedPath) => readFileIfExists(dependencies, file)),
      { getCacheKey: getFileKey },
    );
    for (const { section, file } of sections) if (section.type !== 'delete') void readFile(file);

    const revisionsByFileKey = new Map<string, Revision>();
    const results: string[] = [];
    for (const section of sections) {
      const { file, destination } = section;
      const otherAccesses = destination ? sections.filter((other) => other !== section).flatMap(listPathAccesses) : [];
      if (destination && otherAccesses.some((access) => getFileKey(access.place) === getFileKey(destination)))
        return err(createPathFailure('files.patchTwice', destination));
      const previousRevision = revisionsByFileKey.get(getFileKey(file));
      const { revision, result } = yield* planSection(dependencies, context, section, readFile, previousRevision);
      revisionsByFileKey.set(getFileKey(file), revision);
      results.push(result);
    }
    return ok({ revisions: [...revisionsByFileKey.values()], result: results.join('\n') });
  });

export const applyPatchTool = defineTool({
  name: 'apply_patch',
  description: `Make several edits, in one or more files, in one call. All apply or none does. Not a unified diff:
*** Begin Patch
*** Update File: src/a.py
@@ def enclosing_function():
 kept line
-removed line
+added line
 kept line
*** Add File: docs/new.md
+every line starts with +
*** Delete File: old.txt
*** End Patch
Start each hunk with @@, in file order, with about 3 kept lines on each side so that it matches one place. Text after @@ is optional: a line above the hunk. To rename, put "*** Move to: path" right after the Update line.`,
  effect: 'write',
  args: z.object({ input: z.string().describe('The whole patch') }),
  plan: (dependencies: Dependencies, { input }, context) =>
    parsePatch(input)
      .andThen((sections) =>
        sections.length > maxFileCount ? fail('files.patchTooLong', { limit: maxFileCount }) : ok(sections),
      )
      .asyncAndThen((sections) =>
        ResultAsync.combine(sections.map((section) => resolveSection(dependencies, context, section, sections))),
      )
      .andThen((sections) => {
        const entries = sections
          .flatMap(({ entry, destination }) => [entry, destination])
          .filter((entry) => entry !== undefined);
        const pathAccesses = sections.flatMap(listPathAccesses);
        return planRevisions(dependencies, context, pathAccesses, planPatch(dependencies, context, sections), entries);
      }),
});
