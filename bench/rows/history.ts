import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { createDiskStorage } from '../../src/adapters/data-directory/disk-storage';
import { getDatabaseName } from '../../src/adapters/sqlite/connection';
import { updateStoredChat, unwrapResult, saveChats, buildRunningTurn } from '../../test/support/storage/chats';
import { createTempDirectory } from '../../test/support/temp';
import { generateChat, generateTurn } from '../generate/chats';
import { createSeededRandom } from '../generate/text';
import { measureMedians, defineBenchmark, runCount, seed, measureDurationMs } from '../measure';
import { compareToBaseline } from '../report';

const random = createSeededRandom(seed);
const sampleCount = 10 * runCount;

/** Runs each of `measurersByName` on both `sizes`, and compares the second with the first. */
async function measureSizePair<T>(
  sizes: [T, T],
  baselineName: string,
  measurersByName: Record<string, (size: T, runIndex: number) => Promise<number>>,
) {
  const measurements = [];
  for (const [name, measureMs] of Object.entries(measurersByName)) {
    const { base, large } = await measureMedians(
      async (runIndex) => ({ base: await measureMs(sizes[0], runIndex), large: await measureMs(sizes[1], runIndex) }),
      sampleCount,
    );
    measurements.push({
      name,
      unit: 'ms',
      value: large,
      baseline: { name: baselineName, value: base },
      goal: { ratio: 1.5 },
    });
  }
  return measurements;
}

defineBenchmark('history: many chats', async () => {
  const createFilledStorage = async (chatCount: number) => {
    const directory = await createTempDirectory();
    const storage = createDiskStorage(directory);
    for (let index = 0; index < chatCount; index++) await saveChats(storage, generateChat(random, `c${index}`, 10));
    await unwrapResult(storage.index.listChats({}));
    return { directory, storage };
  };
  const [base, large] = [await createFilledStorage(200), await createFilledStorage(2000)];
  const measureListMs = ({ storage }: typeof base) =>
    measureDurationMs(() => unwrapResult(storage.index.listChats({ limit: 50 })));
  const listMeasurements = await measureSizePair([base, large], '200 chats', {
    'List history, 2,000 chats': measureListMs,
    'List history after a turn, 2,000 chats': async (size, runIndex) => {
      await updateStoredChat(size.storage, `c${runIndex}`, (chat) => ({
        ...chat,
        turns: [...chat.turns, generateTurn(random, 'new')],
      }));
      return measureListMs(size);
    },
  });

  const database = new Sqlite(join(large.directory, 'history', '.index', getDatabaseName()));
  const bareQuery = database.prepare('select distinct chat from texts where folded like ?');
  const searchMeasurements = [];
  for (const [name, search] of Object.entries({ 'a missing word': '防抖', 'a common word': '缓存' })) {
    const { product, sqlite } = await measureMedians(
      async () => ({
        product: await measureDurationMs(() => unwrapResult(large.storage.index.listChats({ search, limit: 50 }))),
        sqlite: await measureDurationMs(() => bareQuery.all(`%${search}%`)),
      }),
      sampleCount,
    );
    searchMeasurements.push(
      compareToBaseline('bare query', sqlite)(`Search all messages for ${name}, 2,000 chats`, product, 2),
    );
  }
  database.close();
  return [...listMeasurements, ...searchMeasurements];
});

defineBenchmark('history: a long chat', async () => {
  const createFilledStorage = async (messageCount: number) => {
    const directory = await createTempDirectory();
    const [writerStorage, readerStorage, savedChat] = [
      createDiskStorage(directory),
      createDiskStorage(directory),
      generateChat(random, 'a', messageCount),
    ];
    await saveChats(writerStorage, savedChat);
    await unwrapResult(writerStorage.index.listChats({}));
    return { writerStorage, readerStorage, savedChat };
  };
  return measureSizePair([await createFilledStorage(500), await createFilledStorage(5000)], '500 messages', {
    'Open a chat, 5,000 messages': ({ readerStorage }) =>
      measureDurationMs(() => unwrapResult(readerStorage.index.readChatPage('a', 20))),
    'Save a turn, 5,000 messages': (size, runIndex) =>
      measureDurationMs(async () => {
        const writer = await unwrapResult(size.writerStorage.history.acquireWriter('a', size.savedChat));
        await unwrapResult(
          writer.saveChat({ ...size.savedChat, turns: [...size.savedChat.turns, buildRunningTurn(`n${runIndex}`)] }),
        );
        size.savedChat = { ...size.savedChat, turns: [...size.savedChat.turns, generateTurn(random, `n${runIndex}`)] };
        await unwrapResult(writer.saveChat(size.savedChat));
        await writer.release();
      }),
  });
});
