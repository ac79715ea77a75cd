import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { errAsync, ResultAsync } from 'neverthrow';
import { describe, expect, it, vi } from 'vitest';
import { createFakeLanguageServers } from '../../../src/adapters/fakes/language-servers';
import { applyTextEdits } from '../../../src/domain/code/position';
import { buildSupportedLanguageMap } from '../../../src/domain/code/supported-languages';
import { buildEvidence } from '../../../src/domain/turn/evidence';
import { startApp } from '../../support/app';
import { createPausedReply, createToolCallReply, createTextReply } from '../../support/deepseek';

const files = {
  'total.ts': '\uFEFFexport function total() {\r\n  return 1;\n}\r\n',
  'use.ts': 'total();\n',
  'old.ts': 'missing();\nlet a = 1;\n',
  'notes.txt': 'a',
};
const createEditReply = (path, search, replace) => createToolCallReply('edit_file', { path, search, replace });

async function startAppWithReplies(calls, permissionMode = 'auto-approve') {
  const listProjectSources = () =>
    ['total.ts', 'use.ts'].map((name) => ({ path: join(app.root, name), text: files[name].replace('\uFEFF', '') }));
  const servers = createFakeLanguageServers((path) => path.endsWith('.ts'), listProjectSources);
  const app = await startApp({
    files,
    ports: { languageServers: servers },
    settings: { permissionMode },
    model: [...calls, createTextReply('Done.')],
  });
  return { app, servers };
}

describe('an edit’s result', () => {
  it('contains the errors that it caused, and not earlier ones', async () => {
    const { app } = await startAppWithReplies([
      createEditReply('use.ts', 'total', 'missing'),
      createEditReply('old.ts', 'missing();', '\nmissing();'),
    ]);
    const { calls, diagnostics } = await app.runTurn('Edit');
    expect(calls[0].result).toContain("New errors:\nuse.ts:1: error: Cannot find name 'missing'.");
    expect(calls[1].result).not.toContain('error');
    expect(diagnostics).toMatchObject({ errorCount: 1, errors: [{ path: 'use.ts' }], checked: 2, unchecked: 0 });
  });

  it('never reports a missing answer as no errors', async () => {
    const { app, servers } = await startAppWithReplies([
      createEditReply('use.ts', 'total', 'missing'),
      createToolCallReply('get_diagnostics', { path: 'use.ts' }),
    ]);
    const checkSpy = vi.spyOn(servers, 'checkFile').mockResolvedValue(undefined);
    const { calls, diagnostics } = await app.runTurn('Edit');
    expect(calls[0].result).toContain('Not checked for errors');
    expect(calls[1].failure.kind).toBe('code.noAnswer');
    expect(checkSpy.mock.calls.map(([, shouldAlwaysWait]) => shouldAlwaysWait)).toEqual([false, false, true, false]);
    expect(diagnostics).toMatchObject({ checked: 0, unchecked: 1 });
  });

  it('waits for nothing if no server supports the language', async () => {
    const { app, servers } = await startAppWithReplies([createEditReply('notes.txt', 'a', 'b')]);
    const checkSpy = vi.spyOn(servers, 'checkFile');
    expect((await app.runTurn('Edit')).calls[0].result).toBe('Edited notes.txt at line 1.');
    expect(checkSpy).not.toHaveBeenCalled();
  });
});

it('queries the server while an edit is streamed, and still reads the baseline at the write', async () => {
  const editReply = createPausedReply(createEditReply('use.ts', 'total', 'sum'));
  const { app, servers } = await startAppWithReplies([
    createEditReply('../outside.ts', 'total', 'sum'),
    createToolCallReply('read_file', { path: 'old.ts' }),
    editReply,
  ]);
  const symbolsSpy = vi.spyOn(servers, 'listSymbols');
  const turn = await app.send('Edit');
  await editReply.reached;
  await expect.poll(() => symbolsSpy.mock.calls.map(([{ path }]) => path)).toEqual([join(app.root, 'use.ts')]);
  writeFileSync(join(app.root, 'use.ts'), 'total();\nmissing();\n');
  editReply.release();
  expect((await turn.waitForTurnEnd()).calls[2].result).toBe('Edited use.ts at line 1.');
});

it('ends a turn with its remaining errors, and marks the commands before the last edit as outdated', async () => {
  const createCommandReply = (command) => createToolCallReply('run_terminal_command', { command });
  const { app } = await startAppWithReplies([
    createEditReply('use.ts', 'total', 'missing'),
    createCommandReply('exit 1'),
    createEditReply('use.ts', 'missing', 'total2'),
    createCommandReply('exit 3'),
  ]);
  const turn = await app.runTurn('Edit');
  expect(turn.diagnostics).toMatchObject({ errorCount: 0, checked: 1 });
  expect(buildEvidence(turn).commands.map(({ call, isOutdated }) => [call.detail.exitCode, isOutdated])).toEqual([
    [1, true],
    [3, false],
  ]);
});

it('counts an error that the turn’s first edit caused in another file', async () => {
  const { app, servers } = await startAppWithReplies([createEditReply('total.ts', 'total', 'sum')]);
  const causedError = { path: join(app.root, 'old.ts'), line: 1, severity: 'error', message: 'No total' };
  servers.listPublishedDiagnostics = () => (app.readWorkspaceFile('total.ts').includes('sum') ? [causedError] : []);
  expect((await app.runTurn('Edit')).diagnostics).toMatchObject({ errorCount: 1, errors: [{ path: 'old.ts' }] });
});

describe('the files that use a changed export', () => {
  async function startWithImporters(calls) {
    const { app, servers } = await startAppWithReplies(calls);
    const isExported = () =>
      existsSync(join(app.root, 'total.ts')) && app.readWorkspaceFile('total.ts').includes('function total');
    servers.checkFile = async ({ path }) =>
      path.endsWith('use.ts') && !isExported() ? [{ path, line: 1, severity: 'error', message: 'No total' }] : [];
    return { app, servers };
  }

  it.each([
    ['renamed', createEditReply('total.ts', 'total', 'sum')],
    ['deleted', createToolCallReply('delete_path', { path: 'total.ts' })],
  ])('are checked without being open when it is %s', async (_, call) => {
    const { calls, diagnostics } = await (await startWithImporters([call])).app.runTurn('Edit');
    expect(calls[0].result).toContain('New errors:\nuse.ts:1: error: No total');
    expect(diagnostics).toMatchObject({ errorCount: 1, checkedDependentCount: 1, unchecked: 0 });
  });

  it('are counted when they are clean, and skipped when no symbol changed', async () => {
    const { app } = await startWithImporters([createEditReply('total.ts', 'return 1', 'return 2')]);
    expect((await app.runTurn('Edit')).diagnostics).toMatchObject({
      errorCount: 0,
      checked: 1,
      checkedDependentCount: 1,
    });
    app.server.script(createEditReply('total.ts', '}', '}\n// End.'), createTextReply('Done.'));
    expect((await app.runTurn('Edit')).diagnostics).toMatchObject({ checked: 1, checkedDependentCount: 0 });
  });

  it.each([1, 2])(
    'are reported as unchecked when a starting server misses the first %i checks',
    async (missedCount) => {
      const { app, servers } = await startWithImporters([createEditReply('total.ts', 'total', 'sum')]);
      const checkSpy = vi.spyOn(servers, 'checkFile');
      for (let count = 0; count < missedCount; count++) checkSpy.mockResolvedValueOnce(undefined);
      const { calls, diagnostics } = await app.runTurn('Edit');
      expect(calls[0].result).toMatch(/may not have been checked|Not checked/);
      expect(diagnostics).toMatchObject({ checked: 1, hasUnknownDependents: true });
    },
  );

  it('are reported as uncertain when the search fails, or when a linter may have answered', async () => {
    const { app, servers } = await startWithImporters([createEditReply('total.ts', 'total', 'sum')]);
    servers.findLocations = () => errAsync({ kind: 'code.stopped' });
    servers.isCheckConclusive = () => false;
    expect((await app.runTurn('Edit')).diagnostics).toMatchObject({ hasUnknownDependents: true, isProvisional: true });
  });
});

it('says how many files of a large rename went unchecked', async () => {
  const manyFiles = Object.fromEntries(Array.from({ length: 22 }, (_, index) => [`${index}.ts`, 'total();\n']));
  const listProjectSources = () =>
    Object.entries(manyFiles).map(([name, text]) => ({ path: join(app.root, name), text }));
  const app = await startApp({
    files: manyFiles,
    ports: { languageServers: createFakeLanguageServers(() => true, listProjectSources) },
    settings: { permissionMode: 'auto-approve' },
    model: [
      createToolCallReply('use_symbol', { action: 'rename', path: '0.ts', line: 1, symbol: 'total', new_name: 'sum' }),
      createTextReply('Done.'),
    ],
  });
  const { calls, diagnostics } = await app.runTurn('Rename');
  expect(calls[0].result).toContain('Only the first 20 files were checked');
  expect(diagnostics).toMatchObject({ checked: 20, unchecked: 2 });
});

it.each([
  ['checkFile', createEditReply('use.ts', 'total', 'sum')],
  ['listSymbols', createToolCallReply('read_func', { path: 'use.ts', names: ['*'] })],
  [
    'computeRenameEdits',
    createToolCallReply('use_symbol', { action: 'rename', path: 'use.ts', line: 1, symbol: 'total', new_name: 'sum' }),
  ],
])('stops without waiting for a slow server’s %s', async (methodName, call) => {
  const { app, servers } = await startAppWithReplies([]);
  app.server.reset();
  app.server.script(call);
  const methodSpy = vi.spyOn(servers, methodName).mockReturnValue(new ResultAsync(new Promise(() => undefined)));
  const turn = await app.send('Go');
  await expect.poll(() => methodSpy.mock.calls).toHaveLength(1);
  await turn.stop();
  expect([(await turn.waitForTurnEnd()).calls[0].status, app.readWorkspaceFile('use.ts')]).toEqual([
    'cancelled',
    files['use.ts'],
  ]);
});

it('detects a language server whose extension activates implicitly for its own language', () => {
  const createLanguageManifest = (id) => ({
    contributes: { languages: [{ id, extensions: [`.${id}`], configuration: 'c.json' }] },
  });
  const manifests = [
    { ...createLanguageManifest('vue'), main: 'main.js' },
    { ...createLanguageManifest('ignore'), main: 'main.js', publisher: 'vscode' },
    createLanguageManifest('lua'),
    createLanguageManifest('go'),
    { main: 'main.js', activationEvents: ['onLanguage:go'] },
  ];
  expect([...buildSupportedLanguageMap(manifests).keys()]).toEqual(['.vue', '.go']);
});

it('lists published diagnostics without those of sensitive files', async () => {
  const { app, servers } = await startAppWithReplies([createToolCallReply('get_diagnostics', {})]);
  servers.diagnostics = ['use.ts', '.env'].map((name) => ({
    path: join(app.root, name),
    line: 1,
    severity: 'warning',
    message: `about ${name}`,
  }));
  const { result } = (await app.runTurn('Look')).calls[0];
  expect(result).toContain('use.ts:1: warning: about use.ts');
  expect(result).not.toContain('.env');
});

it('reads a symbol by name, and answers a wrong name with the outline', async () => {
  const { app } = await startAppWithReplies([
    createToolCallReply('read_func', { path: 'total.ts', names: ['total', 'nope'] }),
  ]);
  expect((await app.runTurn('Read')).calls[0].result).toBe(
    'function total 1-3\n1: export function total() {\n2:   return 1;\n3: }\n\nNot found: nope. The file has:\nfunction total 1-3',
  );
});

describe('use_symbol', () => {
  const symbol = { path: 'use.ts', line: 1, symbol: 'total' };
  const renameReply = createToolCallReply('use_symbol', { action: 'rename', ...symbol, new_name: 'sum' });

  it('finds references with their lines', async () => {
    const { app } = await startAppWithReplies([createToolCallReply('use_symbol', { action: 'references', ...symbol })]);
    expect((await app.runTurn('Find')).calls[0].result).toBe(
      'total.ts:1: export function total() {\nuse.ts:1: total();',
    );
  });

  it('confirms a rename with its diff, and changes no other byte', async () => {
    const { app } = await startAppWithReplies([renameReply], 'default');
    const turn = await app.send('Rename');
    expect((await turn.waitForConfirmation()).call.preview.diff).toContain('+sum();');
    await turn.waitForTurnEnd({ allow: true });
    expect([app.readWorkspaceFile('total.ts'), app.readWorkspaceFile('use.ts')]).toEqual([
      files['total.ts'].replace('total', 'sum'),
      'sum();\n',
    ]);
  });

  it.each(['// A new first line\nexport', '  export'])(
    'refuses a rename from a server that has not seen %j',
    async (text) => {
      const { app } = await startAppWithReplies([createEditReply('total.ts', 'export', text), renameReply]);
      expect((await app.runTurn('Rename')).calls[1].failure.kind).toBe('code.renameStale');
      expect(app.readWorkspaceFile('use.ts')).toBe(files['use.ts']);
    },
  );

  it('may not rename in plan mode', async () => {
    const { app } = await startAppWithReplies([renameReply], 'full-access');
    await app.sendRequestOrThrow('setPlanMode', { chatId: null, on: true });
    expect((await app.runTurn('Rename')).calls[0].failure.kind).toBe('call.planMode');
  });
});

it('applies edits at their lines whatever the line endings', async () => {
  const lines = fc.array(
    fc.record({
      ending: fc.constantFrom('\n', '\r\n', '\r'),
      indent: fc.constantFrom('', '\t', '😀'),
      isEdited: fc.boolean(),
    }),
  );
  await fc.assert(
    fc.property(lines, (lineSpecs) => {
      const buildText = (name) =>
        lineSpecs.map(({ indent, ending, isEdited }) => `${indent}${isEdited ? name : 'old'}${ending}`).join('');
      const edits = lineSpecs.flatMap(({ indent: { length }, isEdited }, line) =>
        isEdited ? [{ start: { line, column: length }, end: { line, column: length + 3 }, text: 'newer' }] : [],
      );
      expect(applyTextEdits(buildText('old'), edits.toReversed())).toBe(buildText('newer'));
    }),
  );
});
