// The handlers behind a client's first view and the editor's events. They need only `StartupServices`, and run synchronously when called.
import { ok, okAsync } from 'neverthrow';
import { z } from 'zod';
import { buildChatPage } from '../../domain/chat/chat-page';
import { getChatTitle } from '../../domain/chat/chat';
import { formatMaskedKey } from '../../domain/text/redaction';
import { isWaitingForOffPeak } from '../../domain/turn/off-peak';
import { isAwaitingUser } from '../../domain/turn/turn';
import { getChatTotals } from '../chats/chat-totals';
import { completionQueries } from '../completion/queries';
import { processQueries } from '../processes/queries';
import { defineCommand, defineQuery, type HandlerTable } from '../shared/handler';
import { chatInputSchema, emptyInputSchema } from '../shared/ids';
import { recordUserChange } from '../snapshots/record-user-change';
import type { ReadServices } from './read-services';
import type { StartupServices } from './startup-services';

type Read<Name extends keyof ReadServices & keyof StartupServices> = Pick<ReadServices, Name>;

type ApiKeyState = Readonly<{ preview?: string; isMissing: boolean }>;

export const startupQueries = {
  ...completionQueries,
  ...processQueries,

  getSettingsState: defineQuery(emptyInputSchema, ({ settings, modelRegistry }: Read<'settings' | 'modelRegistry'>) => {
    const currentSettings = settings.getSettings();
    const { maxInputTokens, maxOutputTokens } = modelRegistry.getBudget(currentSettings);
    const automaticWindowTokens = modelRegistry.getBudget({ ...currentSettings, contextWindow: 0 }).windowTokens;
    return ok({
      settings: currentSettings,
      settingsProblems: settings.listProblems(),
      isSendingBlocked: settings.getBlockingFailure() !== undefined,
      maxContextTokens: maxInputTokens,
      modelLimits: { automaticWindowTokens, maxOutputTokens },
    });
  }),

  getApiKeyState: defineQuery(emptyInputSchema, ({ settings, endpoints }: Read<'settings' | 'endpoints'>) =>
    endpoints.resolveEndpoint(settings.getSettings()).match(
      ({ apiKey }) => ok<ApiKeyState>({ preview: apiKey && formatMaskedKey(apiKey), isMissing: false }),
      () => ok<ApiKeyState>({ isMissing: !settings.getBlockingFailure() }),
    ),
  ),

  getWorkspaceState: defineQuery(emptyInputSchema, ({ workspace }: Read<'workspace'>) =>
    ok({ binding: workspace.getBinding(), isTrusted: workspace.isTrusted() }),
  ),

  /** The newest `turnCount` turns: from memory if this window is writing the chat, otherwise from the index. */
  readChatPage: defineQuery(
    chatInputSchema.extend({ turnCount: z.int().min(1) }),
    ({ chats, storage }: Read<'chats' | 'storage'>, { chatId, turnCount }) => {
      const chat = chats.findOpenChat(chatId)?.getChat();
      return chat
        ? okAsync(buildChatPage(chat, turnCount, getChatTotals(chat)))
        : storage.getStorage().index.readChatPage(chatId, turnCount);
    },
  ),

  /** The state of a chat that is not stored. */
  getChatRuntime: defineQuery(chatInputSchema, ({ chats, activeTurns }: Read<'chats' | 'activeTurns'>, { chatId }) => {
    const openChat = chats.findOpenChat(chatId);
    return ok({
      isOpen: openChat !== undefined,
      isBusy: activeTurns.hasActiveTurn(chatId),
      saveFailure: openChat?.getSaveFailure(),
    });
  }),

  listActiveChats: defineQuery(emptyInputSchema, ({ chats, activeTurns }: Read<'chats' | 'activeTurns'>) =>
    ok(
      chats
        .listOpenChats()
        .map((openChat) => openChat.getChat())
        .filter((chat) => activeTurns.hasActiveTurn(chat.id))
        .map((chat) => ({
          chatId: chat.id,
          title: getChatTitle(chat),
          needsUser: chat.turns.slice(-1).some(isAwaitingUser),
          ...(chat.turns.slice(-1).some(isWaitingForOffPeak) && { isScheduled: true }),
        })),
    ),
  ),
} satisfies HandlerTable<Read<keyof ReadServices & keyof StartupServices>>;

export const startupCommands = {
  recordUserChange,
  refreshSettings: defineCommand(emptyInputSchema, ({ settings }: Pick<StartupServices, 'settings'>) =>
    settings.refreshSettings(),
  ),
  applyPendingSettings: defineCommand(emptyInputSchema, ({ settings }: Pick<StartupServices, 'settings'>) =>
    ok(settings.applyPendingSettings()),
  ),
} satisfies HandlerTable<StartupServices>;
