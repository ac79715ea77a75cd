import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, expect, it, vi } from 'vitest';
import { createToolCallReply, createSearchReply, createTextReply, listToolResults } from '../../support/deepseek';
import { openProject } from '../../support/editor/project';
import { removeDirectory } from '../../support/directories';
import { isAlive } from '../../support/processes';
import {
  listen,
  listenAsProxy,
  listenWithTls,
  publicAddress,
  createRouteHandler,
  createMonitoredChromium,
} from '../../support/web';
import { waitOptions } from '../../support/timeouts';

const devServer = `
const page = '<body style="font: 40px sans-serif; background: lavender"><h1>Shop</h1><script>console.error("No cart")</script>';
const server = require('node:http').createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(page));
server.listen(0, '127.0.0.1', () => {
  require('node:fs').writeFileSync('pid.txt', String(process.pid));
  console.log('http://127.0.0.1:' + server.address().port + '/');
});`;

const cleanupCallbacks: (() => unknown)[] = [];
afterAll(() => Promise.all(cleanupCallbacks.map((close) => close())));

let sharedFixture;

async function startFixture(test) {
  const chromium = createMonitoredChromium(test);
  const site = await listenWithTls(
    test,
    createRouteHandler({ '/grid': '<title>Grid</title><h1>Grid</h1><p>Use gap.</p>' }),
  );
  const proxy = await listenAsProxy({ tunnels: site.port });
  const { api, editor } = await openProject({
    files: { 'serve.cjs': devServer },
    // A pid that a sandboxed program prints is not the host's.
    settings: { permissionMode: 'auto-approve', capturePermission: 'always', sandboxEnabled: false },
    editorSettings: { 'http.proxy': proxy.url },
  });
  cleanupCallbacks.push(site.close, proxy.close, chromium.remove);
  await editor.runInHost(
    ({ require }, { directory, address }) => {
      process.env.PATH = `${directory}:${process.env.PATH}`;
      require('node:dns/promises').lookup = async () => [{ address, family: 4 }];
      // Should the proxy setting ever be ignored, the test fails here and nothing leaves the machine.
      const { prototype } = require('node:net').Socket;
      const { connect } = prototype;
      prototype.connect = function (...args) {
        const { host = '127.0.0.1' } = args.flat()[0];
        if (!['127.0.0.1', 'localhost'].includes(host)) throw new Error(`A test may not connect to ${host}`);
        return connect.apply(this, args);
      };
    },
    { directory: chromium.directory, address: publicAddress },
  );
  return { api, editor, chromium, proxy };
}

it('searches, reads a result, starts a dev server and captures it, then leaves no process running', async (test) => {
  const { api, editor, chromium, proxy } = await (sharedFixture ??= startFixture(test));
  const isBrowserModuleLoaded = () =>
    editor.runInHost(({ require }) =>
      Object.keys(require.cache).some(
        (path) =>
          /\.cjs$/.test(path) &&
          /Target\.createBrowserContext|chrome-for-testing/.test(require('node:fs').readFileSync(path, 'utf8')),
      ),
    );
  expect(await isBrowserModuleLoaded()).toBe(false);

  api.scriptFor('search', createSearchReply({ url: 'https://docs.test/grid', title: 'Grid' }));
  api.script(
    createToolCallReply('search_web', { query: 'css grid gap' }),
    createToolCallReply('read_web', { url: 'https://docs.test/grid' }),
    createToolCallReply('application_session', { action: 'start', command: 'node serve.cjs', wait_ms: 0 }),
  );
  api.respond((request) => {
    const last = listToolResults(request).at(-1);
    if (last.startsWith('screenshot-')) return createTextReply('The shop looks right.');
    const url = /http:\/\/127\S+/.exec(last)?.[0];
    return url
      ? createToolCallReply('capture_screenshot', { target: 'web', url, label: 'shop' })
      : createToolCallReply('application_session', {
          action: 'status',
          session_id: /Session (\S+):/.exec(listToolResults(request)[2])![1],
          wait_ms: 500,
        });
  });
  await editor.send('Check the shop’s layout');
  await editor.allowBrowserAsRoot();
  await editor.sidebar.getByText('The shop looks right.').waitFor();
  await editor.sidebar.getByRole('button', { name: 'Send', exact: true }).waitFor();

  const last = api.requests.at(-1);
  expect(listToolResults(last)[1]).toContain('title="Grid">\n[Section 1 of 1]\nUse gap.\n');
  expect(proxy.requestedTargets).toContain(`${publicAddress}:443`);
  expect(listToolResults(last).at(-1)).toMatch(/^screenshot-1, 1280x720[^]*Console: No cart/);
  expect(last.messages.at(-1).content).toContainEqual({ type: 'file', file_id: expect.any(String) });
  expect(await isBrowserModuleLoaded()).toBe(true);
  expect(chromium.listLaunches().map(({ profileDirectory }) => existsSync(profileDirectory))).toEqual([false]);
  expect(chromium.listRunningPids()).toEqual([]);
  expect(isAlive(Number(readFileSync(join(editor.workspace, 'pid.txt'), 'utf8')))).toBe(false);

  await editor.sidebar.getByRole('button', { name: /\$0\./ }).click();
  await editor.sidebar.getByText('1 web search', { exact: true }).waitFor();
  await editor.page.keyboard.press('Escape');
});

it('leaves no browser after the extension host is killed', async (test) => {
  const { api, editor, chromium } = await (sharedFixture ??= startFixture(test));
  const unresponsiveServer = await listen(createServer(() => undefined));
  cleanupCallbacks.push(unresponsiveServer.close, () =>
    removeDirectory(chromium.listLaunches().at(-1).profileDirectory),
  );
  api.script(createToolCallReply('capture_screenshot', { target: 'web', url: unresponsiveServer.url }));
  await editor.send('Look again');
  await vi.waitUntil(unresponsiveServer.getConnectionCount, waitOptions);
  expect(chromium.listRunningPids()).not.toEqual([]);
  await editor.killHost();
  await expect.poll(chromium.listRunningPids).toEqual([]);
});
