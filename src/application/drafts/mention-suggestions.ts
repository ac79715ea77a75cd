import { ok, type Result } from 'neverthrow';
import { z } from 'zod';
import { getBaseName } from '../../domain/draft/draft';
import { hasParentSegment, type MentionSuggestion } from '../../domain/draft/mention';
import { fail, type Failure } from '../../domain/failure';
import {
  filterValidInstructions,
  getInstructionMention,
  type Instruction,
} from '../../domain/instructions/instruction';
import { hasSensitiveName } from '../../domain/permission/sensitive-files';
import type { Files } from '../../ports/files';
import type { Workspace } from '../../ports/workspace';
import type { InstructionCatalog } from '../instructions/instruction-catalog';
import { defineCommand } from '../shared/handler';
import type { SensitivePathReader } from '../workspace/sensitive-paths';
import type { PathIndex } from './path-index';
import { listNonSensitiveNames, resolvePathInWorkspace } from './references';

const maxPathSuggestionCount = 30;

type Dependencies = Readonly<{
  pathIndex: PathIndex;
  instructionCatalog: InstructionCatalog;
  files: Pick<Files, 'resolvePath' | 'listDirectory'>;
  workspace: Pick<Workspace, 'getRoots'>;
  sensitivePaths: SensitivePathReader;
}>;

/** Lists the directory that `query` names from the disk, to include the ignored and new files that `pathIndex` lacks. */
const listPrefixMatches = async (dependencies: Dependencies, query: string): Promise<string[]> => {
  const directory = query.slice(0, query.lastIndexOf('/') + 1);
  const roots = dependencies.workspace.getRoots();
  const names =
    directory === '' && roots.length !== 1
      ? roots.map(({ alias }) => `${alias}/`)
      : await resolvePathInWorkspace(dependencies, `./${directory}`)
          .andThen((resolvedPath) => listNonSensitiveNames(dependencies, resolvedPath))
          // The empty name suggests the directory itself.
          .map((entryNames) => ['', ...entryNames])
          .unwrapOr([]);
  const namePrefix = query.slice(directory.length).toLowerCase();
  return names
    .filter((name) => name.toLowerCase().startsWith(namePrefix) && directory + name !== '')
    .map((name) => directory + name);
};

/** `matchedPath` ends in a slash if it is a directory. */
const createPathSuggestion = (matchedPath: string, query: string): MentionSuggestion => {
  const path = matchedPath.replace(/\/$/, '');
  const isDirectory = path !== matchedPath;
  const name = getBaseName(path);
  return {
    kind: isDirectory ? 'directory' : 'file',
    path: `./${path}`,
    name,
    detail: path.slice(0, -name.length).replace(/\/$/, ''),
    isWholeDirectory: isDirectory && matchedPath === query,
  };
};

const suggestInstructions = (instructions: readonly Instruction[], query: string): MentionSuggestion[] => {
  const lowerCaseQuery = query.toLowerCase();
  const matchesQuery = (instruction: Instruction): boolean =>
    instruction.name.includes(lowerCaseQuery) ||
    [`./${lowerCaseQuery}`, `./@${lowerCaseQuery}`].some((prefix) =>
      getInstructionMention(instruction).toLowerCase().startsWith(prefix),
    );
  return filterValidInstructions(instructions)
    .filter(({ kind, isUserInvocable }) => kind !== 'command' && isUserInvocable)
    .filter(matchesQuery)
    .map((instruction) => ({
      kind: 'instruction',
      path: getInstructionMention(instruction),
      name: instruction.name,
      detail: instruction.description,
      scope: instruction.alias === undefined ? 'global' : 'workspace',
    }));
};

/**
 * A `partial` result was computed during a refresh of `pathIndex`; repeat
 * the request with `wait` for the complete one. It is a command because it schedules that refresh.
 */
export const suggestMentions = defineCommand(
  z.object({ query: z.string().max(1024), wait: z.boolean() }),
  async (
    dependencies: Dependencies,
    { query: rawQuery, wait: shouldWait },
  ): Promise<Result<{ suggestions: MentionSuggestion[]; partial: boolean }, Failure>> => {
    const { pathIndex, instructionCatalog } = dependencies;
    const query = rawQuery.replaceAll('\\', '/');
    if (hasParentSegment(query)) return fail('composer.parentPath');
    if (!shouldWait) pathIndex.scheduleRefresh(query);
    if (shouldWait) await pathIndex.getPendingRefresh();
    const [prefixMatches, instructions] = await Promise.all([
      listPrefixMatches(dependencies, query),
      instructionCatalog.listInstructions(),
    ]);
    const needsFuzzySearch = query !== '' && !(query.endsWith('/') && prefixMatches.length > 0);
    const fuzzyMatches = needsFuzzySearch ? pathIndex.searchPaths(query) : [];
    const pathSuggestions = new Set([...prefixMatches, ...fuzzyMatches])
      .values()
      .filter((path) => !hasSensitiveName(path))
      .take(maxPathSuggestionCount)
      .map((path) => createPathSuggestion(path, query));
    return ok({
      suggestions: [...pathSuggestions, ...suggestInstructions(instructions, query)],
      partial: needsFuzzySearch && !shouldWait && pathIndex.getPendingRefresh() !== undefined,
    });
  },
);
