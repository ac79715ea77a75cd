import { formatRejection } from '../../domain/turn/call-outcome';
import { createErrorOutcome } from '../../domain/turn/error-outcome';
import type { ConfirmationBroker } from '../turns/confirmations';
import { cancelledOutcome, type ToolCallStage } from '../turns/tool-call-stage';
import type { GrantStore } from './grant-store';
import { decidePermission, type PermissionDependencies } from './permission-decision';
import { applySandboxRules, type SandboxDecisionDependencies } from './sandbox-decision';

export type Authorizer = Readonly<{
  /** Continues only with a call that the permission rules or the user allow, and passes the user's `answer` to `next`. */
  authorizeToolCall: ToolCallStage;
}>;

type Dependencies = PermissionDependencies &
  SandboxDecisionDependencies &
  Readonly<{ grants: GrantStore; confirmations: Pick<ConfirmationBroker, 'requestConfirmation'> }>;

export const createAuthorizer = (dependencies: Dependencies): Authorizer => {
  const { grants, confirmations } = dependencies;

  const authorizeToolCall: ToolCallStage = async (invocation, next) => {
    const { context, plannedCall } = invocation;
    const { permissionMode } = context.turn.getSettings();
    const ruleDecision = plannedCall.request
      ? ({ type: 'ask', request: plannedCall.request } as const)
      : await decidePermission(dependencies, invocation);
    // The user can change the mode during the safety review.
    const modes = [permissionMode, context.turn.getSettings().permissionMode];
    const decision = await applySandboxRules(dependencies, invocation, ruleDecision, modes);
    const { isSandboxRequired } = decision;
    if (context.signal.aborted) return cancelledOutcome;
    if (decision.type === 'allow') return next({ ...invocation, isSandboxRequired });
    if (decision.type === 'refuse') return createErrorOutcome(decision.failure);

    const { request } = decision;
    const answer = await confirmations.requestConfirmation(context, request, permissionMode, plannedCall.fileDiffs);
    if (answer === 'modeChanged') return authorizeToolCall(invocation, next);
    if (!answer) return cancelledOutcome;
    if (answer.answer === 'reject') return { status: 'rejected', result: formatRejection(answer.text) };
    if (answer.remember && request.type === 'permission' && request.grant)
      for (const grant of [request.grant, ...(request.extraGrants ?? [])])
        await grants.saveGrant(context.turn.chatId, grant);
    return next({ ...invocation, answer, isSandboxRequired });
  };

  return { authorizeToolCall };
};
