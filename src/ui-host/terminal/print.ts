import { randomUUID } from 'node:crypto';
import { isatty } from 'node:tty';
import { ok, okAsync, safeTry } from 'neverthrow';
import { createTextDraft, mergeDrafts, type Draft } from '../../domain/draft/draft';
import { raceWithAbort } from '../../domain/abort';
import { fail, type AsyncResult, type Failure } from '../../domain/failure';
import { findDeepSeekModel } from '../../domain/settings/models';
import type { Settings } from '../../domain/settings/settings';
import { describeSavings } from '../../domain/turn/off-peak';
import type { NodeHost } from '../node/host';
import { createUnsavedNotice } from '../node/messages';
import { runTurnToEnd, type EndedTurn } from '../node/turns';
import { refuseConfirmations, reportOffPeakWaits, showProgress, streamRecords, writeRecord } from './print-events';
import { buildResultRecord, getFinalAnswer, type PrintOutcome } from './print-result';
import { selectChat } from './shared/chat-selection';
import { closedPipeExitCode, watchInterruption } from './shared/interruption';
import { buildDraft } from './shared/mentions';
import { exitCodes, type CommandRunner, type Invocation } from './shared/options';
import { describeFailure, writeDiagnostic, writeOutput } from './shared/output';
import { readPipedInput } from './shared/piped-input';
import { runWithHost } from './shared/run-with-host';
import { buildApplyHint } from './shared/worktrees';

type PrintRun = Readonly<{ host: NodeHost; invocation: Invocation; settings: Settings; signal: AbortSignal }>;

/** Piped text is attached to the prompt. Without a prompt it is the prompt, and its `@` words attach nothing. */
const buildPrintDraft = ({ host, invocation }: PrintRun, chatId: string | null, input: string): AsyncResult<Draft> =>
  buildDraft(host, chatId, invocation.text).map((promptDraft) => {
    if (input.trim() === '') return promptDraft;
    if (invocation.text.trim() === '') return createTextDraft(input);
    const reference = { id: randomUUID(), kind: 'terminal', path: 'stdin', name: 'stdin', content: input } as const;
    return mergeDrafts(promptDraft, { references: [reference] });
  });

/** Nobody can approve a plan in this run, so a continued chat is in plan mode exactly if `--plan` is given. */
const applyPlanMode = ({ host: { application }, invocation }: PrintRun, chatId: string): AsyncResult => {
  const isPlanMode = invocation.options.plan === true;
  return application
    .executeQuery('readChat', { chatId })
    .andThen(({ planMode = false }) =>
      planMode === isPlanMode ? ok() : application.executeCommand('setPlanMode', { chatId, on: isPlanMode }),
    );
};

const runTurn = (
  run: PrintRun,
  existingChatId: string | null,
  chatId: string,
  draft: Draft,
): AsyncResult<EndedTurn> => {
  const { host, invocation, signal } = run;
  const message = {
    chatId: existingChatId,
    newChatId: existingChatId ? undefined : chatId,
    draft,
    planMode: invocation.options.plan,
    usesWorktree: invocation.options.worktree,
    offPeak: invocation.options['off-peak'],
  };
  return (existingChatId ? applyPlanMode(run, existingChatId) : okAsync()).andThen(() =>
    runTurnToEnd(host.application, chatId, message, signal),
  );
};

/** Omits retries, which either succeeded or ended in the turn's failure. */
const listWarnings = ({ host: { application }, settings }: PrintRun, { turn, saveFailure }: EndedTurn): Failure[] => {
  const { translate, getLanguage } = application.translator;
  const savings = describeSavings(turn, settings.usageCostCurrency, getLanguage());
  return [
    ...(savings ? [savings] : []),
    ...turn.steps.flatMap((step) =>
      step.type === 'notice' && step.message.kind !== 'turn.retrying' ? [step.message] : [],
    ),
    ...(saveFailure ? [createUnsavedNotice(saveFailure, translate)] : []),
  ];
};

const runPrompt = (run: PrintRun): AsyncResult<PrintOutcome> =>
  safeTry<PrintOutcome, Failure>(async function* () {
    const { host, invocation, settings, signal } = run;
    const { application } = host;
    const { translate } = application.translator;
    const hasPrompt = invocation.text.trim() !== '';
    const input = yield* (await raceWithAbort(readPipedInput(!hasPrompt), signal)) ?? fail('turn.stopped');
    if (!hasPrompt && input.trim() === '') return fail('terminal.noPrompt');
    const existingChatId = yield* selectChat(host, invocation);
    const chatId = existingChatId ?? randomUUID();
    const draft = yield* buildPrintDraft(run, existingChatId, input);
    if (signal.aborted) return fail('turn.stopped');
    if (invocation.options['max-cost'] && !findDeepSeekModel(settings.model))
      return fail('terminal.costUnknown', { model: settings.model });

    let isLimitReached = false;
    refuseConfirmations(application, () => (isLimitReached = true));
    if (isatty(2)) showProgress(application);
    else if (invocation.options['off-peak']) reportOffPeakWaits(application);
    if (invocation.options['output-format'] === 'stream-json') {
      const { model, permissionMode } = settings;
      const session = { session_id: chatId, cwd: process.cwd(), model, permission_mode: permissionMode };
      application.events.on('turnStarted', () => writeRecord({ type: 'system', subtype: 'init', ...session }));
      streamRecords(application);
    }
    const endedTurn = yield* runTurn(run, existingChatId, chatId, draft);
    const { turn } = endedTurn;
    for (const warning of listWarnings(run, endedTurn)) writeDiagnostic(describeFailure(translate, warning));
    const applyHint = await buildApplyHint(application, chatId);
    if (applyHint) writeDiagnostic(applyHint);

    if (turn.status === 'completed')
      return ok<PrintOutcome>({ subtype: 'success', result: getFinalAnswer(turn), chatId, turn });
    const stopSubtype: PrintOutcome['subtype'] = signal.aborted
      ? 'interrupted'
      : isLimitReached
        ? 'error_max_cost'
        : 'error';
    const failure: Failure = turn.failure ?? { kind: isLimitReached ? 'terminal.costReached' : 'turn.stopped' };
    return ok<PrintOutcome>({ subtype: stopSubtype, result: describeFailure(translate, failure), chatId, turn });
  });

const usageFailureKinds: readonly Failure['kind'][] = [
  'terminal.noPrompt',
  'terminal.costUnknown',
  'offPeak.unavailable',
];

/** `deepseek-agent -p`: runs one turn, and writes only its result to standard output. */
export const runPrint: CommandRunner = (invocation) => {
  const signal = watchInterruption();
  return runWithHost(invocation, {}, async (host) => {
    const { application } = host;
    const { settings } = (await application.executeQuery('getSettingsState', {}))._unsafeUnwrap();
    const result = await runPrompt({ host, invocation, settings, signal });
    const outcome = result.match(
      (turnOutcome) => turnOutcome,
      (failure): PrintOutcome => ({
        subtype: signal.aborted ? 'interrupted' : 'error',
        result: describeFailure(application.translator.translate, failure),
      }),
    );
    const isSuccess = outcome.subtype === 'success';
    const isInterrupted = outcome.subtype === 'interrupted';
    // Like any filter, the command is silent about a closed pipe.
    if (!isSuccess && !(isInterrupted && signal.reason === closedPipeExitCode)) writeDiagnostic(outcome.result);
    if (result.isErr() && usageFailureKinds.includes(result.error.kind)) return exitCodes.badUsage;
    if ((invocation.options['output-format'] ?? 'text') !== 'text')
      writeRecord(buildResultRecord(outcome, settings.usageCostCurrency));
    else if (isSuccess) writeOutput(outcome.result);
    return isSuccess ? exitCodes.done : isInterrupted ? (signal.reason as number) : exitCodes.failed;
  });
};
