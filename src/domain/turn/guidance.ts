import { listToolCalls, cancelOpenCalls, type Turn } from './turn';

/**
 * Whether guidance follows the latest round, whose remaining calls were then chosen without it. Text sent with the
 * approval of `callId` does not count.
 */
export const hasUndeliveredGuidance = (turn: Turn, callId = ''): boolean =>
  turn.steps
    .slice(turn.steps.findLastIndex((step) => step.type === 'round') + 1)
    .some((step) => step.type === 'guidance' && step.id !== getApprovalGuidanceId(turn, callId));

/** A running call that is `waiting`, for the workspace lock or the first copy of the workspace, has not begun to execute. */
export const hasExecutingCall = ({ steps }: Turn): boolean =>
  (steps.findLast((step) => step.type === 'round')?.calls ?? []).some(
    ({ status, waiting }) => status === 'running' && !waiting,
  );

export const skippedForGuidanceResult = 'Not run: the user sent guidance first. Call it again if it still applies.';

export const cancelCallsForGuidance = (turn: Turn): Turn => cancelOpenCalls(turn, skippedForGuidanceResult);

/** The id of the guidance that the user sent with their approval of `callId`. It does not cancel that call. */
export const getApprovalGuidanceId = (turn: Turn, callId: string): string => `${turn.id}:${callId}`;

/** The text that the user sent with Approve plan, for the latest approved plan in `turns`. */
export const findPlanAmendment = (turns: readonly Turn[]): string | undefined => {
  for (const turn of turns.toReversed()) {
    const approval = listToolCalls(turn).findLast(
      ({ request, status }) => request?.type === 'plan' && status === 'completed',
    );
    if (!approval) continue;
    const step = turn.steps.find(({ id }) => id === getApprovalGuidanceId(turn, approval.id));
    return step?.type === 'guidance' ? step.prompt.text : undefined;
  }
  return undefined;
};
