import { ok, safeTry } from 'neverthrow';
import { updateTurn } from '../../domain/chat/chat';
import { activateVersion, type VersionChangeOptions } from '../../domain/chat/versions';
import { fail, attachCleanup, type AsyncResult, type Failure } from '../../domain/failure';
import { listToolCalls, setTurnChanges, type Turn } from '../../domain/turn/turn';
import type { Clock } from '../../ports/clock';
import { getRequestPrefix } from '../agent/request';
import type { ChatRepository } from '../chats/chat-repository';
import type { WritableChat } from '../chats/writable-chat';
import type { SettingsReader } from '../settings/settings-service';
import type { CommandQueue } from '../shared/command-queue';
import { defineCommand } from '../shared/handler';
import { turnInputSchema } from '../shared/ids';
import { computeUpdatedChangeSummary } from '../snapshots/change-summary';
import type { SnapshotReader } from '../snapshots/snapshot-service';
import { listBuiltInTools } from '../tools';
import type { ActiveTurnReader } from '../turns/active-turns';

export type VersionDependencies = Readonly<{ settings: SettingsReader; clock: Clock }>;

export type SummaryDependencies = Readonly<{ snapshotService: SnapshotReader; clock: Clock }>;

export const buildVersionChangeOptions = ({ settings, clock }: VersionDependencies): VersionChangeOptions => ({
  now: clock.getTime(),
  prefixTokens: getRequestPrefix(listBuiltInTools(settings.getSettings())).tokenCount,
});

/** Updates `turn.changes` from the undo journal, which is ahead of it after a crash and for a legacy turn. */
export const refreshChangeSummaries = async (
  dependencies: SummaryDependencies,
  chat: WritableChat,
  turns: readonly Turn[],
): Promise<void> => {
  for (const { id: turnId, changes: storedChanges } of turns.filter((turn) => listToolCalls(turn).length > 0)) {
    const query = { chatId: chat.getChat().id, turnId, entries: storedChanges?.entries };
    const changes = await computeUpdatedChangeSummary(dependencies, query).unwrapOr(null);
    if (!changes?.files.length) continue;
    chat.updateChat((current) => updateTurn(current, turnId, (turn) => setTurnChanges(turn, changes)));
  }
};

type SwitchDependencies = VersionDependencies &
  SummaryDependencies &
  Readonly<{ activeTurns: ActiveTurnReader; chats: ChatRepository; commandQueue: CommandQueue }>;

const activateAndSaveVersion = (dependencies: SwitchDependencies, chat: WritableChat, turnId: string): AsyncResult =>
  safeTry<void, Failure>(async function* () {
    const { activeTurns } = dependencies;
    const { id: chatId, turns } = chat.getChat();
    if (activeTurns.hasActiveTurn(chatId)) return fail('turn.busy');
    await refreshChangeSummaries(
      dependencies,
      chat,
      turns.filter(({ status }) => status === 'interrupted'),
    );
    const switchedChat = activateVersion(chat.getChat(), turnId, buildVersionChangeOptions(dependencies));
    if (!switchedChat) return fail('turn.turnGone');
    if (activeTurns.hasActiveTurn(chatId)) return fail('turn.busy');
    chat.updateChat(() => switchedChat);
    return ok(yield* chat.saveChat());
  });

/** Activates the version that starts with `turnId`. It changes no file. */
export const switchVersion = defineCommand(turnInputSchema, (dependencies: SwitchDependencies, { chatId, turnId }) =>
  dependencies.commandQueue.runSerialized(() =>
    dependencies.chats
      .acquireChat(chatId)
      .andThen((chat) => attachCleanup(activateAndSaveVersion(dependencies, chat, turnId), chat.release)),
  ),
);
