import type { Application, CommandInput } from '../../application/protocol';
import type { LocalizedMessage, MessageKey, Translate } from '../../domain/i18n';
import { escapeInvisibleCharacters } from '../../domain/text/invisible-characters';
import { isKeepAliveRequested } from '../../domain/turn/keep-alive';
import { getEffectiveArguments, type ConfirmationRequest, type ToolCall } from '../../domain/turn/tool-call';
import { formatJsonFields, hasUndescribedArguments } from '../../domain/turn/tool-call-display';
import type { Turn } from '../../domain/turn/turn';
import { listNestedCalls, readTurn } from './chats';

export type Answer = Omit<CommandInput<'answerToolCall'>, 'chatId' | 'callId'>;

/** `signal` aborts when the turn no longer waits for the answer. */
export type ConfirmationScope = Readonly<{ turnId: string; signal: AbortSignal }>;

/** Each function resolves to undefined if the user gave no answer. */
export type ConfirmationPrompter = Readonly<{
  confirmCall(call: ToolCall, request: ConfirmationRequest, scope: ConfirmationScope): Promise<Answer | undefined>;
  confirmPause(message: LocalizedMessage, scope: ConfirmationScope): Promise<Answer | undefined>;
}>;

const labelKindsByRisk: Readonly<Record<string, MessageKey>> = {
  elevated: 'chat.risk.elevated',
  critical: 'chat.risk.critical',
};

type PermissionRequest = Extract<ConfirmationRequest, { type: 'permission' }>;

export const isHighRisk = ({ risk }: PermissionRequest): boolean => risk !== undefined && risk in labelKindsByRisk;

/** The label of a high risk, and the reason for the confirmation. Empty if `request` has neither. */
export const describeRisk = ({ risk, reason }: PermissionRequest, translate: Translate): string => {
  const labelKind = risk && labelKindsByRisk[risk];
  return [labelKind && translate({ kind: labelKind }), reason && translate(reason)].filter(Boolean).join(' ');
};

/** What the user approves beyond the call's target and diff, such as its directory or a path outside the workspace. */
export const listApprovalNotes = (call: ToolCall, translate: Translate): string[] => {
  const { command, diff, touches: pathAccesses = [] } = call.preview ?? {};
  const showsArguments = !command && !diff && pathAccesses.length === 0 && hasUndescribedArguments(call);
  const notes = [
    showsArguments && formatJsonFields(getEffectiveArguments(call)),
    command && command.cwd !== '.' && translate({ kind: 'terminal.chat.directory', params: { path: command.cwd } }),
    isKeepAliveRequested(call) && translate({ kind: 'sessions.keepAlive' }),
    ...pathAccesses.map(
      ({ place: { inside: isInside, path, realPath } }) =>
        (!isInside || realPath !== path) &&
        translate({ kind: isInside ? 'chat.realPath' : 'chat.outside', params: { path: realPath } }),
    ),
  ];
  return notes.flatMap((note) => (note ? [escapeInvisibleCharacters(note)] : []));
};

/** Passes each confirmation that a turn requests to `prompter`, and submits its answer. */
export const subscribeToConfirmations = (application: Application, prompter: ConfirmationPrompter): void => {
  application.events.on('confirmationRequested', ({ chatId, turnId, callId }) => {
    const findCall = (turn: Turn): ToolCall | undefined => listNestedCalls(turn).findLast(({ id }) => id === callId);
    const withdrawalController = new AbortController();
    const scope = { turnId, signal: withdrawalController.signal };
    const unsubscribe = application.events.on('chatUpdated', () => {
      void readTurn(application, { chatId, turnId }).map((turn) => {
        if (callId ? findCall(turn)?.status !== 'awaiting_confirmation' : !turn.pause) withdrawalController.abort();
      });
    });
    void readTurn(application, { chatId, turnId })
      .map(async (turn) => {
        const call = findCall(turn);
        if (callId && call?.request) {
          const answer = await prompter.confirmCall(call, call.request, scope);
          if (answer) await application.executeCommand('answerToolCall', { chatId, callId, ...answer });
        } else if (turn.pause) {
          const answer = await prompter.confirmPause(turn.pause, scope);
          if (answer) await application.executeCommand('answerPause', { chatId, turnId, answer: answer.answer });
        }
      })
      .then(unsubscribe);
  });
};
