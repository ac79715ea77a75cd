import { z } from 'zod';
import { isMessageKey, type LocalizedMessage } from '../../domain/i18n';
import type { Preferences } from '../../ports/preferences';
import type { Workspace } from '../../ports/workspace';

const maxSessionCount = 10;

const endedSessionSchema = z.object({
  sessionId: z.string(),
  chatId: z.string(),
  turnId: z.string(),
  commandLine: z.string(),
  cwd: z.string(),
  isSandboxed: z.boolean(),
  endNotice: z.custom<LocalizedMessage>((message) => isMessageKey((message as { kind?: string } | null)?.kind ?? '')),
});

export type EndedSession = Readonly<z.infer<typeof endedSessionSchema>>;

/** The workspace's sessions that a closed window left with a notice, so that the next window can start them again. */
type EndedSessionStore = Readonly<{
  listSessions(): readonly EndedSession[];
  addSessions(sessions: readonly EndedSession[]): Promise<void>;
  removeSessions(isRemoved: (session: EndedSession) => boolean): Promise<void>;
}>;

export type EndedSessionDependencies = Readonly<{ preferences: Preferences; workspace: Pick<Workspace, 'getBinding'> }>;

export const createEndedSessionStore = ({ preferences, workspace }: EndedSessionDependencies): EndedSessionStore => {
  const getKey = (): string => `endedSessions ${workspace.getBinding().uri}`;
  const listSessions = (): EndedSession[] => {
    const storedValue = preferences.get(getKey());
    return storedValue === undefined ? [] : (z.array(endedSessionSchema).safeParse(storedValue).data ?? []);
  };
  const writeSessions = (sessions: readonly EndedSession[]): Promise<void> =>
    preferences.set(getKey(), sessions.length > 0 ? sessions.slice(-maxSessionCount) : undefined);
  return {
    listSessions,
    async addSessions(sessions) {
      if (sessions.length > 0) await writeSessions([...listSessions(), ...sessions]);
    },
    async removeSessions(isRemoved) {
      const sessions = listSessions();
      if (sessions.some(isRemoved)) await writeSessions(sessions.filter((session) => !isRemoved(session)));
    },
  };
};
