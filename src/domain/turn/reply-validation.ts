import { isPlainObject } from 'es-toolkit';
import { describeError, type Failure } from '../failure';
import { takeStart } from '../text/truncate';
import { createErrorOutcome } from './error-outcome';
import type { ToolCall } from './tool-call';

const codeOrMarkupPattern =
  /^ {0,3}(`{3,}|~{3,})[\s\S]*?(?:^ {0,3}\1|$(?![\s\S]))|`[^`\n]*`|(<\/?｜+(?:DSML|D?S?M?$(?![\s\S])))/gm;

/** `｜` alone is ordinary Chinese punctuation; only `<｜` and `</｜` start the model's tool-call markup. */
export const hasMarkupStart = (text: string): boolean => /<\/?｜/.test(text);

/** Truncates `text` where the model's tool-call markup (DSML) starts. Markup inside code spans and blocks is kept. */
export const removeLeakedMarkup = (text: string): string => {
  if (!hasMarkupStart(text)) return text;
  const markupMatch = text.matchAll(codeOrMarkupPattern).find((match) => match[2] !== undefined);
  return markupMatch ? text.slice(0, markupMatch.index).trimEnd() : text;
};

const loopWindowLength = 6000;
const maxPeriodLength = 1500;

/** Whether the last `loopWindowLength` characters repeat with a period of at most `maxPeriodLength`. */
export const isLooping = (text: string): boolean => {
  if (text.length < loopWindowLength) return false;
  const suffix = text.slice(-loopWindowLength);
  const periodLength = suffix.indexOf(suffix.slice(0, loopWindowLength - maxPeriodLength), 1);
  return periodLength > 0 && suffix.slice(periodLength) === suffix.slice(0, -periodLength);
};

type StreamedCall = Pick<ToolCall, 'id' | 'name' | 'arguments'>;

const maxArgumentDepth = 64;

const isDeeperThan = (value: unknown, maxDepth: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (maxDepth === 0 || Object.values(value).some((child) => isDeeperThan(child, maxDepth - 1)));

const findArgumentFailure = (json: string): Failure | undefined => {
  try {
    const parsed: unknown = JSON.parse(json);
    if (!isPlainObject(parsed)) {
      return { kind: 'call.badArguments', params: { problem: 'expected a JSON object' } };
    }
    if (isDeeperThan(parsed, maxArgumentDepth)) {
      return { kind: 'call.badArguments', params: { problem: `nested over ${maxArgumentDepth} levels` } };
    }
  } catch (error) {
    return { kind: 'call.brokenArguments', params: { problem: takeStart(describeError(error), 200) } };
  }
  return /<\/｜+DSML｜+ ?(?:parameter|invoke)>(?:\\n|\s)*(?:"|<\/?｜)/.test(json)
    ? { kind: 'call.markupInArguments' }
    : undefined;
};

/**
 * Validates a streamed call. Invalid arguments are never repaired: the call ends with an error, and `arguments` becomes
 * `{}` so that later requests contain valid JSON.
 */
export const createToolCall = (
  { id, name, arguments: streamedArguments }: StreamedCall,
  isTruncated: boolean,
): ToolCall => {
  const json = streamedArguments.trim() === '' && !isTruncated ? '{}' : streamedArguments;
  const call = { id, name: name.replace(/[^\w-]/g, '_').slice(0, 128) || 'unnamed' };
  const failure = findArgumentFailure(json);
  if (!failure) return { ...call, arguments: json, status: 'pending' };
  return { ...call, arguments: '{}', ...createErrorOutcome(isTruncated ? { kind: 'call.cutOff' } : failure) };
};

/** Ends a call from `createToolCall` with an error, before it is stored. An earlier error is replaced. */
export const failStreamedCall = (call: ToolCall, failure: Failure): ToolCall => ({
  ...call,
  ...createErrorOutcome(failure),
});
