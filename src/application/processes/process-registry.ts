import { errAsync, ok, okAsync, type Result } from 'neverthrow';
import { fail, failAsync, attachCleanup, type AsyncResult, type Failure } from '../../domain/failure';
import type { LocalizedMessage } from '../../domain/i18n';
import { containsCredential } from '../../domain/permission/credentials';
import type { SettingsReader } from '../settings/settings-service';
import { createId } from '../shared/create-id';
import type { TurnContext } from '../turns/turn-context';
import {
  startBackgroundProcess,
  type BackgroundProcess,
  type ProcessDependencies,
  type ProcessLaunch,
  type ProcessStatus,
} from './background-process';
import { createEndedSessionStore, type EndedSession, type EndedSessionDependencies } from './ended-sessions';
import { findEndNotice } from './process-end';

export type { BackgroundProcess };

// These two limits apply to one turn.
const maxConcurrentProcessCount = 3;
const maxStartCount = 8;
// These two apply to the window.
const maxKeptProcessCount = 10;
const maxEndedProcessCount = 10;

type Dependencies = ProcessDependencies &
  EndedSessionDependencies &
  Readonly<{ settings: Pick<SettingsReader, 'getSettings'> }>;

export type RestartableSession = Omit<EndedSession, 'endNotice'>;

type LaunchPreparer = (session: RestartableSession) => AsyncResult<Pick<ProcessLaunch, 'options' | 'masks'>>;

export type TurnProcesses = Readonly<{
  /** Set if the turn may not start another process. */
  findLimitFailure(keepAlive: boolean): Failure | undefined;
  startProcess(launch: Omit<ProcessLaunch, 'id' | 'chatId' | 'turnId'>): AsyncResult<BackgroundProcess>;
  /** Stops the turn's processes, except the kept ones. */
  dispose(): Promise<void>;
}>;

/** A process that runs, or that has ended with an `endNotice` that the user has not dismissed. */
type SessionSummary = Readonly<{
  sessionId: string;
  chatId: string;
  commandLine: string;
  status: ProcessStatus;
  address?: string;
  /** No program outside its sandbox can connect to it, so it has no `address`. */
  isUnreachable?: boolean;
  endNotice?: LocalizedMessage;
}>;

export type ProcessReader = Readonly<{
  /** Of all chats, oldest first. */
  listSessions(): SessionSummary[];
  /** The chat's processes, the recently ended ones included. */
  listProcesses(chatId: string): Pick<BackgroundProcess, 'id' | 'commandLine' | 'getStatus' | 'getEnd' | 'exited'>[];
  /** Whether a tool result has told the model that the process has ended. */
  isEndReported(processId: string): boolean;
  getDisplayedOutput(chatId: string, processId: string): Result<string, Failure>;
}>;

/** The background processes of all chats in this window. */
export type ProcessRegistry = ProcessReader &
  Readonly<{
    findProcess(chatId: string, processId: string): Result<BackgroundProcess, Failure>;
    beginTurn(turn: TurnContext): TurnProcesses;
    /** Starts an ended process again under the same id, as a kept one. Undefined if it is already running. */
    restartProcess(
      chatId: string,
      processId: string,
      prepareLaunch: LaunchPreparer,
    ): AsyncResult<BackgroundProcess | undefined>;
    markEndReported(processId: string): void;
    dismissEndNotice(chatId: string, processId: string): void;
    /** Stops every process, without waiting for it to exit. Resolves once the notices are stored for the next window. */
    dispose(): Promise<void>;
  }>;

type Entry = { readonly process: BackgroundProcess; isEndReported?: boolean; isDismissed?: boolean };

const isActive = (process: BackgroundProcess): boolean => process.getStatus() !== 'ended';

const summarizeEntry = ({ process, isDismissed }: Entry): SessionSummary[] => {
  const { id: sessionId, chatId, commandLine } = process;
  const end = process.getEnd();
  const endNotice = end && !isDismissed ? findEndNotice(end) : undefined;
  if (end && !endNotice) return [];
  const reachability = process.launch.options.sandbox?.policy.isLoopbackIsolated
    ? { isUnreachable: true }
    : { address: process.getAddress() };
  return [{ sessionId, chatId, commandLine, status: process.getStatus(), ...reachability, endNotice }];
};

const toRestartableSession = ({ id, chatId, launch: { turnId, options } }: BackgroundProcess): RestartableSession => ({
  sessionId: id,
  chatId,
  turnId,
  commandLine: options.line,
  cwd: options.cwd,
  isSandboxed: options.sandbox !== undefined,
});

/** What the next window shows for `entry`. A command line with a secret is not stored. */
const listSessionsToStore = (entry: Entry): EndedSession[] => {
  const { process } = entry;
  const session = toRestartableSession(process);
  const endNotice =
    process.getStatus() === 'kept'
      ? ({ kind: 'sessions.stoppedWithWindow' } as const)
      : summarizeEntry(entry)[0]?.endNotice;
  const hasSecret = session.commandLine !== process.commandLine || containsCredential(session.commandLine);
  return endNotice && !hasSecret ? [{ ...session, endNotice }] : [];
};

export const createProcessRegistry = (dependencies: Dependencies): ProcessRegistry => {
  const { events, settings } = dependencies;
  const endedSessions = createEndedSessionStore(dependencies);
  const entriesById = new Map<string, Entry>();
  const chatIdsByRestartingId = new Map<string, string>();
  let isDisposed = false;
  const listAllProcesses = (): BackgroundProcess[] => [...entriesById.values()].map(({ process }) => process);
  const listProcesses = (chatId: string): BackgroundProcess[] =>
    listAllProcesses().filter((process) => process.chatId === chatId);

  const updateEntry = (processId: string, flags: Omit<Entry, 'process'>): void =>
    void Object.assign(entriesById.get(processId) ?? {}, flags);

  const findProcess: ProcessRegistry['findProcess'] = (chatId, processId) => {
    const process = entriesById.get(processId)?.process;
    return process?.chatId === chatId ? ok(process) : fail('commands.noSession', { id: processId });
  };

  const addProcess = (process: BackgroundProcess): void => {
    const endedProcesses = listAllProcesses().filter((other) => !isActive(other));
    for (const { id, chatId, commandLine } of endedProcesses)
      if (chatId === process.chatId && commandLine === process.commandLine) updateEntry(id, { isDismissed: true });
    for (const { id } of endedProcesses.slice(0, -maxEndedProcessCount)) entriesById.delete(id);
    entriesById.set(process.id, { process });
    void endedSessions.removeSessions(
      ({ chatId, commandLine }) => chatId === process.chatId && commandLine === process.commandLine,
    );
  };

  const findKeptLimitFailure = (): Failure | undefined =>
    listAllProcesses().filter((process) => process.getStatus() === 'kept').length >= maxKeptProcessCount
      ? { kind: 'sessions.tooManyKept', params: { limit: maxKeptProcessCount } }
      : undefined;

  const unsubscribe = events.on('chatDeleted', ({ chatId }) => {
    void endedSessions.removeSessions((session) => session.chatId === chatId);
    for (const [id, ownerId] of chatIdsByRestartingId) if (ownerId === chatId) chatIdsByRestartingId.delete(id);
    for (const process of listProcesses(chatId)) {
      updateEntry(process.id, { isDismissed: true });
      void process.stop('chatDeleted').then(() => entriesById.delete(process.id));
    }
  });

  const findEndedSession = (chatId: string, processId: string): EndedSession | undefined =>
    endedSessions.listSessions().find((session) => session.chatId === chatId && session.sessionId === processId);

  const restartProcess: ProcessRegistry['restartProcess'] = (chatId, id, prepareLaunch) => {
    const endedProcess = findProcess(chatId, id).unwrapOr(undefined);
    if ((endedProcess && isActive(endedProcess)) || chatIdsByRestartingId.has(id)) return okAsync(undefined);
    const session = endedProcess ? toRestartableSession(endedProcess) : findEndedSession(chatId, id);
    if (!session) return failAsync('commands.noSession', { id });
    const failure = findKeptLimitFailure();
    if (failure) return errAsync(failure);
    chatIdsByRestartingId.set(id, chatId);
    const started = prepareLaunch(session).andThen((launch) =>
      startBackgroundProcess(
        dependencies,
        { ...launch, id, chatId, turnId: session.turnId, keepAlive: true },
        (process) => {
          // The window may have closed, or the chat been deleted, while the shell was starting.
          if (isDisposed || !chatIdsByRestartingId.has(id)) void process.stop('shutdown');
          else addProcess(process);
        },
      ),
    );
    return attachCleanup(started, async () => void chatIdsByRestartingId.delete(id));
  };

  const beginTurn = ({ chatId, turnId }: TurnContext): TurnProcesses => {
    const startedProcesses: BackgroundProcess[] = [];
    const findLimitFailure = (keepAlive: boolean): Failure | undefined => {
      if (startedProcesses.length >= maxStartCount)
        return { kind: 'commands.tooManyStarts', params: { limit: maxStartCount } };
      const activeIds = startedProcesses.filter(isActive).map(({ id }) => id);
      if (activeIds.length < maxConcurrentProcessCount) return keepAlive ? findKeptLimitFailure() : undefined;
      return {
        kind: 'commands.tooManySessions',
        params: { limit: maxConcurrentProcessCount, ids: activeIds.join(', ') },
      };
    };
    return {
      findLimitFailure,
      startProcess(launch) {
        const failure = findLimitFailure(launch.keepAlive);
        if (failure) return errAsync(failure);
        return startBackgroundProcess(
          dependencies,
          { ...launch, id: createId().slice(0, 8), chatId, turnId },
          (process) => {
            addProcess(process);
            startedProcesses.push(process);
            if (isDisposed) void process.stop('shutdown');
          },
        );
      },
      async dispose() {
        const processesToStop = startedProcesses.filter((process) => process.getStatus() === 'running');
        await Promise.all(processesToStop.map((process) => process.stop('turnEnded')));
      },
    };
  };

  return {
    beginTurn,
    findProcess,
    listProcesses,
    restartProcess,
    listSessions: () => [
      ...endedSessions
        .listSessions()
        .filter(({ sessionId }) => !entriesById.has(sessionId))
        .map(({ sessionId, chatId, commandLine, endNotice }) => ({
          sessionId,
          chatId,
          commandLine,
          endNotice,
          status: 'ended' as const,
        })),
      ...[...entriesById.values()].flatMap(summarizeEntry),
    ],
    getDisplayedOutput: (chatId, processId) =>
      findProcess(chatId, processId).map((process) => process.getDisplayedOutput()),
    isEndReported: (processId) => entriesById.get(processId)?.isEndReported === true,
    markEndReported: (processId) => updateEntry(processId, { isEndReported: true }),
    dismissEndNotice(chatId, processId) {
      // A restart that has already replaced the ended process must keep its own notice.
      if (findProcess(chatId, processId).map(isActive).unwrapOr(false)) return;
      void endedSessions.removeSessions((session) => session.chatId === chatId && session.sessionId === processId);
      updateEntry(processId, { isDismissed: true });
      events.emit('processUpdated', { chatId });
    },
    async dispose() {
      const isStored = !isDisposed && settings.getSettings().historyEnabled;
      const sessions = isStored
        ? [...entriesById.values()].filter(({ isDismissed }) => !isDismissed).flatMap(listSessionsToStore)
        : [];
      isDisposed = true;
      unsubscribe();
      for (const process of listAllProcesses()) void process.stop('shutdown');
      await endedSessions.addSessions(sessions);
    },
  };
};
