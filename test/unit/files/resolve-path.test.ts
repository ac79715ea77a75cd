import { posix, win32 } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createPathResolver } from '../../../src/adapters/files/resolve-path';

const createResolver = (path, homeDirectory, directories, linkTargets = {}, longNames = {}) => {
  const roots = directories.map((directory) => ({
    uri: '',
    name: '',
    alias: path.basename(directory),
    path: directory,
  }));
  const resolvePath = createPathResolver({
    path,
    getHomeDirectory: () => homeDirectory,
    findRealPath: async (queriedPath) => longNames[queriedPath],
    findLinkTarget: async (queriedPath) => linkTargets[queriedPath],
  });
  return (inputPath, preservesFinalLink = false) =>
    resolvePath(inputPath, roots, { preservesFinalLink }).match(
      ({ inside: isInside, label: displayPath }) => `${isInside ? 'in' : 'out'} ${displayPath}`,
      ({ kind }) => kind,
    );
};

describe('on Windows', () => {
  const linkTargets = { 'C:\\Work\\App\\vendor': 'D:\\shared', 'C:\\Work\\App\\dangling': '..\\new.txt' };
  const resolvePath = createResolver(win32, 'C:\\Users\\李', ['C:\\Work\\App'], linkTargets);

  it.each([
    ['src\\a.ts', 'in src/a.ts'],
    ['.\\src/我的 文件.ts', 'in src/我的 文件.ts'],
    ['c:/work/APP/src/a.ts', 'in src/a.ts'],
    ['\\Work\\App\\a.ts', 'in a.ts'],
    ['\\\\?\\C:\\Work\\App\\a.ts', 'in a.ts'],
    ['..\\App\\a.ts', 'in a.ts'],
    ['..rc', 'in ..rc'],
    ['console.ts', 'in console.ts'],
    ['.', 'in .'],
    ['C:\\Work\\App2\\a.ts', 'out C:\\Work\\App2\\a.ts'],
    ['D:\\Work\\App\\a.ts', 'out D:\\Work\\App\\a.ts'],
    ['src\\..\\..\\a.ts', 'out C:\\Work\\a.ts'],
    ['\\\\nas\\share\\a.ts', 'out \\\\nas\\share\\a.ts'],
    ['\\\\?\\UNC\\nas\\share\\a.ts', 'out \\\\nas\\share\\a.ts'],
    ['~\\.ssh\\id_rsa', 'out C:\\Users\\李\\.ssh\\id_rsa'],
    ['vendor/b.txt', 'out D:\\shared\\b.txt'],
    ['dangling', 'out C:\\Work\\new.txt'],
  ])('resolves %s to %s', async (inputPath, expected) => expect(await resolvePath(inputPath)).toBe(expected));

  it.each([
    ...['.env.', '.git \\config', '.. \\a', 'a.txt:hidden', '.env::$DATA', 'C:a.txt', 'a*.ts'],
    ...['NUL', 'src/con.txt', 'COM1', 'lpt².log', 'CONIN$', '\\\\.\\pipe\\x', '\\\\?\\GLOBALROOT\\x', '\\\\?\\C:\\a.'],
  ])('refuses %s, which Windows would interpret as another path', async (inputPath) =>
    expect(await resolvePath(inputPath)).toBe('files.badWindowsPath'),
  );

  it('expands a short name, also with preservesFinalLink', async () => {
    const resolveWithShortNames = createResolver(
      win32,
      'C:\\Users\\a',
      ['C:\\App'],
      {},
      { 'C:\\App\\ENV~1': 'C:\\App\\.env' },
    );
    expect([await resolveWithShortNames('ENV~1'), await resolveWithShortNames('ENV~1', true)]).toEqual([
      'in .env',
      'in .env',
    ]);
  });

  it('works in a workspace on a network share', async () => {
    const resolveOnShare = createResolver(win32, 'C:\\Users\\a', ['\\\\nas\\share\\app']);
    expect([await resolveOnShare('a.ts'), await resolveOnShare('//NAS/share/app/b.ts')]).toEqual([
      'in a.ts',
      'in b.ts',
    ]);
    expect(await resolveOnShare('\\\\nas\\other\\app\\a.ts')).toBe('out \\\\nas\\other\\app\\a.ts');
  });
});

describe('on Linux', () => {
  const linkTargets = {
    '/w/app': '/data/app',
    '/data/app/up': '..',
    '/data/app/loop': 'loop',
    '/data/app/alias': 'src',
  };
  const resolvePath = createResolver(posix, '/home/me', ['/w/app'], linkTargets);

  it.each([
    ['src/a.ts', 'in src/a.ts'],
    ['/data/app/a.ts', 'in a.ts'],
    ['alias/a.ts', 'in src/a.ts'],
    ['nul:a.', 'in nul:a.'],
    ['~notes', 'in ~notes'],
    ['/w/APP/a.ts', 'out /w/APP/a.ts'],
    ['up/new/b.txt', 'out /data/new/b.txt'],
    ['~/a', 'out /home/me/a'],
    ['loop/a', 'files.linkLoop'],
    ['a\0b', 'files.badPath'],
    ['a\nb', 'files.badPath'],
  ])('resolves %j to %s', async (inputPath, expected) => expect(await resolvePath(inputPath)).toBe(expected));

  it('does not follow a final symbolic link with preservesFinalLink', async () => {
    expect([await resolvePath('up', true), await resolvePath('up/a', true)]).toEqual(['in up', 'out /data/a']);
  });

  it('refuses a path over the length limit', async () =>
    expect(await resolvePath('a/'.repeat(600))).toBe('files.badPath'));
});

it('needs an alias with several roots', async () => {
  const resolvePath = createResolver(posix, '/home/me', ['/a/frontend', '/b/backend', '/b/backend/docs']);
  expect(await resolvePath('./frontend/src/App.tsx')).toBe('in frontend/src/App.tsx');
  expect(await resolvePath('Backend')).toBe('in backend');
  expect(await resolvePath('/b/backend/docs/a.md')).toBe('in docs/a.md');
  expect(await resolvePath('frontend/../x')).toBe('out /a/x');
  expect(await resolvePath('src/App.tsx')).toBe('files.needsAlias');
});

it('accepts only absolute paths if there is no workspace root', async () => {
  const resolvePath = createResolver(posix, '/home/me', []);
  expect([await resolvePath('a.ts'), await resolvePath('/a.ts')]).toEqual(['files.noFolder', 'out /a.ts']);
});
