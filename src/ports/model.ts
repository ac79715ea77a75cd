import type { ModelMessage, ToolSchema } from '../domain/context/model-message';
import type { Failure, AsyncResult } from '../domain/failure';
import type { ModelCapabilities, ThinkingLevel } from '../domain/settings/hosts';
import type { ListedModel } from '../domain/settings/model-capabilities';
import type { TokenCounts } from '../domain/usage/usage';

/** A loopback host may have no key. */
export type Endpoint = Readonly<{ baseUrl: string; apiKey?: string }>;

export type RequestFeature = 'images' | 'maxTokens' | 'json' | 'reasoning' | 'thinking';

export type ProviderFailure = Failure &
  Readonly<{
    /** `transient` can be retried. `missing` is a 404, meaning that the host does not offer the feature. */
    cause: 'transient' | 'overflow' | 'moderation' | 'stale_files' | 'missing' | 'cancelled' | 'refused';
    retryAfterMs?: number;
    /** With `overflow`, the context window in tokens that the host reported. */
    window?: number;
    /** With `refused`, the feature that the host's error names. */
    unsupported?: RequestFeature;
    /** With `unsupported: 'maxTokens'`, the limit that the host reported. */
    maxOutputTokens?: number;
    /** With `stale_files`, the ids that the host does not know. */
    fileIds?: readonly string[];
  }>;

export type ModelRequest = Readonly<{
  model: string;
  messages: readonly ModelMessage[];
  tools?: readonly ToolSchema[];
  thinking: ThinkingLevel;
  maxTokens: number;
  temperature?: number;
  topP?: number;
  json?: boolean;
  /** Selects the wire format of `thinking`, `json` and earlier reasoning. Defaults to the table's values. */
  capabilities?: ModelCapabilities;
  /** Uses the Beta endpoint, with strict mode for every tool. */
  beta?: boolean;
  /** The start of the reply, for the model to continue. Implies the Beta endpoint and excludes `tools`. */
  prefix?: Readonly<{ text: string; reasoning?: string }>;
  stop?: readonly string[];
}>;

export type FillInMiddleRequest = Readonly<{
  model: string;
  prefix: string;
  suffix: string;
  maxTokens: number;
  stop?: readonly string[];
}>;

export type ModelReply = Readonly<{
  reasoning: string;
  text: string;
  /** Exactly as streamed: the arguments may be cut off or invalid, and another host may leave ids empty. */
  calls: readonly Readonly<{ id: string; name: string; arguments: string }>[];
  /** A reply that the server aborted is a `transient` failure instead. */
  finish: 'stop' | 'tool_calls' | 'length' | 'content_filter';
  tokens?: TokenCounts;
}>;

export type ReplyDelta = Readonly<
  | { type: 'reasoning' | 'text'; text: string }
  /** The model is writing a call's arguments. `path` is set once a leading argument of that name is complete. */
  | { type: 'call'; name: string; path?: string }
  /** The model has produced no output for the adapter's notice delay. Any later delta ends this state. */
  | { type: 'quiet' }
>;

type AccountBalance = Readonly<{ currency: string; total: string }>;

/** No method retries. The caller does, so that it can show each retry to the user. */
export interface Model {
  completeChat(
    endpoint: Endpoint,
    request: ModelRequest,
    signal: AbortSignal,
    onDelta?: (delta: ReplyDelta) => void,
  ): AsyncResult<ModelReply, ProviderFailure>;
  /** Uses the Beta endpoint. */
  fillInMiddle(
    endpoint: Endpoint,
    request: FillInMiddleRequest,
    signal: AbortSignal,
  ): AsyncResult<ModelReply, ProviderFailure>;
  /** The host's models, with the limits that the host states. */
  listModels(endpoint: Endpoint): AsyncResult<readonly ListedModel[], ProviderFailure>;
  fetchBalances(endpoint: Endpoint): AsyncResult<readonly AccountBalance[], ProviderFailure>;
  /** Preloads the modules that the first request needs, while the user is still typing. */
  warmUp(): void;
}
