import { mkdtemp, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ResultAsync } from 'neverthrow';
import { attachCleanup, type AsyncResult } from '../../domain/failure';
import type { Screen } from '../../ports/screen';
import { removeTree } from '../disk/file-operations';
import { parseWindowListJson } from './window-list';
import type { RunProgram } from './run-program';

// 17 is OnScreenOnly | ExcludeDesktopElements. Window titles are empty until screen recording is permitted.
const listWindowsScript = `ObjC.import('CoreGraphics');
JSON.stringify(ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo(17, 0)))
  .filter((window) => window.kCGWindowLayer === 0)
  .map((window) => ({ id: window.kCGWindowNumber, title: window.kCGWindowName || window.kCGWindowOwnerName || '', pid: window.kCGWindowOwnerPID })))`;

export const createMacScreen = (runProgram: RunProgram): Screen => {
  const permissionFailure = { kind: 'capture.macPermission' } as const;
  // screencapture can only write to a file.
  const captureImage = (flags: readonly string[], signal: AbortSignal): AsyncResult<Uint8Array> =>
    new ResultAsync(
      mkdtemp(join(tmpdir(), 'deepseek-agent-')).then((tempDirectory) => {
        const path = join(tempDirectory, 'capture.png');
        const program = {
          file: '/usr/sbin/screencapture',
          args: ['-x', '-t', 'png', ...flags, path],
          packageName: 'macOS',
        };
        const captureTask = runProgram(
          { ...program, failuresByExitCode: { 1: () => permissionFailure } },
          signal,
        ).andThen(() => ResultAsync.fromPromise(readFile(path), () => permissionFailure));
        return attachCleanup(captureTask, () => removeTree(tempDirectory));
      }),
    );
  return {
    requiresSystemPicker: false,
    listWindows: (signal) =>
      runProgram(
        { file: '/usr/bin/osascript', args: ['-l', 'JavaScript', '-e', listWindowsScript], packageName: 'macOS' },
        signal,
      ).andThen(parseWindowListJson),
    captureWindow: (id, signal) => captureImage(['-o', '-l', id], signal),
    captureScreen: (signal) => captureImage(['-m'], signal),
  };
};
