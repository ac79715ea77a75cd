import { resolve } from 'node:path';
import type * as acp from '@agentclientprotocol/sdk';
import { uniq } from 'es-toolkit';
import { groupDiffLines } from '../../domain/patch/diff-line-groups';
import { escapeInvisibleCharacters } from '../../domain/text/invisible-characters';
import { parseJson } from '../../domain/text/parse-json';
import { truncateMiddle } from '../../domain/text/truncate';
import { getEffectiveArguments, type ToolCall } from '../../domain/turn/tool-call';
import { getCallTarget } from '../../domain/turn/tool-call-display';
import { formatCallTitle } from '../node/messages';
import type { SessionContext } from './context';

const maxOutputLength = 20_000;
const maxTargetLength = 300;

const toolNamesByKind: Partial<Record<acp.ToolKind, readonly string[]>> = {
  read: ['read_file', 'read_instruction', 'read_mcp_resource', 'list_directory', 'list_workspace'],
  edit: ['create_file', 'edit_file', 'apply_patch', 'edit_notebook', 'update_memory', 'revert_workspace'],
  delete: ['delete_path'],
  move: ['move_path'],
  search: ['search_content', 'find_files'],
  execute: ['run_terminal_command', 'application_session'],
  think: ['update_tasks', 'delegate'],
  fetch: ['search_web', 'read_web', 'browser'],
  switch_mode: ['propose_plan'],
};

const getToolKind = (name: string): acp.ToolKind =>
  (Object.keys(toolNamesByKind) as acp.ToolKind[]).find((kind) => toolNamesByKind[kind]?.includes(name)) ?? 'other';

const protocolStatuses: Readonly<Record<ToolCall['status'], acp.ToolCallStatus>> = {
  pending: 'pending',
  awaiting_confirmation: 'pending',
  running: 'in_progress',
  completed: 'completed',
  error: 'failed',
  rejected: 'failed',
  cancelled: 'failed',
};

const createTextContent = (text: string): acp.ToolCallContent => ({
  type: 'content',
  content: { type: 'text', text },
});

/** Clients render text as Markdown, so outside text goes in a fence that it cannot close. */
export const createCodeContent = (text: string): acp.ToolCallContent => {
  const fenceLength = (text.match(/`{3,}/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), 3);
  const fence = '`'.repeat(fenceLength);
  return createTextContent(`${fence}\n${text.trimEnd()}\n${fence}`);
};

/** The absolute path of one of the call's display paths. */
export const resolveDisplayPath = ({ preview }: ToolCall, rootPath: string, displayPath: string): string =>
  preview?.touches?.find(({ place }) => place.label === displayPath)?.place.path ?? resolve(rootPath, displayPath);

/** One diff for each hunk of the call's preview, since a chat does not store whole files. */
export const listHunkDiffs = (call: ToolCall, rootPath: string): acp.ToolCallContent[] => {
  const hunks: { type: 'diff'; path: string; oldText: string | null; newText: string }[] = [];
  let [path, isNewFile] = ['', false];
  for (const { kind, text } of groupDiffLines(call.preview?.diff ?? '')) {
    const hunk = hunks.at(-1);
    if (kind === 'file') {
      // A line that starts with a backslash is a marker, such as "No newline at end of file".
      const headerLines = text.split('\n').filter((line) => !line.startsWith('\\'));
      const pathLine = headerLines.findLast((line) => line !== '+++ /dev/null');
      if (!pathLine) continue;
      path = resolveDisplayPath(call, rootPath, pathLine.replace(/^(---|\+\+\+) /, ''));
      isNewFile = headerLines.at(-2) === '--- /dev/null';
    } else if (kind === 'hunk') hunks.push({ type: 'diff', path, oldText: isNewFile ? null : '', newText: '' });
    else if (hunk) {
      const content = `${text.replace(/(^|\n)[ +-]/g, '$1')}\n`;
      if (kind !== 'added') hunk.oldText = (hunk.oldText ?? '') + content;
      if (kind !== 'removed') hunk.newText += content;
    }
  }
  return hunks;
};

const listContent = (context: SessionContext, call: ToolCall): acp.ToolCallContent[] => {
  const { request, status, failure, waiting, notice } = call;
  const diffs = protocolStatuses[status] === 'failed' ? [] : listHunkDiffs(call, context.rootPath);
  const requestText = request?.type === 'plan' ? request.markdown : request?.type === 'question' && request.text;
  const output = diffs.length === 0 && !failure && !requestText && (call.progress ?? call.result);
  const messages = [failure, waiting, notice].flatMap((message) => (message ? [context.describeFailure(message)] : []));
  return [
    ...(requestText ? [createTextContent(requestText)] : []),
    ...diffs,
    ...(output ? [createCodeContent(truncateMiddle(output, maxOutputLength))] : []),
    ...messages.map(createCodeContent),
  ];
};

/** The id includes `turnId`, since some providers repeat their call ids in every turn. */
export const buildToolCall = (context: SessionContext, turnId: string, call: ToolCall): acp.ToolCall => {
  const name = formatCallTitle(call, context.translate);
  const target = truncateMiddle(getCallTarget(call), maxTargetLength).replace(/\s+/g, ' ');
  return {
    toolCallId: `${turnId}:${call.id}`,
    title: escapeInvisibleCharacters([name, target].filter(Boolean).join(': ')),
    name: call.name,
    kind: getToolKind(call.name),
    status: protocolStatuses[call.status],
    content: listContent(context, call),
    locations: uniq((call.preview?.touches ?? []).map(({ place }) => place.path)).map((path) => ({ path })),
    rawInput: parseJson(getEffectiveArguments(call)),
  };
};
