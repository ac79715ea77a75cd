import { errAsync, okAsync } from 'neverthrow';
import { createUnexpectedFailure, type AsyncResult } from '../../domain/failure';
import { redactKeys } from '../../domain/text/redaction';
import { truncateMiddle } from '../../domain/text/truncate';
import { clearReadRanges } from '../../domain/tools/read-version';
import {
  cancelledMidRunResult,
  recordNormalizedArguments,
  setCallPreview,
  setCallProgress,
  type ToolCall,
  type ToolCallOutcome,
  type ToolCallOutput,
} from '../../domain/turn/tool-call';
import { hasUndeliveredGuidance } from '../../domain/turn/guidance';
import { createErrorOutcome } from '../../domain/turn/error-outcome';
import { updateCall } from '../../domain/turn/turn';
import type { ModelRegistryReader } from '../settings/model-registry';
import type { Tool, ToolContext } from '../turns/tool';
import { createUnknownToolFailure } from '../turns/tool-aliases';
import {
  cancelledOutcome,
  skippedForGuidanceOutcome,
  transitionToolCall,
  type ToolCallStage,
  type ToolInvocation,
} from '../turns/tool-call-stage';
import type { TurnContext } from '../turns/turn-context';

const maxResultLength = 56_000;

export type ToolCallPipeline<Dependencies> = Readonly<{
  modelRegistry: ModelRegistryReader;
  tools: readonly Tool<Dependencies>[];
  toolDependencies: Dependencies;
  /** Outermost first. */
  stages: readonly ToolCallStage[];
  /** May add a hint for the model. Unlike a stage, it also sees the failures of parsing and planning. */
  annotateOutcome(context: ToolContext, outcome: ToolCallOutcome): Promise<ToolCallOutcome>;
}>;

const createToolContext = (
  modelRegistry: ModelRegistryReader,
  turn: TurnContext,
  { id, name }: ToolCall,
): ToolContext => {
  const updateThisCall: ToolContext['updateCall'] = (transform) =>
    turn.updateTurn((current) => updateCall(current, id, transform));
  const { maxInputTokens } = modelRegistry.getBudget(turn.getSettings());
  return {
    turn,
    callId: id,
    toolName: name,
    signal: turn.getSignal(),
    maxResultLength: Math.min(maxResultLength, Math.floor(maxInputTokens / 2)),
    updateCall: updateThisCall,
    // A process can still print after its call has ended.
    reportProgress: (text) =>
      updateThisCall((call) =>
        call.status === 'running' ? setCallProgress(call, redactKeys(text, turn.apiKeys)) : call,
      ),
  };
};

/** Follows the last stage. */
const runPlannedCall = async ({
  context,
  plannedCall,
  effect,
  answer,
  sandbox,
}: ToolInvocation): Promise<ToolCallOutcome> => {
  const { turn, callId, signal } = context;
  if (signal.aborted) return cancelledOutcome;
  if (hasUndeliveredGuidance(turn.getTurn(), callId)) return skippedForGuidanceOutcome;
  const result = await plannedCall.run(answer, sandbox);
  // A successful write is complete even if Stop arrived meanwhile. Any other call may have been cut short by it.
  if (!signal.aborted || (result.isOk() && effect === 'write')) {
    return result.match((output): ToolCallOutcome => ({ ...output, status: 'completed' }), createErrorOutcome);
  }
  const partialOutput = result.unwrapOr<ToolCallOutput>({ result: '' });
  return { ...partialOutput, status: 'cancelled', result: `${cancelledMidRunResult}\n${partialOutput.result}`.trim() };
};

const runStages = (
  [stage, ...laterStages]: readonly ToolCallStage[],
  invocation: ToolInvocation,
): Promise<ToolCallOutcome> =>
  stage ? stage(invocation, (nextInvocation) => runStages(laterStages, nextInvocation)) : runPlannedCall(invocation);

/** The tool that runs `call`, with the JSON of its arguments. */
const resolveTool = <Dependencies>(
  tools: readonly Tool<Dependencies>[],
  context: ToolContext,
  call: ToolCall,
): AsyncResult<Readonly<{ tool: Tool<Dependencies>; json: string }>> => {
  const tool = tools.find(({ schema }) => schema.name === call.name);
  const target = (tool ?? tools.find((candidate) => 'resolveTarget' in candidate))?.resolveTarget?.(call, context);
  if (target) return target;
  return tool ? okAsync({ tool, json: call.arguments }) : errAsync(createUnknownToolFailure(call.name, tools));
};

const planAndRunCall = async <Dependencies>(
  { tools, toolDependencies, stages }: ToolCallPipeline<Dependencies>,
  callContext: ToolContext,
  call: ToolCall,
): Promise<ToolCallOutcome> => {
  const resolveResult = await resolveTool(tools, callContext, call);
  if (resolveResult.isErr())
    return callContext.signal.aborted ? cancelledOutcome : createErrorOutcome(resolveResult.error);
  const { tool, json } = resolveResult.value;
  const context = { ...callContext, toolName: tool.schema.name };
  const parseResult = tool.parseArguments(json);
  if (parseResult.isErr()) return createErrorOutcome(parseResult.error);
  const args = parseResult.value;
  if (json === call.arguments) context.updateCall((current) => recordNormalizedArguments(current, args));

  const planResult = await tool.plan(toolDependencies, args, context);
  if (planResult.isErr()) return context.signal.aborted ? cancelledOutcome : createErrorOutcome(planResult.error);
  const plannedCall = planResult.value;
  const { target, touches, command, diff, title, effect = tool.effect } = plannedCall;
  const preview = redactKeys({ target, touches, command, diff, title }, context.turn.apiKeys);
  context.updateCall((current) => setCallPreview(current, preview));
  return runStages(stages, { context, tool, args, plannedCall, effect });
};

const redactAndTruncateOutcome = (context: ToolContext, outcome: ToolCallOutcome): ToolCallOutcome => {
  const redactedOutcome = redactKeys(outcome, context.turn.apiKeys);
  const result = truncateMiddle(redactedOutcome.result, context.maxResultLength) || '(no output)';
  // If the result was altered, the model has not seen the line ranges that the tool recorded as read.
  const { readVersions } = redactedOutcome;
  return {
    ...redactedOutcome,
    result,
    readVersions: result === outcome.result ? readVersions : clearReadRanges(readVersions),
  };
};

/** Parses and plans `call`, passes it through the stages, and ends it, also if the tool or a stage throws. */
export const executeToolCall = async <Dependencies>(
  pipeline: ToolCallPipeline<Dependencies>,
  turn: TurnContext,
  call: ToolCall,
): Promise<void> => {
  const context = createToolContext(pipeline.modelRegistry, turn, call);
  const outcome = await planAndRunCall(pipeline, context, call)
    .then((unannotatedOutcome) => pipeline.annotateOutcome(context, unannotatedOutcome))
    .catch((error) => createErrorOutcome(createUnexpectedFailure(error)));
  transitionToolCall(context, { type: 'end', outcome: redactAndTruncateOutcome(context, outcome) });
};
