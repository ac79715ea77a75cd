import { match, P } from 'ts-pattern';
import { z } from 'zod';
import { describeError } from '../../domain/failure';
import type { MessageKey, MessageParams } from '../../domain/i18n';
import { takeStart } from '../../domain/text/truncate';
import { isSecretKey, redactKeys } from '../../domain/text/redaction';
import type { Endpoint, ProviderFailure } from '../../ports/model';
import { getFeatureBaseUrl, type ApiFeature } from './base-url';
import { findContextWindow, findUnsupportedFeature, isContextOverflow } from './limit-patterns';

export type ApiTarget = Readonly<{ endpoint: Endpoint; feature: ApiFeature }>;

const maxDetailLength = 1000;

export const createProviderFailure = (
  { endpoint }: ApiTarget,
  kind: MessageKey,
  cause: ProviderFailure['cause'],
  detail = '',
  params: MessageParams = {},
): ProviderFailure => {
  const keys = [endpoint.apiKey ?? ''].filter((key) => isSecretKey(endpoint.baseUrl, key));
  // Redact before truncating, or the truncation could leave part of a key.
  const redactedDetail = takeStart(redactKeys(detail, keys), maxDetailLength);
  return { kind, cause, params: { host: new URL(endpoint.baseUrl).host, detail: redactedDetail, ...params } };
};

/** For a host that does not serve `target.feature`, or that responds with something other than this API. */
export const createNotFoundFailure = (target: ApiTarget, detail: string): ProviderFailure => {
  const url = getFeatureBaseUrl(target.endpoint.baseUrl, 'chat');
  const kind = match(target.feature)
    .returnType<MessageKey>()
    .with('chat', 'models', () => (/\/v\d/.test(new URL(url).pathname) ? 'api.notFound' : 'api.needsV1'))
    .with('beta', () => 'api.noBeta')
    .with('files', () => 'api.noFiles')
    .with('search', () => 'api.noSearch')
    .with('balance', () => 'api.noBalanceApi')
    .exhaustive();
  return createProviderFailure(target, kind, 'missing', detail, { url });
};

const errorBodySchema = z.union([
  // OpenRouter's `message` is generic when the error comes from the provider behind it.
  z
    .object({ message: z.string(), code: z.unknown().optional(), metadata: z.object({ raw: z.string() }) })
    .transform(({ message, code, metadata }) => ({ message: `${message}: ${metadata.raw}`, code })),
  z.object({ message: z.string(), code: z.unknown().optional() }),
  z.string().transform((message) => ({ message, code: undefined })),
]);

const parseRetryAfterMs = (header: string | undefined): number | undefined => {
  if (!header) return undefined;
  const delayMs = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isFinite(delayMs) ? Math.max(0, delayMs) : undefined;
};

const moderationPattern = /Content Exists Risk|content_filter|data_inspection_failed/i;
/** An empty account, at hosts that report it with a status other than 402. */
const noBalancePattern =
  /Arrearage|AccountOverdue|BillOverdue|balance is insufficient|Free allocated quota exceeded|^insufficient_quota .*openai\.com/i;
/** A rate limit in a body with no status. At Bailian, `insufficient_quota` is the tokens-per-minute limit. */
const rateLimitPattern = /^insufficient_quota|rate.?limit|throttl/i;
const staleFilesPattern = /file_ids do not exist|file data not found for file_id/;

const inferStatus = (code: unknown, errorText: string): number => {
  if (typeof code === 'number' && code >= 400 && code < 600) return code;
  return rateLimitPattern.test(errorText) ? 429 : 500;
};

/** `status` is undefined when `error` arrived in the body of an HTTP 200 response. */
export const classifyHostError = (
  target: ApiTarget,
  error: unknown,
  status?: number,
  getHeader?: (name: string) => string | undefined,
): ProviderFailure => {
  const { message, code } = errorBodySchema.safeParse(error).data ?? { message: JSON.stringify(error) };
  const detail = [status, message].filter(Boolean).join(' ');
  const errorText = `${String(code)} ${takeStart(message, 100_000)}`;
  const createFailure = (kind: MessageKey, cause: ProviderFailure['cause']): ProviderFailure =>
    createProviderFailure(target, kind, cause, detail);
  const createRetryableFailure = (kind: MessageKey): ProviderFailure => ({
    ...createFailure(kind, 'transient'),
    retryAfterMs: parseRetryAfterMs(getHeader?.('retry-after')),
  });

  if (moderationPattern.test(errorText)) return createFailure('api.moderation', 'moderation');
  if (staleFilesPattern.test(errorText))
    return { ...createFailure('api.staleFiles', 'stale_files'), fileIds: errorText.match(/file-[\w-]+/g) ?? undefined };
  if (isContextOverflow(errorText))
    return { ...createFailure('api.overflow', 'overflow'), window: findContextWindow(errorText) };
  const unsupportedFeature = findUnsupportedFeature(takeStart(errorText, maxDetailLength));
  // An error about images can have any status: OpenRouter sends 404, and llama.cpp 500.
  const isInvalidRequest = [400, 422].includes(status ?? Number(code));
  if (unsupportedFeature.unsupported === 'images' || (unsupportedFeature.unsupported && isInvalidRequest))
    return { ...createFailure('api.refused', 'refused'), ...unsupportedFeature };
  const effectiveStatus = status ?? inferStatus(code, errorText);
  if (noBalancePattern.test(errorText) || (code === 'insufficient_quota' && effectiveStatus !== 429))
    return createFailure('api.noBalance', 'refused');
  return match(effectiveStatus)
    .with(P.number.between(300, 399), () =>
      createProviderFailure(target, 'api.redirect', 'refused', getHeader?.('location') ?? detail),
    )
    .with(401, () => createFailure(target.endpoint.apiKey ? 'api.wrongKey' : 'api.noKey', 'refused'))
    .with(402, () => createFailure('api.noBalance', 'refused'))
    .with(403, 407, () => createFailure('api.forbidden', 'refused'))
    .with(404, 405, 501, () => createNotFoundFailure(target, detail))
    .with(413, () => createFailure('api.tooLarge', target.feature === 'files' ? 'refused' : 'overflow'))
    .with(429, () => createRetryableFailure('api.rateLimited'))
    .with(408, P.number.gte(500), () => createRetryableFailure('api.serverError'))
    .otherwise(() => createFailure('api.refused', 'refused'));
};

export const createConnectionFailure = (target: ApiTarget, error: unknown): ProviderFailure => {
  const detail = describeError(error);
  const isPermanent = /ECONNREFUSED|certificate|SSL routines|bad port/i.test(detail);
  return createProviderFailure(target, 'api.unreachable', isPermanent ? 'refused' : 'transient', detail);
};
