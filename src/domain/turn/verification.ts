import type { Turn } from './turn';

/**
 * What the extension observed. `passes` and `fails` are for the test command with the change. The others are for one
 * test file without it: `alreadyFailing` means that the command failed even without that file.
 */
type TestVerdict =
  | 'passes'
  | 'fails'
  | 'failsWithoutChange'
  | 'passesEitherWay'
  | 'alreadyFailing'
  | 'notInCommand'
  | 'notRun';

/** `callId` names the call of `testRuns` whose exit code decided the verdict. */
export type TestCheck = Readonly<{ verdict: TestVerdict; path?: string; callId?: string }>;

/** The check of an ended turn. Neither of its turns is part of the chat's requests. */
export type Verification = Readonly<{
  /** The read-only fork of the chat. */
  review: Turn;
  /** One round for each command that the extension ran. */
  testRuns: Turn;
  checks: readonly TestCheck[];
}>;

export type VerificationPart = 'review' | 'testRuns';

export type Finding = Readonly<{ path: string; line: number; text: string }>;

export const noFindingsReply = 'NO FINDINGS';

const maxFindingCount = 20;
const maxFindingLength = 2000;
const findingPattern =
  /^(?:[-*•]\s+|\d+[.)]\s+)?[`*]*((?:[a-z]:[\\/])?[^:：`*]+)[:：](\d{1,7})(?:[-–:]\d+)?[`*]*\s*[:：—–-][\s*]*(\S.*)/i;

/** Undefined if `report` has neither a finding nor `noFindingsReply`, and so does not show that the change is correct. */
export const parseFindings = (report: string): Finding[] | undefined => {
  const lines = report.split(/\r?\n/).map((line) => line.trim().slice(0, maxFindingLength));
  const findings = lines.flatMap((reportLine) => {
    const [, path, line, text] = findingPattern.exec(reportLine) ?? [];
    return path && text ? [{ path: path.trim(), line: Math.max(1, Number(line)), text }] : [];
  });
  if (findings.length > 0) return findings.slice(0, maxFindingCount);
  return lines.some((line) => line.replace(/[`*.。]/g, '') === noFindingsReply) ? [] : undefined;
};

export const getReviewReport = ({ review }: Verification): string =>
  review.status === 'completed' ? (review.steps.findLast((step) => step.type === 'round')?.text ?? '') : '';

export const isFailedCheck = ({ verdict }: TestCheck): boolean => verdict === 'fails' || verdict === 'passesEitherWay';

export const listVerificationTurns = ({ verification }: Turn): Turn[] =>
  verification ? [verification.review, verification.testRuns] : [];

export const isVerifying = (turn: Turn): boolean =>
  listVerificationTurns(turn).some(({ status }) => status === 'running');

export const isVerifiable = ({ status, changes, dropped }: Turn): boolean =>
  status !== 'running' && !dropped && changes !== undefined && changes.files.length > 0 && !changes.reverted;

export const setVerification = (turn: Turn, verification: Verification | undefined): Turn => ({
  ...turn,
  verification,
});

export const updateVerificationPart = (turn: Turn, part: VerificationPart, transform: (turn: Turn) => Turn): Turn =>
  setVerification(turn, turn.verification && { ...turn.verification, [part]: transform(turn.verification[part]) });

export const addTestCheck = (turn: Turn, check: TestCheck): Turn =>
  setVerification(turn, turn.verification && { ...turn.verification, checks: [...turn.verification.checks, check] });

/** Ends both turns of a running verification with `endPart`. */
export const endVerification = (turn: Turn, endPart: (part: Turn) => Turn): Turn =>
  isVerifying(turn)
    ? {
        ...updateVerificationPart(updateVerificationPart(turn, 'review', endPart), 'testRuns', endPart),
        activity: undefined,
        pause: undefined,
      }
    : turn;
