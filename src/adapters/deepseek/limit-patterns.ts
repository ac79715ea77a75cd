// The wordings in which hosts report a limit. Each numeric pattern captures the limit in tokens.
import type { ProviderFailure, RequestFeature } from '../../ports/model';

const overflowPatterns = [
  /maximum context length|context_length_exceeded|exceed(?:s|ed)? (?:the )?(?:\w+ ){0,2}context|prompt (?:is )?too long/i,
  /Range of input length|input length \d+ exceeds|maximum allowed input length|exceed max message tokens/i,
  /max_seq_len|max_model_len|max_prompt_tokens/,
  /\bn_keep\b|(?:greater|longer) than the (?:model's )?context length|context length of only/i,
];

const contextWindowPatterns = [
  /(?:maximum context length is|context (?:size|length|window) (?:of (?:only )?|\())\s?(\d+)/i,
  /Range of input length should be \[\d+, ?(\d+)\]/i,
  /maximum (?:allowed input )?length (?:of )?(\d+)/i,
  /(?:max_seq_len|max_prompt_tokens) ?\((\d+)\)/,
  /max_model_len=(?:max_total_tokens=)?(\d+)/,
  /n_ctx(?:: ?| \()(\d+)/,
];

const outputLimitPatterns = [/maximum output tokens \((\d+)\)/i, /\[\d+, ?(\d+)\]/, /(?:<=|equal to|at most) `?(\d+)/i];

/** The first match applies. `images` must not match an error about one image, such as its format or size. */
const featurePatterns: readonly (readonly [RequestFeature, RegExp])[] = [
  ['images', /support (?:image input|images\b|vision|multi-?modal)|image input is not supported/i],
  ['images', /not a (?:VLM|multi-?modal)|unknown variant .?image_url|Unexpected item type in content/i],
  ['images', /(?:image_url|image content|multi-?modal) is not supported|unsupported content type .?image_url/i],
  ['images', /only supports text input|only .?text.? content type is supported/i],
  ['maxTokens', /max_(?:completion_|new_)?tokens/i],
  ['json', /response_format|json[_ ](?:object|mode)/i],
  ['reasoning', /^(?!.*passed back).*(?:reasoning_content|messages\W.*\breasoning\b)/is],
  ['thinking', /^(?!.*passed back).*(?:think|reasoning|chat_template_kwargs)/is],
];

const findTokenCount = (patterns: readonly RegExp[], errorText: string): number | undefined =>
  patterns.map((pattern) => Number(pattern.exec(errorText)?.[1])).find((tokenCount) => tokenCount > 0);

export const isContextOverflow = (errorText: string): boolean =>
  overflowPatterns.some((pattern) => pattern.test(errorText));

export const findContextWindow = (errorText: string): number | undefined =>
  findTokenCount(contextWindowPatterns, errorText);

/** The feature of a chat request that `errorText` names, with the output limit if it states one. */
export const findUnsupportedFeature = (errorText: string): Pick<ProviderFailure, 'unsupported' | 'maxOutputTokens'> => {
  const unsupported = featurePatterns.find(([, pattern]) => pattern.test(errorText))?.[0];
  return unsupported === 'maxTokens'
    ? { unsupported, maxOutputTokens: findTokenCount(outputLimitPatterns, errorText) }
    : { unsupported };
};
