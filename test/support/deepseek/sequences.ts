import type { RenderedPrompt } from './prompt.ts';
import { listMessageImages, getMessageText, type Message } from './wire.ts';

export type CacheMissCause =
  | 'compaction'
  | 'model'
  | 'endpoint'
  | 'thinking'
  | 'beta'
  | 'tools'
  | 'edit'
  | 'image'
  | 'update';
export type CacheMiss = { cause: CacheMissCause; detail: string };

/** The requests of one chat or subagent. */
type Sequence = { last: RenderedPrompt; answers: Message[]; summary?: string };

const hasPrefix = (prompt: RenderedPrompt, start: RenderedPrompt, length = start.messages.length) =>
  prompt.prefixes[length]?.id === start.prefixes[length]?.id;

const listAssistantMessages = (messages: Message[]) => messages.filter((message) => message.role === 'assistant');

const getLastUserText = (prompt: RenderedPrompt) =>
  getMessageText(prompt.messages.findLast((message) => message.role === 'user'));

/** Scores from 0 to 4 that `prompt` belongs to the sequence. Call ids are unique, but two chats can share a text. */
const scoreSequenceMatch = ({ last, answers, summary }: Sequence, prompt: RenderedPrompt): number => {
  const replayed = listAssistantMessages(prompt.messages);
  const ids = new Set(replayed.map((message) => message.tool_calls?.[0]?.id ?? ''));
  const texts = new Set(replayed.map(getMessageText).filter(Boolean));
  const userTexts = new Set(prompt.messages.filter((message) => message.role === 'user').map(getMessageText));
  const hasSamePrompt = userTexts.has(getLastUserText(last));
  if (answers.some((answer) => answer.tool_calls && ids.has(answer.tool_calls[0]!.id))) return 4;
  if (summary && [...userTexts].some((text) => text.includes(summary))) return 3;
  if (answers.some((answer) => texts.has(getMessageText(answer)))) return hasSamePrompt ? 2 : 1;
  const hasPartialAnswer = [...texts].some((text) => getMessageText(answers.at(-1)).startsWith(text));
  return hasSamePrompt && hasPartialAnswer ? 1 : 0;
};

const formatDifference = (before: string, after: string) => {
  let offset = 0;
  while (offset < before.length && before[offset] === after[offset]) offset++;
  const getExcerpt = (text: string) => text.slice(Math.max(0, offset - 60), offset + 140);
  return `\n    was: ${getExcerpt(before)}\n    now: ${getExcerpt(after)}`;
};

const findCacheMiss = ({ last }: Sequence, prompt: RenderedPrompt, length: number): CacheMiss | undefined => {
  const changedField = (['model', 'thinking', 'beta', 'update', 'tools'] as const).find(
    (key) => last.head[key] !== prompt.head[key],
  );
  if (changedField) {
    const fieldName = changedField === 'update' ? 'system prompt' : changedField;
    return {
      cause: changedField,
      detail: `the ${fieldName} changed${formatDifference(last.head[changedField], prompt.head[changedField])}`,
    };
  }
  if (hasPrefix(prompt, last, length)) return undefined;
  const index = last.messages.findIndex((_, offset) => !hasPrefix(prompt, last, offset + 1));
  const [before, after] = [last.messages[index]!, prompt.messages[index]];
  const detail = `message ${index + 1} changed${formatDifference(JSON.stringify(before), JSON.stringify(after) ?? '(missing)')}`;
  if (getMessageText(after).includes('<summary>')) return { cause: 'compaction', detail };
  const hasImageChanged = after && listMessageImages(before).length + listMessageImages(after).length > 0;
  return { cause: hasImageChanged ? 'image' : 'edit', detail };
};

/** Matches each agent request to its predecessor, and calls `reportMiss` if the predecessor is not its prefix. */
export const watchSequences = (reportMiss: (cacheMiss: CacheMiss) => void) => {
  const sequences: Sequence[] = [];

  const findBestMatch = (prompt: RenderedPrompt, candidates = sequences) =>
    candidates
      .map((sequence) => ({ sequence, score: scoreSequenceMatch(sequence, prompt) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => a.score - b.score)
      .at(-1)?.sequence;

  const findContinuedSequence = (prompt: RenderedPrompt) => {
    const prefixMatches = sequences.filter(
      ({ last }) =>
        hasPrefix(prompt, last) && listAssistantMessages(prompt.messages.slice(last.messages.length)).length <= 1,
    );
    prefixMatches.sort((a, b) => a.last.messages.length - b.last.messages.length);
    const longestMatches = prefixMatches.filter(
      ({ last }) => last.messages.length === prefixMatches.at(-1)!.last.messages.length,
    );
    const sameHead = longestMatches.filter(({ last }) => last.headId === prompt.headId);
    const candidates = sameHead.length > 0 ? sameHead : longestMatches;
    return (candidates.length > 1 && findBestMatch(prompt, candidates)) || candidates[0];
  };

  return {
    /** Returns the function to call with the answer. */
    trackAgentRequest(prompt: RenderedPrompt): (answer: Message) => void {
      // Before its first answer, a chat's retry is indistinguishable from another chat with the same prompt.
      const continuedSequence =
        listAssistantMessages(prompt.messages).length > 0 ? findContinuedSequence(prompt) : undefined;
      const matchedSequence = continuedSequence ?? findBestMatch(prompt);
      const cacheMiss = matchedSequence && findCacheMiss(matchedSequence, prompt, matchedSequence.last.messages.length);
      if (cacheMiss) reportMiss(cacheMiss);
      const retriedSequence =
        !matchedSequence && sequences.find(({ last, answers }) => answers.length === 0 && hasPrefix(prompt, last));
      const sequence: Sequence = matchedSequence || retriedSequence || { last: prompt, answers: [] };
      if (!matchedSequence && !retriedSequence) sequences.push(sequence);
      sequence.last = prompt;
      if (cacheMiss) sequence.summary = undefined;
      return (answer) => sequence.answers.push(answer);
    },

    /** A summary request may be shorter than the previous request, and is not a prefix of the next one. */
    trackSummaryRequest(prompt: RenderedPrompt): (answer: Message) => void {
      const getSharedLength = ({ last }: Sequence) => Math.min(last.messages.length, prompt.messages.length - 1);
      const matchedSequence = findBestMatch(prompt);
      const consistentSequences = sequences.filter(
        (sequence) => !findCacheMiss(sequence, prompt, getSharedLength(sequence)),
      );
      const cacheMiss =
        matchedSequence &&
        consistentSequences.length === 0 &&
        findCacheMiss(matchedSequence, prompt, getSharedLength(matchedSequence));
      if (cacheMiss) reportMiss(cacheMiss);
      return (answer) => {
        if (matchedSequence) matchedSequence.summary = getMessageText(answer);
      };
    },
  };
};
