import { methods } from '@agentclientprotocol/sdk';
import type * as acp from '@agentclientprotocol/sdk';
import { noop } from 'es-toolkit';
import { err, ok, safeTry } from 'neverthrow';
import type { Chat } from '../../domain/chat/chat';
import { getBindingStatus, needsRebinding } from '../../domain/chat/workspace-binding';
import { fail, failAsync, attachCleanup, type AsyncResult, type Failure } from '../../domain/failure';
import { subscribeToConfirmations } from '../node/confirmations';
import { createNodeHost } from '../node/host';
import { createUnsavedNotice } from '../node/messages';
import { runTurnToEnd } from '../node/turns';
import type { ServerOptions, SessionContext } from './context';
import { createClientDocuments } from './documents';
import { listModes, type ModeId } from './modes';
import { askConsent, createConfirmationPrompter } from './permissions';
import { buildPromptDraft } from './prompt';
import { createUpdatePublisher } from './updates';

type SessionOptions = Readonly<{
  client: acp.AgentContext;
  capabilities: acp.ClientCapabilities;
  sessionId: string;
  rootPath: string;
  listOpenChatIds: () => readonly string[];
}>;

export type Session = Readonly<{
  /** Replays the stored chat to the client. */
  loadChat(): AsyncResult;
  setMcpServers(servers: readonly acp.McpServer[]): AsyncResult;
  getModeState(): AsyncResult<acp.SessionModeState>;
  setMode(modeId: ModeId): AsyncResult;
  publishCommands(): void;
  /** Resolves once the turn has ended and is saved. */
  runPrompt(blocks: readonly acp.ContentBlock[], signal: AbortSignal): AsyncResult<acp.StopReason>;
  cancelPrompt(): void;
  /** Stops the turn, ends the session's processes and saves its chat. */
  dispose(): Promise<void>;
}>;

const toRecord = (entries: readonly acp.EnvVariable[]): Record<string, string> =>
  Object.fromEntries(entries.map(({ name, value }) => [name, value]));

/** An entry in the format of `mcp.json`. */
const toMcpConfig = (server: acp.McpServer): object =>
  'command' in server
    ? { command: server.command, args: server.args, env: toRecord(server.env) }
    : { type: server.type, url: server.url, headers: toRecord(server.headers) };

/** Each session has its own host, so that its mode, consents and unsaved files do not affect another session. */
export const createSession = async (serverOptions: ServerOptions, options: SessionOptions): Promise<Session> => {
  const { client, capabilities, sessionId, rootPath, listOpenChatIds } = options;
  let promptController: AbortController | undefined;
  let promptCompletion: AsyncResult<acp.StopReason> | undefined;
  /** The chat is created by the first prompt. */
  let hasChat = false;
  let isPlanMode = false;
  /** The notices raised outside a prompt, when a client would not display them. */
  const pendingNotices: string[] = [];

  const isPromptActive = (): boolean => promptController !== undefined;
  const host = await createNodeHost({
    rootPath,
    listOpenChatIds,
    dataDirectory: serverOptions.dataDirectory,
    settingOverrides: serverOptions.settingOverrides,
    // A question that is not modal, such as retention's, is unrelated to the prompt and is left to the editor.
    askQuestion: async (question) =>
      promptController && question.style === 'modal'
        ? askConsent(context, question, promptController.signal)
        : undefined,
    adapters: { documents: createClientDocuments({ ...options, capabilities: capabilities.fs ?? {}, isPromptActive }) },
  });
  const { application } = host;
  const { translate } = application.translator;
  const context: SessionContext = {
    ...host,
    client,
    sessionId,
    rootPath,
    translate,
    describeFailure: (failure) => serverOptions.describeFailure(translate, failure),
    sendUpdate: (update) => void client.notify(methods.client.session.update, { sessionId, update }).catch(noop),
  };
  const publisher = createUpdatePublisher(context);

  const readChat = (): AsyncResult<Chat> => application.executeQuery('readChat', { chatId: sessionId });

  const getModeId = (): AsyncResult<ModeId> =>
    application
      .executeQuery('getSettingsState', {})
      .map(({ settings }) => (isPlanMode ? 'plan' : settings.permissionMode));

  /** Approving a plan ends plan mode. */
  const publishChat = async (chat: Chat): Promise<void> => {
    publisher.publishChat(chat);
    if (isPlanMode === (chat.planMode === true)) return;
    isPlanMode = !isPlanMode;
    await getModeId().map((currentModeId) =>
      context.sendUpdate({ sessionUpdate: 'current_mode_update', currentModeId }),
    );
  };

  const runTurn = (blocks: readonly acp.ContentBlock[], signal: AbortSignal): AsyncResult<acp.StopReason> =>
    safeTry<acp.StopReason, Failure>(async function* () {
      pendingNotices.splice(0).forEach(publisher.publishNotice);
      const chatId = hasChat ? sessionId : null;
      const draft = yield* buildPromptDraft(context, chatId, blocks);
      if (signal.aborted) return ok<acp.StopReason>('cancelled');
      const message = { chatId, draft, newChatId: sessionId, planMode: isPlanMode };
      const { chat, turn, saveFailure } = yield* runTurnToEnd(application, sessionId, message, signal);
      publisher.publishTurnCalls(turn);
      await publishChat(chat);
      if (saveFailure) publisher.publishNotice(translate(createUnsavedNotice(saveFailure, translate)));
      if (turn.failure) return err(turn.failure);
      return ok<acp.StopReason>(turn.status === 'completed' ? 'end_turn' : 'cancelled');
    });

  application.events.on('turnStarted', () => (hasChat = true));
  subscribeToConfirmations(application, createConfirmationPrompter(context));
  application.events.on('chatUpdated', ({ chatId }) => {
    if (chatId === sessionId && isPromptActive()) void readChat().map(publishChat);
  });
  application.events.on('noticeRaised', ({ message }) => {
    if (isPromptActive()) publisher.publishNotice(context.describeFailure(message));
    else pendingNotices.push(context.describeFailure(message));
  });
  await application.start();
  await application.waitForRepairs();

  return {
    loadChat: () =>
      readChat().andThen((chat) => {
        if (needsRebinding(getBindingStatus(chat.workspace, host.workspace.getBinding())))
          return fail('turn.otherWorkspace', { workspace: chat.workspace.name });
        [hasChat, isPlanMode] = [true, chat.planMode === true];
        return ok(publisher.replayChat(chat));
      }),
    setMcpServers: (servers) =>
      application.executeCommand('setHostMcpServers', {
        chatId: sessionId,
        mcpServers: Object.fromEntries(servers.map((server) => [server.name, toMcpConfig(server)])),
      }),
    getModeState: () => getModeId().map((currentModeId) => ({ currentModeId, availableModes: listModes(translate) })),
    setMode: (modeId) =>
      safeTry<void, Failure>(async function* () {
        const isPlanRequested = modeId === 'plan';
        if (!isPlanRequested) yield* host.overrideSettings({ permissionMode: modeId });
        if (hasChat && isPlanRequested !== isPlanMode)
          yield* application.executeCommand('setPlanMode', { chatId: sessionId, on: isPlanRequested });
        isPlanMode = isPlanRequested;
        return ok();
      }),
    publishCommands: () =>
      void application.executeCommand('listSlashCommands', {}).map((commands) => {
        const availableCommands = commands
          .filter(({ origin }) => origin !== 'client')
          .map(({ name, description, argumentHint }) => ({
            name,
            description,
            input: argumentHint ? { hint: argumentHint } : null,
          }));
        context.sendUpdate({ sessionUpdate: 'available_commands_update', availableCommands });
      }),
    runPrompt(blocks, requestSignal) {
      if (promptController) return failAsync('turn.busy');
      promptController = new AbortController();
      const signal = AbortSignal.any([promptController.signal, requestSignal]);
      // The protocol requires `cancelled`, not the error that the cancellation caused.
      const outcome = runTurn(blocks, signal).orElse((failure) =>
        signal.aborted ? ok('cancelled' as const) : err(failure),
      );
      const completion = attachCleanup(outcome, () => (promptController = undefined));
      promptCompletion = completion;
      return completion;
    },
    cancelPrompt: () => promptController?.abort(),
    async dispose() {
      promptController?.abort();
      await promptCompletion;
      await application.dispose();
    },
  };
};
