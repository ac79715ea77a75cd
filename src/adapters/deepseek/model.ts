import { isEqual, noop } from 'es-toolkit';
import { err, ok } from 'neverthrow';
import { z } from 'zod';
import { resolveModelCapabilities } from '../../domain/settings/model-capabilities';
import { findDeepSeekModel } from '../../domain/settings/models';
import type { ReplyDelta, Model } from '../../ports/model';
import { buildChatBody } from './chat-body';
import { sendApiRequest, parseJsonResponse, requestJson, type ApiRequest } from './api-request';
import { sendWithFetch, type HttpTransport } from './http-transport';
import { modelListSchema } from './model-list';
import { createReplyParser } from './reply-parser';

type ModelOptions = Readonly<{
  transport?: HttpTransport;
  /** The request fails after this long without a response byte. Keep-alives count. */
  idleTimeoutMs?: number;
  /** A `quiet` delta is emitted after this long without model output. */
  quietNoticeDelayMs?: number;
}>;

const completionSchema = z.looseObject({ choices: z.array(z.unknown()) });
const balanceSchema = z.object({
  balance_infos: z.array(z.object({ currency: z.string(), total_balance: z.string() })),
});

const lookupTimeoutMs = 20_000;

/** DeepSeek sends keep-alives while it works. A local server is silent until it has read the whole prompt. */
const getIdleTimeoutMs = (model: string): number => (findDeepSeekModel(model) ? 120_000 : 290_000);

/**
 * Forwards deltas to `onDelta`, drops repeated `call` deltas, and emits `quiet` after `quietNoticeDelayMs` without any.
 */
const createDeltaEmitter = (onDelta: (delta: ReplyDelta) => void, quietNoticeDelayMs: number) => {
  let lastDelta: ReplyDelta | undefined;
  const quietTimer = setTimeout(() => onDelta((lastDelta = { type: 'quiet' })), quietNoticeDelayMs);
  return {
    emitDelta(delta: ReplyDelta): void {
      quietTimer.refresh();
      const isRepeatedCall = delta.type === 'call' && isEqual(delta, lastDelta);
      if (!isRepeatedCall) onDelta((lastDelta = delta));
    },
    stopTimer: (): void => clearTimeout(quietTimer),
  };
};

export const createDeepSeekModel = ({
  transport = sendWithFetch,
  idleTimeoutMs,
  quietNoticeDelayMs = 15_000,
}: ModelOptions = {}): Model => ({
  completeChat(endpoint, request, signal, onDelta = noop) {
    const capabilities =
      request.capabilities ?? resolveModelCapabilities({ baseUrl: endpoint.baseUrl, model: request.model });
    const apiRequest: ApiRequest = {
      endpoint,
      feature: request.beta || request.prefix ? 'beta' : 'chat',
      path: '/chat/completions',
      body: buildChatBody(request, capabilities),
      signal,
      transport,
      idleTimeoutMs: idleTimeoutMs ?? getIdleTimeoutMs(request.model),
    };
    const { emitDelta, stopTimer } = createDeltaEmitter(onDelta, quietNoticeDelayMs);
    const replyParser = createReplyParser(apiRequest, !findDeepSeekModel(request.model), emitDelta);
    let hasStreamed = false;
    const addChunk = (chunk: unknown): boolean => {
      hasStreamed = true;
      return replyParser.addChunk(chunk);
    };
    return sendApiRequest(apiRequest, addChunk)
      // Only token usage follows the finish reason, so the reply is complete and need not be retried.
      .orElse((failure) => (replyParser.isFinished() ? ok('') : err(failure)))
      // If no event arrived, the body is an error with status 200, an HTML page, or a non-streamed completion.
      .andThen((body) =>
        hasStreamed
          ? ok(true)
          : parseJsonResponse(apiRequest, body.replace(/^(?::|data:).*/gm, ''), completionSchema).map(addChunk),
      )
      .andThen(replyParser.getResult)
      .andTee(stopTimer)
      .orTee(stopTimer);
  },

  fillInMiddle(endpoint, { model, prefix, suffix, maxTokens, stop }, signal) {
    const apiRequest: ApiRequest = {
      endpoint,
      feature: 'beta',
      path: '/completions',
      body: { model, prompt: prefix, suffix, max_tokens: maxTokens, stop: stop?.length ? stop : undefined },
      signal,
      transport,
      idleTimeoutMs: idleTimeoutMs ?? getIdleTimeoutMs(model),
    };
    const replyParser = createReplyParser(apiRequest, false);
    return requestJson(apiRequest, completionSchema).map(replyParser.addChunk).andThen(replyParser.getResult);
  },

  listModels: (endpoint) =>
    requestJson(
      { endpoint, feature: 'models', path: '/models', transport, idleTimeoutMs: idleTimeoutMs ?? lookupTimeoutMs },
      modelListSchema,
    ),

  fetchBalances: (endpoint) =>
    requestJson(
      {
        endpoint,
        feature: 'balance',
        path: '/user/balance',
        transport,
        idleTimeoutMs: idleTimeoutMs ?? lookupTimeoutMs,
      },
      balanceSchema,
    ).map((response) => response.balance_infos.map(({ currency, total_balance: total }) => ({ currency, total }))),

  warmUp() {
    // `new Headers()` makes Node load its fetch implementation.
    if (transport === sendWithFetch) void new Headers();
  },
});
