// A scripted fake of DeepSeek's API, over real HTTP. It runs under plain Node too, for the benchmarks.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { findExhaustedReply, findRejection, normalizeBody, type RejectionCause } from './apply-profile.ts';
import type { HostProfile } from './host-profiles.ts';
import { buildAssistantMessage, streamReply, sendError, sendJson } from './send-reply.ts';
import { createFileStore } from './files.ts';
import { countTokens, createPromptCache, renderPrompt } from './prompt.ts';
import {
  createSearchReply,
  createProgressVerdictReply,
  createSafetyVerdictReply,
  createTextReply,
  type ScriptedReply,
} from './replies.ts';
import { watchSequences, type CacheMiss, type CacheMissCause } from './sequences.ts';
import * as rules from './validate.ts';
import {
  getChatRequestKind,
  assertRequest,
  listMessageImages,
  rejectRequest,
  getMessageText,
  isThinkingEnabled,
  type RequestBody,
  type RequestKind,
  type RequestError,
} from './wire.ts';

export { hostProfiles, visionProfiles, type HostProfile } from './host-profiles.ts';
export * from './replies.ts';
export { getMessageText, listToolResults, type RequestBody, type RequestKind } from './wire.ts';

export type ServerOptions = {
  /** `null` accepts requests with no key, as a local server does. */
  key?: string | null;
  window?: number;
  /** Imitates another OpenAI-compatible host: routes under `/v1` only, any model id, `reasoning`, a usage-only chunk. */
  isThirdParty?: boolean;
  /** Imitates one particular host. Its rejections are recorded in `received`, and do not fail the test. */
  profile?: HostProfile;
  /** Features that answer 404, as on a relay. */
  without?: ('beta' | 'files' | 'search' | 'balance')[];
  /** False keeps no request bodies, for long benchmarks. */
  record?: boolean;
};

export type ReceivedRequest = {
  kind?: RequestKind;
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: RequestBody;
  /** `Date.now()` and `performance.now()` when the whole body had arrived, and the latter when the reply ended. */
  at: number;
  arrivedAt: number;
  endedAt?: number;
  /** As reported at the end of a chat completion. */
  usage?: object;
  /** Set if the host profile rejected the request. */
  rejectionCause?: RejectionCause;
};

type Responder = (body: RequestBody) => ScriptedReply | undefined;

export const startDeepSeek = async (options: ServerOptions = {}) => {
  const {
    profile,
    record = true,
    isThirdParty = Boolean(profile),
    window = profile?.windowTokens ?? 1_048_576,
  } = options;
  const { key = profile?.requiresKey === false ? null : 'sk-scripted-0123456789abcdef' } = options;
  const basePath = profile ? new URL(profile.documentedBaseUrl).pathname : isThirdParty ? '/v1' : '';
  const without = options.without ?? (isThirdParty ? ['beta', 'files', 'search', 'balance'] : []);
  const received: ReceivedRequest[] = [];
  const requests: RequestBody[] = [];
  const cacheMisses: CacheMiss[] = [];
  const problems: string[] = [];
  const allowedCauses = new Set<CacheMissCause>();
  const allowedRejections: (string | RegExp)[] = [];
  const scripts = new Map<RequestKind, ScriptedReply[]>();
  const responders = new Map<RequestKind, Responder>();
  let [clockOffsetMs, summaryCount] = [0, 0];
  const files = createFileStore(() => Date.now() + clockOffsetMs);
  const countCachedTokens = createPromptCache();
  const sequences = watchSequences((cacheMiss) => cacheMisses.push(cacheMiss));

  const takeScriptedReply = (kind: RequestKind, body: RequestBody) =>
    scripts.get(kind)?.shift() ?? responders.get(kind)?.(body);

  const chooseReply = (kind: RequestKind, body: RequestBody): ScriptedReply => {
    const reply =
      takeScriptedReply(kind, body) ??
      (kind === 'plain' || kind === 'fill' ? takeScriptedReply('agent', body) : undefined);
    if (reply) return reply;
    if (kind === 'safety') return createSafetyVerdictReply();
    if (kind === 'progress') return createProgressVerdictReply();
    if (kind === 'summary') return createTextReply(`Summary ${++summaryCount}: the work so far went as planned.`);
    return rejectRequest(
      `The script has no reply for this ${kind} request: ${getMessageText(body.messages?.at(-1)).slice(0, 300)}`,
    );
  };

  /** Returns true if it sent `error` or `raw`, which completes the response. */
  const sendErrorOrRawReply = (response: ServerResponse, { error, raw }: ScriptedReply) => {
    if (error) sendError(response, error);
    else if (raw) response.writeHead(raw.status ?? 200, raw.headers).end(raw.body);
    return Boolean(error ?? raw);
  };

  const handleChat = async (entry: ReceivedRequest, response: ServerResponse, beta: boolean) => {
    const body = profile ? normalizeBody(profile, entry.body) : entry.body;
    rules.checkChat(body, beta);
    const kind = (entry.kind = getChatRequestKind(body));
    if (record && (kind === 'agent' || kind === 'summary')) requests.push(body);
    const model = isThirdParty ? body.model : rules.resolveServedModel(body.model);
    if (!profile) (isThirdParty ? rules.checkThirdPartyFields : rules.checkThinking)(body);
    if (
      !profile &&
      model === rules.proModel &&
      body.messages.some((message) => listMessageImages(message).length > 0)
    ) {
      problems.push('An image was sent to Pro, which reads it as "[Unsupported Image]".');
    }
    const prompt = renderPrompt(body, model, beta, files.countMessageImageTokens(body.messages));
    const size = { promptTokens: prompt.tokens, maxTokens: body.max_tokens ?? 0, windowTokens: window };
    const rejection = profile && findRejection(profile, body, size);
    if (rejection) {
      entry.rejectionCause = rejection.cause;
      return void sendErrorOrRawReply(response, { raw: rejection.response });
    }
    const recordAnswer =
      kind === 'agent'
        ? sequences.trackAgentRequest(prompt)
        : kind === 'summary'
          ? sequences.trackSummaryRequest(prompt)
          : undefined;
    if (!profile) rules.checkWindow(window, prompt.tokens, body.max_tokens);
    const reply = (profile && findExhaustedReply(body)) ?? chooseReply(kind, body);
    if (sendErrorOrRawReply(response, reply)) return;
    const thinking = isThinkingEnabled(body);
    const answer = buildAssistantMessage(reply, thinking);
    recordAnswer?.(answer);
    await streamReply(response, {
      body,
      reply,
      answer,
      model,
      thinking,
      isThirdParty,
      reasoningField: profile?.reasoningFields[0],
      fill: false,
      input: prompt.tokens,
      cached: countCachedTokens(prompt, answer),
      onUsage: (usage) => (entry.usage = usage),
    });
  };

  const handleFill = async (entry: ReceivedRequest, response: ServerResponse, beta: boolean) => {
    const { body } = entry;
    entry.kind = 'fill';
    rules.checkFill(body, beta);
    const model = rules.resolveServedModel(body.model);
    const input = countTokens([body.prompt, body.suffix].join(''));
    const reply = chooseReply('fill', body);
    if (sendErrorOrRawReply(response, reply)) return;
    await streamReply(response, {
      body,
      reply,
      answer: buildAssistantMessage(reply, false),
      model,
      thinking: false,
      isThirdParty,
      fill: true,
      input,
      cached: 0,
    });
  };

  const routeRequest = async (entry: ReceivedRequest, response: ServerResponse, bytes: Buffer) => {
    const { pathname: fullPath, searchParams } = new URL(entry.path, 'http://localhost');
    const pathname = isThirdParty ? fullPath.replace(basePath, '/v1') : fullPath;
    const call = `${entry.method} ${pathname}`;
    const sendNotFound = () => sendError(response, { status: 404, message: 'Not Found' });
    const handleJsonEndpoint = async (kind: RequestKind, buildDefaultBody: (reply: ScriptedReply) => unknown) => {
      entry.kind = kind;
      const reply = takeScriptedReply(kind, entry.body) ?? {};
      if (reply.end === 'stall' || sendErrorOrRawReply(response, reply)) return;
      response.once('close', () => reply.pause?.onClosed());
      reply.pause?.onReached();
      await reply.pause?.released;
      const value = await buildDefaultBody(reply);
      return value ? sendJson(response, value) : sendNotFound();
    };

    if (without.some((feature) => pathname.includes(`/${feature}`))) return sendNotFound();
    assertRequest(fullPath.startsWith(`${basePath}/`), `No route for ${call}`, 404);
    if (entry.headers['content-type']?.startsWith('application/json')) {
      assertRequest(bytes.length <= 48 * 1024 * 1024, 'Request body too large', 413);
      entry.body = rules.parseBody(bytes.toString());
    }
    const beta = pathname.startsWith('/beta/');
    if (/^POST (\/v1|\/beta)?\/chat\/completions$/.test(call)) return handleChat(entry, response, beta);
    if (/^POST (\/v1|\/beta)?\/completions$/.test(call)) return handleFill(entry, response, beta);
    if (/^GET (\/v1)?\/models$/.test(call)) {
      const thirdPartyIds = profile ? [profile.model] : ['deepseek-ai/DeepSeek-V4-Flash', 'local-coder'];
      const ids = isThirdParty ? thirdPartyIds : rules.currentModels;
      return handleJsonEndpoint('models', () => ({
        object: 'list',
        data: ids.map((id) => ({ id, object: 'model', owned_by: 'deepseek', ...profile?.listedFields })),
      }));
    }
    if (call === 'GET /user/balance') {
      const balance = { currency: 'USD', total_balance: '7.25', granted_balance: '0.00', topped_up_balance: '7.25' };
      return handleJsonEndpoint('balance', () => ({ is_available: true, balance_infos: [balance] }));
    }
    if (call === 'POST /v1/tools/search') {
      rules.checkSearch(entry.body);
      return handleJsonEndpoint('search', ({ results = createSearchReply({}, {}).results! }) => ({
        results: results
          .slice(0, Number(entry.body.count ?? 10))
          .map((result) => (entry.body.need_content ? result : { ...result, content: '' })),
      }));
    }
    if (call === 'POST /files') {
      const headers = { 'content-type': entry.headers['content-type'] ?? '' };
      return handleJsonEndpoint('upload', async () =>
        files.upload(await new Response(new Uint8Array(bytes), { headers }).formData()),
      );
    }
    if (call === 'GET /files') return handleJsonEndpoint('files', () => files.list(searchParams));
    const fileId = /^(?:GET|DELETE) \/files\/([^/]+)$/.exec(call)?.[1];
    return fileId
      ? handleJsonEndpoint('files', () => files.getOrDeleteFile(entry.method, fileId))
      : rejectRequest(`No route for ${call}`, 404);
  };

  const handleRequest = async (request: IncomingMessage, response: ServerResponse) => {
    const chunks = await request.toArray().catch(() => undefined);
    if (!chunks) return;
    const { method = '', url: path = '', headers } = request;
    const entry: ReceivedRequest = {
      method,
      path,
      headers,
      body: {} as RequestBody,
      at: Date.now(),
      arrivedAt: performance.now(),
    };
    response.once('close', () => (entry.endedAt = performance.now()));
    if (record) received.push(entry);
    try {
      assertRequest(key === null || headers.authorization, 'Authentication Fails (governor)', 401);
      assertRequest(
        key === null || headers.authorization === `Bearer ${key}`,
        `Authentication Fails, Your api key: ****${headers.authorization?.slice(-4)} is invalid`,
        401,
      );
      await routeRequest(entry, response, Buffer.concat(chunks));
    } catch (error) {
      const { status, message, stack } = error as Partial<RequestError>;
      const text = `${status ?? 500} ${status ? message : stack}`;
      const isAllowed = allowedRejections.some((pattern) =>
        typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text),
      );
      if (!isAllowed) problems.push(`Refused ${method} ${path}: ${text}`);
      if (response.headersSent) response.destroy();
      else if (status === 401 && !headers.authorization)
        response.writeHead(401, { 'content-type': 'text/plain' }).end(message);
      else sendError(response, { status: status ?? 500, message: message ?? '' });
    }
  };

  // With no keep-alive timeout, a slow test never sends on a connection that the server is just closing.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => void handleRequest(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const scriptFor = (kind: RequestKind, ...replies: ScriptedReply[]) =>
    void scripts.set(kind, [...(scripts.get(kind) ?? []), ...replies]);

  /** Throws if a request was rejected or missed the cache unexpectedly since the last call. */
  const verify = () => {
    const unexpectedMisses = cacheMisses.splice(0).filter(({ cause }) => !allowedCauses.has(cause));
    const failures = [
      ...problems.splice(0),
      ...unexpectedMisses.map(({ cause, detail }) => `A request broke its prefix (${cause}): ${detail}`),
    ];
    if (failures.length > 0)
      throw new Error(`The scripted DeepSeek server found:\n- ${failures.slice(0, 10).join('\n- ')}`);
  };

  return {
    url: origin + basePath,
    key: key ?? '',
    /** The bodies of the agent's requests, summaries included. With a profile, as that host reads them. */
    requests,
    received,
    cacheMisses,
    listRequests: (kind: RequestKind) => received.filter((entry) => entry.kind === kind).map((entry) => entry.body),
    script: (...replies: ScriptedReply[]) => scriptFor('agent', ...replies),
    scriptFor,
    /** `responder` is called once the script for `kind` is empty. */
    respond: (responder: Responder, kind: RequestKind = 'agent') => void responders.set(kind, responder),
    allowCacheMiss: (...causes: CacheMissCause[]) => causes.forEach((cause) => allowedCauses.add(cause)),
    /** Matched against the status and the message, as in "401 Authentication Fails". */
    allowRefusal: (pattern: string | RegExp) => void allowedRejections.push(pattern),
    /** The uploads that still exist, by id. Clear it to act as another account. */
    files: files.getLiveFiles,
    advanceClock: (milliseconds: number) => void (clockOffsetMs += milliseconds),
    verify,
    /** Verifies, then clears scripts, requests and allowances, for tests that share a server. */
    reset() {
      try {
        verify();
      } finally {
        for (const collection of [scripts, responders, allowedCauses]) collection.clear();
        for (const list of [received, requests, allowedRejections]) list.length = 0;
      }
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      verify();
    },
  };
};

export type DeepSeekServer = Awaited<ReturnType<typeof startDeepSeek>>;
