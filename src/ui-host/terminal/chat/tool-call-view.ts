import type { TaskItem } from '../../../domain/chat/chat';
import type { Translate } from '../../../domain/i18n';
import { groupDiffLines } from '../../../domain/patch/diff-line-groups';
import { escapeInvisibleCharacters } from '../../../domain/text/invisible-characters';
import { parseJson } from '../../../domain/text/parse-json';
import { takeEnd } from '../../../domain/text/truncate';
import { findUserReply, getCallDisplayStatus } from '../../../domain/turn/call-outcome';
import { getEffectiveArguments, type ToolCall } from '../../../domain/turn/tool-call';
import { getCallTarget } from '../../../domain/turn/tool-call-display';
import { listApprovalNotes } from '../../node/confirmations';
import { formatCallTitle } from '../../node/messages';
import { describeFailure, formatSingleLine, replaceControlCharacters } from '../shared/output';
import { renderMarkdown } from './markdown';
import { styles, wrapText, type Style } from './style';

export type RenderContext = Readonly<{ width: number; translate: Translate }>;

const { plain, bold, dim, red, green, yellow, cyan } = styles;

const indentation = '  ';
/** For a call that needed no confirmation. */
const maxUnconfirmedDiffLineCount = 40;
const maxOutputLineCount = 5;
const maxOutputLength = 600;

const stylesByDiffKind = { file: bold, hunk: dim, added: green, removed: red, context: plain };

const markersByStatus: Readonly<Record<ReturnType<typeof getCallDisplayStatus>, string>> = {
  pending: dim('•'),
  awaiting_confirmation: yellow('?'),
  running: cyan('•'),
  completed: green('✓'),
  inconclusive: yellow('•'),
  error: red('✗'),
  rejected: dim('✗'),
  cancelled: dim('✗'),
};

const appearancesByTaskStatus = {
  pending: { marker: '[ ]', style: plain },
  in_progress: { marker: '[>]', style: cyan },
  done: { marker: '[x]', style: dim },
};

/** Omits the file header if it repeats `target`. */
export const renderDiff = (diff: string, width: number, target = ''): string[] =>
  groupDiffLines(diff)
    .filter(({ text }, index) => index > 0 || ![target, `--- /dev/null\n+++ ${target}`].includes(text))
    .flatMap(({ kind, text }) => wrapText(escapeInvisibleCharacters(text), width, indentation, stylesByDiffKind[kind]));

const renderNote = (text: string | undefined, width: number, style: Style = dim): string[] =>
  text ? wrapText(replaceControlCharacters(text), width, indentation, style) : [];

/** A title such as "Clicked Add" replaces the target, unless the user must approve that target. */
const getDisplayedTarget = (call: ToolCall): string => {
  const showsTarget = call.request ? call.request.type === 'permission' : !call.preview?.title;
  return showsTarget ? (call.preview?.command?.line ?? getCallTarget(call)) : '';
};

const renderTasks = (call: ToolCall, width: number): string[] => {
  if (call.name !== 'update_tasks' || call.status !== 'completed') return [];
  const { tasks } = Object(parseJson(getEffectiveArguments(call))) as { tasks?: readonly TaskItem[] };
  return (tasks ?? []).flatMap(({ text, status }) => {
    const { marker, style } = appearancesByTaskStatus[status];
    return wrapText(formatSingleLine(text), width, `${indentation}${style(marker)} `, style);
  });
};

/** Omits the first line of a result that has an exit code: it repeats that code and the directory for the model. */
const getCommandOutput = ({ progress, result = '', detail }: ToolCall): string =>
  progress ?? (detail?.type === 'command' && detail.exitCode !== null ? result.replace(/.*\n?/, '') : result);

/** What the user approves, beyond the title. It stays after the answer, so that earlier lines never change. */
const renderRequest = (call: ToolCall, { width, translate }: RenderContext): string[] => {
  const { request } = call;
  if (!request) return [];
  if (request.type !== 'permission')
    return renderMarkdown(request.type === 'plan' ? request.markdown : request.text, width);
  return listApprovalNotes(call, translate).flatMap((note) => renderNote(note, width, plain));
};

const renderChange = ({ preview, request }: ToolCall, { width, translate }: RenderContext): string[] => {
  const lines = preview?.diff ? renderDiff(preview.diff, width, preview.target) : [];
  const count = request ? 0 : lines.length - maxUnconfirmedDiffLineCount;
  return count > 0
    ? [
        ...lines.slice(0, maxUnconfirmedDiffLineCount),
        ...renderNote(translate({ kind: 'terminal.chat.moreLines', params: { count } }), width),
      ]
    : lines;
};

const renderOutcome = (call: ToolCall, { width, translate }: RenderContext): string[] => {
  const { status, preview, failure, waiting, notice, detail } = call;
  const code = detail?.type === 'command' ? detail.exitCode : 0;
  const hasRun = status === 'running' || status === 'completed';
  const output = preview?.command && hasRun ? takeEnd(getCommandOutput(call).trimEnd(), maxOutputLength) : '';
  const endKind =
    status === 'rejected' ? 'chat.status.rejected' : status === 'cancelled' ? 'chat.status.cancelled' : undefined;
  return [
    ...renderNote(output.split('\n').slice(-maxOutputLineCount).join('\n'), width),
    ...renderNote(code ? translate({ kind: 'evidence.exit', params: { code } }) : undefined, width, red),
    ...renderNote(endKind && translate({ kind: endKind }), width),
    ...renderNote(findUserReply(call), width, cyan),
    ...renderNote(failure && describeFailure(translate, failure), width, red),
    ...[waiting, notice].flatMap((message) => renderNote(message && translate(message), width, yellow)),
  ];
};

/**
 * A title that has a diff or a request below it may have scrolled away, where a change forces a redraw of the whole
 * screen. Its marker is therefore fixed, and the outcome is shown below.
 */
export const renderToolCall = (call: ToolCall, context: RenderContext): string[] => {
  const details = [...renderRequest(call, context), ...renderChange(call, context)];
  const statusMarker = markersByStatus[getCallDisplayStatus(call)];
  const title = [
    bold(escapeInvisibleCharacters(formatCallTitle(call, context.translate))),
    escapeInvisibleCharacters(getDisplayedTarget(call)),
  ].join(' ');
  const isDone = details.length > 0 && call.status === 'completed' && !call.preview?.command;
  return [
    ...wrapText(title, context.width, `${details.length > 0 ? dim('•') : statusMarker} `),
    ...details,
    ...renderTasks(call, context.width),
    ...renderOutcome(call, context),
    ...(isDone ? [`${indentation}${statusMarker} ${dim(context.translate({ kind: 'chat.status.completed' }))}`] : []),
  ];
};
