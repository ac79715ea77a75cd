import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { range } from 'es-toolkit';
import { expect } from 'vitest';
import { createDiskStorage } from '../../src/adapters/data-directory/disk-storage';
import { startApp } from '../../test/support/app';
import { saveChats, unwrapResult } from '../../test/support/storage/chats';
import { createTempDirectory } from '../../test/support/temp';
import { deleteAndPurgeChats } from '../../test/support/undo-app';
import { generateChat } from '../generate/chats';
import { createSeededRandom } from '../generate/text';
import { defineBenchmark, measureDurationMs, measureMedians, seed } from '../measure';
import { compareToBaseline } from '../report';

const runProgram = promisify(execFile);

defineBenchmark('deleting 2,000 chats', async () => {
  const random = createSeededRandom(seed);
  const chatIds = range(2000).map((index) => `c${index}`);
  const template = await createTempDirectory();
  await saveChats(createDiskStorage(template), ...chatIds.map((id) => generateChat(random, id, 10)));
  const copyTemplate = async () => {
    const directory = await createTempDirectory();
    await runProgram('cp', ['-a', join(template, 'history'), directory]);
    // Removing a file that is still only in the page cache costs much less than removing an old one.
    await runProgram('sync', ['--file-system', directory]);
    return directory;
  };
  const { deleteMs, removeMs } = await measureMedians(async () => {
    const baselineDirectory = await copyTemplate();
    const removeMs = await measureDurationMs(() => runProgram('rm', ['-r', join(baselineDirectory, 'history')]));
    const app = await startApp({ dataDirectory: await copyTemplate() });
    // The start checks every copied chat for crash damage, which is no part of a deletion.
    await app.application.waitForRepairs();
    expect(await unwrapResult(app.ports.diskStorage.index.listChats({}))).toHaveLength(chatIds.length);
    const deleteMs = await measureDurationMs(() => deleteAndPurgeChats(app, chatIds));
    expect(readdirSync(join(app.dataDirectory, 'history', '.trash'))).toEqual([]);
    return { deleteMs, removeMs };
  });
  return [compareToBaseline('rm -r', removeMs)('Delete and purge 2,000 chats', deleteMs, 3)];
});
