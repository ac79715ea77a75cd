import { filterAsync } from 'es-toolkit';
import { listWorkspaceChats, resolveChatId } from '../node/chats';
import { exitCodes, type CommandRunner } from './shared/options';
import { writeOutput } from './shared/output';
import { confirmAction } from './shared/prompts';
import { runSubcommand } from './shared/run-with-host';
import { undoLatestTurn } from './shared/undo';
import { isWorktreeChat } from './shared/worktrees';

/** The turn is looked for in this many of the directory's newest chats. */
const maxSearchedChatCount = 20;

/** `deepseek-agent revert`: reverts the last turn that changed files in this directory. */
export const runRevert: CommandRunner = (invocation) =>
  runSubcommand(invocation, {}, (host) => {
    const { application } = host;
    const { translate } = application.translator;
    const { resume, yes, redo } = invocation.options;
    const direction = redo ? 'redo' : 'revert';
    let confirmationExitCode: number = exitCodes.failed;

    const confirmPlan = async (lines: readonly string[]): Promise<boolean> => {
      if (yes) return true;
      writeOutput(lines.join('\n'));
      const question = translate({ kind: 'undo.question', params: { direction } });
      confirmationExitCode = await confirmAction(question, translate({ kind: 'terminal.needsYes' }));
      return confirmationExitCode === exitCodes.done;
    };

    const chatIds = resume
      ? resolveChatId(host, resume).map((chatId) => [chatId])
      : listWorkspaceChats(host)
          .map((chats) => chats.slice(0, maxSearchedChatCount).map(({ id }) => id))
          .map((ids) => filterAsync(ids, async (id) => !(await isWorktreeChat(application, id).unwrapOr(false))));
    return chatIds
      .andThen((ids) => undoLatestTurn(application, { chatIds: ids, direction, confirmPlan }))
      .map((report) => {
        if (!report) return confirmationExitCode;
        writeOutput(report.lines.join('\n'));
        return report.isComplete ? exitCodes.done : exitCodes.failed;
      });
  });
