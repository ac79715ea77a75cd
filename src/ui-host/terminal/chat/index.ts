import { ProcessTerminal, TuiMainScreen, type TUI } from '@earendil-works/pi-tui';
import { ok, safeTry } from 'neverthrow';
import { version } from '../../../../package.json';
import { fail, type AsyncResult, type Failure } from '../../../domain/failure';
import { describeSavings } from '../../../domain/turn/off-peak';
import { formatShortId, readTurn } from '../../node/chats';
import { selectChat } from '../shared/chat-selection';
import { watchInterruption } from '../shared/interruption';
import type { CommandRunner, Invocation } from '../shared/options';
import { describeFailure, writeOutput } from '../shared/output';
import { runSubcommand } from '../shared/run-with-host';
import { buildApplyHint } from '../shared/worktrees';
import { openChat, setPlanMode } from './commands';
import { askDialogQuestion, relayConfirmations } from './confirmations';
import type { ChatContext } from './context';
import { createQuestionQueue } from './questions';
import { createScreen } from './screen';
import { createChatState } from './state';
import { styles } from './style';

/** After this time, another Ctrl+C exits without waiting for the turn to end. A double key press does not. */
const forcedExitDelayMs = 2000;

/** Shows the heading, and opens the chat that the options select. */
const prepareChat = (context: ChatContext, invocation: Invocation): AsyncResult =>
  safeTry<void, Failure>(async function* () {
    const { application, state, translate } = context;
    const chatId = yield* selectChat(context, invocation);
    const { settings, settingsProblems } = yield* application.executeQuery('getSettingsState', {});
    const { isMissing: isKeyMissing } = yield* application.executeQuery('getApiKeyState', {});
    if (isKeyMissing) return fail('turn.noKey', { origin: new URL(settings.baseUrl).origin });
    state.addText(`DeepSeek Agent ${version} · ${process.cwd()}`, styles.dim);
    for (const { failure } of settingsProblems) state.addText(describeFailure(translate, failure), styles.yellow);
    if (chatId) yield* openChat(context, chatId);
    return invocation.options.plan ? setPlanMode(context, true) : ok();
  });

/** Shows the screen until `exit` resolves, then stops the turn and restores the terminal. */
const runScreen = async (
  context: ChatContext,
  tui: TUI,
  firstPrompt: string,
  exit: Promise<number>,
): Promise<number> => {
  const { application, state, translate } = context;
  const screen = createScreen(context, tui);
  relayConfirmations(context);
  tui.start();
  if (firstPrompt) screen.submit(firstPrompt);
  const exitCode = await exit;

  screen.stopTurn();
  const chatId = state.getChatId();
  if (chatId) await application.executeQuery('waitForChatRelease', { chatId });
  screen.removeControls();
  tui.renderNow();
  // Otherwise the release of the last key could reach the shell.
  await tui.terminal.drainInput();
  tui.stop();
  const applyHint = chatId && (await buildApplyHint(application, chatId));
  if (applyHint) writeOutput(applyHint);
  const isSaved = await application.executeQuery('getSettingsState', {}).map(({ settings }) => settings.historyEnabled);
  if (chatId && isSaved.unwrapOr(false))
    writeOutput(translate({ kind: 'terminal.chat.resumeHint', params: { id: formatShortId(chatId) } }));
  return exitCode;
};

const reportSavings = ({ application, state, translate }: ChatContext): void =>
  void application.events.on('turnEnded', (event) => {
    const settingsState = application.executeQuery('getSettingsState', {});
    void readTurn(application, event).andThen((turn) =>
      settingsState.map(({ settings }) => {
        const savings = describeSavings(turn, settings.usageCostCurrency, application.translator.getLanguage());
        if (savings) state.addText(translate(savings), styles.dim);
      }),
    );
  });

/** `deepseek-agent` without `-p`: the interactive chat. */
export const runChat: CommandRunner = (invocation) => {
  const tui: TUI = new TuiMainScreen(new ProcessTerminal(), true);
  // Until `runScreen` adds the components, a frame would only move the cursor.
  const requestRender = (): void => void (tui.children.length > 0 && tui.requestRender());
  const state = createChatState(requestRender);
  const questions = createQuestionQueue(requestRender);
  const { promise: exit, resolve: resolveExit } = Promise.withResolvers<number>();
  // Withdraws consent questions, including any that the stopping turn asks, which would block the exit.
  const exitController = new AbortController();
  let exitRequestTime = Infinity;
  const exitChat = (exitCode: number): void => {
    if (performance.now() - exitRequestTime > forcedExitDelayMs) process.exit(exitCode);
    exitRequestTime = Math.min(exitRequestTime, performance.now());
    exitController.abort();
    resolveExit(exitCode);
  };
  const interruption = watchInterruption();
  interruption.addEventListener('abort', () => exitChat(interruption.reason as number));

  return runSubcommand(
    invocation,
    {
      askQuestion: (question, translate) =>
        askDialogQuestion({ questions, translate }, question, exitController.signal),
      showNotice: (text) => state.addText(text, styles.yellow),
      listOpenChatIds: () => [state.getChatId() ?? []].flat(),
    },
    (host) => {
      const context = {
        ...host,
        translate: host.application.translator.translate,
        state,
        questions,
        exitChat,
        usesWorktree: invocation.options.worktree,
        isOffPeak: invocation.options['off-peak'],
      };
      if (context.isOffPeak) reportSavings(context);
      return prepareChat(context, invocation).map(() => runScreen(context, tui, invocation.text.trim(), exit));
    },
  );
};
