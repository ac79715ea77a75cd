import type { ChatStatus, ChatSummary } from '../../domain/chat/summary';
import type { MessageKey, Translate } from '../../domain/i18n';
import { formatShortId, listChats } from '../node/chats';
import { exitCodes, type CommandRunner } from './shared/options';
import { formatSingleLine, writeDiagnostic, writeOutput } from './shared/output';
import { runSubcommand } from './shared/run-with-host';

const statusKinds: Partial<Record<ChatStatus, MessageKey>> = {
  running: 'history.running',
  waiting: 'history.needsUser',
  failed: 'history.failed',
  interrupted: 'history.interrupted',
};

/** `YYYY-MM-DD HH:MM` in the local time zone. */
const formatTime = (time: number): string =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');

/** A terminal gets a short id and the excerpt on its own line. A pipe gets one line of tab-separated fields. */
const formatChat = (chat: ChatSummary, showsWorkspace: boolean, translate: Translate): string => {
  const statusKind = statusKinds[chat.status];
  const title = chat.title || translate({ kind: 'history.untitled' });
  const fields = [
    formatTime(chat.updatedAt),
    ...(showsWorkspace ? [chat.workspaceName] : []),
    statusKind ? `${title} (${translate({ kind: statusKind })})` : title,
  ].map(formatSingleLine);
  const excerpts = chat.match ? [formatSingleLine(chat.match.excerpt)] : [];
  return process.stdout.isTTY
    ? [[formatShortId(chat.id), ...fields].join('  '), ...excerpts].join('\n    ')
    : [chat.id, ...fields, ...excerpts].join('\t');
};

const buildChatRecord = ({ id, title, updatedAt, workspaceUri, status, match }: ChatSummary): object => ({
  session_id: id,
  title,
  updated_at: new Date(updatedAt).toISOString(),
  workspace: workspaceUri,
  status,
  excerpt: match?.excerpt,
});

/** `deepseek-agent history`: lists the chats that contain the search term, newest first. */
export const runHistory: CommandRunner = (invocation) =>
  runSubcommand(invocation, {}, ({ application, workspace }) => {
    const { options, text } = invocation;
    const { translate } = application.translator;
    const filter = { search: text || undefined, workspaceUri: options.all ? undefined : workspace.getBinding().uri };
    return listChats(application, filter).map((chats) => {
      if (options['output-format'] === 'json') writeOutput(JSON.stringify(chats.map(buildChatRecord)));
      else if (options['output-format'] === 'stream-json')
        for (const chat of chats) writeOutput(JSON.stringify(buildChatRecord(chat)));
      else if (chats.length > 0)
        writeOutput(chats.map((chat) => formatChat(chat, options.all === true, translate)).join('\n'));
      else if (options.all) writeDiagnostic(translate({ kind: text ? 'history.noMatch' : 'history.empty' }));
      else writeDiagnostic(translate({ kind: 'terminal.noMatchHere' }));
      return exitCodes.done;
    });
  });
