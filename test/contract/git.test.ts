import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createNodeGit } from '../../src/adapters/git/node-git';
import { createFakeGit } from '../../src/adapters/fakes/git';
import { writeFiles } from '../support/directories';
import { createTempDirectory } from '../support/temp';

const runGit = (directory, ...args) =>
  execFileSync('git', ['-C', directory, '-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], {
    stdio: 'pipe',
  });
const isNeverExcluded = () => false;

async function createDiskRepository(committed, working) {
  const directory = await createTempDirectory(committed);
  runGit(directory, 'init', '--initial-branch=main');
  runGit(directory, 'add', '.');
  runGit(directory, 'commit', '--allow-empty', '-m', 'First');
  for (const path of Object.keys(committed)) if (!(path in working)) rmSync(join(directory, path));
  writeFiles(directory, working);
  return { git: createNodeGit(), directory };
}

async function createFakeRepository(committed, working) {
  const git = createFakeGit();
  git.setRepository('/project', committed, working);
  return { git, directory: '/project' };
}

describe.each([
  { name: 'in memory', open: createFakeRepository },
  { name: 'on disk', open: createDiskRepository },
])('Git $name', ({ open }) => {
  it('returns the changes to tracked files, and lists the untracked ones', async () => {
    const { git, directory } = await open(
      { 'a b.ts': 'old\n', 'gone.ts': 'removed\n', 'same.ts': 'same\n' },
      { 'a b.ts': 'new\n', 'same.ts': 'same\n', '新.ts': '1\n' },
    );
    const { diff, untrackedPaths } = (await git.readUncommittedChanges(directory, isNeverExcluded))._unsafeUnwrap()!;
    expect(diff).toMatch(/\+\+\+ b\/a b\.ts[^]*-old\n\+new\n[^]*-removed/);
    expect(diff).not.toContain('same');
    expect(untrackedPaths).toEqual(['新.ts']);
  });

  it('omits the files that isExcluded matches', async () => {
    const { git, directory } = await open(
      { '[x].key': 'old\n', 'same.key': '1' },
      { '[x].key': 'secret\n', 'same.key': '1', 'new.key': 'secret\n' },
    );
    expect(await git.readUncommittedChanges(directory, (path) => path.endsWith('.key'))).toMatchObject({
      value: { diff: '', untrackedPaths: [], excludedPaths: ['[x].key', 'new.key'] },
    });
  });

  it('knows which files are ignored', async () => {
    const { git, directory } = await open({}, { '.gitignore': 'out/本 地.ts\n', 'out/本 地.ts': '', 'out/a.ts': '' });
    const paths = [
      join(directory, 'out/本 地.ts'),
      join(directory, 'out/a.ts'),
      join(await createTempDirectory(), 'a.ts'),
    ];
    const results = await Promise.all(paths.map((path) => git.isIgnored(path)));
    expect(results.map((result) => result._unsafeUnwrap())).toEqual([true, false, false]);
  });

  it('lists the configuration keys of a repository', async () => {
    const { git, directory } = await open({}, {});
    expect(await git.listConfigKeys(directory)).toContainEqual({ key: 'core.bare', isFromRepository: true });
  });

  it('lists the hooks directory of the repository that contains a directory', async () => {
    const { git, directory } = await open({}, {});
    expect(await git.listHookPaths([join(directory, 'not/yet')])).toContain(join(directory, '.git/hooks'));
    expect(await git.listHookPaths([await createTempDirectory()])).toEqual([]);
  });

  it('reports the status, the branches and the commits, and the diff of a first commit', async () => {
    const { git, directory } = await open({ 'a.ts': 'old\n', 'b.key': 'secret\n' }, { 'a.ts': 'new\n', 'c.ts': '' });
    expect(await git.readStatus(directory)).toMatchObject({ value: { branch: 'main', changedPathCount: 3 } });
    expect(await git.listBranches(directory)).toMatchObject({ value: { names: ['main'], current: 'main' } });
    const [{ hash, message }] = (await git.listCommits(directory, 5))._unsafeUnwrap();
    expect(message).toBe('First');
    const readCommit = (revision) => git.readDiff(directory, { type: 'commit', revision }, (path) => path === 'b.key');
    const { diff, excludedPaths } = (await readCommit(hash))._unsafeUnwrap();
    expect([diff.match(/^\+\w+/gm), excludedPaths]).toEqual([['+old'], ['b.key']]);
    for (const revision of ['missing', '--all'])
      expect(await readCommit(revision)).toMatchObject({ error: { kind: 'git.unknownRevision' } });
  });

  it('returns undefined outside a repository', async () => {
    const { git } = await open({}, {});
    expect(
      (await git.readUncommittedChanges(await createTempDirectory(), isNeverExcluded))._unsafeUnwrap(),
    ).toBeUndefined();
  });
});

it('shows staged files before the first commit, and only those of a subdirectory', async () => {
  const directory = await createTempDirectory({ 'web/a.ts': 'staged\n', 'api/b.ts': 'elsewhere\n' });
  runGit(directory, 'init');
  runGit(directory, 'add', '.');
  const { diff } = (
    await createNodeGit().readUncommittedChanges(join(directory, 'web'), isNeverExcluded)
  )._unsafeUnwrap()!;
  expect(diff).toMatch(/\+\+\+ b\/a\.ts\n.*\n\+staged\n$/);
  expect(diff).not.toContain('elsewhere');
  expect(await createNodeGit().listCommits(directory, 5)).toMatchObject({ value: [] });
});

it('compares a branch with its merge base, and the index with HEAD', async () => {
  const { git, directory } = await createDiskRepository({ 'a.ts': 'old\n' }, { 'a.ts': 'base\n' });
  runGit(directory, 'branch', '功能');
  runGit(directory, 'commit', '-am', 'On main');
  runGit(directory, 'checkout', '功能');
  writeFiles(directory, { 'a.ts': 'branch\n' });
  runGit(directory, 'commit', '-am', 'On the branch');
  writeFiles(directory, { 'a.ts': 'staged\n' });
  runGit(directory, 'add', '.');
  writeFiles(directory, { 'a.ts': 'unstaged\n' });
  const listChangedLines = async (target) =>
    (await git.readDiff(directory, target, isNeverExcluded))._unsafeUnwrap().diff.match(/^[-+]\w+/gm);
  expect(await listChangedLines({ type: 'branch', base: 'main', head: '功能' })).toEqual(['-old', '+branch']);
  expect(await listChangedLines({ type: 'commit', revision: 'main' })).toEqual(['-old', '+base']);
  expect(await listChangedLines({ type: 'staged' })).toEqual(['-branch', '+staged']);
});

// A relative PATH entry makes POSIX search the working directory, as Windows always does.
it.skipIf(process.platform === 'win32')('does not run a git in the working directory of the process', async () => {
  const { git, directory } = await createDiskRepository({}, {});
  writeFileSync(join(directory, 'git'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const previousDirectory = process.cwd();
  onTestFinished(() => {
    process.chdir(previousDirectory);
    vi.unstubAllEnvs();
  });
  process.chdir(directory);
  vi.stubEnv('PATH', `.:${process.env.PATH}`);
  expect(await git.readStatus(directory)).toMatchObject({ value: { changedPathCount: 1 } });
});

it('runs no program that the repository names, and does not modify its index', async () => {
  const attributes = { '.gitattributes': '*.ts filter=own diff=own\n' };
  const { git, directory } = await createDiskRepository(
    { ...attributes, 'a.ts': 'old\n' },
    { ...attributes, 'a.ts': 'new\n' },
  );
  for (const key of [
    'core.fsmonitor',
    'diff.external',
    'diff.own.command',
    'diff.own.textconv',
    'filter.own.clean',
    'filter.own.process',
  ]) {
    runGit(directory, 'config', key, 'echo > ran; false');
  }
  runGit(directory, 'config', 'filter.own.required', 'true');
  const index = readFileSync(join(directory, '.git/index'));
  expect((await git.readUncommittedChanges(directory, isNeverExcluded))._unsafeUnwrap()!.diff).toContain('+new');
  expect(await git.readStatus(directory)).toMatchObject({ value: { changedPathCount: 1 } });
  expect(existsSync(join(directory, 'ran'))).toBe(false);
  expect(readFileSync(join(directory, '.git/index'))).toEqual(index);
});
