import { okAsync } from 'neverthrow';
import { z } from 'zod';
import { getImageFileName, parseImageHeader } from '../../../domain/draft/image';
import { fail, attachCleanup, type AsyncResult } from '../../../domain/failure';
import type { Dialogs } from '../../../ports/dialogs';
import type { EditorArea } from '../../../ports/editor-area';
import type { CommandInput } from '../../protocol';
import { createId } from '../../shared/create-id';
import { defineHandler } from '../../shared/handler';
import { chatKeySchema, idSchema } from '../../shared/ids';
import { selectChat, type NavigationDependencies } from '../state/navigation';
import { createForwardedSchema } from './forwarded-input';

type Dependencies = NavigationDependencies &
  Readonly<{ dialogs: Pick<Dialogs, 'pickPaths'>; editorArea: Pick<EditorArea, 'showImage'> }>;

export const composerActions = {
  sendMessage: defineHandler(
    createForwardedSchema<Omit<CommandInput<'sendMessage'>, 'planMode' | 'usesWorktree'>>(),
    (dependencies: Dependencies, input) => {
      const { application, state } = dependencies;
      const newChatId = input.newChatId ?? createId();
      // The command resolves only after the first save, so open the new chat as soon as its turn starts.
      const unsubscribe = application.events.on('turnStarted', ({ chatId }) => {
        if (chatId !== newChatId) return;
        unsubscribe();
        if (state.getNavigation().chatId === null) selectChat(dependencies, chatId);
      });
      const { isNewChatInPlanMode: planMode, isNewChatInWorktree: usesWorktree } = state.getNavigation();
      const result = application.executeCommand('sendMessage', { ...input, planMode, usesWorktree, newChatId });
      return attachCleanup(result, unsubscribe).map(({ chatId }) => ({ chatId }));
    },
  ),

  setPlanMode: defineHandler(
    z.object({ chatId: chatKeySchema, on: z.boolean() }),
    ({ application, state }: Dependencies, { chatId, on }): AsyncResult =>
      chatId === null
        ? okAsync(state.updateNavigation({ isNewChatInPlanMode: on }))
        : application.executeCommand('setPlanMode', { chatId, on }),
  ),

  restoreQueued: defineHandler(
    createForwardedSchema<CommandInput<'restoreQueued'>>(),
    ({ application, state }: Dependencies, input) =>
      application.executeCommand('restoreQueued', input).map(() => state.incrementRevision('composerFocus')),
  ),

  pickAttachments: defineHandler(
    z.object({ chatId: chatKeySchema }),
    async ({ application, state, dialogs }: Dependencies, { chatId }) => {
      const paths = await dialogs.pickPaths(application.translator.translate({ kind: 'composer.attach' }), 'files');
      state.incrementRevision('composerFocus');
      return application.executeCommand('attachPaths', { chatId, paths: [...paths] });
    },
  ),

  showImageInEditor: defineHandler(
    z.object({ chatId: chatKeySchema, imageId: idSchema, inDraft: z.boolean(), name: z.string().max(4096) }),
    ({ application, editorArea }: Dependencies, { name, ...image }) =>
      application.executeQuery('readImage', image).andThen((bytes) => {
        const header = parseImageHeader(bytes);
        return header
          ? editorArea.showImage(getImageFileName({ name, ...header }), bytes)
          : fail('image.notAnImage', { name });
      }),
  ),
};
