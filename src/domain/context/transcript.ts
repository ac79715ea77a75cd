import type { Image, Prompt, Reference } from '../draft/draft';
import { wrapInTag } from '../text/wrap-in-tag';
import { notStartedResult } from '../turn/tool-call';
import type { Compaction, ModelNote, Round, Turn } from '../turn/turn';
import type { MessageContent, ModelMessage, ContentPart } from './model-message';

type UserEntry = Readonly<{ type: 'prompt' | 'guidance'; id: string; prompt: Prompt }>;

/** One unit of the model's context. Compaction splits only between entries. */
export type TranscriptEntry = UserEntry | ModelNote | Round | Compaction;

const hasContent = (round: Round): boolean => round.text !== '' || round.calls.length > 0;

const listTurnEntries = (turn: Turn): TranscriptEntry[] => {
  const { id, prompt, replayAs } = turn;
  const steps = turn.steps.filter((step) => step.type !== 'notice');
  if (!replayAs) return [...turn.preface, { type: 'prompt', id, prompt }, ...steps];
  return [
    { type: 'prompt', id, prompt: { ...prompt, text: replayAs.prompt, references: [] } },
    { type: 'round', id: `${id}:answer`, reasoning: '', text: replayAs.answer, calls: [] },
    ...steps.filter((step) => step.type !== 'round'),
  ];
};

export const listTranscriptEntries = (turns: readonly Turn[]): TranscriptEntry[] =>
  turns.flatMap((turn) => (turn.dropped ? [] : listTurnEntries(turn)));

/** Returns `keepFrom`, or if that entry's turn has been dropped, the id of the next entry that is not dropped. */
const findFirstRetainedId = (turns: readonly Turn[], { keepFrom }: Compaction): string | undefined => {
  const droppedTurnIndex = turns.findIndex(
    (turn) => turn.dropped && listTurnEntries(turn).some(({ id }) => id === keepFrom),
  );
  return droppedTurnIndex < 0 ? keepFrom : listTranscriptEntries(turns.slice(droppedTurnIndex))[0]?.id;
};

/** The entries of the next request: the latest summary, then every entry that it does not cover. */
export const buildModelContext = (turns: readonly Turn[]): TranscriptEntry[] => {
  const entries = listTranscriptEntries(turns);
  const summaryIndex = entries.findLastIndex((entry) => entry.type === 'compaction');
  const summary = entries[summaryIndex];
  const isSent = (entry: TranscriptEntry): boolean =>
    entry.type === 'round' ? hasContent(entry) : entry.type !== 'compaction';
  if (summary?.type !== 'compaction') return entries.filter(isSent);
  const firstRetainedId = findFirstRetainedId(turns, summary);
  const firstRetainedIndex = entries.findIndex((entry) => entry.id === firstRetainedId);
  const startIndex = firstRetainedIndex < 0 ? summaryIndex : Math.min(firstRetainedIndex, summaryIndex);
  // A `contextTokens` from before the compaction includes the summarized entries, so it would overestimate.
  const uncountedEntries = entries
    .slice(startIndex, summaryIndex)
    .map((entry) => ({ ...entry, contextTokens: undefined }));
  return [summary, ...[...uncountedEntries, ...entries.slice(summaryIndex)].filter(isSent)];
};

/** Whether a later turn's summary covers all or part of the turn. Dropping the turn would not remove it from there. */
export const isSummarized = (turns: readonly Turn[], turnId: string): boolean => {
  const includedTurns = turns.map((turn) => (turn.id === turnId ? { ...turn, dropped: false } : turn));
  const laterTurns = turns.slice(turns.findIndex(({ id }) => id === turnId) + 1);
  return (
    listTranscriptEntries(laterTurns).some(({ type }) => type === 'compaction') &&
    !buildModelContext(includedTurns).some(({ id }) => id === turnId)
  );
};

export const renderReference = ({ kind, path, lines, content }: Reference): string =>
  wrapInTag(
    kind === 'instruction' ? 'instruction' : 'attachment',
    {
      kind: kind === 'instruction' ? undefined : kind,
      path,
      cell: lines?.cell?.toString(),
      lines: lines && `${lines.start}-${lines.end}`,
    },
    content ?? '',
  );

export const renderPrompt = ({ text, references }: Prompt): string =>
  references.length === 0 ? text : [...references.map(renderReference), text].join('\n\n');

export type ImagePartFactory = (image: Image) => ContentPart;

const buildMessageContent = (
  text: string,
  images: readonly Image[] | undefined,
  createImagePart: ImagePartFactory,
): MessageContent =>
  images?.length ? [...(text ? [{ type: 'text', text } as const] : []), ...images.map(createImagePart)] : text;

const buildRoundMessages = ({ text, reasoning, calls }: Round, createImagePart: ImagePartFactory): ModelMessage[] => {
  const reply = { role: 'assistant', content: text, reasoning_content: reasoning } as const;
  if (calls.length === 0) return [reply];
  const images = calls.flatMap((call) => call.images ?? []);
  return [
    {
      ...reply,
      tool_calls: calls.map(({ id, name, arguments: args }) => ({
        id,
        type: 'function',
        function: { name, arguments: args },
      })),
    },
    ...calls.map(({ id, result }): ModelMessage => ({
      role: 'tool',
      tool_call_id: id,
      content: result ?? notStartedResult,
    })),
    // Some hosts reject images in `tool` messages; all accept them in a `user` message.
    ...(images.length > 0
      ? [
          {
            role: 'user',
            content: buildMessageContent('Images from the tool calls above:', images, createImagePart),
          } as const,
        ]
      : []),
  ];
};

export const buildModelMessages = (
  entries: readonly TranscriptEntry[],
  createImagePart: ImagePartFactory,
): ModelMessage[] =>
  entries.flatMap((entry): ModelMessage | ModelMessage[] => {
    switch (entry.type) {
      case 'round':
        return buildRoundMessages(entry, createImagePart);
      case 'prompt':
      case 'guidance':
        return {
          role: 'user',
          content: buildMessageContent(renderPrompt(entry.prompt), entry.prompt.images, createImagePart),
        };
      case 'note':
      case 'compaction':
        return { role: 'user', content: entry.text };
    }
  });

export const listEntryImages = (entry: TranscriptEntry): readonly Image[] => {
  if (entry.type === 'round') return entry.calls.flatMap((call) => call.images ?? []);
  return 'prompt' in entry ? entry.prompt.images : [];
};

export type ContextNote = Readonly<{ topic: string; text: string }>;

/** The notes whose `text` differs from the latest note on their `topic` in `context`. Empty `text` retracts a topic. */
export const selectChangedNotes = (
  context: readonly TranscriptEntry[],
  notes: readonly ContextNote[],
): ContextNote[] => {
  const sentTextsByTopic = new Map<string | undefined, string>();
  for (const entry of context) if (entry.type === 'note') sentTextsByTopic.set(entry.topic, entry.text);
  return notes
    .filter(({ topic, text }) => text !== '' || sentTextsByTopic.has(topic))
    .map(({ topic, text }) => ({
      topic,
      text: text || wrapInTag('notice', {}, `What you were told about ${topic} no longer applies.`),
    }))
    .filter(({ topic, text }) => sentTextsByTopic.get(topic) !== text);
};

/** The images of all `turns` in order, including dropped turns and those that `replayAs` replaces in requests. */
export const listAllImages = (turns: readonly Turn[]): Image[] =>
  turns.flatMap((turn) => listTurnEntries({ ...turn, replayAs: undefined })).flatMap(listEntryImages);
