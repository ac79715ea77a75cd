import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { createFakeLog } from '../../src/adapters/fakes/log';
import { createFakePreferences } from '../../src/adapters/fakes/preferences';
import { createFakeSecrets } from '../../src/adapters/fakes/secrets';
import { createNodeFiles } from '../../src/adapters/files/node-files';
import { createNodeDocuments } from '../../src/adapters/node/documents';
import { createFileLog } from '../../src/adapters/node/log';
import { createKeyringSecrets, type KeyringEntry } from '../../src/adapters/node/secrets';
import { createNodeWorkspace } from '../../src/adapters/node/workspace';
import { createFilePreferences } from '../../src/adapters/preferences';
import { createDirectory, removeDirectory } from '../support/directories';
import { createTempDirectory } from '../support/temp';
import { defineDocumentsContract } from './suites/documents';
import { defineLogContract } from './suites/log';
import { defineWindowContract } from './suites/window';

// The trash of Linux is under the test's home directory, unless this variable moves it.
vi.stubEnv('XDG_DATA_HOME', undefined);

const scratchDirectory = createDirectory();
afterAll(() => removeDirectory(scratchDirectory));

/** Replaces the system's keyring, which belongs to the developer. */
function createFakeKeyring() {
  const passwordsByAccount = new Map<string, string>();
  return async (account: string): Promise<KeyringEntry> => ({
    getPassword: async () => passwordsByAccount.get(account),
    setPassword: async (password) => void passwordsByAccount.set(account, password),
    deleteCredential: async () => passwordsByAccount.delete(account),
  });
}

defineWindowContract(() => {
  const preferences = createFilePreferences(createDirectory(scratchDirectory), createFakeLog());
  return {
    preferences,
    secrets: createKeyringSecrets({ preferences, openEntry: createFakeKeyring() }),
    workspace: createNodeWorkspace({ rootPath: '/home/user/project', dataDirectory: '/data', locale: 'en' }),
  };
});

defineLogContract(() => {
  const path = join(createDirectory(scratchDirectory), 'state', 'command.log');
  return {
    log: createFileLog(path, createFakeSecrets()),
    readLines: () => (existsSync(path) ? readFileSync(path, 'utf8').trimEnd().split('\n') : []),
  };
});

describe('Documents without an editor', () => {
  defineDocumentsContract(() => ({ documents: createNodeDocuments(scratchDirectory) }));

  it('edits a file in the files.encoding of the workspace', async () => {
    const createGbkFile = (value: number) => Buffer.from(`# \xd6\xd0\xce\xc4\nx = ${value}\n`, 'latin1');
    const root = await createTempDirectory({
      '.vscode/settings.json': '\uFEFF{\n// GBK\n"files.encoding": "gbk",}',
      'a.py': createGbkFile(1),
    });
    const [files, path] = [createNodeFiles(createNodeDocuments(root)), join(root, 'a.py')];
    const { text, version } = (await files.readFile(path))._unsafeUnwrap();
    await files.writeFile(path, text.replace('1', '2'), version);
    expect([text, readFileSync(path)]).toEqual(['# 中文\nx = 1\n', createGbkFile(2)]);
  });

  it.each([
    ['Shift_JIS', 'shiftjis'],
    ['utf7', 'utf8'],
    ['unknown', 'utf8'],
  ])('reads the files.encoding %s as %s', async (value, expected) => {
    const root = await createTempDirectory({ '.vscode/settings.json': JSON.stringify({ 'files.encoding': value }) });
    expect(createNodeDocuments(root).getDefaultEncoding()).toBe(expected);
  });

  it.skipIf(process.platform === 'win32')('does not open a settings.json that is a FIFO', async () => {
    const root = await createTempDirectory({ '.vscode/settings.json': '' });
    rmSync(join(root, '.vscode/settings.json'));
    execFileSync('mkfifo', [join(root, '.vscode/settings.json')]);
    expect(createNodeDocuments(root).getDefaultEncoding()).toBe('utf8');
  });
});

it('prefers the key of the environment, and opens the keyring only to store or read an entry', async () => {
  const openEntry = vi.fn(() => Promise.reject(new Error('no Secret Service')));
  const secrets = createKeyringSecrets({ environmentKey: 'key-a', preferences: createFakePreferences(), openEntry });
  expect((await secrets.getKey('https://a.example'))._unsafeUnwrap()).toBe('key-a');
  expect((await secrets.listKeys())._unsafeUnwrap()).toEqual(['key-a']);
  expect(openEntry).not.toHaveBeenCalled();
  expect((await secrets.setKey('https://a.example', 'key-b'))._unsafeUnwrapErr().kind).toBe('terminal.keyringFailed');
});
