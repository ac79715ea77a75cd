import { err, ok, type Result } from 'neverthrow';
import { recordRequest } from '../../domain/chat/transitions';
import { findCacheMissCause } from '../../domain/context/prompt-cache-key';
import { fail } from '../../domain/failure';
import type { LocalizedMessage } from '../../domain/i18n';
import { redactKeys } from '../../domain/text/redaction';
import { takeStart } from '../../domain/text/truncate';
import { getToolDisplayName } from '../../domain/tools/display-name';
import { createToolCall, failStreamedCall, removeLeakedMarkup } from '../../domain/turn/reply-validation';
import { addStep, listToolCalls, removeStep, setTurnActivity, type Round } from '../../domain/turn/turn';
import type { Clock } from '../../ports/clock';
import type { ModelReply, ModelRequest, ReplyDelta } from '../../ports/model';
import type { TurnDiagnostics } from '../diagnostics/diagnostics-tracker';
import { sendChatRequest, type ChatRequestDependencies } from '../settings/chat-request';
import { createId } from '../shared/create-id';
import type { EventBus } from '../shared/events';
import { yieldToEventLoop } from '../shared/scheduling';
import type { Translator } from '../shared/translator';
import type { RequestFailure } from '../turns/retry';
import type { ToolDescriptor } from '../turns/tool';
import { appendUserNotice, showActivity, type TurnContext } from '../turns/turn-context';
import { recordUsage } from '../turns/usage';
import { reportTruncatedPrompt } from './prompt-truncation';
import { buildPromptCacheKey } from './request';
import { createRoundWriter } from './round-writer';

const maxCallIdLength = 256;
const maxLoopingReasoningLength = 2000;

/** Why a received reply is neither an answer nor a set of calls. */
export type ReplyError = 'markup' | 'loop' | 'empty' | 'length' | 'filtered';

export type StreamedRound = Readonly<{ round: Round; replyError?: ReplyError }>;

export type StreamDependencies = ChatRequestDependencies &
  Readonly<{
    clock: Clock;
    translator: Translator;
    events: EventBus;
    turnDiagnostics: Pick<TurnDiagnostics, 'prepareForEdit'>;
  }>;

type RoundRequest = Readonly<{ tools: readonly ToolDescriptor[]; request: ModelRequest; isLastAttempt: boolean }>;

const findReplyError = ({ finish, text, calls }: ModelReply): ReplyError | undefined => {
  if (finish === 'content_filter') return 'filtered';
  if (calls.length > 0) return undefined;
  if (removeLeakedMarkup(text) !== text) return 'markup';
  if (finish === 'length') return 'length';
  return text.trim() === '' ? 'empty' : undefined;
};

/** Some hosts omit call ids or reuse them. Answers and results find their call by id, so such an id is replaced. */
const buildToolCalls = (turn: TurnContext, { calls, finish }: ModelReply): Round['calls'] => {
  if (finish === 'content_filter') return [];
  const earlierCalls = (turn.parent ? [turn.parent.getTurn(), turn.getTurn()] : [turn.getTurn()])
    .flatMap(listToolCalls)
    .flatMap((call) => [call, ...(call.subagents ?? []).flatMap(listToolCalls)]);
  const usedIds = new Set(['', ...earlierCalls.map((call) => call.id)]);
  return calls.map((streamedCall, index) => {
    const isIdUsable = !usedIds.has(streamedCall.id) && streamedCall.id.length <= maxCallIdLength;
    const id = isIdUsable ? streamedCall.id : `call_${createId().replaceAll('-', '')}`;
    usedIds.add(id);
    const toolCall = createToolCall({ ...streamedCall, id }, finish === 'length' && index === calls.length - 1);
    const redactedCall = redactKeys(toolCall, turn.apiKeys);
    // With redacted arguments, the call would write the placeholder into the user's file.
    return redactedCall === toolCall ? toolCall : failStreamedCall(redactedCall, { kind: 'call.keyInArguments' });
  });
};

const recordRoundUsage = (
  dependencies: StreamDependencies,
  turn: TurnContext,
  tools: readonly ToolDescriptor[],
  reply?: ModelReply,
): void => {
  const usage = { model: turn.getSettings().model, tokens: reply?.tokens };
  if (turn.parent) return recordUsage(dependencies, turn, { ...usage, purpose: 'subagent' });
  const { lastRequest, cacheBreak } = turn.chat.getChat();
  const cacheKey = buildPromptCacheKey(turn.getSettings(), tools);
  recordUsage(dependencies, turn, {
    ...usage,
    purpose: reply?.calls.length ? 'tool_round' : 'primary',
    cacheBreak: findCacheMissCause(lastRequest, cacheKey) ?? cacheBreak,
  });
  turn.chat.updateChat((chat) => recordRequest(chat, cacheKey));
};

const getDeltaActivity = (translator: Translator, delta: ReplyDelta): LocalizedMessage | undefined => {
  if (delta.type === 'quiet') return { kind: 'turn.quiet' };
  if (delta.type !== 'call') return undefined;
  return { kind: 'turn.preparingCall', params: { tool: getToolDisplayName(delta.name, translator.translate) } };
};

const isWriteTool = (tools: readonly ToolDescriptor[], name: string): boolean =>
  tools.some(({ schema, effect }) => schema.name === name && effect === 'write');

/** Sends one request and writes the reply into the turn as it arrives. */
export const streamRound = async (
  dependencies: StreamDependencies,
  turn: TurnContext,
  { tools, request, isLastAttempt }: RoundRequest,
): Promise<Result<StreamedRound, RequestFailure>> => {
  const { translator } = dependencies;
  const signal = turn.getSignal();
  // `request` lacks any guidance that arrived while it was being built.
  if (signal.aborted) return fail('turn.stopped');
  const loopController = new AbortController();
  const requestSignal = AbortSignal.any([signal, loopController.signal]);
  const writer = createRoundWriter(dependencies, turn);
  let isBilled = false;

  const onDelta = (delta: ReplyDelta): void => {
    if (requestSignal.aborted) return;
    isBilled ||= delta.type !== 'quiet';
    if (delta.type === 'text') writer.appendText(delta.text);
    else if (delta.type !== 'reasoning') showActivity(turn, getDeltaActivity(translator, delta));
    else if (writer.appendReasoning(delta.text)) loopController.abort();
    if (delta.type === 'call' && delta.path && isWriteTool(tools, delta.name))
      void dependencies.turnDiagnostics.prepareForEdit(delta.path);
  };
  const onAdapted = (notice: LocalizedMessage): void => {
    appendUserNotice(turn, notice);
    // The round is still empty. It moves behind the notice, so that the reply stays the turn's last step.
    turn.updateTurn((current) => addStep(removeStep(current, writer.getRound().id), writer.getRound()));
  };
  const result = await sendChatRequest(dependencies, turn.endpoint, request, requestSignal, { onDelta, onAdapted });
  await yieldToEventLoop();

  if (loopController.signal.aborted) {
    recordRoundUsage(dependencies, turn, tools);
    const reasoning = takeStart(writer.getRound().reasoning, maxLoopingReasoningLength);
    return ok({ round: writer.finishRound({ reasoning }), replyError: 'loop' });
  }
  if (result.isErr()) {
    if (isBilled) recordRoundUsage(dependencies, turn, tools);
    // A retry streams the reply from its start, so this attempt's output would be displayed twice.
    const willRetry = result.error.cause === 'transient' && !isLastAttempt && !signal.aborted;
    if (writer.hasOutput() && !willRetry) writer.finishRound();
    else turn.updateTurn((current) => setTurnActivity(removeStep(current, writer.getRound().id), undefined));
    return err(result.error);
  }
  const reply = result.value;
  recordRoundUsage(dependencies, turn, tools, reply);
  const round = writer.finishRound({
    ...redactKeys({ reasoning: reply.reasoning, text: removeLeakedMarkup(reply.text) }, turn.apiKeys),
    calls: buildToolCalls(turn, reply),
    contextTokens: reply.tokens && reply.tokens.input + reply.tokens.output,
  });
  reportTruncatedPrompt(dependencies, turn, request, reply);
  return ok({ round, replyError: findReplyError(reply) });
};
