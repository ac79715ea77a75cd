import { err, ok, ResultAsync, safeTry } from 'neverthrow';
import { listAllTurns, type Chat } from '../../domain/chat/chat';
import { copyChat } from '../../domain/chat/fork';
import { listAllImages } from '../../domain/context/transcript';
import { attachCleanup, type AsyncResult } from '../../domain/failure';
import { listSavedOutputIds } from '../../domain/tools/saved-output';
import { listToolCalls } from '../../domain/turn/turn';
import type { ChatStorage } from '../../ports';
import { createId } from '../shared/create-id';

type CopyOptions = Readonly<{ source: ChatStorage; target: ChatStorage; time: number }>;

/** Keeps their order, since the model refers to an image by its number. An image with no stored bytes is skipped. */
const copyImages = (chat: Chat, copyId: string, { source, target }: CopyOptions): AsyncResult =>
  safeTry(async function* () {
    const images = [...listAllImages(listAllTurns(chat)), ...chat.queue.flatMap(({ prompt }) => prompt.images)];
    const entriesByImageId = new Map((yield* source.images.listImages(chat.id)).map((entry) => [entry.imageId, entry]));
    const getImageNumber = (imageId: string): number =>
      entriesByImageId.get(imageId)?.number ?? Number.MAX_SAFE_INTEGER;
    for (const image of images.toSorted((a, b) => getImageNumber(a.id) - getImageNumber(b.id))) {
      const bytes = await source.images.readImage(chat.id, image.id);
      if (bytes.isOk())
        yield* target.images.saveImage(copyId, image, bytes.value, entriesByImageId.get(image.id)?.capture);
    }
    return ok();
  });

/** Copies the saved outputs that the chat's results name. One that is missing or unreadable is skipped. */
const copyOutputs = (chat: Chat, copyId: string, { source, target }: CopyOptions): AsyncResult =>
  safeTry(async function* () {
    const results = listAllTurns(chat)
      .flatMap(listToolCalls)
      .map(({ result = '' }) => result);
    for (const outputId of new Set(results.flatMap(listSavedOutputIds))) {
      const text = await source.outputs.readOutput(chat.id, outputId).unwrapOr(undefined);
      if (text !== undefined) yield* target.outputs.saveOutput(copyId, outputId, text);
    }
    return ok();
  });

/** Deletes the chat with no undo. */
export const eraseChat = ({ history }: ChatStorage, chatId: string): AsyncResult =>
  history.trashChats([chatId]).andThen(() => history.purgeChats([chatId]));

/** Stores the chat, its images and its saved outputs under new ids, completely or not at all. Resolves to the id of the copy. */
export const storeChatCopy = (chat: Chat, options: CopyOptions): AsyncResult<string> => {
  const { target, time } = options;
  const copy = copyChat(chat, createId, time);
  return target.history
    .acquireWriter(copy.id)
    .andThen((writer) =>
      attachCleanup(
        copyImages(chat, copy.id, options)
          .andThen(() => copyOutputs(chat, copy.id, options))
          .andThen(() => writer.saveChat(copy)),
        () => writer.release(),
      ),
    )
    .orElse((failure) =>
      ResultAsync.fromSafePromise(eraseChat(target, copy.id).unwrapOr(undefined)).andThen(() => err(failure)),
    )
    .map(() => copy.id);
};
