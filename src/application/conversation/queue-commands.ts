import { err, ok, ResultAsync, type Result } from 'neverthrow';
import { z } from 'zod';
import { dequeuePrompt, type Chat, type QueuedPrompt } from '../../domain/chat/chat';
import { prependToQueue } from '../../domain/chat/queue';
import * as queue from '../../domain/chat/queue';
import { replaceDraftText, replaceCommandReferences } from '../../domain/draft/draft';
import { fail, attachCleanup, type AsyncResult, type Failure } from '../../domain/failure';
import { redactKeys } from '../../domain/text/redaction';
import type { Secrets } from '../../ports/secrets';
import type { ChatRepository } from '../chats/chat-repository';
import type { StorageSelector } from '../chats/storage-selector';
import type { WritableChat } from '../chats/writable-chat';
import type { DraftService } from '../drafts/draft-service';
import { readImageBytes } from '../drafts/image-bytes';
import { expandSlashCommand, type SlashCommandDependencies } from '../drafts/slash-commands';
import type { CommandQueue } from '../shared/command-queue';
import { defineCommand } from '../shared/handler';
import { chatInputSchema, idSchema } from '../shared/ids';
import {
  findBindingFailure,
  verifyRequestSettings,
  type BindingDependencies,
  type RequestSettingsDependencies,
} from './preconditions';
import { maxPromptLength, validatePrompt, type PromptValidationDependencies } from './prompt-validation';
import type { TurnScheduler } from './turn-scheduler';

const queuedInputSchema = chatInputSchema.extend({ queuedId: idSchema });

type ChatDependencies = Readonly<{ chats: ChatRepository }>;
type QueueDependencies = ChatDependencies & Readonly<{ turnScheduler: TurnScheduler }>;

const requireQueuedPrompt = (chat: Chat, queuedId: string): Result<QueuedPrompt, Failure> => {
  const queuedPrompt = chat.queue.find(({ id }) => id === queuedId);
  return queuedPrompt ? ok(queuedPrompt) : fail('turn.alreadySent');
};

/** Applies `transform`, then starts the next prompt unless the queue is still paused or that prompt is being edited. */
const updateAndRunQueue = (
  { chats, turnScheduler }: QueueDependencies,
  chatId: string,
  transform: (chat: Chat) => Result<Chat, Failure>,
): AsyncResult =>
  chats.acquireChat(chatId).andThen((chat) => {
    const result = transform(chat.getChat());
    if (result.isErr()) {
      void chat.release();
      return err(result.error);
    }
    chat.updateChat(() => queue.resumeQueue(result.value, 'edit'));
    return turnScheduler.runQueue(chat);
  });

type ResumeDependencies = QueueDependencies &
  RequestSettingsDependencies &
  BindingDependencies &
  Readonly<{ commandQueue: CommandQueue }>;

export const resumeQueue = defineCommand(chatInputSchema, (dependencies: ResumeDependencies, { chatId }) =>
  dependencies.commandQueue.runSerialized(() =>
    verifyRequestSettings(dependencies).andThen(() =>
      updateAndRunQueue(dependencies, chatId, (chat) => {
        const failure = findBindingFailure(dependencies, chat);
        return failure ? err(failure) : ok(queue.resumeQueue(chat, 'stop'));
      }),
    ),
  ),
);

export const beginQueuedEdit = defineCommand(queuedInputSchema, ({ chats }: ChatDependencies, { chatId, queuedId }) =>
  chats
    .updateChat(chatId, (chat) => requireQueuedPrompt(chat, queuedId).map(() => queue.beginQueuedEdit(chat, queuedId)))
    .map(() => undefined),
);

/** Stores the unfinished text of an edit, so that a reloaded webview reopens the editor with it. */
export const saveQueuedEditText = defineCommand(
  queuedInputSchema.extend({ text: z.string().max(maxPromptLength) }),
  (
    { chats, secrets }: ChatDependencies & Readonly<{ secrets: Pick<Secrets, 'listKeys'> }>,
    { chatId, queuedId, text },
  ) =>
    secrets
      .listKeys()
      .andThen((apiKeys) =>
        chats.updateChat(chatId, (chat) => ok(queue.setQueuedEditText(chat, queuedId, redactKeys(text, apiKeys)))),
      )
      .map(() => undefined),
);

export const cancelQueuedEdit = defineCommand(
  queuedInputSchema,
  (dependencies: QueueDependencies, { chatId, queuedId }) =>
    updateAndRunQueue(dependencies, chatId, (chat) => ok(queue.endQueuedEdit(chat, queuedId))),
);

export const editQueued = defineCommand(
  queuedInputSchema.extend({ text: z.string().min(1).max(maxPromptLength) }),
  (
    dependencies: QueueDependencies & PromptValidationDependencies & SlashCommandDependencies,
    { chatId, queuedId, text },
  ) =>
    dependencies.chats
      .readChat(chatId)
      .andThen((chat) => requireQueuedPrompt(chat, queuedId))
      .andThen(({ prompt }) =>
        expandSlashCommand(dependencies, text).map((references) =>
          replaceCommandReferences(replaceDraftText(prompt, text), references),
        ),
      )
      .andThen((prompt) => validatePrompt(dependencies, prompt))
      .andThen((prompt) =>
        updateAndRunQueue(dependencies, chatId, (chat) =>
          requireQueuedPrompt(chat, queuedId).map(() => queue.endQueuedEdit(chat, queuedId, prompt)),
        ),
      ),
);

export const removeQueued = defineCommand(queuedInputSchema, (dependencies: QueueDependencies, { chatId, queuedId }) =>
  updateAndRunQueue(dependencies, chatId, (chat) => ok(dequeuePrompt(chat, queuedId))),
);

type RestoreDependencies = ChatDependencies &
  Readonly<{ drafts: Pick<DraftService, 'addToDraft'>; storage: StorageSelector }>;

const moveQueuedPromptToDraft = async (
  { drafts, storage }: RestoreDependencies,
  chat: WritableChat,
  queuedPrompt: QueuedPrompt,
): Promise<Result<void, Failure>> => {
  const chatId = chat.getChat().id;
  // Dequeue before the first await, so that the prompt cannot start meanwhile.
  chat.updateChat((current) => dequeuePrompt(current, queuedPrompt.id));
  const { text, images } = queuedPrompt.prompt;
  const references = queuedPrompt.prompt.references.filter(({ kind }) => kind !== 'active-file');
  const imageBytes = await readImageBytes(images, (imageId) => storage.getStorage().images.readImage(chatId, imageId));
  const result = await drafts.addToDraft(chatId, { text, images, references }, imageBytes);
  if (result.isErr()) chat.updateChat((current) => prependToQueue(current, queuedPrompt));
  return chat.saveChat().andThen(() => result);
};

/** Moves a queued prompt into the chat's draft. */
export const restoreQueued = defineCommand(
  queuedInputSchema,
  (dependencies: RestoreDependencies, { chatId, queuedId }) =>
    dependencies.chats.acquireChat(chatId).andThen((chat) =>
      attachCleanup(
        requireQueuedPrompt(chat.getChat(), queuedId).asyncAndThen(
          (queuedPrompt) => new ResultAsync(moveQueuedPromptToDraft(dependencies, chat, queuedPrompt)),
        ),
        chat.release,
      ),
    ),
);
