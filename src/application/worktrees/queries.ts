import { attempt } from 'es-toolkit';
import { ok, okAsync, ResultAsync, safeTry } from 'neverthrow';
import { isFileChange, type WorktreeChange } from '../../domain/chat/worktree';
import { limitConcurrency } from '../../domain/concurrency';
import { fail, type AsyncResult, type Failure } from '../../domain/failure';
import { findUtf16Encoding } from '../../domain/text/byte-order-mark';
import type { TextDiff } from '../../ports/diffs';
import type { Files } from '../../ports/files';
import { defineQuery } from '../shared/handler';
import { chatInputSchema, emptyInputSchema } from '../shared/ids';
import { maxListedFileCount } from '../snapshots/change-summary';
import { locateRepository } from '../workspace/repository-monitor';
import { getDisplayPath } from './apply-plan';
import {
  listWorktreeStatuses,
  readWorktreeStatus,
  requireWorktree,
  type WorktreeStatus,
  type WorktreeStatusDependencies,
} from './worktree-status';

const maxDisplayedBytes = 5 * 1024 * 1024;

/** A file that is not UTF-8 or UTF-16 is read as GB 18030. A binary or large one is displayed as its size. */
const decodeForDisplay = (bytes: Uint8Array): string => {
  const encoding = findUtf16Encoding(bytes);
  if (bytes.length > maxDisplayedBytes || (!encoding && bytes.includes(0))) return `[${bytes.length} B]\n`;
  const [, text] = attempt(() => new TextDecoder(encoding, { fatal: true }).decode(bytes));
  return text ?? new TextDecoder('gb18030').decode(bytes);
};

/** Both sides of the files with unapplied changes, up to `maxListedFileCount` of `totalCount`. */
const readWorktreeDiffs = defineQuery(chatInputSchema, (dependencies: WorktreeStatusDependencies, { chatId }) =>
  safeTry<Readonly<{ files: TextDiff[]; totalCount: number }>, Failure>(async function* () {
    const { worktrees } = dependencies;
    const worktree = yield* requireWorktree(dependencies, chatId);
    const changes = (yield* worktrees.readDiff(worktree)).changes.filter(isFileChange);
    if (changes.length === 0) return fail('worktree.noChanges');
    const readTextDiff = limitConcurrency((change: WorktreeChange) =>
      worktrees.readContents(worktree, change).map(({ before, after }) => ({
        label: getDisplayPath(worktree, change.path),
        before: decodeForDisplay(before),
        after: decodeForDisplay(after),
      })),
    );
    const files = yield* ResultAsync.combine(changes.slice(0, maxListedFileCount).map(readTextDiff));
    return ok({ files, totalCount: changes.length });
  }),
);

type OfferDependencies = WorktreeStatusDependencies & Readonly<{ files: Pick<Files, 'readStat'> }>;

/** Whether the workspace is trusted and in a repository. It runs no Git, so a send can still be refused. */
const canOfferWorktree = defineQuery(emptyInputSchema, async ({ workspace, files }: OfferDependencies) => {
  const [root] = workspace.isTrusted() ? workspace.getRoots() : [];
  return ok(root !== undefined && (await locateRepository(files, root.path)) !== undefined);
});

export const worktreeQueries = {
  canOfferWorktree,
  readWorktreeDiffs,
  listWorktrees: defineQuery(emptyInputSchema, listWorktreeStatuses),
  /** Null if the chat has no worktree. */
  findWorktreeStatus: defineQuery(
    chatInputSchema,
    (dependencies: WorktreeStatusDependencies, { chatId }): AsyncResult<WorktreeStatus | null> => {
      const worktree = dependencies.worktrees.findWorktree(chatId);
      return worktree ? readWorktreeStatus(dependencies, worktree) : okAsync(null);
    },
  ),
  /** The directory to open for the chat's worktree: its only root, or else the whole checkout. */
  getWorktreeDirectory: defineQuery(chatInputSchema, (dependencies: WorktreeStatusDependencies, { chatId }) =>
    requireWorktree(dependencies, chatId).map(({ path, roots }) => (roots.length === 1 && roots[0]?.path) || path),
  ),
};
