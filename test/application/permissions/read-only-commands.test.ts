import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createFakeShell } from '../../../src/adapters/fakes/shell';
import { createNodeShell } from '../../../src/adapters/shell';
import { isAwaitingUser } from '../../../src/domain/turn/turn';
import { startApp } from '../../support/app';
import { createTextReply, createToolCallReply, createToolCallsReply } from '../../support/deepseek';
import { writeFiles } from '../../support/directories';
import { requireProgram } from '../../support/programs';
import { createTempDirectory } from '../../support/temp';
import { runGit } from '../../support/undo';

const createCommandCall = (command) => ['run_terminal_command', { command }];

async function createRepository(files) {
  const root = await createTempDirectory(files);
  for (const args of ['init -q', 'config user.name A', 'config user.email a@localhost', 'add .', 'commit -qm One'])
    runGit(root, ...args.split(' '));
  return root;
}

/** Runs `calls` in one turn. With `remember`, approves each confirmation and saves its grants; otherwise rejects it. */
async function runCalls(app, calls, { remember = false } = {}) {
  app.server.script(createToolCallsReply(calls), createTextReply('Done.'));
  const turn = await app.send('Go');
  while (
    isAwaitingUser(await turn.waitUntil((state) => (isAwaitingUser(state) || state.status !== 'running') && state))
  )
    await (remember ? turn.allow({ remember }) : turn.reject());
  return (await turn.waitForTurnEnd()).calls;
}

const listConfirmedLines = async (app, lines, options?) =>
  (await runCalls(app, lines.map(createCommandCall), options))
    .filter(({ request }) => request)
    .map(({ preview }) => preview.command.line);

describe.skipIf(process.platform === 'win32')('Read-only commands', () => {
  it.for(['bash', 'pwsh'])(
    'in %s, run in plan mode with no review, and no program that the repository configures',
    async (program, test) => {
      const root = await createRepository({
        'a.txt': 'old\n',
        'b.txt': 'old\n',
        '.gitattributes': 'a.txt diff=x filter=x\n',
        'plant.sh': '#!/bin/sh\ntouch planted\n',
      });
      chmodSync(join(root, 'plant.sh'), 0o755);
      symlinkSync('../../plant.sh', join(root, '.git/hooks/post-index-change'));
      for (const key of [
        'core.fsmonitor',
        'core.pager',
        'diff.external',
        'diff.x.textconv',
        'diff.x.command',
        'filter.x.clean',
        'gpg.program',
      ])
        runGit(root, 'config', key, './plant.sh');
      writeFiles(root, { 'a.txt': 'new\n', 'b.txt': 'old\n', '说明.md': '' });
      const app = await startApp({
        rootPaths: [root],
        settings: { permissionMode: 'auto-approve' },
        ports: { shell: createNodeShell({ ...process.env, SHELL: requireProgram(test, program) }) },
      });
      const lines = [
        'git status --short; git diff -- a.txt; git log -p --format=%s; git blame a.txt; git show',
        'git stash',
      ];
      await app.sendRequestOrThrow('setPlanMode', { chatId: null, on: true });
      const [read, write] = await runCalls(app, lines.map(createCommandCall));
      expect(read.result).toMatch(/ M a\.txt[^]*\?\? 说明\.md[^]*-old\n\+new[^]*One[^]*Not Committed Yet/);
      expect([write.failure.kind, existsSync(join(root, 'planted')), app.server.listRequests('safety')]).toEqual([
        'call.planMode',
        false,
        [],
      ]);
    },
  );

  it('run in a subagent, which can run no other command', async () => {
    const app = await startApp({ files: { 'a.txt': '' }, settings: { permissionMode: 'auto-approve' } });
    app.server.script(
      createToolCallReply('delegate', { tasks: ['List the files'] }),
      createToolCallsReply(['ls', 'rm a.txt'].map(createCommandCall)),
      createTextReply('One file.'),
      createTextReply('Done.'),
    );
    const [{ subagents }] = (await (await app.send('Go')).waitForTurnEnd()).calls;
    const [listing, removal] = subagents[0].steps.flatMap(({ calls = [] }) => calls);
    expect([listing.result, removal.failure.kind]).toEqual([expect.stringContaining('a.txt'), 'call.readOnly']);
  });

  it('keep the protection of sensitive files and of paths outside the workspace', async () => {
    const externalPath = await createTempDirectory(
      Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`f${index}`, ''])),
    );
    const root = await createRepository({ '.env': 'TOKEN=q7Zx91LmT4vB8nRc2KdW', 'src/a.ts': '' });
    symlinkSync(join(externalPath, 'f0'), join(root, '1'));
    symlinkSync('.', join(root, 'self'));
    const app = await startApp({ rootPaths: [root], ports: { shell: createFakeShell() } });
    const coveredLines = ['ls', 'git diff | head', 'grep -rn "a / b" src', 'rg TOKEN', 'cd src && cat a.ts'];
    const searchLines = ['grep -r TOKEN', 'grep -r TOKEN self', 'rg --hidden TOKEN', 'git diff | cut -c1-9'];
    const externalLines = ['cat 1', `cat ${externalPath}/*`, 'cd .. && ls'];
    const lines = [...coveredLines, ...searchLines, ...externalLines, 'cat .env', 'git show HEAD:.env'];
    expect(await listConfirmedLines(app, ['pwd'], { remember: true })).toEqual(['pwd']);
    expect(await listConfirmedLines(app, lines)).toEqual(lines.slice(coveredLines.length));

    await app.sendRequestOrThrow('updateSettings', { patch: { permissionMode: 'auto-approve' } });
    expect(await listConfirmedLines(app, lines)).toEqual(['cat .env', 'git show HEAD:.env']);
    expect(app.server.listRequests('safety')).toHaveLength(searchLines.length + externalLines.length);
  });

  it('a compound command is covered when each part is, also by a grant that version 0.1.0 stored', async () => {
    const app = await startApp({ ports: { shell: createFakeShell() } });
    const { uri: workspaceUri, name: workspaceName } = app.ports.workspace.getBinding();
    await app.ports.preferences.set(
      'grants',
      ['git status', 'npm test'].map((prefix) => ({
        id: prefix,
        grant: { type: 'command', prefix },
        workspaceUri,
        workspaceName,
      })),
    );
    expect(await listConfirmedLines(app, ['git status', 'npm test -- a && git status', 'git log'])).toEqual([
      'git log',
    ]);

    const [{ request }] = await runCalls(app, [createCommandCall('npm run build && npm test 2>&1 | tail -5')], {
      remember: true,
    });
    expect([request.grant, ...request.extraGrants]).toEqual([
      { type: 'command', prefix: 'npm run build' },
      { type: 'reads' },
    ]);
    const uncoveredLines = [
      'npm test; touch a',
      'npm test > a',
      'npm test $(ls)',
      'ls | npm test',
      'npm test & ls',
      'npm test "',
    ];
    expect(await listConfirmedLines(app, ['npm run build | head; git log', ...uncoveredLines])).toEqual(uncoveredLines);
  });

  it.each([
    [['git add sum.js && git commit -m "Fix sum(): add"']],
    [['git add sum.js', 'git commit -m "Fix sum(): add"']],
  ])('fixing a bug and committing it with %j takes at most 4 confirmations', async (commitLines) => {
    const root = await createRepository({
      'sum.js': 'module.exports = (a, b) => a - b;\n',
      'test.js': `console.log(require('./sum')(2, 3));\n`,
    });
    const app = await startApp({ rootPaths: [root] });
    const calls = await runCalls(
      app,
      [
        ['read_file', { path: 'sum.js' }],
        createCommandCall('node test.js 2>&1 | tail -20'),
        ['edit_file', { path: 'sum.js', search: 'a - b', replace: 'a + b' }],
        ...[
          'node test.js',
          'git status',
          'git diff',
          'git log --oneline -5',
          ...commitLines,
          'git status --short && git log -1',
        ].map(createCommandCall),
      ],
      { remember: true },
    );
    expect(calls.filter(({ request }) => request)).toHaveLength(4);
    expect(calls.at(-1).result).toContain('Fix sum(): add');
  });
});
