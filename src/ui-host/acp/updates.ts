import type * as acp from '@agentclientprotocol/sdk';
import { isEqual, pickBy } from 'es-toolkit';
import type { Chat } from '../../domain/chat/chat';
import type { Prompt } from '../../domain/draft/draft';
import type { ToolCall } from '../../domain/turn/tool-call';
import { listToolCalls, type Turn, type UserNotice } from '../../domain/turn/turn';
import { describeAttachments } from '../node/messages';
import type { SessionContext } from './context';
import { buildToolCall } from './tool-calls';

type ChunkType = 'user_message_chunk' | 'agent_message_chunk' | 'agent_thought_chunk';

type UpdatePublisher = Readonly<{
  replayChat(chat: Chat): void;
  /** Sends the task list, and the last turn's notices, if the client does not have them yet. */
  publishChat(chat: Chat): void;
  /** The end of a turn cancels its open calls without a `toolCallUpdated` event. */
  publishTurnCalls(turn: Turn): void;
  publishNotice(text: string): void;
}>;

/** Subscribes to the session's events, and sends them as `session/update` notifications. */
export const createUpdatePublisher = (context: SessionContext): UpdatePublisher => {
  const { application, sendUpdate } = context;
  const sentCallsById = new Map<string, acp.ToolCall>();
  const sentNoticeIds = new Set<string>();
  let sentTasks: Chat['tasks'] = [];

  const sendText = (sessionUpdate: ChunkType, text: string): void => {
    if (text) sendUpdate({ sessionUpdate, content: { type: 'text', text } });
  };
  const publishNotice = (text: string): void => sendText('agent_message_chunk', `\n\n> ${text}\n\n`);

  const publishNoticeStep = ({ id, message }: UserNotice): void => {
    if (!sentNoticeIds.has(id)) publishNotice(context.describeFailure(message));
    sentNoticeIds.add(id);
  };

  /** A subagent's call is sent only if it needed a confirmation. */
  const publishCall = (turnId: string, call: ToolCall): void => {
    if (call.status === 'pending' && !call.preview) return;
    const protocolCall = buildToolCall(context, turnId, call);
    const { toolCallId } = protocolCall;
    const sentCall = sentCallsById.get(toolCallId);
    sentCallsById.set(toolCallId, protocolCall);
    const changedFields = pickBy(protocolCall, (value, key) => !isEqual(value, sentCall?.[key]));
    if (!sentCall) sendUpdate({ sessionUpdate: 'tool_call', ...protocolCall });
    else if (Object.keys(changedFields).length > 0)
      sendUpdate({ sessionUpdate: 'tool_call_update', ...changedFields, toolCallId });
    for (const subagentCall of (call.subagents ?? []).flatMap(listToolCalls))
      if (subagentCall.request) publishCall(turnId, subagentCall);
  };

  const publishChat = ({ tasks = [], turns }: Chat): void => {
    for (const step of turns.at(-1)?.steps ?? []) if (step.type === 'notice') publishNoticeStep(step);
    if (isEqual(tasks, sentTasks)) return;
    sentTasks = tasks;
    const entries = tasks.map(({ text, status }): acp.PlanEntry => ({
      content: text,
      priority: 'medium',
      status: status === 'done' ? 'completed' : status,
    }));
    sendUpdate({ sessionUpdate: 'plan', entries });
  };

  const replayPrompt = (prompt: Prompt): void => {
    const paragraphs = [prompt.text, describeAttachments(prompt, context.translate)];
    sendText('user_message_chunk', paragraphs.filter(Boolean).join('\n\n'));
  };

  const replayTurn = ({ id, prompt, steps, failure }: Turn): void => {
    replayPrompt(prompt);
    for (const step of steps) {
      if (step.type === 'guidance') replayPrompt(step.prompt);
      if (step.type === 'notice') publishNoticeStep(step);
      if (step.type !== 'round') continue;
      sendText('agent_thought_chunk', step.reasoning);
      sendText('agent_message_chunk', step.text);
      for (const call of step.calls) publishCall(id, call);
    }
    if (failure) publishNotice(context.describeFailure(failure));
  };

  // A chunk may end inside a surrogate pair, and strict JSON parsers reject a lone surrogate.
  const pendingSurrogates = { text: '', reasoning: '' };
  application.events.on('textStreamed', ({ channel, text }) => {
    const chunk = pendingSurrogates[channel] + text;
    const completeText = chunk.replace(/[\uD800-\uDBFF]$/, '');
    pendingSurrogates[channel] = chunk.slice(completeText.length);
    sendText(channel === 'text' ? 'agent_message_chunk' : 'agent_thought_chunk', completeText.toWellFormed());
  });
  application.events.on('toolCallUpdated', ({ turnId, toolCall }) => publishCall(turnId, toolCall));

  return {
    publishChat,
    publishNotice,
    publishTurnCalls: (turn) => listToolCalls(turn).forEach((call) => publishCall(turn.id, call)),
    replayChat(chat) {
      chat.turns.forEach(replayTurn);
      publishChat(chat);
    },
  };
};
