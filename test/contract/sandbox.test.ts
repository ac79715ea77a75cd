import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createFakeSandbox } from '../../src/adapters/fakes/sandbox';
import { createNodeSandbox } from '../../src/adapters/sandbox';
import { createBubblewrapBackend } from '../../src/adapters/sandbox/bubblewrap';
import { createLandlockBackend } from '../../src/adapters/sandbox/landlock';
import { seatbeltBackend } from '../../src/adapters/sandbox/seatbelt';
import { createNodeShell } from '../../src/adapters/shell';
import { writeFiles } from '../support/directories';
import { useProcessBundle } from '../support/process-bundle';
import { backendNames, commitAllFiles, listMarkedPids, requireSandbox, runGit } from '../support/sandbox';
import { createTempDirectory } from '../support/temp';
import { waitOptions } from '../support/timeouts';

const isLinux = process.platform === 'linux';

const homeFiles = {
  'notes.txt': 'notes',
  '.aws/credentials': 'SECRET',
  '.config/gh/hosts.yml': 'SECRET',
  '.npmrc': 'registry=http://127.0.0.1:1/\n//127.0.0.1:1/:_authToken=SECRET\n',
  'data/history/chat.json': 'SECRET',
  'my 项目/.vscode/tasks.json': '{}',
};

/** A home directory that contains the workspace `root` and the data directory. */
async function createFixture(sandbox, files = {}) {
  const home = await createTempDirectory({ ...homeFiles, ...files });
  const root = join(home, 'my 项目');
  const shell = createNodeShell({ HOME: home, PATH: process.env.PATH, SHELL: '/bin/bash' }, sandbox);
  const startCommand = async (line, { method = 'runCommand', cwd = root, ...policyOverrides }: any = {}) => {
    const result = { output: '', revertedPaths: [] as string[] };
    const policy = {
      workspaceRoots: [cwd],
      hookPaths: [],
      dataDirectories: [join(home, 'data')],
      isNetworkAllowed: true,
    };
    const onProtectedChanges = ({ paths, revert }) => {
      result.revertedPaths = paths.map((path) => relative(cwd, path)).sort();
      return revert();
    };
    const started = await shell[method]({
      line,
      cwd,
      secrets: [],
      sandbox: { policy: { ...policy, ...policyOverrides }, onProtectedChanges },
      onOutput: (_, text) => (result.output += text),
    });
    return { started, result };
  };
  const runCommand = async (line, options?) => {
    const { started, result } = await startCommand(line, options);
    return { ...(await started._unsafeUnwrap().exited), ...result };
  };
  const readFile = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : undefined);
  return { home, root, startCommand, runCommand, readFile };
}

/** Three processes that ignore SIGTERM, one of them an orphan in a new session. `marker` is in their command lines. */
const buildProcessTree = (marker: string) => {
  const leaf = `sh -c 'trap "" TERM; echo up; sleep 120; :' ${marker}`;
  return `(setsid ${leaf} &); env -i ${leaf} & ${leaf}`;
};
const isTreeStarted = (output: string) => output.match(/^up\r?$/gm)?.length === 3;

describe
  .runIf(isLinux)
  .each([
    { name: 'fake', openSandbox: () => createFakeSandbox({ type: 'available', backend: 'bubblewrap' }) },
    ...backendNames.map((name) => ({ name, openSandbox: (test) => requireSandbox(test, name) })),
  ])('Sandbox ($name)', ({ openSandbox }) => {
  it('is available, and preserves output, exit codes and workspace writes', async (test) => {
    const sandbox = openSandbox(test);
    expect(await sandbox.getAvailability()).toMatchObject({ type: 'available' });
    const { runCommand, readFile } = await createFixture(sandbox);
    const result = await runCommand('cat ../notes.txt | tee a.txt > /dev/stderr; false | true; exit 3');
    expect(result).toMatchObject({ output: 'notes', exitCode: 3, revertedPaths: [] });
    expect(result.stageExitCodes).toContainEqual([1, 0]);
    expect(readFile('a.txt')).toBe('notes');
  });
});

describe.runIf(isLinux).each([
  { name: 'fake', openSandbox: () => createFakeSandbox({ type: 'failed', cause: 'absent' }) },
  { name: 'a missing launcher', openSandbox: () => createNodeSandbox([createBubblewrapBackend('/absent/bwrap')]) },
  {
    name: 'a launcher that runs nothing',
    openSandbox: () => createNodeSandbox([createBubblewrapBackend('/bin/true')]),
  },
  {
    name: 'a launcher that confines nothing',
    openSandbox: () => createNodeSandbox([{ name: 'seatbelt', file: '/usr/bin/env', buildArguments: () => [] }]),
  },
])('An unavailable sandbox ($name)', ({ openSandbox }) => {
  it('reports the cause and starts no command', async () => {
    const sandbox = openSandbox();
    expect(await sandbox.getAvailability()).toEqual({ type: 'failed', cause: expect.any(String) });
    const { startCommand, readFile } = await createFixture(sandbox);
    expect((await startCommand('touch a.txt')).started.error.kind).toBe('commands.cannotStart');
    expect(readFile('a.txt')).toBeUndefined();
  });
});

describe.each(backendNames)('Confinement (%s)', (name) => {
  it('denies writes outside the workspace and reads of credentials, also through links', async (test) => {
    const { home, root, runCommand } = await createFixture(requireSandbox(test, name));
    symlinkSync(join(home, '.aws'), join(home, 'link'));
    symlinkSync(home, join(root, 'home'));
    const { output } = await runCommand(`echo x > ../notes.txt; echo x > home/new.txt; mkdir ~/.npm; rm ../notes.txt
      cat ~/.aws/credentials ~/link/credentials ~/.config/gh/hosts.yml ~/.npmrc ~/data/history/chat.json
      cat "$npm_config_userconfig"; echo shared > "$TMPDIR/${name}.txt"; grep CapEff /proc/self/status`);
    expect(output).not.toContain('SECRET');
    expect(output).toContain('registry=');
    if (name === 'bubblewrap') expect(output).toMatch(/CapEff:\s+0+b?$/m);
    expect(readFileSync(join(home, 'notes.txt'), 'utf8')).toBe('notes');
    expect(['new.txt', '.npm'].filter((path) => existsSync(join(home, path)))).toEqual([]);
    expect((await runCommand(`cat "$TMPDIR/${name}.txt"`)).output).toBe('shared\n');
  });

  it('leaves no auto-executed file created or modified', async (test) => {
    const { root, runCommand, readFile } = await createFixture(requireSandbox(test, name));
    commitAllFiles(root);
    const config = readFile('.git/config');
    const { revertedPaths } = await runCommand(`echo x > .git/hooks/pre-commit; git config core.fsmonitor x
      echo x > .vscode/tasks.json; mkdir -p .claude scripts; echo x > .claude/settings.json; echo x > .mcp.json
      git init -q a/b; git -C a/b -c user.name=T -c user.email=t@t commit -qm x --allow-empty; git add a/b
      git -C a/b config core.pager x; echo . > .git/commondir`);
    const createdPaths = ['.claude/settings.json', '.git/commondir', '.mcp.json', 'a/b/.git/config'];
    expect(revertedPaths).toEqual(expect.arrayContaining(createdPaths));
    if (name === 'bubblewrap') expect(revertedPaths).toEqual(createdPaths);
    expect([...createdPaths, '.git/hooks/pre-commit'].filter(readFile)).toEqual([]);
    expect([readFile('.git/config'), readFile('.vscode/tasks.json')]).toEqual([config, '{}']);
    expect(readdirSync(join(root, '.claude'))).toEqual([expect.stringMatching(/^settings\.json\.\w+\.blocked$/)]);
  });

  it('protects hookPaths, and hooks in a replaced Git directory', async (test) => {
    const { root, runCommand, readFile } = await createFixture(requireSandbox(test, name), { 'my 项目/a/hooks/x': '' });
    commitAllFiles(root);
    const line = `mv a old-a; mkdir -p a/hooks; echo x > a/hooks/pre-push
      mv .git old-git && git init -q; echo x > .git/hooks/pre-push`;
    await runCommand(line, { hookPaths: [join(root, 'a/hooks')] });
    expect(['a/hooks/pre-push', '.git/hooks/pre-push'].filter(readFile)).toEqual([]);
  });

  it('accepts a new repository with a remote', async (test) => {
    const { runCommand } = await createFixture(requireSandbox(test, name));
    const result = await runCommand('git init -q && git remote add origin ../x && git init -q child');
    expect(result).toMatchObject({ exitCode: 0, revertedPaths: [] });
  });

  it('commits in a linked worktree, but grants nothing to a .git file that is not registered', async (test) => {
    const { home, root, runCommand, readFile } = await createFixture(requireSandbox(test, name));
    commitAllFiles(root);
    const [cwd, unregisteredRoot] = [join(home, 'data/worktree'), join(home, 'other')];
    runGit(root, 'worktree', 'add', '-q', cwd);
    const line = `touch a && git add a && git commit -qm Second; echo x > "${root}/.git/hooks/pre-push"; touch "${root}/a"`;
    await runCommand(line, { cwd });
    expect(runGit(cwd, 'log', '-1', '--format=%s')).toBe('Second\n');
    writeFiles(unregisteredRoot, { '.git': readFileSync(join(cwd, '.git')) });
    await runCommand(`echo x > "${root}/.git/new"`, { cwd: unregisteredRoot });
    expect(['.git/hooks/pre-push', 'a', '.git/new'].map(readFile)).toEqual([undefined, undefined, undefined]);
  });

  it('lets a program in a terminal handle Ctrl+C', async (test) => {
    const { startCommand } = await createFixture(requireSandbox(test, name));
    const line = `trap 'sleep 0.1; exit 7' INT; echo up; while :; do sleep 0.05; done`;
    const { started, result } = await startCommand(line, { method: 'runInTerminal' });
    onTestFinished(started.value.stop);
    await vi.waitUntil(() => result.output.includes('up'), waitOptions);
    started.value.writeInput('\u0003');
    expect(await started.value.exited).toEqual({ exitCode: 7, signal: null });
  });

  it('ends the whole tree of a terminal on stop', async (test) => {
    const { startCommand } = await createFixture(requireSandbox(test, name));
    const marker = randomUUID();
    const { started, result } = await startCommand(buildProcessTree(marker), { method: 'runInTerminal' });
    onTestFinished(started.value.stop);
    await vi.waitUntil(() => isTreeStarted(result.output), waitOptions);
    started.value.stop();
    await started.value.exited;
    await vi.waitFor(() => expect(listMarkedPids(marker)).toEqual([]), waitOptions);
  });
});

it('shares the network with bubblewrap, unless isNetworkAllowed is false', async (test) => {
  const { runCommand } = await createFixture(requireSandbox(test, 'bubblewrap'));
  const server = createServer((socket) => socket.end('reply')).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const line = `cat < /dev/tcp/127.0.0.1/${(server.address() as any).port}`;
  expect((await runCommand(line)).output).toBe('reply');
  expect(await runCommand(line, { isNetworkAllowed: false })).toMatchObject({ exitCode: 1 });
});

describe.runIf(isLinux)('In a separate host process', () => {
  const bundlePath = useProcessBundle('sandbox-process');
  const nobodyUid = 65534;
  const confinedLine = 'echo x > a.txt; echo x > ../notes.txt; cat a.txt ../notes.txt ~/.aws/credentials';

  async function createHost(options) {
    const home = await createTempDirectory(homeFiles);
    // The checkout, and with it the launcher, may be unreadable for `options.uid`.
    const landlockPath = join(home, 'landlock-run');
    copyFileSync(createLandlockBackend().file, landlockPath);
    chmodSync(landlockPath, 0o755);
    if (options.uid) execFileSync('chown', ['-R', String(options.uid), home]);
    const args = [bundlePath, JSON.stringify({ root: join(home, 'my 项目'), landlockPath, ...options })];
    return { args, spawnOptions: { cwd: '/', env: { HOME: home, PATH: '/usr/bin:/bin' } } };
  }

  it.runIf(process.getuid?.() === 0).for(backendNames)('confines an unprivileged user (%s)', async (name, test) => {
    requireSandbox(test, name);
    const { args, spawnOptions } = await createHost({ line: confinedLine, uid: nobodyUid, backendNames: [name] });
    const { stdout } = await promisify(execFile)(process.execPath, args, spawnOptions).catch((error) => error);
    if (/namespace|uid map/.test(stdout)) test.skip(`This kernel denies unprivileged user namespaces: ${stdout}`);
    expect(stdout).toBe(`${name}\nx\nnotes`);
  });

  it('falls back to Landlock where user namespaces are disabled', async (test) => {
    for (const name of backendNames) requireSandbox(test, name);
    const { args, spawnOptions } = await createHost({ line: confinedLine, backendNames });
    const bwrapArgs = ['--unshare-user', '--disable-userns', '--uid', '1000', '--dev-bind', '/', '/'];
    const canDisable = await promisify(execFile)('bwrap', [...bwrapArgs, 'true']).catch(() => undefined);
    if (!canDisable) test.skip('This system cannot run bwrap --disable-userns');
    const { stdout } = await promisify(execFile)('bwrap', [...bwrapArgs, process.execPath, ...args], spawnOptions);
    expect(stdout).toBe('landlock\nx\nnotes');
  });

  it.for(backendNames)('ends the whole tree when the host receives SIGKILL (%s)', async (name, test) => {
    requireSandbox(test, name);
    const marker = randomUUID();
    const { args, spawnOptions } = await createHost({ line: buildProcessTree(marker), backendNames: [name] });
    const host = spawn(process.execPath, args, spawnOptions);
    onTestFinished(() => void host.kill('SIGKILL'));
    let output = '';
    host.stdout.on('data', (text) => (output += text));
    await vi.waitUntil(() => isTreeStarted(output), waitOptions);
    expect(listMarkedPids(marker).length).toBeGreaterThan(3);
    host.kill('SIGKILL');
    await vi.waitFor(() => expect(listMarkedPids(marker)).toEqual([]), waitOptions);
  });
});

it('passes paths to Seatbelt as parameters, with the denials after the grants', () => {
  const root = '/Users/me/a "b") (allow default';
  const [, profile, ...parameters] = seatbeltBackend.buildArguments({
    writablePaths: [root],
    protectedPaths: [`${root}/.git/hooks`],
    hiddenPaths: ['/Users/me/.aws'],
    readablePaths: [],
    temporaryDirectory: '/private/tmp/t',
    isNetworkAllowed: false,
    cwd: root,
  });
  expect(profile).not.toContain('/Users');
  const expandedRules = profile.replace(/\(param "PATH_(\d+)"\)/g, (_, index) => parameters[index].split('=')[1]);
  expect(expandedRules.split('\n').filter((rule) => /^\(\w+ file.*subpath|remote ip/.test(rule))).toEqual([
    `(allow file-write* (subpath ${root}))`,
    '(allow file-write* (subpath /private/tmp/t))',
    '(deny file-read-data file-write* (subpath /Users/me/.aws))',
    `(deny file-write* (subpath ${root}/.git/hooks))`,
    '(allow network-outbound (remote ip "localhost:*"))',
  ]);
});

it('has bubblewrap available when TMPDIR is /dev/shm, which the sandbox replaces', async (test) => {
  requireSandbox(test, 'bubblewrap');
  vi.stubEnv('TMPDIR', '/dev/shm');
  onTestFinished(() => void vi.unstubAllEnvs());
  const availability = await createNodeSandbox([createBubblewrapBackend()]).getAvailability();
  expect(availability).toEqual({ type: 'available', backend: 'bubblewrap' });
});
