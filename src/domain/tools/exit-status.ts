import { uniqBy } from 'es-toolkit';
import { expandCommand, getInvocationWords } from '../permission/command-line';
import type { ShellCommand, ShellScript } from '../permission/shell-script';

/** Why a command line's exit code alone is misleading. */
type ExitCaveat = 'failedStage' | 'closedPipe' | 'earlierFailure' | 'unknownStages';

export type ExitAnalysis = Readonly<{
  caveat?: ExitCaveat;
  /** The exit codes by stage of each distinct pipeline, and of each failed simple command before the last. */
  stageExitCodes?: readonly (readonly number[])[];
}>;

type FinishedCommand = Readonly<{
  script: ShellScript;
  exitCode: number;
  /** As the shell reported them, in order. A pipeline may appear more than once. */
  stageExitCodes: readonly (readonly number[])[];
  stderr: string;
}>;

const sigpipeExitCode = 141;
const maxListedCount = 8;

/** A cmdlet preserves the previous stage's `$LASTEXITCODE`, unless it terminates that stage, as `-First` does. */
const isLastExitCodePreserved = (command: ShellCommand): boolean => {
  const [program = '', ...args] = getInvocationWords(expandCommand(command));
  return (
    /^((select|where|foreach|sort|tee|measure|group)-object|select-string|(out|format)-\w+|select|where|sls|[%?])$/i.test(
      program,
    ) && !args.some((word) => /^-(f|ind)/i.test(word) && '-first -index'.includes(word.toLowerCase()))
  );
};

const hasUnreportedPipeline = ({ script: { dialect, commands }, stageExitCodes }: FinishedCommand): boolean => {
  if (dialect === 'powershell') return commands.some((command) => command.isPiped && !isLastExitCodePreserved(command));
  // A subshell does not inherit the trap that reports the stages.
  if (commands.some(({ isPiped, isNested }) => isPiped && isNested)) return true;
  const pipelineCount = commands
    .filter(({ isNested }) => !isNested)
    .filter(({ isPiped }, index, stages) => isPiped && !stages[index - 1]?.isPiped).length;
  return stageExitCodes.filter((exitCodes) => exitCodes.length > 1).length < pipelineCount;
};

const findCaveat = (command: FinishedCommand): ExitCaveat | undefined => {
  const { exitCode, stageExitCodes, stderr } = command;
  // Node and Python ignore SIGPIPE, print the write error and exit with a code of their own.
  const hasPipeError = /\bEPIPE\b|Broken ?pipe/i.test(stderr);
  const writerFailures = stageExitCodes.flatMap((exitCodes) => exitCodes.slice(0, -1)).filter((code) => code !== 0);
  const hasFailedWriter = !hasPipeError && writerFailures.some((code) => code !== sigpipeExitCode);
  if (exitCode !== 0) {
    // With pipefail, `exitCode` comes from an earlier stage, whose output pipe the last stage closed.
    const lastExitCodes = stageExitCodes.at(-1);
    return !hasFailedWriter && lastExitCodes?.at(-1) === 0 && lastExitCodes.includes(exitCode)
      ? 'closedPipe'
      : undefined;
  }
  if (hasFailedWriter) return 'failedStage';
  if (stageExitCodes.some((exitCodes) => exitCodes.at(-1) !== 0)) return 'earlierFailure';
  if (writerFailures.length > 0) return 'closedPipe';
  return hasUnreportedPipeline(command) ? 'unknownStages' : undefined;
};

export const analyzeExit = (command: FinishedCommand): ExitAnalysis => {
  const caveat = findCaveat(command);
  const distinctExitCodes = uniqBy(command.stageExitCodes, String).filter(
    (exitCodes) => exitCodes.length > 1 || exitCodes[0] !== command.exitCode,
  );
  return {
    ...(caveat && { caveat }),
    ...(distinctExitCodes.length > 0 && { stageExitCodes: distinctExitCodes.slice(-maxListedCount) }),
  };
};

const modelNotes: Record<ExitCaveat, string> = {
  failedStage: 'A pipeline stage failed, so the command did not succeed.',
  closedPipe: 'A stage was ended by a closed pipe before it finished. That is neither a failure nor proof of success.',
  earlierFailure: 'An earlier command of the line exited non-zero.',
  unknownStages: "The exit code is the last stage's alone. To prove that a check passes, run it without a pipe.",
};

/** A note for the model. Empty if there is neither a `caveat` nor `stageExitCodes`. */
export const describeExitAnalysis = ({ caveat, stageExitCodes }: ExitAnalysis): string =>
  [
    stageExitCodes && `Exit codes by stage: ${stageExitCodes.map((codes) => codes.join(' | ')).join('; ')}.`,
    caveat && modelNotes[caveat],
  ]
    .filter(Boolean)
    .join(' ');
