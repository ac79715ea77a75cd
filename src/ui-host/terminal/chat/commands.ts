import { ok, okAsync, ResultAsync, safeTry } from 'neverthrow';
import { findRunningTurn } from '../../../domain/chat/chat';
import { listResolutions, type ConflictResolution } from '../../../domain/chat/worktree';
import { fail, failAsync, type AsyncResult, type Failure } from '../../../domain/failure';
import type { MessageKey } from '../../../domain/i18n';
import { buildDiffPreview } from '../../../domain/patch/diff-preview';
import { permissionModes } from '../../../domain/settings/settings';
import type { UndoDirection } from '../../../domain/snapshot/undo-plan';
import { formatShortId, listWorkspaceChats, resolveChatId } from '../../node/chats';
import { exitCodes } from '../shared/options';
import { describeFailure } from '../shared/output';
import { undoLatestTurn } from '../shared/undo';
import { askDialogQuestion } from './confirmations';
import type { ChatContext } from './context';
import { styles } from './style';
import { renderDiff } from './tool-call-view';

type ChatCommand = Readonly<{
  help: MessageKey;
  /** A command without one takes no argument. */
  argumentHint?: string;
  /** Whether it may run during a turn. */
  isAllowedInTurn?: boolean;
  run(context: ChatContext, argument: string): AsyncResult<unknown>;
}>;

const maxListedChatCount = 9;
const maxDiffFileCount = 50;

const requireChatId = ({ state }: ChatContext, kind: MessageKey): AsyncResult<string> => {
  const chatId = state.getChatId();
  return chatId ? okAsync(chatId) : failAsync(kind);
};

/** Resolves to undefined if the user dismisses the question. */
const pickValue = <Value>(
  { questions, translate }: ChatContext,
  kind: MessageKey,
  choices: readonly Readonly<{ label: string; value: Value }>[],
  currentValue?: Value,
): AsyncResult<Value | undefined> => {
  const defaultIndex = Math.max(
    0,
    choices.findIndex(({ value }) => value === currentValue),
  );
  return ResultAsync.fromSafePromise(questions.askQuestion({ text: translate({ kind }), choices, defaultIndex }));
};

export const openChat = ({ application, state, translate }: ChatContext, chatId: string): AsyncResult =>
  application.executeQuery('readChat', { chatId }).map((chat) => {
    state.selectChat(chatId);
    state.updateChat(chat);
    if (findRunningTurn(chat)) state.addText(describeFailure(translate, { kind: 'storage.busy' }), styles.yellow);
  });

export const setPlanMode = ({ application, state }: ChatContext, isPlanMode: boolean): AsyncResult => {
  const chatId = state.getChatId();
  return chatId
    ? application.executeCommand('setPlanMode', { chatId, on: isPlanMode })
    : okAsync(state.setNewChatPlanMode(isPlanMode));
};

const resumeChat: ChatCommand['run'] = (context, idPrefix) => {
  const chatId = idPrefix
    ? resolveChatId(context, idPrefix)
    : listWorkspaceChats(context).andThen((chats) => {
        const choices = chats.slice(0, maxListedChatCount).map(({ id, title }) => ({ label: title || id, value: id }));
        return choices.length > 0 ? pickValue(context, 'chat.history', choices) : failAsync('terminal.noChatHere');
      });
  return chatId.andThen((id) => (id ? openChat(context, id) : ok()));
};

const changeMode: ChatCommand['run'] = (context, argument) =>
  safeTry<void, Failure>(async function* () {
    const { application, translate } = context;
    const { settings } = yield* application.executeQuery('getSettingsState', {});
    const choices = permissionModes.map((value) => {
      const hint = translate({ kind: 'settings.modeHint', params: { mode: value.replace(/-.*/, '') } });
      return { label: `${value}: ${hint}`, value };
    });
    const permissionMode = argument
      ? permissionModes.find((mode) => mode === argument.toLowerCase())
      : yield* pickValue(context, 'settings.mode', choices, settings.permissionMode);
    if (!permissionMode)
      return argument
        ? fail('terminal.badChoice', { option: '/mode', value: argument, choices: permissionModes.join(', ') })
        : ok();
    const isConfirmed =
      permissionMode !== 'full-access' ||
      (await askDialogQuestion(context, {
        text: translate({ kind: 'permissions.fullAccess.title' }),
        detail: translate({ kind: 'permissions.fullAccess.allows' }),
        choices: { confirm: translate({ kind: 'permissions.fullAccess.confirm' }) },
      }));
    return isConfirmed ? context.overrideSettings({ permissionMode }) : ok();
  });

const changeModel: ChatCommand['run'] = (context, argument) =>
  safeTry<void, Failure>(async function* () {
    if (argument) return context.overrideSettings({ model: argument });
    const { settings } = yield* context.application.executeQuery('getSettingsState', {});
    const modelIds = yield* context.application.executeQuery('listModels', {});
    const choices = [...new Set([settings.model, ...modelIds])].slice(0, 20).map((id) => ({ label: id, value: id }));
    const model = yield* pickValue(context, 'settings.model', choices);
    return model ? context.overrideSettings({ model }) : ok();
  });

const showDiff: ChatCommand['run'] = (context) =>
  safeTry<void, Failure>(async function* () {
    const { application, state, translate } = context;
    const chatId = yield* requireChatId(context, 'undo.nothingToShow');
    const turn = state.getChat()?.turns.findLast(({ changes }) => changes?.files.length);
    if (!turn) return fail('undo.nothingToShow');
    const { files } = yield* application.executeQuery('listChangeDiffs', { chatId, turnId: turn.id });
    const diffs: string[] = [];
    for (const file of files.slice(0, maxDiffFileCount)) {
      const readSide = (side: 'before' | 'after') =>
        application
          .executeQuery('readDiffSide', { ...file, side })
          .map((bytes) => context.files.decodeText(bytes, file.label).unwrapOr(''));
      diffs.push(
        buildDiffPreview([{ label: file.label, before: yield* readSide('before'), after: yield* readSide('after') }]),
      );
    }
    state.addEntry({ render: (width) => diffs.flatMap((diff) => renderDiff(diff, width)) });
    const count = files.length - diffs.length;
    if (count > 0) state.addText(translate({ kind: 'undo.unlisted', params: { count } }), styles.dim);
    return ok();
  });

const undoTurn = (context: ChatContext, direction: UndoDirection): AsyncResult => {
  const { application, state, translate } = context;
  const confirmPlan = async (lines: readonly string[]): Promise<boolean> => {
    state.addText(lines.join('\n'));
    const text = translate({ kind: 'undo.question', params: { direction } });
    const choices = { confirm: translate({ kind: direction === 'redo' ? 'undo.redo' : 'undo.revert' }) };
    return (await askDialogQuestion(context, { text, choices })) !== undefined;
  };
  return requireChatId(context, direction === 'redo' ? 'terminal.nothingToRedo' : 'undo.nothingToRevert')
    .andThen((chatId) => undoLatestTurn(application, { chatIds: [chatId], direction, confirmPlan }))
    .map((report) => report && state.addText(report.lines.join('\n')));
};

/** On a conflict nothing is applied until the user picks a resolution. */
const applyWorktree = (context: ChatContext, resolution?: ConflictResolution): AsyncResult =>
  safeTry<void, Failure>(async function* () {
    const { application, state, translate } = context;
    const chatId = yield* requireChatId(context, 'worktree.none');
    const { appliedPaths, conflicts } = yield* application.executeCommand('applyWorktree', { chatId, resolution });
    if (conflicts.length === 0) {
      const params = { count: appliedPaths.length, id: formatShortId(chatId) };
      return ok(state.addText(translate({ kind: 'terminal.chat.applied', params })));
    }
    const choice = await askDialogQuestion<ConflictResolution>(context, {
      text: translate({ kind: 'worktree.conflict' }),
      detail: conflicts.map(({ displayPath }) => displayPath).join('\n'),
      choices: Object.fromEntries(
        listResolutions(conflicts).map((name) => [name, translate({ kind: `worktree.resolve.${name}` })]),
      ) as Record<ConflictResolution, string>,
    });
    return choice ? applyWorktree(context, choice) : ok();
  });

const showHelp: ChatCommand['run'] = ({ state, translate }) => {
  const rows = Object.entries(chatCommands).map(
    ([name, { help, argumentHint = '' }]) => `${`/${name} ${argumentHint}`.padEnd(15)} ${translate({ kind: help })}`,
  );
  return okAsync(state.addText([...rows, '', translate({ kind: 'terminal.chat.keys' })].join('\n')));
};

/** The commands that the terminal runs itself. The core expands any other. */
export const chatCommands: Readonly<Record<string, ChatCommand>> = {
  help: { help: 'terminal.help.help', isAllowedInTurn: true, run: showHelp },
  new: {
    help: 'composer.commandNew',
    run({ state, translate }) {
      state.selectChat(null);
      state.setNewChatPlanMode(false);
      return okAsync(state.addText(translate({ kind: 'chat.untitled' }), styles.bold));
    },
  },
  resume: { help: 'terminal.chat.helpResume', argumentHint: '[ID]', run: resumeChat },
  continue: {
    help: 'terminal.chat.helpContinue',
    run: (context) =>
      requireChatId(context, 'terminal.noChatHere').andThen((chatId) =>
        context.application.executeCommand('continueTurn', { chatId, turnId: context.state.getLastTurn()?.id ?? '' }),
      ),
  },
  compact: {
    help: 'composer.commandCompact',
    run: (context) =>
      requireChatId(context, 'turn.nothingToCompact').andThen((chatId) =>
        context.application.executeCommand('compactChat', { chatId }),
      ),
  },
  plan: {
    help: 'terminal.chat.helpPlan',
    isAllowedInTurn: true,
    run: (context) => setPlanMode(context, !context.state.isPlanMode()),
  },
  mode: { help: 'terminal.chat.helpMode', argumentHint: '[MODE]', isAllowedInTurn: true, run: changeMode },
  model: { help: 'terminal.chat.helpModel', argumentHint: '[ID]', run: changeModel },
  diff: { help: 'terminal.chat.helpDiff', run: showDiff },
  revert: { help: 'terminal.chat.helpRevert', run: (context) => undoTurn(context, 'revert') },
  redo: { help: 'terminal.chat.helpRedo', run: (context) => undoTurn(context, 'redo') },
  apply: { help: 'terminal.chat.helpApply', run: (context) => applyWorktree(context) },
  exit: {
    help: 'terminal.chat.helpExit',
    isAllowedInTurn: true,
    run: ({ exitChat }) => okAsync(exitChat(exitCodes.done)),
  },
};
