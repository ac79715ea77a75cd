import { getBindingStatus, needsRebinding } from '../../domain/chat/workspace-binding';
import type { Failure } from '../../domain/failure';
import { canChangeState } from '../../domain/permission/permission';
import { createErrorOutcome } from '../../domain/turn/error-outcome';
import type { Workspace } from '../../ports/workspace';
import type { ToolCallStage, ToolInvocation } from '../turns/tool-call-stage';

export type RestrictionDependencies = Readonly<{ workspace: Pick<Workspace, 'getBinding'> }>;

const findRestriction = (
  { workspace }: RestrictionDependencies,
  { context: { turn }, effect }: ToolInvocation,
): Failure | undefined => {
  const chat = turn.chat.getChat();
  if (needsRebinding(getBindingStatus(chat.workspace, workspace.getBinding())))
    return { kind: 'call.workspaceChanged' };
  if (!canChangeState(effect)) return undefined;
  if (turn.parent) return { kind: 'call.readOnly' };
  return chat.planMode ? { kind: 'call.planMode' } : undefined;
};

/** Rejects the calls that no permission mode, grant or reviewer can allow. */
export const createRestrictionStage =
  (dependencies: RestrictionDependencies): ToolCallStage =>
  async (invocation, next) => {
    const failure = findRestriction(dependencies, invocation);
    return failure ? createErrorOutcome(failure) : next(invocation);
  };
