import { err, ok } from 'neverthrow';
import { parseJson } from '../../domain/text/parse-json';
import type { TokenCounts } from '../../domain/usage/usage';
import type { ReplyDelta, ModelReply } from '../../ports/model';
import type { ApiResult } from './api-request';
import { createProviderFailure, type ApiTarget } from './failures';
import { createThinkTagSplitter } from './think-tags';

// A reply has thousands of chunks, whose shape varies by host, so fields are checked on access instead of by a schema.
type Fields = Readonly<Record<string, unknown>>;
const toFields = (value: unknown): Fields => (typeof value === 'object' && value !== null ? (value as Fields) : {});
const toText = (value: unknown): string => (typeof value === 'string' ? value : '');
const toCount = (value: unknown): number => (Number.isSafeInteger(value) ? Math.max(0, value as number) : 0);

/** Several times the longest reply that a model can write. */
const maxReplyLength = 8 * 1024 * 1024;
const maxToolCallCount = 1024;
const serverAbortReasons = ['insufficient_system_resource', 'aborted', 'abort', 'error'];

/** Searching longer arguments after each fragment would take quadratic time. */
const maxPathSearchLength = 1024;

const findLeadingPath = (partialJson: string): string | undefined => {
  const literal = /^\s*\{\s*"path"\s*:\s*("(?:[^"\\]|\\.)*")/.exec(partialJson)?.[1];
  return literal && (toText(parseJson(literal)) || undefined);
};

const parseTokenUsage = (usage: Fields): TokenCounts | undefined => {
  const [input, output] = [toCount(usage.prompt_tokens), toCount(usage.completion_tokens)];
  const cached = toCount(usage.prompt_cache_hit_tokens ?? toFields(usage.prompt_tokens_details).cached_tokens);
  const reasoning = toCount(toFields(usage.completion_tokens_details).reasoning_tokens);
  return input > 0
    ? { input, output, cached: Math.min(cached, input), reasoning: Math.min(reasoning, output) }
    : undefined;
};

type ReplyParser = Readonly<{
  /** Takes a stream chunk or a whole completion. False once the reply has grown too large. */
  addChunk(chunk: unknown): boolean;
  isFinished(): boolean;
  getResult(): ApiResult<ModelReply>;
}>;

export const createReplyParser = (
  target: ApiTarget,
  shouldSplitThinkTags: boolean,
  onDelta?: (delta: ReplyDelta) => void,
): ReplyParser => {
  const output = { reasoning: '', text: '' };
  const calls: { id: string; name: string; arguments: string }[] = [];
  const callsByIndex = new Map<unknown, (typeof calls)[number]>();
  const pathsByCall = new Map<object, string | undefined>();
  let finishReason = '';
  let tokens: TokenCounts | undefined;
  let replyLength = 0;

  const appendOutput = (type: 'reasoning' | 'text', text: string): void => {
    if (!text) return;
    output[type] += text;
    replyLength += text.length;
    onDelta?.({ type, text });
  };
  const splitter = shouldSplitThinkTags ? createThinkTagSplitter(appendOutput) : undefined;
  const isWithinLimits = (): boolean => replyLength <= maxReplyLength && calls.length <= maxToolCallCount;

  const addCallFragment = (fragment: Fields): void => {
    const { name: rawName, arguments: args } = toFields(fragment.function);
    const [id, name] = [toText(fragment.id), toText(rawName)];
    let call = callsByIndex.get(fragment.index);
    // Some hosts give every call the same index, or none; others repeat the id and name in each fragment.
    const isNewCall = name && call?.name && (id ? id !== call.id : fragment.index === undefined);
    if (!call || isNewCall) {
      call = { id: '', name: '', arguments: '' };
      calls.push(call);
      callsByIndex.set(fragment.index, call);
    }
    const argumentsFragment = typeof args === 'object' && args !== null ? JSON.stringify(args) : toText(args);
    call.id ||= id;
    call.name ||= name;
    call.arguments += argumentsFragment;
    replyLength += argumentsFragment.length + id.length + name.length;
    if (call.arguments.length <= maxPathSearchLength) pathsByCall.set(call, findLeadingPath(call.arguments));
    onDelta?.({ type: 'call', name: call.name, path: pathsByCall.get(call) });
  };

  return {
    addChunk(chunk) {
      const { choices, usage } = toFields(chunk);
      const choice = toFields(toFields(choices)[0]);
      const delta = toFields(choice.delta ?? choice.message);
      appendOutput('reasoning', toText(delta.reasoning_content) || toText(delta.reasoning));
      const content = toText(delta.content ?? choice.text);
      if (splitter) splitter.push(content);
      else appendOutput('text', content);
      if (Array.isArray(delta.tool_calls)) for (const fragment of delta.tool_calls) addCallFragment(toFields(fragment));
      finishReason ||= toText(choice.finish_reason);
      if (usage) tokens = parseTokenUsage(toFields(usage)) ?? tokens;
      return isWithinLimits();
    },
    isFinished: () => finishReason !== '',
    getResult() {
      if (!isWithinLimits()) return err(createProviderFailure(target, 'api.replyTooLarge', 'refused'));
      if (!finishReason) return err(createProviderFailure(target, 'api.cutShort', 'transient'));
      if (serverAbortReasons.includes(finishReason))
        return err(createProviderFailure(target, 'api.serverError', 'transient', finishReason));
      splitter?.end();
      const defaultFinishReason = calls.length > 0 ? 'tool_calls' : 'stop';
      return ok({
        ...output,
        calls,
        tokens,
        finish: finishReason === 'length' || finishReason === 'content_filter' ? finishReason : defaultFinishReason,
      });
    },
  };
};
