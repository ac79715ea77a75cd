import { ok, safeTry } from 'neverthrow';
import { fail, attachCleanup, type AsyncResult, type Failure } from '../../domain/failure';
import {
  absentState,
  getFileMode,
  isDirectoryState,
  isLinkState,
  isUnreadState,
  type FileState,
} from '../../domain/snapshot/file-state';
import type { FileTransition } from '../../domain/snapshot/snapshot';
import { formatTestCommand, isNamedInCommand, isTestFile, isTestSupportFile } from '../../domain/tools/test-command';
import { addTestCheck, type TestCheck } from '../../domain/turn/verification';
import type { ScratchCopies, ScratchCopy } from '../../ports/scratch-copies';
import { getTurnScope } from '../snapshots/change-recorder';
import type { SnapshotReader } from '../snapshots/snapshot-service';
import { appendUserNotice, showActivity, type TurnContext } from '../turns/turn-context';
import type { AgentDependencies } from './create-agent';
import { createVerificationContext } from './verification-context';
import { findTestCommand, runTestCommand, type RecordedTestCommand, type TestRun } from './verification-runner';

export type TestCheckDependencies = AgentDependencies &
  Readonly<{ scratchCopies: ScratchCopies; snapshotService: SnapshotReader }>;

const maxTestFileCount = 5;

/** The operations on one scratch copy. */
type TestSession = Readonly<{
  isNamedInCommand(path: string): boolean;
  runTests(omittedPaths?: readonly string[]): Promise<TestRun>;
  restoreFile(label: string, state: FileState): AsyncResult;
  addCheck(check: TestCheck): void;
  reportUncheckedFiles(count: number): void;
}>;

const createTestSession = (
  dependencies: TestCheckDependencies,
  turn: TurnContext,
  copy: ScratchCopy,
  { command, args }: RecordedTestCommand,
): TestSession => {
  const roots = turn.roots.map((root, index) => ({ ...root, path: copy.rootPaths[index] as string }));
  const scratchTurn = { ...createVerificationContext(turn, 'testRuns'), roots };
  return {
    isNamedInCommand: (path) => isNamedInCommand(command, path),
    runTests: (omittedPaths) =>
      runTestCommand(dependencies, turn, scratchTurn, formatTestCommand(command, omittedPaths), args),
    restoreFile: (label, state) =>
      safeTry<void, Failure>(async function* () {
        if (isUnreadState(state) || isLinkState(state)) return fail('verify.cannotRestore', { path: label });
        const { path } = yield* dependencies.files.resolvePath(`./${label}`, roots, { preservesFinalLink: true });
        if (state === absentState || isDirectoryState(state)) return copy.replaceFile(path, undefined);
        const bytes = yield* dependencies.snapshotService.readContent(getTurnScope(turn), state);
        return copy.replaceFile(path, { bytes, mode: getFileMode(state) });
      }),
    addCheck: (check) => turn.updateTurn((current) => addTestCheck(current, check)),
    reportUncheckedFiles: (count) => appendUserNotice(scratchTurn, { kind: 'verify.unchecked', params: { count } }),
  };
};

/** Runs each of `testFiles` on the earlier code, with the others in their earlier state, so that each has a verdict. */
const checkTestFiles = (session: TestSession, testFiles: readonly FileTransition[]): AsyncResult =>
  safeTry<void, Failure>(async function* () {
    const namedPaths = testFiles.map(({ label }) => label).filter(session.isNamedInCommand);
    let baselineRun: TestRun | undefined;
    for (const { label: path, before, after } of testFiles.slice(0, maxTestFileCount)) {
      if (namedPaths.length > 0 && !namedPaths.includes(path)) {
        session.addCheck({ verdict: 'notInCommand', path });
        continue;
      }
      yield* session.restoreFile(path, after);
      const { callId, hasPassed } = await session.runTests(namedPaths.filter((namedPath) => namedPath !== path));
      yield* session.restoreFile(path, before);
      if (hasPassed === undefined) return ok(session.addCheck({ verdict: 'notRun', path, callId }));
      if (hasPassed || namedPaths.length > 0) {
        session.addCheck({ verdict: hasPassed ? 'passesEitherWay' : 'failsWithoutChange', path, callId });
        continue;
      }
      // The failure of a whole suite is due to this file only if the suite passes without it.
      baselineRun ??= await session.runTests();
      if (baselineRun.hasPassed === undefined)
        return ok(session.addCheck({ verdict: 'notRun', path, callId: baselineRun.callId }));
      session.addCheck({ verdict: baselineRun.hasPassed ? 'failsWithoutChange' : 'alreadyFailing', path, callId });
    }
    if (testFiles.length > maxTestFileCount) session.reportUncheckedFiles(testFiles.length - maxTestFileCount);
    return ok();
  });

const runChecks = (session: TestSession, changes: readonly FileTransition[]): AsyncResult =>
  safeTry<void, Failure>(async function* () {
    const { callId, hasPassed } = await session.runTests();
    session.addCheck({ verdict: hasPassed === undefined ? 'notRun' : hasPassed ? 'passes' : 'fails', callId });
    const testFiles = changes.filter(({ label, after }) => isTestFile(label) && after !== absentState);
    const sourceFiles = changes.filter(({ label }) => !isTestFile(label) && !isTestSupportFile(label));
    // A failure without the change means something only if the tests pass with it, and if code has changed.
    if (!hasPassed || testFiles.length === 0 || sourceFiles.length === 0) return ok();
    for (const { label, before } of [...sourceFiles, ...testFiles]) yield* session.restoreFile(label, before);
    return checkTestFiles(session, testFiles);
  });

/** Runs the chat's test command in a scratch copy of the workspace, with and then without `changes`. */
export const checkTests = (
  dependencies: TestCheckDependencies,
  turn: TurnContext,
  changes: readonly FileTransition[],
): AsyncResult =>
  safeTry<void, Failure>(async function* () {
    const testCommand = await findTestCommand(dependencies, turn);
    if (!testCommand)
      return ok(appendUserNotice(createVerificationContext(turn, 'testRuns'), { kind: 'verify.noCommand' }));
    showActivity(turn, { kind: 'verify.copying' });
    const rootPaths = turn.roots.map(({ path }) => path);
    const copy = yield* dependencies.scratchCopies.createCopy(rootPaths, turn.getSignal());
    showActivity(turn, { kind: 'verify.testing' });
    return attachCleanup(runChecks(createTestSession(dependencies, turn, copy, testCommand), changes), copy.remove);
  });
