import { describe, expect, it } from 'vitest';
import { buildChatBody } from '../../src/adapters/deepseek/chat-body';
import { classifyHostError } from '../../src/adapters/deepseek/failures';
import { modelListSchema } from '../../src/adapters/deepseek/model-list';
import { findHostPreset, hostPresets } from '../../src/domain/settings/hosts';
import { resolveModelCapabilities } from '../../src/domain/settings/model-capabilities';
import { buildModelRequest } from '../support/deepseek/fixtures';

const getBaseUrl = (hostId) => hostPresets.find(({ id }) => id === hostId)?.baseUrl ?? 'https://relay.example/v1';

const resolveCapabilities = (hostId, model, entries = [{ id: model, owned_by: hostId }] as object[]) =>
  resolveModelCapabilities(
    { baseUrl: getBaseUrl(hostId), model },
    { listedModels: modelListSchema.parse({ data: entries }) },
  );

describe('the table', () => {
  it.each([
    ['deepseek', 'deepseek-v4-flash', true, 1_048_576],
    ['deepseek', 'deepseek-v4-pro', false, 1_048_576],
    ['bailian', 'deepseek-v4-flash', false, 1_000_000],
    ['bailian', 'deepseek-v4.1-flash', true, 1_000_000],
    ['ark', 'deepseek-v4-1-flash-261017', true, 1_000_000],
    ['siliconflow', 'deepseek-ai/DeepSeek-V4-Flash', false, 1_000_000],
    ['openrouter', 'deepseek/deepseek-v4-pro', false, 1_000_000],
    ['ollama', 'qwen3:8b', true, 64_000],
    ['ollama', 'deepseek-v4-pro:cloud', false, 1_000_000],
    ['other', 'qwen3-coder', true, 128_000],
  ])('has %s %s with images %s and %i tokens', (hostId, model, supportsImages, contextTokens) => {
    expect(resolveCapabilities(hostId, model)).toMatchObject({ supportsImages, contextTokens });
  });

  it('recognizes a server by its model list at any address, and no relay by port 8000', () => {
    expect(findHostPreset('https://gpu.example/v1', 'library')?.id).toBe('ollama');
    expect(findHostPreset('http://localhost:1234/v1', 'vllm')?.id).toBe('vllm');
    expect(findHostPreset('http://localhost:8000/v1')).toBeUndefined();
    expect(findHostPreset('https://api.deepseek.com.example/v1')).toBeUndefined();
  });

  it.each([
    ['deepseek', [], 'deepseek-flash'],
    ['bailian', [], 'deepseek-v4-pro'],
    ['other', [{ id: 'deepseek-v4-pro' }], 'deepseek-v4-pro'],
    ['other', [{ id: 'deepseek-flash' }], 'deepseek-flash'],
  ])('at %s with the list %j reviews for Pro with %s', (hostId, entries, auxiliaryModel) => {
    expect(resolveCapabilities(hostId, 'deepseek-v4-pro', entries)).toMatchObject({ auxiliaryModel });
  });
});

it.each([
  [{ max_model_len: 32_768 }, { contextTokens: 32_768 }],
  [
    { context_length: 9e4, top_provider: { max_completion_tokens: 8e3 }, architecture: { input_modalities: ['text'] } },
    { contextTokens: 9e4, maxOutputTokens: 8e3, supportsImages: false },
  ],
  [
    { token_limits: { context_window: 9e4, max_output_token_length: 8e3 } },
    { contextTokens: 9e4, maxOutputTokens: 8e3 },
  ],
  [{ context_length: '8k', max_model_len: -1, top_provider: null, owned_by: 3 }, { contextTokens: 128_000 }],
])('reads the model list entry %j', (fields, expected) => {
  expect(resolveCapabilities('other', 'coder', [{ id: 'coder', ...fields }])).toMatchObject(expected);
});

describe('a request body', () => {
  const messages = [{ role: 'assistant', content: 'a', reasoning_content: 'b' }] as const;
  const buildBody = (hostId, fields) =>
    JSON.parse(
      JSON.stringify(buildChatBody(buildModelRequest('', fields), resolveCapabilities(hostId, 'deepseek-v4.1-flash'))),
    );

  it.each([
    ['bailian', { enable_thinking: false }, { enable_thinking: true, reasoning_effort: 'max' }],
    ['ark', { thinking: { type: 'disabled' } }, { thinking: { type: 'enabled' }, reasoning_effort: 'max' }],
    ['openrouter', { reasoning: { enabled: false } }, { reasoning: { enabled: true, effort: 'max' } }],
    ['ollama', { reasoning_effort: 'none' }, { reasoning_effort: 'max' }],
    ['vllm', { chat_template_kwargs: { thinking: false } }, { chat_template_kwargs: { thinking: true } }],
    ['other', { thinking: { type: 'disabled' } }, { thinking: { type: 'enabled' } }],
  ])('has the thinking switch of %s', (hostId, offFields, maxFields) => {
    expect(buildBody(hostId, { thinking: 'off' })).toMatchObject(offFields);
    expect(buildBody(hostId, { thinking: 'max' })).toMatchObject(maxFields);
  });

  it.each(['ollama', 'vllm'])('returns reasoning to %s as `reasoning`', (hostId) => {
    expect(buildBody(hostId, { messages }).messages).toEqual([{ role: 'assistant', content: 'a', reasoning: 'b' }]);
  });

  it('has no JSON mode at LM Studio', () => {
    expect(buildBody('lmstudio', { json: true })).not.toHaveProperty('response_format');
  });
});

describe('a refusal', () => {
  const target = { endpoint: { baseUrl: 'https://relay.example/v1' }, feature: 'chat' } as const;
  const classifyMessage = (message, status = 400) => classifyHostError(target, { message }, status);

  it.each([
    ['InternalError.Algo.InvalidParameter: Range of input length should be [1, 30720]', 30_720],
    ['max_total_tokens (172191) must be less than or equal to max_seq_len (131072)', 131_072],
    ['number of input tokens (99000) have exceeded max_prompt_tokens (98304) limit.', 98_304],
    ['Input length 131393 exceeds the maximum allowed input length of 131040 tokens.', 131_040],
    ['Input length 99000 exceeds the maximum length 98304', 98_304],
    ['The initial prompt is greater than the context length (n_keep: 9000 >= n_ctx: 4096)', 4096],
    ['Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)', 7424],
    ['However, the model is loaded with context length of only 32768 tokens, which is not enough.', 32_768],
    ['max_tokens=384000 cannot be greater than max_model_len=max_total_tokens=262144.', 262_144],
    ['prompt too long; exceeded max context length by 1200 tokens', undefined],
  ])('is an overflow: %s', (message, window) => {
    expect(classifyMessage(message)).toMatchObject({ cause: 'overflow', window });
  });

  it('is read from the provider behind OpenRouter', () => {
    const error = { message: 'Provider returned error', metadata: { raw: 'maximum allowed input length of 9000' } };
    expect(classifyHostError(target, error, 400)).toMatchObject({ cause: 'overflow', window: 9000 });
  });

  it.each([
    "max_tokens (384000) exceeds model's maximum output tokens (8192) for model deepseek-v4-pro",
    '<400> InternalError.Algo.InvalidParameter: Range of max_tokens should be [1, 8192]',
    'The parameter `max_tokens` is not valid: expected a value <= 8192, but got 64000 instead.',
  ])('states the output limit: %s', (message) => {
    expect(classifyMessage(message)).toMatchObject({ unsupported: 'maxTokens', maxOutputTokens: 8192 });
  });

  it.each([
    ['No endpoints found that support image input', 404, 'images'],
    ['image input is not supported - hint: provide the mmproj', 500, 'images'],
    ['messages[1]: unknown variant `image_url`, expected `text`', 400, 'images'],
    ["Model only supports text input; received unsupported content type 'image_url'.", 400, 'images'],
    ["Only 'text' content type is supported.", 404, 'images'],
    ['upstream error: image_url is not supported', 500, 'images'],
    ['multimodal is not supported', 500, 'images'],
    ["unsupported content type 'image/bmp'", 400, undefined],
    ["'response_format.type' must be 'json_schema' or 'text'", 400, 'json'],
    ['"qwen2.5" does not support thinking', 400, 'thinking'],
    ["property 'reasoning_content' is unsupported", 400, 'reasoning'],
    ['The `reasoning_content` in the thinking mode must be passed back to the API.', 400, undefined],
    ['Unsupported image format', 400, undefined],
    ['Rate limit reached for kimi-thinking', 429, undefined],
  ])('"%s" with status %i names the feature %s', (message, status, feature) => {
    expect(classifyMessage(message, status).unsupported).toBe(feature);
  });
});
