import { globSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { removeDirectory } from '../directories';
import { waitTimeoutMs } from '../timeouts';
import type { Server } from './global-setup';

const commonFlags = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
  '--no-first-run',
];

/** A test window is too short-lived to recover the CPU time of optimizing compilers or of frequent garbage collection. */
const shortLivedPageFlags = [
  '--js-flags=--no-maglev --no-turbofan --no-flush-bytecode --min-semi-space-size=64 --initial-old-space-size=512',
  '--disable-smooth-scrolling',
];

const closers: (() => Promise<void>)[] = [];

/** Deletes a Chromium profile's storage, but keeps its HTTP cache and V8 code cache, which hold the workbench. */
async function clearStorage(profileDirectory: string): Promise<void> {
  const paths = globSync('Default/*', { cwd: profileDirectory }).filter((path) => !/\/(Code )?Cache$/.test(path));
  await Promise.all(paths.map((path) => removeDirectory(join(profileDirectory, path))));
}

/**
 * Playwright receives a copy of every WebSocket frame between the workbench and its extension host. No test reads
 * network events, and only Playwright's own session, which has no public API, can disable them.
 */
const disableNetworkEvents = (page: any): Promise<void> =>
  page._connection.toImpl(page).delegate._mainFrameSession._client.send('Network.disable');

/** Opens a page in its own browser with empty storage, so that secrets and the layout start empty. */
export async function openPage(server: Server, locale: string, beforeClose: () => Promise<void>): Promise<Page> {
  const profileDirectory = join(server.scratch, `browser-${closers.length}`);
  const contextPromise = clearStorage(profileDirectory).then(() =>
    chromium.launchPersistentContext(profileDirectory, {
      executablePath: server.chromium,
      args: [...commonFlags, ...(server.isBenchmark ? [] : shortLivedPageFlags)],
      viewport: { width: 1280, height: 800 },
      locale,
      // Animations are composited in software here.
      reducedMotion: server.isBenchmark ? 'no-preference' : 'reduce',
      permissions: ['clipboard-read', 'clipboard-write'],
    }),
  );
  closers.push(() => beforeClose().then(async () => (await contextPromise).close()));
  const context = await contextPromise;
  context.setDefaultTimeout(waitTimeoutMs);
  // A language pack would set this. Without one the workbench stays English, but extensions follow the locale.
  await context.addInitScript(`globalThis._VSCODE_NLS_LANGUAGE = ${JSON.stringify(locale)}`);
  const page = context.pages()[0] ?? (await context.newPage());
  if (!server.isBenchmark) await disableNetworkEvents(page);
  return page;
}

export async function closePages(): Promise<void> {
  await Promise.all(closers.splice(0).map((close) => close()));
}
