import { createParser } from 'eventsource-parser';
import { err, errAsync, ok, ResultAsync, type Result } from 'neverthrow';
import { z } from 'zod';
import { describeError, type AsyncResult } from '../../domain/failure';
import type { MessageKey, MessageParams } from '../../domain/i18n';
import { parseJson } from '../../domain/text/parse-json';
import type { ProviderFailure } from '../../ports/model';
import { getFeatureBaseUrl } from './base-url';
import {
  createProviderFailure,
  classifyHostError,
  createNotFoundFailure,
  createConnectionFailure,
  type ApiTarget,
} from './failures';
import { sendWithFetch, type HttpResponse, type HttpTransport } from './http-transport';

export type ApiRequest = ApiTarget &
  Readonly<{
    /** Default: `POST` with a `body` or a `form`, and otherwise `GET`. */
    method?: 'DELETE';
    /** Relative to the base URL of `feature`. */
    path: string;
    /** Sent as JSON. */
    body?: object;
    form?: FormData;
    idleTimeoutMs: number;
    signal?: AbortSignal;
    transport?: HttpTransport;
  }>;
export type ApiResult<Value> = Result<Value, ProviderFailure>;

/** Receives the JSON of each server-sent event. Returns false to end the request. */
type EventListener = (data: unknown) => boolean;

/** The limit for a body, and for the part of an event stream between two events. */
const maxBufferedBytes = 16 * 1024 * 1024;
/** How long a response may stay open after `[DONE]`. Only the connection of an ended response is reused. */
const drainTimeoutMs = 1000;

const getErrorField = (json: unknown): unknown => (Object(json) as { error?: unknown }).error;

/** The provider rejects a lone surrogate. `JSON.stringify` writes only those as `\udXXX` escapes. */
const replaceLoneSurrogates = (json: string): string =>
  json.includes('\\ud')
    ? json.replace(/(\\\\)|\\ud[89a-f][\da-f]{2}/g, (_, backslash?: string) => backslash ?? '\\ufffd')
    : json;

/** Gateways return whole HTML error pages, of which only the title is useful. */
const extractErrorText = (body: string): string => (/<title>([^<]{0,200})</i.exec(body)?.[1] ?? body).trim();

const sendHttpRequest = (apiRequest: ApiRequest, signal: AbortSignal): Promise<HttpResponse> => {
  const { endpoint, feature, path, body, form, method, transport = sendWithFetch } = apiRequest;
  return transport(getFeatureBaseUrl(endpoint.baseUrl, feature) + path, {
    method: method ?? (body || form ? 'POST' : 'GET'),
    signal,
    body: body ? replaceLoneSurrogates(JSON.stringify(body)) : form,
    headers: {
      accept: 'application/json',
      'user-agent': 'deepseek-agent',
      ...(body && { 'content-type': 'application/json' }),
      ...(endpoint.apiKey && { authorization: `Bearer ${endpoint.apiKey}` }),
    },
  });
};

const classifyErrorResponse = (apiRequest: ApiRequest, response: HttpResponse, body: string): ProviderFailure => {
  const json = parseJson(body);
  const error = json && typeof json === 'object' ? (getErrorField(json) ?? json) : extractErrorText(body);
  return classifyHostError(apiRequest, error, response.status, response.getHeader);
};

/** Calls `settle` as soon as the result is known, which for an event stream precedes the end of the response. */
const executeApiRequest = async (
  apiRequest: ApiRequest,
  onEvent: EventListener | undefined,
  settle: (result: ApiResult<string>) => void,
): Promise<void> => {
  const { idleTimeoutMs, signal } = apiRequest;
  const controller = new AbortController();
  const abortWith = (result: ApiResult<string>): void => {
    settle(result);
    controller.abort();
  };
  const failRequest = (
    kind: MessageKey,
    cause: ProviderFailure['cause'],
    detail?: string,
    params?: MessageParams,
  ): void => abortWith(err(createProviderFailure(apiRequest, kind, cause, detail, params)));
  const onAbort = (): void => failRequest('api.cancelled', 'cancelled');
  const onIdleTimeout = (): void =>
    failRequest('api.stalled', 'transient', '', { seconds: Math.ceil(idleTimeoutMs / 1000) });
  let timer = setTimeout(onIdleTimeout, idleTimeoutMs);
  if (signal?.aborted) onAbort();
  signal?.addEventListener('abort', onAbort);

  let response: HttpResponse | undefined;
  let [bufferedText, bufferedBytes, isDone] = ['', 0, false];
  const eventParser = createParser({
    onEvent({ event, data }) {
      if (isDone || controller.signal.aborted || data === '' || data === 'null') return;
      if (data.startsWith('[DONE]')) {
        isDone = true;
        clearTimeout(timer);
        timer = setTimeout(() => controller.abort(), drainTimeoutMs).unref();
        return settle(ok(bufferedText));
      }
      const json = parseJson(data);
      if (json === undefined) return failRequest('api.dropped', 'transient', 'malformed JSON in a server-sent event');
      const error = getErrorField(json) || (event === 'error' && json);
      if (error) return abortWith(err(classifyHostError(apiRequest, error, undefined, response?.getHeader)));
      [bufferedText, bufferedBytes] = ['', 0];
      if (!onEvent?.(json)) abortWith(ok(''));
    },
  });

  try {
    response = await sendHttpRequest(apiRequest, controller.signal);
    const isSuccess = response.status >= 200 && response.status < 300;
    const decoder = new TextDecoder();
    for await (const chunk of response.body) {
      if (isDone) continue;
      timer.refresh();
      bufferedBytes += chunk.length;
      if (bufferedBytes > maxBufferedBytes) return failRequest('api.replyTooLarge', 'refused');
      const text = decoder.decode(chunk, { stream: true });
      bufferedText += text;
      if (isSuccess && onEvent) eventParser.feed(text);
    }
    // A host may omit the blank line after its last event.
    eventParser.feed('\n\n');
    settle(isSuccess ? ok(bufferedText) : err(classifyErrorResponse(apiRequest, response, bufferedText)));
  } catch (error) {
    if (!response) abortWith(err(createConnectionFailure(apiRequest, error)));
    else failRequest('api.dropped', 'transient', describeError(error));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
  }
};

/**
 * Sends one request, without retries, and resolves to the body, or with `onEvent` to its part after the last event.
 * Every error becomes a `ProviderFailure` with the API key redacted.
 */
export const sendApiRequest = (apiRequest: ApiRequest, onEvent?: EventListener): AsyncResult<string, ProviderFailure> =>
  /[^ -~]/.test(apiRequest.endpoint.apiKey ?? '')
    ? errAsync(createProviderFailure(apiRequest, 'api.keyCharacters', 'refused'))
    : new ResultAsync(
        new Promise((resolve, reject) => void executeApiRequest(apiRequest, onEvent, resolve).catch(reject)),
      );

const errorResponseSchema = z.object({ error: z.union([z.string(), z.looseObject({})]) });

/** Parses the `body` of an HTTP 200 response, which may still be an error object, truncated, or HTML. */
export const parseJsonResponse = <Value>(
  apiRequest: ApiRequest,
  body: string,
  schema: z.ZodType<Value>,
): ApiResult<Value> => {
  const text = body.trim();
  const json = parseJson(text);
  if (json === undefined) {
    const isTruncated = text === '' || text.startsWith('{');
    return err(
      isTruncated
        ? createProviderFailure(apiRequest, 'api.cutShort', 'transient')
        : createNotFoundFailure(apiRequest, extractErrorText(text)),
    );
  }
  const errorResponse = errorResponseSchema.safeParse(json);
  if (errorResponse.success) return err(classifyHostError(apiRequest, errorResponse.data.error));
  const parsed = schema.safeParse(json);
  return parsed.success ? ok(parsed.data) : err(createNotFoundFailure(apiRequest, text));
};

export const requestJson = <Value>(
  apiRequest: ApiRequest,
  schema: z.ZodType<Value>,
): AsyncResult<Value, ProviderFailure> =>
  sendApiRequest(apiRequest).andThen((body) => parseJsonResponse(apiRequest, body, schema));
