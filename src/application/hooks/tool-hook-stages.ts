import type { HookEvent } from '../../domain/hooks/hook';
import type { LocalizedMessage } from '../../domain/i18n';
import { wrapInTag } from '../../domain/text/wrap-in-tag';
import { createErrorOutcome } from '../../domain/turn/error-outcome';
import type { ToolCallOutcome } from '../../domain/turn/tool-call';
import { cancelledOutcome, requireConfirmation, type ToolCallStage } from '../turns/tool-call-stage';
import type { CombinedResponse, HookRunner } from './hook-runner';
import { watchWrittenFiles, type ReformatDependencies } from './reformatted-files';
import { listToolHookCalls } from './tool-hook-calls';

export type ToolHookDependencies = ReformatDependencies & Readonly<{ hookRunner: HookRunner }>;

type ToolHookStages = Readonly<{
  /** Precedes authorization, which a hook can make stricter but not replace. */
  runPreToolHooks: ToolCallStage;
  /** Follows the release of the call's workspace lock, since the hooks acquire it themselves. */
  runPostToolHooks: ToolCallStage;
}>;

const appendHookText = (outcome: ToolCallOutcome, event: HookEvent, text: string | undefined): ToolCallOutcome =>
  text ? { ...outcome, result: `${outcome.result}\n${wrapInTag('hook', { event }, text)}` } : outcome;

const findConfirmationReason = ({ askReason, hasUpdatedInput }: CombinedResponse): LocalizedMessage | undefined => {
  if (askReason !== undefined) return { kind: 'hooks.ask', params: { reason: askReason } };
  return hasUpdatedInput ? { kind: 'hooks.updatedInput' } : undefined;
};

export const createToolHookStages = (dependencies: ToolHookDependencies): ToolHookStages => {
  const { hookRunner } = dependencies;
  return {
    async runPreToolHooks(invocation, next) {
      const { signal } = invocation.context;
      const calls = listToolHookCalls(await hookRunner.listHooks('PreToolUse', signal), invocation);
      const response = await hookRunner.runHooks(calls, signal);
      if (signal.aborted) return cancelledOutcome;
      if (response.blockReason !== undefined)
        return createErrorOutcome({ kind: 'hooks.blocked', params: { reason: response.blockReason } });
      const reason = findConfirmationReason(response);
      const outcome = await next(reason ? requireConfirmation(invocation, reason) : invocation);
      return appendHookText(outcome, 'PreToolUse', response.context);
    },

    async runPostToolHooks(invocation, next) {
      const callOutcome = await next(invocation);
      if (callOutcome.status !== 'completed') return callOutcome;
      const { signal, turn } = invocation.context;
      const asyncOutput = turn.parent ? '' : hookRunner.consumeAsyncOutput();
      const outcome = asyncOutput ? { ...callOutcome, result: `${callOutcome.result}\n${asyncOutput}` } : callOutcome;
      const isSuccessful = outcome.detail?.type !== 'command' || outcome.detail.exitCode === 0;
      const calls = listToolHookCalls(await hookRunner.listHooks('PostToolUse', signal), invocation, {
        success: isSuccessful,
        stdout: callOutcome.result,
      });
      if (calls.length === 0) return outcome;
      const reportFileChanges = await watchWrittenFiles(dependencies, invocation, outcome);
      const { blockReason, context } = await hookRunner.runHooks(calls, signal);
      const text = [blockReason, context].filter(Boolean).join('\n');
      return appendHookText(await reportFileChanges(), 'PostToolUse', text);
    },
  };
};
