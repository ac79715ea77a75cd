import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { ok, okAsync, safeTry, type Result } from 'neverthrow';
import type { QueryOutput } from '../../application/protocol';
import { fail, type AsyncResult, type Failure } from '../../domain/failure';
import type { Translate } from '../../domain/i18n';
import { formatShortId } from '../node/chats';
import type { NodeHost } from '../node/host';
import { exitCodes, type CommandRunner, type Options } from './shared/options';
import { formatSingleLine, writeDiagnostic, writeOutput } from './shared/output';
import { confirmAction } from './shared/prompts';
import { runSubcommand } from './shared/run-with-host';

type WorktreeStatus = QueryOutput<'listWorktrees'>[number];

type ActionContext = Readonly<{ host: NodeHost; translate: Translate; options: Options; status: WorktreeStatus }>;

const writeLines = (lines: readonly string[]): number => {
  if (lines.length > 0) writeOutput(lines.join('\n'));
  return exitCodes.done;
};

const confirmDiscard = async ({ translate, options, status }: ActionContext): Promise<number> => {
  if (options.yes) return exitCodes.done;
  const question = translate({ kind: 'worktree.discardQuestion', params: { count: status.changedFileCount } });
  return confirmAction(question, translate({ kind: 'worktree.needsYes' }));
};

/** Each resolves to the exit code. */
const actionsByName: Readonly<Record<string, (context: ActionContext) => AsyncResult<number>>> = {
  diff: ({ host, translate, status: { chatId } }) =>
    host.application.executeQuery('readWorktreeDiffs', { chatId }).map(({ files, totalCount }) => {
      const params = { count: files.length, total: totalCount };
      if (files.length < totalCount) writeDiagnostic(translate({ kind: 'worktree.partialDiffTitle', params }));
      return writeLines(
        files.map(({ label, before, after }) =>
          createTwoFilesPatch(label, label, before, after, undefined, undefined, {
            headerOptions: FILE_HEADERS_ONLY,
          }).replace(/\n$/, ''),
        ),
      );
    }),
  apply: ({ host, translate, options, status: { chatId } }) =>
    host.application
      .executeCommand('applyWorktree', { chatId, resolution: options.conflicts })
      .map(({ appliedPaths, conflicts }) => {
        if (conflicts.length === 0) return writeLines(appliedPaths);
        const paths = conflicts.map(({ displayPath }) => displayPath).join(', ');
        writeDiagnostic(translate({ kind: 'worktree.terminalConflict', params: { paths } }));
        return exitCodes.failed;
      }),
  revert: ({ host, status: { chatId } }) =>
    host.application.executeCommand('revertWorktreeApply', { chatId }).map(writeLines),
  branch: ({ host, status: { chatId } }) =>
    host.application.executeCommand('createWorktreeBranch', { chatId }).map((name) => writeLines([name])),
  discard: (context) =>
    okAsync(context)
      .map(confirmDiscard)
      .andThen((exitCode) =>
        exitCode === exitCodes.done
          ? context.host.application
              .executeCommand('discardWorktree', { chatId: context.status.chatId })
              .map(() => exitCode)
          : ok(exitCode),
      ),
};

const formatStatus = (translate: Translate, status: WorktreeStatus): string => {
  const { chatId, title, path, problem, changedFileCount: count } = status;
  const state = translate(problem ?? { kind: 'worktree.changeCount', params: { count } });
  return [formatShortId(chatId), title, state, path].map(formatSingleLine).join('\t');
};

/** Without `idPrefix`, this directory must have exactly one worktree. The worktree's chat may be deleted. */
const selectWorktree = (statuses: readonly WorktreeStatus[], idPrefix?: string): Result<WorktreeStatus, Failure> => {
  const [status, ...otherStatuses] = statuses.filter(({ chatId, isFromWorkspace }) =>
    idPrefix ? chatId.startsWith(idPrefix.toLowerCase()) : isFromWorkspace,
  );
  return status && otherStatuses.length === 0 ? ok(status) : fail('worktree.needsId');
};

/** `deepseek-agent worktree`: lists all worktrees, or runs an action on one. */
export const runWorktree: CommandRunner = (invocation) =>
  runSubcommand(invocation, {}, (host) => {
    const { translate } = host.application.translator;
    const [actionName = 'list', idPrefix, ...extraWords] = invocation.text.split(' ').filter(Boolean);
    const action = Object.hasOwn(actionsByName, actionName) ? actionsByName[actionName] : undefined;
    if (extraWords.length > 0 || (!action && actionName !== 'list')) {
      const choices = ['list', ...Object.keys(actionsByName)].join(', ');
      const params = { option: 'worktree', value: invocation.text, choices };
      writeDiagnostic(translate({ kind: 'terminal.badChoice', params }));
      return okAsync(exitCodes.badUsage);
    }
    return safeTry<number, Failure>(async function* () {
      const statuses = yield* host.application.executeQuery('listWorktrees', {});
      if (!action) return ok(writeLines(statuses.map((status) => formatStatus(translate, status))));
      return action({
        host,
        translate,
        options: invocation.options,
        status: yield* selectWorktree(statuses, idPrefix),
      });
    });
  });
