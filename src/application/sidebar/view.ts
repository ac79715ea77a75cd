import { ok, safeTry } from 'neverthrow';
import { getChatTitle, type QueuedPrompt, type TaskItem } from '../../domain/chat/chat';
import type { VersionIndex } from '../../domain/chat/versions';
import { getBindingStatus, type BindingStatus, type WorkspaceBinding } from '../../domain/chat/workspace-binding';
import type { AsyncResult, Failure } from '../../domain/failure';
import type { LocalizedMessage } from '../../domain/i18n';
import type { Language } from '../../domain/i18n/language';
import { getMessageTemplates, type MessageTemplates } from '../../domain/i18n/templates';
import type { SettingsProblem } from '../../domain/settings/resolve-settings';
import type { Settings } from '../../domain/settings/settings';
import type { Turn } from '../../domain/turn/turn';
import type { Usage } from '../../domain/usage/usage';
import type { ChatPage } from '../../ports/chat-index';
import type { Application, QueryOutput } from '../protocol';
import type { ChatPageCache } from './chat-page-cache';
import type { Revisions, Screen, SidebarState } from './state/sidebar-state';

export type ChatView = Readonly<{
  id: string;
  title: string;
  /** The visible turns, oldest first. `turns` is keyed by id, so that a patch's path identifies its turn. */
  turnIds: readonly string[];
  turns: Readonly<Record<string, Turn>>;
  earlierTurns: number;
  versions?: VersionIndex;
  queue: readonly QueuedPrompt[];
  /** This window is running a turn of the chat. If false, a running turn belongs to another window. */
  isBusy: boolean;
  usage: Usage;
  /** `limit` is the context window minus the tokens reserved for the reply. */
  context: Readonly<{ tokens: number; limit: number }>;
  tasks: readonly TaskItem[];
  promptEdits?: ChatPage['head']['promptEdits'];
  bindingStatus: BindingStatus;
  workspaceName: string;
  usesWorktree?: boolean;
  damage?: LocalizedMessage;
  /** The failure of the last save. */
  saveFailure?: Failure;
}>;

export type SidebarView = Readonly<{
  screen: Screen;
  language: Language;
  templates: MessageTemplates;
  settings: Settings;
  settingsProblems: readonly SettingsProblem[];
  /** A problem in the settings files blocks requests. */
  isSendingBlocked: boolean;
  modelLimits: QueryOutput<'getSettingsState'>['modelLimits'];
  key: QueryOutput<'getApiKeyState'>;
  workspace: Readonly<{ uri: string; name: string; rootCount: number; isTrusted: boolean }>;
  /** Null is the new chat. */
  chatId: string | null;
  /** Holds only the chat `chatId`, and is empty if reading it failed with `chatFailure`. */
  chats: Readonly<Record<string, ChatView>>;
  chatFailure?: Failure;
  /** The turn to scroll to, after a search. */
  revealTurnId?: string;
  planMode: boolean;
  isNewChatInWorktree: boolean;
  /** The chats that have an active turn in this window. */
  activeChats: readonly Readonly<{ chatId: string; title: string; needsUser: boolean; isScheduled?: boolean }>[];
  /** The background processes of all chats. */
  sessions: Readonly<QueryOutput<'listSessions'>>;
  revisions: Revisions;
}>;

type Dependencies = Readonly<{ application: Application; state: SidebarState; pageCache: ChatPageCache }>;

const buildChatView = (
  { head: metadata, turns, ...page }: ChatPage,
  runtime: QueryOutput<'getChatRuntime'>,
  binding: WorkspaceBinding,
  maxContextTokens: number,
): ChatView => ({
  ...page,
  id: metadata.id,
  title: getChatTitle(metadata),
  turnIds: turns.map((turn) => turn.id),
  turns: Object.fromEntries(turns.map((turn) => [turn.id, turn])),
  isBusy: runtime.isBusy,
  context: { tokens: metadata.contextTokens ?? 0, limit: maxContextTokens },
  tasks: metadata.tasks ?? [],
  promptEdits: metadata.promptEdits,
  bindingStatus: getBindingStatus(metadata.workspace, binding),
  workspaceName: metadata.workspace.name,
  usesWorktree: metadata.usesWorktree,
  damage: metadata.damage,
  saveFailure: runtime.saveFailure,
});

const readVisibleChat = ({ application, pageCache }: Dependencies, chatId: string) =>
  application.executeQuery('getChatRuntime', { chatId }).andThen(({ isOpen }) => {
    // Query the runtime again in the same tick as the page. A turn that started since the first query would otherwise
    // be shown as running with `isBusy` false, which means that it belongs to another window.
    const pendingRuntime = application.executeQuery('getChatRuntime', { chatId });
    const pendingPage = pageCache.readPage(chatId, isOpen);
    return pendingRuntime.map(async (runtime) => ({ runtime, page: await pendingPage }));
  });

/** Builds the data that is pushed to the webview. It uses only start-up queries, so it loads no handler bundle. */
export const buildSidebarView = (dependencies: Dependencies): AsyncResult<SidebarView> =>
  safeTry(async function* () {
    const { application, state } = dependencies;
    const key = yield* application.executeQuery('getApiKeyState', {});
    const revisions = state.getRevisions();
    const { screen, chatId, revealTurnId, isNewChatInPlanMode, isNewChatInWorktree = false } = state.getNavigation();
    const chat = chatId === null ? undefined : yield* readVisibleChat(dependencies, chatId);
    const page = chat?.page.unwrapOr(undefined);
    const { binding, isTrusted } = yield* application.executeQuery('getWorkspaceState', {});
    const { maxContextTokens, ...settingsState } = yield* application.executeQuery('getSettingsState', {});
    const language = application.translator.getLanguage();
    return ok({
      screen,
      language,
      templates: getMessageTemplates(language),
      ...settingsState,
      key,
      workspace: { uri: binding.uri, name: binding.name, rootCount: binding.folders.length, isTrusted },
      chatId,
      chats: chat && page ? { [page.head.id]: buildChatView(page, chat.runtime, binding, maxContextTokens) } : {},
      chatFailure: chat?.page.isErr() ? chat.page.error : undefined,
      revealTurnId,
      planMode: (page ? page.head.planMode : isNewChatInPlanMode) ?? false,
      isNewChatInWorktree,
      activeChats: yield* application.executeQuery('listActiveChats', {}),
      sessions: yield* application.executeQuery('listSessions', {}),
      revisions,
    });
  });
