import type { Prompt } from '../../../domain/draft/draft';
import type { Translate } from '../../../domain/i18n';
import type { ToolCall } from '../../../domain/turn/tool-call';
import { listToolCalls, type Turn, type TurnStep } from '../../../domain/turn/turn';
import { describeAttachments } from '../../node/messages';
import { describeFailure, formatSingleLine, replaceControlCharacters } from '../shared/output';
import { renderMarkdown } from './markdown';
import { styles, wrapText } from './style';
import { renderToolCall, type RenderContext } from './tool-call-view';

/** Output of the terminal itself, such as an error or the help. It is not part of the chat. */
export type LocalEntry = Readonly<{ render(width: number): string[] }>;

export type TranscriptEntry = Turn | LocalEntry;

const { bold, dim, red, green, yellow, cyan } = styles;

const maxListedFileCount = 10;

const renderPrompt = (prompt: Prompt, { width, translate }: RenderContext): string[] => {
  const attachments = formatSingleLine(describeAttachments(prompt, translate));
  return [
    '',
    ...wrapText(replaceControlCharacters(prompt.text), width, cyan('> '), bold),
    ...(attachments ? wrapText(attachments, width, '  ', dim) : []),
  ];
};

const renderTurnOutcome = ({ status, failure, changes }: Turn, { width, translate }: RenderContext): string[] => {
  const files = status === 'running' ? [] : (changes?.files ?? []);
  const fileCount = files.length + (changes?.unlisted ?? 0);
  const statusLine = {
    running: '',
    completed: '',
    cancelled: dim(translate({ kind: 'chat.stopped' })),
    interrupted: dim(translate({ kind: 'history.interrupted' })),
    error: red(describeFailure(translate, failure ?? { kind: 'chat.status.error' })),
  }[status];
  const lines = [
    statusLine && statusLine + dim(' · /continue'),
    files.length > 0
      ? dim(`${translate({ kind: 'undo.changedFiles', params: { count: fileCount } })} · /diff · /revert`)
      : '',
    ...files
      .slice(0, maxListedFileCount)
      .map(({ label, added, removed }) => `  ${formatSingleLine(label)} ${green(`+${added}`)} ${red(`-${removed}`)}`),
  ].filter(Boolean);
  return lines.length > 0 ? ['', ...lines.flatMap((line) => wrapText(line, width, '  '))] : [];
};

/** Returns a function that renders entries. Turns and their parts are immutable, so their lines are cached by identity. */
export const createTranscriptRenderer = (translate: Translate) => {
  let context: RenderContext = { width: 0, translate };
  let linesByPart = new WeakMap<object, readonly string[]>();

  const renderCached = <Part extends object>(part: Part, render: (part: Part) => readonly string[]) => {
    const lines = linesByPart.get(part) ?? render(part);
    linesByPart.set(part, lines);
    return lines;
  };

  /** A subagent's call is shown only if it needed a confirmation. */
  const renderCall = (call: ToolCall): string[] => [
    ...(call.status === 'pending' && !call.waiting ? [] : renderToolCall(call, context)),
    ...(call.subagents ?? [])
      .flatMap(listToolCalls)
      .filter(({ request }) => request)
      .flatMap((subagentCall) => renderCached(subagentCall, renderCall)),
  ];

  const renderStep = (step: TurnStep): string[] => {
    const { width } = context;
    switch (step.type) {
      case 'round': {
        const callLines = step.calls.flatMap((call) => renderCached(call, renderCall));
        const textLines = step.text.trim() ? renderMarkdown(step.text, width) : [];
        return [textLines, callLines].flatMap((lines) => (lines.length > 0 ? ['', ...lines] : []));
      }
      case 'guidance':
        return renderPrompt(step.prompt, context);
      case 'notice':
        return ['', ...wrapText(describeFailure(translate, step.message), width, yellow('! '))];
      case 'compaction':
        return ['', ...wrapText(translate({ kind: 'chat.compacted' }), width, '  ', dim)];
      case 'note':
        return [];
    }
  };

  const renderEntry = (entry: TranscriptEntry): string[] =>
    'render' in entry
      ? ['', ...entry.render(context.width)]
      : [
          ...renderPrompt(entry.prompt, context),
          ...entry.steps.flatMap((step) => renderCached(step, renderStep)),
          ...renderTurnOutcome(entry, context),
        ];

  return (entries: readonly TranscriptEntry[], width: number): string[] => {
    if (width !== context.width) [context, linesByPart] = [{ width, translate }, new WeakMap()];
    return entries.flatMap((entry) => renderCached(entry, renderEntry));
  };
};
