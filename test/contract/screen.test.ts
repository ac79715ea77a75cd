import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { okAsync } from 'neverthrow';
import { describe, expect, it } from 'vitest';
import { createFakeScreen } from '../../src/adapters/fakes/screen';
import { createSystemScreen } from '../../src/adapters/screen';
import { createMacScreen } from '../../src/adapters/screen/macos';
import { createWindowsScreen } from '../../src/adapters/screen/windows';
import { describeImage, startWayland, startX11 } from '../support/desktop';
import { requireProgram, requireSystemDependencies } from '../support/programs';
import { createTempDirectory } from '../support/temp';

const signal = new AbortController().signal;
const title = '我的 App: "one"';
const isLinux = process.platform === 'linux';
const createRedPng = (size) => execFileSync('convert', ['-size', size, 'xc:red', 'png24:-']);

describe.runIf(isLinux).each([
  {
    name: 'in memory',
    open: async (test) => (
      requireSystemDependencies(test, 'ImageMagick'),
      createFakeScreen([{ id: '1', title, png: createRedPng('100x60') }], createRedPng('640x480'))
    ),
  },
  { name: 'on X11', open: async (test) => createSystemScreen(await startX11(test, title)) },
])('Screen $name', ({ open }) => {
  it('lists a window, and captures it or the screen, but never the screen in its place', async (test) => {
    const screen = await open(test);
    const [window] = (await screen.listWindows(signal))._unsafeUnwrap();
    expect([window.title, screen.requiresSystemPicker]).toEqual([title, false]);
    await expect
      .poll(async () =>
        describeImage((await screen.captureWindow(window.id, signal))._unsafeUnwrap(), [0, 0], [99, 59]),
      )
      .toBe('100x60 FF0000 FF0000');
    expect(describeImage((await screen.captureScreen(signal))._unsafeUnwrap())).toBe('640x480');
    expect((await screen.captureWindow('0x7654321', signal))._unsafeUnwrapErr().kind).toBe('capture.noWindow');
  });
});

describe.runIf(isLinux)('on Wayland', () => {
  it('reads one frame of the user’s choice, with PipeWire’s crop region, and closes the session', async (test) => {
    const portal = await startWayland(test);
    const captureWindow = (script) => (
      portal.setScript(script),
      createSystemScreen(portal.env).captureWindow('', signal)
    );

    expect(describeImage((await captureWindow({}))._unsafeUnwrap(), [39, 30], [40, 30])).toBe('320x240 000000 FF0000');
    expect(portal.readCalls().map(({ name }) => name)).toEqual([
      'CreateSession',
      'SelectSources',
      'Start',
      'OpenPipeWireRemote',
      'Close',
    ]);
    expect(portal.readCalls()[1]).toEqual({
      name: 'SelectSources',
      handle_token: 'SelectSources',
      types: 2,
      multiple: false,
    });

    // The window's own black edge stays.
    const cropped = (await captureWindow({ crop: [35, 27, 111, 71] }))._unsafeUnwrap();
    expect(describeImage(cropped, [4, 3], [5, 3], [104, 62], [105, 63])).toBe('111x71 000000 FF0000 FF0000 000000');

    expect((await captureWindow({ crop: [300, 0, 100, 60] }))._unsafeUnwrapErr()).toEqual({
      kind: 'capture.badCrop',
      params: { crop: '100x60+300+0 / 320x240' },
    });
    expect((await captureWindow({ response: 1 }))._unsafeUnwrapErr().kind).toBe('capture.cancelled');
    expect(portal.readCalls().at(-1).name).toBe('Close');
    expect((await captureWindow({ version: 2 }))._unsafeUnwrapErr()).toMatchObject({
      kind: 'capture.missing',
      params: { piece: 'ScreenCast 3+ (window)' },
    });
  });

  it('names a missing plug-in with its package', async (test) => {
    requireSystemDependencies(test, 'GStreamer');
    const env = {
      WAYLAND_DISPLAY: 'private',
      HOME: process.env.HOME,
      GST_PLUGIN_SYSTEM_PATH_1_0: '',
      GST_REGISTRY: `${process.env.HOME}/none.bin`,
    };
    expect((await createSystemScreen(env).captureWindow('', signal))._unsafeUnwrapErr().params).toEqual({
      piece: 'pipewiresrc',
      package: 'gstreamer1.0-pipewire',
    });
  });
});

it('names a missing program with its package, and a missing display', async () => {
  const screenWithoutPrograms = createSystemScreen({ DISPLAY: ':0', PATH: '/nowhere' }, 'linux');
  expect((await screenWithoutPrograms.captureScreen(signal))._unsafeUnwrapErr().params).toEqual({
    piece: 'import',
    package: 'imagemagick',
  });
  expect((await createSystemScreen({}, 'linux').listWindows(signal))._unsafeUnwrapErr().kind).toBe('capture.noDisplay');
});

it.runIf(process.platform === 'linux')('passes no API key to the programs that it runs', async () => {
  const directory = await createTempDirectory();
  writeFileSync(`${directory}/import`, '#!/bin/sh\necho "$DISPLAY$ALIAS"', { mode: 0o755 });
  const secrets = { listKeys: () => okAsync(['sk-a-secret-key']) };
  const screen = createSystemScreen({ DISPLAY: 'none', PATH: directory, ALIAS: 'sk-a-secret-key' }, 'linux', secrets);
  expect(String((await screen.captureScreen(signal))._unsafeUnwrap())).toBe('none\n');
});

describe('with the system’s programs scripted', () => {
  const listing = Buffer.from(`\uFEFF${JSON.stringify([{ id: 66, title, pid: 7 }])}\r\n`);

  it('Windows has a script that PowerShell parses and compiles, and reads what it prints', async (test) => {
    const executedPrograms: any[] = [];
    const screen = createWindowsScreen(
      (program) => (
        executedPrograms.push(program),
        okAsync(program.env!.CAPTURE === 'list' ? listing : Buffer.from('AQID'))
      ),
    );
    expect((await screen.listWindows(signal))._unsafeUnwrap()).toEqual([{ id: '66', title, pid: 7 }]);
    expect([...(await screen.captureWindow('66', signal))._unsafeUnwrap()]).toEqual([1, 2, 3]);
    expect(executedPrograms[1].env.CAPTURE).toBe('66');

    const checkScript = `$errors = $null; $tree = [Management.Automation.Language.Parser]::ParseInput($env:CAPTURE_SCRIPT, [ref]$null, [ref]$errors)
      Add-Type $tree.Find({ "$($args[0].StringConstantType)" -eq 'SingleQuotedHereString' }, $true).Value; "$($errors.Count) $([Native].GetMethod('List').Name)"`;
    const env = { ...process.env, ...executedPrograms[0].env };
    expect(
      execFileSync(requireProgram(test, 'pwsh'), ['-NoProfile', '-Command', checkScript], { env }).toString().trim(),
    ).toBe('0 List');
  });

  it('macOS captures a window by its id, and leaves no file', async () => {
    const executedPrograms: any[] = [];
    const screen = createMacScreen((program) => {
      executedPrograms.push(program);
      if (program.file.endsWith('screencapture')) writeFileSync(program.args.at(-1)!, 'png');
      return okAsync(listing);
    });
    expect((await screen.listWindows(signal))._unsafeUnwrap()).toEqual([{ id: '66', title, pid: 7 }]);
    const visibleWindows = [0, 25].map((kCGWindowLayer) => ({
      kCGWindowLayer,
      kCGWindowNumber: 66,
      kCGWindowName: title,
      kCGWindowOwnerPID: 7,
    }));
    const ObjC = { import() {}, deepUnwrap: (value) => value, castRefToObject: (value) => value };
    const output = new Script(executedPrograms[0].args.at(-1)).runInNewContext({
      ObjC,
      $: { CGWindowListCopyWindowInfo: () => visibleWindows },
    });
    expect(JSON.parse(output)).toEqual([{ id: 66, title, pid: 7 }]);

    expect(String((await screen.captureWindow('66', signal))._unsafeUnwrap())).toBe('png');
    expect(executedPrograms[1].args.slice(0, -1)).toEqual(['-x', '-t', 'png', '-o', '-l', '66']);
    expect(existsSync(executedPrograms[1].args.at(-1))).toBe(false);
  });
});
