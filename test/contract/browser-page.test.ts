import { createServer } from 'node:http';
import { imageSize } from 'image-size';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { createChromiumBrowser } from '../../src/adapters/browser';
import { createFakeBrowser } from '../../src/adapters/fakes/browser';
import { workspaceOrigin } from '../../src/domain/web/origins';
import { maxOutlineLength } from '../../src/domain/web/outline';
import { createMonitoredChromium, createRouteHandler, listen } from '../support/web';

const { signal } = new AbortController();
const launchOptions = { secrets: [], signal, onDownload: () => undefined };

const pages: Record<string, any> = {
  '/next': '<h1>Next</h1>',
  '/form': `<title>Form</title><form onsubmit="event.preventDefault(); save(new FormData(this))">
    <label>Name <input name="name" value="old" onkeyup="keyCount.textContent++"></label>
    <label>Size <select name="size"><option>S<option value="m">Medium</select></label>
    <label><input type="checkbox" name="gift" style="display: none">Gift</label><input type="date" name="day">
    <button>Add</button><button disabled>Undo</button></form><p id="keyCount">0</p><p id="saved"></p>
    <script>async function save(data) {
      saved.textContent = await (await fetch('/echo', { method: 'POST', body: [...data.values()].join() })).text();
      console.error('No cart'); fetch('/missing');
    }</script>`,
  '/echo': (request, response) => void request.pipe(response),
  '/inner': `<div style="height: 400px"></div><button onclick="this.textContent = 'Trusted ' + event.isTrusted">Inner</button>`,
  '/tabs': `<a href="/next" target="_blank">Tab</a><button onclick="this.textContent = confirm('Sure?') + prompt('Name?')">Ask</button>`,
  '/covered': '<button>Below</button><div class="mask" style="position: fixed; inset: 0"></div>',
  '/large': `<script>document.write(Array.from({ length: 25000 }, (_, i) => '<div>Row ' + i + ' <a href="#' + i + '">Edit</a></div>').join(''))</script>`,
  '/busy': `<p id="count">0</p><script>setInterval(() => fetch('/next').then(() => count.textContent++), 20); fetch('/silent')</script>`,
  '/silent': () => undefined,
  '/alerts': '<script>for (;;) alert(1)</script>',
  '/spins': '<script>for (;;);</script>',
  '/moved': (request, response) => void response.writeHead(302, { location: request.url.split('?')[1] }).end(),
};

const closers: (() => unknown)[] = [];
afterAll(() => Promise.all(closers.map((close) => close())));

let sharedFixture;

async function startFixture(test) {
  const chromium = createMonitoredChromium(test);
  const [site, forbiddenSite] = [
    await listen(createServer(createRouteHandler(pages))),
    await listen(createServer(createRouteHandler(pages))),
  ];
  const limits: Record<string, number> = {};
  const env = { PATH: chromium.directory, HOME: process.env.HOME };
  const port = createChromiumBrowser({
    downloadDirectory: chromium.directory,
    env,
    limits,
    getProxySettings: () => ({}),
  });
  const browser = (await port.launchBrowser(launchOptions))._unsafeUnwrap();
  closers.push(site.close, forbiddenSite.close, () => browser.close().then(chromium.remove));
  pages['/links'] = `<title>Links</title><a href="/next">Next</a><a href="${forbiddenSite.url}/next">Away</a>`;
  return { browser, site, forbiddenSite, limits };
}

const openChromium = (test) => (sharedFixture ??= startFixture(test));

async function openFake() {
  const [site, forbiddenSite] = [{ url: 'http://127.0.0.1:1', port: 1 }, { url: 'http://127.0.0.1:2' }];
  const port = createFakeBrowser({
    [`${site.url}/links`]: {
      title: 'Links',
      outline: ['link "Next" [ref=e1]', 'link "Away" [ref=e2]'],
      linksByRef: { e1: `${site.url}/next`, e2: `${forbiddenSite.url}/next` },
    },
    [`${site.url}/next`]: { outline: ['heading "Next"'] },
  });
  return { browser: (await port.launchBrowser(launchOptions))._unsafeUnwrap(), site, forbiddenSite };
}

/** Opens a page that can reach `site`, also as `localhost`, and `workspaceFiles`. */
async function openPage({ browser, site }, workspaceFiles = {}) {
  const origins = [site.url, `http://localhost:${site.port}`, workspaceOrigin];
  const access = {
    isOriginAllowed: (origin) => origins.includes(origin),
    readWorkspaceFile: async (path) => workspaceFiles[path] && Buffer.from(workspaceFiles[path]),
  };
  const page = (await browser.openPage(access))._unsafeUnwrap();
  onTestFinished(page.close);
  let state;
  const performAction = async (action) =>
    (state = (await page.performAction(action, signal)).match(
      (value) => value,
      (failure) => ({ failure }),
    ));
  const findRef = (text) => /\[ref=(e\d+)\]$/.exec(state.outline.find((line) => line.includes(text)))![1];
  return {
    page,
    performAction,
    findRef,
    open: (path) => performAction({ type: 'open', url: new URL(path, site.url).href }),
    click: (text, fields = {}) => performAction({ type: 'click', ref: findRef(text), ...fields }),
    /** Returns the outline once it has `text`, which a loaded machine can render after the action has settled. */
    waitForText: async (text) => (await performAction({ type: 'wait', text })).outline.join('\n'),
  };
}

describe.each([
  { name: 'in memory', openFixture: openFake },
  { name: 'in Chromium', openFixture: openChromium },
])('BrowserPage $name', ({ openFixture }) => {
  it('follows a link, stays on the page if its origin is forbidden, and refuses a stale ref', async (test) => {
    const fixture = await openFixture(test);
    const { page, open, click, performAction, waitForText } = await openPage(fixture);
    const outline = ['link "Next" [ref=e1]', 'link "Away" [ref=e2]'];
    expect(await open('/links')).toMatchObject({ title: 'Links', outline, tabCount: 1 });
    expect(await click('Away')).toMatchObject({
      title: 'Links',
      log: { blockedUrls: [`${fixture.forbiddenSite.url}/next`] },
    });
    await click('Next');
    expect(await waitForText('heading')).toBe('heading "Next"');
    expect(await performAction({ type: 'click', ref: 'e1' })).toMatchObject({
      actionFailure: { kind: 'browser.staleRef' },
      outline: ['heading "Next"'],
    });
    page.close();
    expect((await performAction({ type: 'snapshot' })).failure.kind).toBe('browser.noPage');
  });
});

describe('a page in Chromium', () => {
  it('fills in a form, and reports its console errors and failed requests once', async (test) => {
    const fixture = await openChromium(test);
    const { open, click, performAction, findRef } = await openPage(fixture);
    expect((await open('/form')).outline).toEqual([
      'form [ref=e1]',
      ' textbox "Name" value="old" [ref=e2]',
      ' combobox "Size" value="S" options=["S","Medium"] [ref=e3]',
      ' checkbox "Gift" [ref=e4]',
      ' textbox "day" [date] [ref=e5]',
      ' button "Add" [ref=e6]',
      ' button "Undo" [disabled] [ref=e7]',
      '"0"',
    ]);
    await performAction({ type: 'type', ref: findRef('Name'), text: '买牛奶 A1' });
    await performAction({ type: 'select', ref: findRef('Size'), option: 'Medium' });
    await performAction({ type: 'type', ref: findRef('day'), text: '2025-12-31' });
    await click('Gift');
    expect((await click('Undo')).actionFailure.kind).toBe('browser.disabled');
    expect((await performAction({ type: 'press', keys: 'Bogus' })).actionFailure.kind).toBe('browser.badKey');
    const states = [
      await performAction({ type: 'press', ref: findRef('Add'), keys: 'Enter' }),
      await performAction({ type: 'wait', text: ',m,' }),
    ];
    expect(states[1].outline.slice(-2)).toEqual(['"3"', '"买牛奶 A1,m,on,2025-12-31"']);
    expect(states.flatMap(({ log }) => [...log.consoleErrors, ...log.failedRequests])).toEqual([
      'No cart',
      `404 GET ${fixture.site.url}/missing`,
    ]);
  });

  it('clicks in a shadow root, a frame and a frame of another process, and captures an element', async (test) => {
    const fixture = await openChromium(test);
    pages['/frames'] = `<div><template shadowrootmode="open">${pages['/inner']}</template></div>
      <iframe src="/inner"></iframe><p style="height: 900px"></p><iframe src="http://localhost:${fixture.site.port}/inner"></iframe>`;
    const { open, click, performAction, findRef } = await openPage(fixture);
    await open('/frames');
    for (let index = 0; index < 3; index++) await click('"Inner"');
    const { outline, png } = await performAction({ type: 'screenshot', ref: findRef('iframe') });
    expect(outline.filter((line) => line.includes('Trusted true'))).toHaveLength(3);
    expect(imageSize(png)).toMatchObject({ width: 304, height: 154 });
    await performAction({ type: 'resize', width: 400, height: 300 });
    expect(imageSize((await performAction({ type: 'screenshot' })).png)).toMatchObject({ width: 400, height: 300 });
    expect(imageSize((await performAction({ type: 'screenshot', isFullPage: true })).png).height).toBeGreaterThan(1500);
  });

  it('dismisses a dialog unless told to accept it, switches to a new tab, and returns from it', async (test) => {
    const { open, click, performAction, waitForText } = await openPage(await openChromium(test));
    await open('/tabs');
    expect((await click('Ask')).log.dialogs).toEqual(['Dismissed confirm: Sure?', 'Dismissed prompt: Name?']);
    expect((await click('button', { dialogAnswer: '李' })).outline[1]).toContain('"true李"');
    await click('Tab');
    expect(await waitForText('Next')).toBe('heading "Next"');
    expect(await performAction({ type: 'closeTab' })).toMatchObject({
      tabCount: 1,
      url: expect.stringContaining('/tabs'),
    });
  });

  it('shows an error page for a link that would start another program', async (test) => {
    pages['/contact'] = '<a href="unregistered-scheme:test">Contact</a>';
    const { open, click, performAction } = await openPage(await openChromium(test));
    await open('/contact');
    await click('Contact');
    await expect.poll(async () => (await performAction({ type: 'snapshot' })).url).toBe('unregistered-scheme:test');
  });

  it('refuses to click a covered element', async (test) => {
    const { open, click } = await openPage(await openChromium(test));
    await open('/covered');
    expect((await click('Below')).actionFailure).toMatchObject({
      kind: 'browser.covered',
      params: { element: 'div.mask' },
    });
  });

  it('serves workspace files, and reloads a URL with a fragment', async (test) => {
    const files = {
      '页面/index.html': '<script type="module" src="a.js"></script>',
      '页面/a.js': 'document.body.append("一")',
    };
    const { open } = await openPage(await openChromium(test), files);
    expect((await open(`${workspaceOrigin}/页面/#/home`)).outline).toEqual(['"一"']);
    files['页面/a.js'] = 'document.body.append("二")';
    expect((await open(`${workspaceOrigin}/页面/#/home`)).outline).toEqual(['"二"']);
  });

  it('lets no request, frame, socket, worker, tab or redirect reach a forbidden origin, and loads no file URL', async (test) => {
    const fixture = await openChromium(test);
    const { url, port, getConnectionCount } = fixture.forbiddenSite;
    pages['/reaches'] =
      `<a href="${url}/tab" target="_blank">Tab</a><img src="${url}/a.png"><link rel="preconnect" href="${url}">
      <iframe src="${url}/next"></iframe><iframe src="file://${import.meta.filename}"></iframe>
      <script>fetch('https://127.0.0.1:${port}/'); new WebSocket('ws://127.0.0.1:${port}/'); navigator.sendBeacon('${url}');
      new Worker(URL.createObjectURL(new Blob(["fetch('${url}')"])))</script>`;
    const { open, click, performAction } = await openPage(fixture);
    const { outline, log } = await open('/reaches');
    expect(outline.join()).not.toContain('import');
    expect(log.blockedUrls.join()).toContain(url);
    await click('Tab');
    await expect.poll(async () => (await performAction({ type: 'snapshot' })).tabCount).toBe(1);
    expect((await open(`/moved?${url}/next`)).failure).toEqual({
      kind: 'browser.originBlocked',
      params: { origin: url },
    });
    expect(getConnectionCount()).toBe(0);
  });

  it('outlines the visible part of 50,000 elements, and finds the rest by text or by scrolling', async (test) => {
    const { open, performAction, waitForText } = await openPage(await openChromium(test));
    const { outline, isTruncated } = await open('/large');
    expect([isTruncated, outline[0], outline.join('\n').length < maxOutlineLength]).toEqual([true, '"Row 0"', true]);
    expect((await performAction({ type: 'snapshot', filter: 'row 20000' })).outline).toEqual([
      expect.stringMatching(/^"Row 20000" \[ref=/),
    ]);
    await performAction({ type: 'scroll', direction: 'bottom' });
    expect(await waitForText('Row 24999')).toContain('"Row 24999"');
  });

  it('returns from a page that is never idle, and stays usable after Stop', async (test) => {
    const fixture = await openChromium(test);
    const { page, open } = await openPage(fixture);
    expect((await open('/busy')).outline).toHaveLength(1);
    const controller = new AbortController();
    pages['/aborts'] = () => controller.abort();
    const result = await page.performAction({ type: 'open', url: `${fixture.site.url}/aborts` }, controller.signal);
    expect(result._unsafeUnwrapErr().kind).toBe('web.stopped');
    expect((await open('/next')).outline).toEqual(['heading "Next"']);
  });

  it('closes a page that opens dialogs or tabs without end', async (test) => {
    const fixture = await openChromium(test);
    expect((await (await openPage(fixture)).open('/alerts')).failure.kind).toBe('browser.tooManyDialogs');
    pages['/clones'] = '<a href="/clones" target="_blank">Clone</a>';
    const { page, open, performAction, findRef } = await openPage(fixture);
    let state = await open('/clones');
    while (!state.failure)
      state = await performAction(
        state.outline.length > 0 ? { type: 'click', ref: findRef('Clone') } : { type: 'snapshot' },
      );
    expect(page.isOpen()).toBe(false);
  });

  it('closes a page that hangs, and leaves the browser usable', async (test) => {
    const fixture = await openChromium(test);
    fixture.limits.totalTimeoutMs = 500;
    const { page, open } = await openPage(fixture).finally(() => delete fixture.limits.totalTimeoutMs);
    const { failure } = await open('/spins');
    expect([failure.kind, page.isOpen(), fixture.browser.isAlive()]).toEqual(['web.timedOut', false, true]);
  });
});
