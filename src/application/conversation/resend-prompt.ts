import { err, ok, safeTry } from 'neverthrow';
import { z } from 'zod';
import type { Chat } from '../../domain/chat/chat';
import { listAppliedChanges, replaceTurnsFrom, setPromptEdit, type FileQuestion } from '../../domain/chat/versions';
import { clearReferenceContent, type Draft, type Prompt } from '../../domain/draft/draft';
import { fail, attachCleanup, type AsyncResult, type Failure } from '../../domain/failure';
import { redactKeys } from '../../domain/text/redaction';
import type { Turn } from '../../domain/turn/turn';
import type { Secrets } from '../../ports/secrets';
import type { ChatRepository } from '../chats/chat-repository';
import type { WritableChat } from '../chats/writable-chat';
import type { ResolveReferencesDependencies } from '../drafts/build-prompt';
import { buildEditedPrompt } from '../drafts/edited-prompt';
import { draftSchema } from '../drafts/schemas';
import type { CommandQueue } from '../shared/command-queue';
import type { EventBus } from '../shared/events';
import { defineCommand } from '../shared/handler';
import { idSchema, turnInputSchema } from '../shared/ids';
import type { UndoService } from '../snapshots/undo-service';
import {
  emitIfHistoryChanged,
  findStartFailure,
  verifyRequestSettings,
  type RequestSettingsDependencies,
  type StartDependencies,
} from './preconditions';
import {
  getPromptTokenLimit,
  maxPromptLength,
  validatePrompt,
  type PromptValidationDependencies,
} from './prompt-validation';
import type { TurnScheduler } from './turn-scheduler';
import {
  buildVersionChangeOptions,
  refreshChangeSummaries,
  type SummaryDependencies,
  type VersionDependencies,
} from './versions';

const regenerateInputSchema = turnInputSchema.extend({
  files: z.enum(['revert', 'keep']).optional(),
  keptLabels: z.array(z.string()).optional(),
});

/** `lastTurnId` is the last turn that the user has seen. Without `draft`, the turn's own prompt is sent. */
type ResendInput = z.infer<typeof regenerateInputSchema> & Readonly<{ lastTurnId: string; draft?: Draft }>;

/** If `question` is set, nothing was sent: the user must first decide about the replaced turns' file changes. */
type ResendResult = Readonly<{ chatId: string; question?: FileQuestion }>;

type RevertDependencies = Readonly<{ undoService: Pick<UndoService, 'undoTurn'> }>;

type ReplaceDependencies = StartDependencies &
  VersionDependencies &
  Readonly<{ chats: ChatRepository; commandQueue: CommandQueue; turnScheduler: TurnScheduler }>;

type ResendDependencies = RevertDependencies &
  ReplaceDependencies &
  SummaryDependencies &
  RequestSettingsDependencies &
  PromptValidationDependencies &
  ResolveReferencesDependencies &
  Readonly<{ events: EventBus }>;

const listTurnsFrom = ({ turns }: Chat, turnId: string): readonly Turn[] => {
  const index = turns.findIndex(({ id }) => id === turnId);
  return index < 0 ? [] : turns.slice(index);
};

/** Reverts `turns`, newest first. Stops at a turn with conflicting files, and returns their display paths. */
const revertTurns = (
  { undoService }: RevertDependencies,
  { chatId, keptLabels = [] }: ResendInput,
  turns: readonly Turn[],
): AsyncResult<string[]> =>
  safeTry<string[], Failure>(async function* () {
    for (const turn of turns.toReversed()) {
      if (!turn.changes || turn.changes.reverted) continue;
      const revertInput = { chatId, turnId: turn.id, direction: 'revert' } as const;
      // Without `confirmed`, `undoTurn` either completes and returns null, or returns its plan.
      const plan = (yield* undoService.undoTurn(revertInput)) ?? [];
      const items = plan.filter((item) => !item.isPossiblyUserEdit && !keptLabels.includes(item.displayPath));
      const labels = items.map(({ displayPath }) => displayPath);
      const canRevert = items.length > 0 && items.every(({ conflictReason }) => !conflictReason);
      const remainingItems = canRevert
        ? ((yield* undoService.undoTurn({ ...revertInput, labels, confirmed: true })) ?? [])
        : items;
      const conflicts = remainingItems.filter(({ conflictReason }) => conflictReason);
      if (conflicts.length > 0) return ok(conflicts.map(({ displayPath }) => displayPath));
    }
    return ok([]);
  });

/** The question for the user if the revert met conflicts, or if files were changed and `files` is not set yet. */
const findFileQuestion = (
  { files, keptLabels = [] }: ResendInput,
  replacedTurns: readonly Turn[],
  conflictPaths: readonly string[],
): FileQuestion | undefined => {
  const { displayPaths, unlistedCount } = listAppliedChanges(replacedTurns);
  const isUndecided = !files && displayPaths.length + unlistedCount > 0;
  if (conflictPaths.length === 0 && !isUndecided) return undefined;
  const revertedTurns = files === 'revert' ? replacedTurns.filter(({ changes }) => changes?.redoable) : [];
  return {
    labels: displayPaths,
    unlistedCount,
    blockedLabels: [...keptLabels, ...conflictPaths],
    revertedTurnCount: revertedTurns.length,
  };
};

/** Checks the chat again, since reverting and reading attachments take time, and starts the new version. */
const startNewVersion = (
  dependencies: ReplaceDependencies,
  { chatId, turnId, lastTurnId }: ResendInput,
  prompt: Prompt,
): AsyncResult =>
  dependencies.commandQueue
    .runSerialized(() =>
      dependencies.chats.acquireChat(chatId).andThen((chat) => {
        const failure = findStartFailure(dependencies, chat.getChat(), lastTurnId);
        if (failure) {
          void chat.release();
          return err(failure);
        }
        const index = chat.getChat().turns.findIndex(({ id }) => id === turnId);
        chat.updateChat((current) => replaceTurnsFrom(current, index, buildVersionChangeOptions(dependencies)));
        return ok({ saveResult: dependencies.turnScheduler.startReplacementTurn(chat, prompt, turnId) });
      }),
    )
    // A failed save is displayed on the chat and retried.
    .andThen(({ saveResult }) => saveResult.orElse(() => ok()));

const revertAndResend = (
  dependencies: ResendDependencies,
  chat: WritableChat,
  input: ResendInput,
): AsyncResult<ResendResult> =>
  safeTry<ResendResult, Failure>(async function* () {
    const { chatId, turnId, lastTurnId, draft, files } = input;
    const failure = findStartFailure(dependencies, chat.getChat(), lastTurnId);
    if (failure) return err(failure);
    const listReplacedTurns = (): readonly Turn[] => listTurnsFrom(chat.getChat(), turnId);
    const [originalTurn] = listReplacedTurns();
    if (!originalTurn) return fail('turn.turnGone');
    // Validate first, so that no file is reverted for a prompt that cannot be sent.
    const validPrompt = yield* validatePrompt(dependencies, draft ? clearReferenceContent(draft) : originalTurn.prompt);

    const chatBeforeRefresh = chat.getChat();
    await refreshChangeSummaries(dependencies, chat, listReplacedTurns());
    if (chat.getChat() !== chatBeforeRefresh) await chat.saveChat();
    const conflictPaths = files === 'revert' ? yield* revertTurns(dependencies, input, listReplacedTurns()) : [];
    const question = findFileQuestion(input, listReplacedTurns(), conflictPaths);
    if (question) return ok({ chatId, question });

    // Attachments are read after the revert, so that the model gets the restored content.
    const prompt = draft
      ? yield* buildEditedPrompt(dependencies, originalTurn.prompt, draft, getPromptTokenLimit(dependencies)).andThen(
          (editedPrompt) => validatePrompt(dependencies, editedPrompt),
        )
      : validPrompt;
    yield* startNewVersion(dependencies, input, prompt);
    return ok({ chatId });
  });

const resendPrompt = (dependencies: ResendDependencies, input: ResendInput): AsyncResult<ResendResult> =>
  verifyRequestSettings(dependencies)
    .andThen(() => dependencies.chats.acquireChat(input.chatId))
    .andThen((chat) => attachCleanup(revertAndResend(dependencies, chat, input), chat.release))
    .orTee((failure) => emitIfHistoryChanged(dependencies, failure));

/** Sends the last turn's prompt again, exactly as it was sent. */
export const regenerateTurn = defineCommand(regenerateInputSchema, (dependencies: ResendDependencies, input) =>
  resendPrompt(dependencies, { ...input, lastTurnId: input.turnId }),
);

/** Sends `draft` in place of the turn `turnId` and all later turns. */
export const editPrompt = defineCommand(
  regenerateInputSchema.extend({ lastTurnId: idSchema, draft: draftSchema }),
  (dependencies: ResendDependencies, input) => resendPrompt(dependencies, input),
);

/** Stores the unfinished text of Edit prompt, so that a reloaded webview reopens the editor with it. */
export const savePromptEdit = defineCommand(
  turnInputSchema.extend({ text: z.string().max(maxPromptLength).nullable() }),
  (
    { chats, secrets }: Readonly<{ chats: ChatRepository; secrets: Pick<Secrets, 'listKeys'> }>,
    { chatId, turnId, text },
  ) =>
    secrets
      .listKeys()
      .andThen((apiKeys) =>
        chats.updateChat(chatId, (chat) => ok(setPromptEdit(chat, turnId, text && redactKeys(text, apiKeys)))),
      )
      .map(() => undefined),
);
