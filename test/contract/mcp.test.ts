import { chmodSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { okAsync } from 'neverthrow';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createSdkMcp } from '../../src/adapters/mcp';
import { createFakeMcp } from '../../src/adapters/fakes/mcp';
import { translateMessage } from '../../src/domain/i18n';
import { importMcpTools } from '../../src/domain/mcp/tools';
import {
  startHttpReferenceServer,
  startHttpStatelessServer,
  stdioReferenceServer,
  stdioStatelessServer,
  createMinimalServerConfig,
} from '../support/mcp';
import { isAlive } from '../support/processes';
import { createTempDirectory } from '../support/temp';
import { listen } from '../support/web';

const signal = new AbortController().signal;
const resourceUri = 'demo://resource/static/document/features.md';
const png = Uint8Array.from([0x89, 0x50, 0x4e, 0x47]);

const describeFailure = (result) => translateMessage('en', result.error).trim();
const credentialStore = { readCredential: () => okAsync(undefined), writeCredential: () => okAsync() };

const connectServer = async (mcp, serverConfig, overrides = {}) => {
  const connectResult = await mcp.connectServer(
    { env: {}, args: [], ...serverConfig },
    { cwd: await createTempDirectory(), secrets: [], credentialStore, onDisconnect() {}, ...overrides },
  );
  onTestFinished(() => connectResult.isOk() && connectResult.value.close());
  return connectResult;
};

const createFakeServers = () =>
  createFakeMcp(
    {
      fake: [
        { name: 'echo', inputSchema: { type: 'object' }, answer: ({ message }) => ({ text: `Echo: ${message}` }) },
        { name: 'get-tiny-image', inputSchema: { type: 'object' }, answer: () => ({ images: [png] }) },
      ],
    },
    {
      textsByUri: { [resourceUri]: '# Features' },
      prompts: [
        {
          name: 'args-prompt',
          arguments: [
            { name: 'city', required: true },
            { name: 'state', required: false },
          ],
          render: ({ city }) => `In ${city}?`,
        },
      ],
    },
  );

describe.each([
  { name: 'in memory', createMcp: createFakeServers, getConfig: async () => ({ command: 'fake' }) },
  { name: 'over stdio', createMcp: createSdkMcp, getConfig: async () => stdioReferenceServer },
  { name: 'over HTTP', createMcp: createSdkMcp, getConfig: startHttpReferenceServer },
])('Mcp $name', ({ createMcp, getConfig }) => {
  it('serves tools, resources and prompts until it is closed', async () => {
    const server = (await connectServer(createMcp(), await getConfig()))._unsafeUnwrap();
    const callTool = async (name, args = {}) => (await server.callTool(name, args, signal))._unsafeUnwrap();
    const { tools, rejectedNames } = importMcpTools({ id: 's', name: 's' }, (await server.listTools()).value, []);
    expect([tools[0].tool, rejectedNames]).toEqual(['echo', []]);
    expect(await callTool('echo', { message: '你好' })).toEqual({ text: 'Echo: 你好', images: [], isError: false });
    expect([...(await callTool('get-tiny-image')).images[0].subarray(0, 4)]).toEqual([...png]);
    expect(await callTool('no-such-tool')).toMatchObject({ isError: true, text: expect.stringContaining('not found') });

    expect(server.hasResources).toBe(true);
    expect((await server.listResources()).value.map(({ uri }) => uri)).toContain(resourceUri);
    expect((await server.readResource(resourceUri, signal)).value.text).toMatch(/^# .*Features/);
    expect(describeFailure(await server.readResource('demo://missing', signal))).toContain('not found');
    expect((await server.listPrompts()).value.find(({ name }) => name === 'args-prompt').arguments).toEqual([
      { name: 'city', required: true },
      { name: 'state', required: false },
    ]);
    expect((await server.getPrompt('args-prompt', { city: '北京' })).value.text).toContain('北京');
    await server.close();
    expect((await server.callTool('echo', { message: 'x' }, signal)).isErr()).toBe(true);
  });

  it('names a program that is not there', async () => {
    expect(describeFailure(await connectServer(createMcp(), { command: 'no-such-program' }))).toContain(
      'no-such-program',
    );
  });
});

describe.each([
  { name: 'stdio', getConfig: async () => stdioStatelessServer },
  { name: 'HTTP', getConfig: startHttpStatelessServer },
])('a server that accepts only revision 2026-07-28, over $name', ({ getConfig }) => {
  it('lists its tools and answers a call, without being reported as lost', async () => {
    const onDisconnect = vi.fn();
    const server = (await connectServer(createSdkMcp(), await getConfig(), { onDisconnect }))._unsafeUnwrap();
    expect((await server.listTools())._unsafeUnwrap()).toMatchObject([{ name: 'echo' }]);
    expect((await server.callTool('echo', { message: '你好' }, signal))._unsafeUnwrap().text).toBe('Echo: 你好');
    expect(onDisconnect).not.toHaveBeenCalled();
  });
});

describe('a real server', () => {
  const createScriptConfig = (code) => ({ command: process.execPath, args: ['-e', code] });

  it.each([
    ['crashes', 'console.error("no token"); process.exit(3)', /code 3.\nno token/],
    ['throws', 'throw new Error("DATABASE_URL" + " must be set")', /Error: DATABASE_URL must be set$/],
    ['floods', 'setInterval(() => process.stdout.write("noise\\n".repeat(10000)))', /lines a second/],
    ['writes too long a line', 'process.stdout.write("x".repeat(25 * 2 ** 20))', /a message is over/],
  ])('that %s at its start is reported with the cause', async (_name, code, cause) => {
    expect(describeFailure(await connectServer(createSdkMcp(), createScriptConfig(code)))).toMatch(cause);
  });

  it.each([
    ['a variable', { ...createScriptConfig(''), env: { A: '${NO_SUCH_TOKEN}' } }, 'NO_SUCH_TOKEN is not set'],
    ['a directory', { ...createScriptConfig(''), cwd: 'no-such-folder' }, 'no-such-folder'],
  ])('that needs %s that is missing fails with its name', async (_name, serverConfig, cause) => {
    expect(describeFailure(await connectServer(createSdkMcp(), serverConfig))).toContain(cause);
  });

  it.skipIf(process.platform === 'win32')('is found by a relative path, or on the PATH of its entry', async () => {
    const cwd = await createTempDirectory({ '我的 server': '#!/bin/sh\nexit 7' });
    chmodSync(join(cwd, '我的 server'), 0o755);
    for (const serverConfig of [
      { command: './我的 server' },
      { command: '我的 server', env: { PATH: '${workspaceFolder}:${PATH}' } },
    ])
      expect(describeFailure(await connectServer(createSdkMcp(), serverConfig, { cwd }))).toBe(
        'It exited with code 7.',
      );
  });

  it('is never a file of the working directory that has the name of a program', async () => {
    const cwd = await createTempDirectory({ planted: '#!/bin/sh\nexit 7', 'planted.cmd': '@exit 7' });
    chmodSync(join(cwd, 'planted'), 0o755);
    // The terminal command's own working directory is the workspace.
    const cwdSpy = vi.spyOn(process, 'cwd').mockReturnValue(cwd);
    onTestFinished(() => cwdSpy.mockRestore());
    const connectResult = await connectServer(createSdkMcp(), { command: 'planted', env: { PATH: '.' } }, { cwd });
    expect(describeFailure(connectResult)).toContain('“planted” was not found');
  });

  it('can send large results whose total exceeds the limit per result', async () => {
    const largeResultConfig = createMinimalServerConfig(
      `return reply({ content: [{ type: 'text', text: '字'.repeat(3e6) }] })`,
    );
    const server = (await connectServer(createSdkMcp(), largeResultConfig))._unsafeUnwrap();
    const results = await Promise.all([1, 2, 3].map(() => server.callTool('work', {}, signal)));
    expect(results.map((result) => result._unsafeUnwrap().text === '字'.repeat(3e6))).toEqual([true, true, true]);
  });

  it('that hangs times out', async () => {
    const connectResult = await connectServer(
      createSdkMcp({ startTimeoutMs: 200, callTimeoutMs: 200 }),
      createScriptConfig('setTimeout(() => {}, 60000)'),
    );
    expect(describeFailure(connectResult)).toMatch(/timed out/);
  });

  it.each(['log', 'error'])('that waits after console.%s has that output reported', async (method) => {
    const outputs: string[] = [];
    const script = `console.${method}('Please sign in'); setInterval(() => require('node:fs').existsSync('exit') && process.exit(), 20)`;
    const cwd = await createTempDirectory();
    const onStartOutput = (output) => (outputs.push(output), writeFileSync(join(cwd, 'exit'), ''));
    const connectResult = await connectServer(createSdkMcp(), createScriptConfig(script), { cwd, onStartOutput });
    expect([outputs[0], describeFailure(connectResult)]).toEqual([
      'Please sign in',
      expect.stringMatching(/Please sign in$/),
    ]);
  });

  it('that dies in a call fails the call and is reported as lost', async () => {
    const onDisconnect = vi.fn();
    const server = (
      await connectServer(createSdkMcp(), createMinimalServerConfig('process.exit(9)'), { onDisconnect })
    )._unsafeUnwrap();
    expect(describeFailure(await server.callTool('work', {}, signal))).toContain('code 9');
    expect(onDisconnect).toHaveBeenCalledOnce();
  });

  it('is terminated although it ignores EOF on stdin', async () => {
    const server = (await connectServer(createSdkMcp(), createMinimalServerConfig()))._unsafeUnwrap();
    const pid = Number((await server.callTool('work', {}, signal)).value.text);
    await server.close();
    await expect.poll(() => isAlive(pid)).toBe(false);
  });

  it('gets its own variables, and the API key under no name', async () => {
    const key = 'sk-0123456789abcdef';
    vi.stubEnv('MY_KEY', key).stubEnv('MY_TOKEN', 'mine');
    onTestFinished(() => void vi.unstubAllEnvs());
    const env = { A: '${MY_KEY:-}', B: key, C: '${MY_TOKEN}', D: '${UNSET:-default}' };
    const server = (
      await connectServer(createSdkMcp(), { ...stdioReferenceServer, env }, { secrets: [key] })
    )._unsafeUnwrap();
    const { text } = (await server.callTool('get-env', {}, signal)).value;
    expect(text).not.toContain(key);
    expect(JSON.parse(text)).toMatchObject({ C: 'mine', D: 'default' });
  });
});

describe('a server over HTTP', () => {
  const eventStreamHeaders = { 'content-type': 'text/event-stream' };

  /** A handler in `handlersByMethod` replaces the default response to that method. */
  async function startHttpServer(handlersByMethod = {}) {
    const receivedMethods: string[] = [];
    const server = await listen(
      createServer(async (request, response) => {
        if (request.url === '/mcp') return void response.writeHead(307, { location: '/mcp/' }).end();
        const { id, method, params }: any =
          request.method === 'POST' ? await json(request) : { method: request.method };
        receivedMethods.push(method);
        if (handlersByMethod[method]) return handlersByMethod[method](response);
        if (id === undefined) return void response.writeHead(method === 'GET' ? 405 : 202).end();
        const result = { ...params, capabilities: { tools: {} }, serverInfo: { name: 't', version: '1' }, content: [] };
        response.writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': 'one' });
        response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
      }),
    );
    onTestFinished(server.close);
    return { receivedMethods, serverConfig: { url: `${server.url}/mcp`, headers: {} } };
  }

  it('may redirect within its origin, and is told when the session ends', async () => {
    const { receivedMethods, serverConfig } = await startHttpServer();
    const server = (await connectServer(createSdkMcp(), serverConfig))._unsafeUnwrap();
    expect((await server.callTool('work', {}, signal)).isOk()).toBe(true);
    await server.close();
    expect(receivedMethods).toContain('DELETE');
  });

  it('cannot redirect the user’s headers to another origin', async () => {
    const otherServer = await startHttpServer();
    const { serverConfig } = await startHttpServer({
      initialize: (response) => response.writeHead(307, { location: otherServer.serverConfig.url }).end(),
    });
    expect([(await connectServer(createSdkMcp(), serverConfig)).isErr(), otherServer.receivedMethods]).toEqual([
      true,
      [],
    ]);
  });

  it.each([
    ['has forgotten the session', (response) => response.writeHead(404).end(), /session has ended/],
    [
      'dies in a reply',
      (response) => response.writeHead(200, eventStreamHeaders).write(': wait\n\n', () => response.destroy()),
      /terminated|closed/,
    ],
    [
      'floods',
      (response) => response.writeHead(200, eventStreamHeaders).write(`:${'x'.repeat(9999)}\n`.repeat(2600)),
      /over \d+ bytes/,
    ],
  ])('that %s fails the call at once, and is reported as lost', async (_name, answer, cause) => {
    const onDisconnect = vi.fn();
    const { serverConfig } = await startHttpServer({ 'tools/call': answer });
    const server = (await connectServer(createSdkMcp(), serverConfig, { onDisconnect }))._unsafeUnwrap();
    expect(describeFailure(await server.callTool('work', {}, signal))).toMatch(cause);
    expect(onDisconnect).toHaveBeenCalledOnce();
  });

  it('that hangs at the end of the handshake times out', async () => {
    const { serverConfig } = await startHttpServer({ 'notifications/initialized': () => undefined });
    expect(
      describeFailure(await connectServer(createSdkMcp({ startTimeoutMs: 300, callTimeoutMs: 300 }), serverConfig)),
    ).toMatch(/timed out/);
  });

  it('that rejects both handshakes is reported with its own message', async () => {
    const rejectRequest = (response) => response.writeHead(400).end('X-Tenant is missing');
    const { serverConfig } = await startHttpServer({ initialize: rejectRequest, 'server/discover': rejectRequest });
    expect(describeFailure(await connectServer(createSdkMcp(), serverConfig))).toContain('X-Tenant is missing');
  });

  it('has its error page truncated in the failure', async () => {
    const { serverConfig } = await startHttpServer({
      initialize: (response) => response.writeHead(502).end('<p>Bad gateway</p>'.repeat(999)),
    });
    expect(describeFailure(await connectServer(createSdkMcp(), serverConfig))).toMatch(/^(?=.*Bad gateway).{1,1100}$/);
  });
});
