import { z } from 'zod';
import { checkJsonSchema } from './json-schema.ts';
import { checkStrictSchema } from './strict-schema.ts';
import {
  assertRequest,
  rejectRequest,
  getMessageText,
  isThinkingEnabled,
  type RequestBody,
  type Message,
} from './wire.ts';

const flashModel = 'deepseek-flash';
export const proModel = 'deepseek-v4-pro';
export const currentModels = [flashModel, proModel];
const flashAliases = ['deepseek-v4-flash', 'deepseek-v4-flash-vision-exp', 'deepseek-chat', 'deepseek-reasoner'];

export const resolveServedModel = (id: string): string => {
  if (flashAliases.includes(id)) return flashModel;
  assertRequest(
    currentModels.includes(id),
    `The supported API model names are ${currentModels.join(', ')}, but you passed ${id}.`,
  );
  return id;
};

export const parseBody = (json: string): RequestBody => {
  const reviveWellFormed = (key: string, value: unknown) => {
    if (key.isWellFormed() && (typeof value !== 'string' || value.isWellFormed())) return value;
    throw new Error(`${key}: lone leading surrogate in hex escape`);
  };
  try {
    return JSON.parse(json, /\\ud[89a-f]/i.test(json) ? reviveWellFormed : undefined);
  } catch (error) {
    return rejectRequest(`Failed to parse the request body as JSON: ${(error as Error).message}`);
  }
};

const checkTypes = (schema: z.ZodType, body: unknown) => {
  const issue = schema.safeParse(body).error?.issues[0];
  if (issue)
    rejectRequest(
      `Failed to deserialize the JSON body into the target type: ${z.core.toDotPath(issue.path)}: ${issue.message}`,
      422,
    );
};

const createEnumSchema = (...names: [string, ...string[]]) =>
  z.enum(names, { error: ({ input }) => `unknown variant \`${String(input)}\`, expected one of ${names.join(', ')}` });

const samplingSchema = z.object({
  model: z.string(),
  max_tokens: z.int().nullish(),
  temperature: z.number().nullish(),
  top_p: z.number().nullish(),
  frequency_penalty: z.number().min(-2).max(2).nullish(),
  presence_penalty: z.number().min(-2).max(2).nullish(),
  n: z.literal(1).nullish(),
  stop: z.union([z.string().min(1), z.array(z.string().min(1))]).nullish(),
  stream: z.boolean().nullish(),
});

const toolCallSchema = z.object({
  id: z.string().min(1),
  type: createEnumSchema('function'),
  function: z.object({ name: z.string(), arguments: z.string() }),
});

const chatRequestSchema = samplingSchema.extend({
  messages: z.array(
    z.object({
      role: createEnumSchema('system', 'user', 'assistant', 'tool', 'latest_reminder'),
      content: z
        .union([z.string(), z.array(z.object({ type: createEnumSchema('text', 'file', 'image_url') }))])
        .nullish(),
      reasoning_content: z.string().nullish(),
      tool_calls: z.array(toolCallSchema).nullish(),
    }),
  ),
  tools: z
    .array(z.object({ type: createEnumSchema('function'), function: z.object({ name: z.string().max(128) }) }))
    .nullish(),
  thinking: z.object({ type: createEnumSchema('enabled', 'disabled') }).nullish(),
  reasoning_effort: createEnumSchema('none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max').nullish(),
  response_format: z.object({ type: createEnumSchema('text', 'json_object') }).nullish(),
  user_id: z
    .string()
    .regex(/^[\w-]{1,512}$/)
    .nullish(),
});

const checkSampling = (body: RequestBody, maxAllowedTokens: number) => {
  const { temperature, top_p, max_tokens, stop } = body as z.infer<typeof samplingSchema>;
  assertRequest(!Array.isArray(stop) || stop.length <= 16, `Stop string array too long: ${stop?.length}`);
  assertRequest(!body.stream_options || body.stream, 'stream_options should be set along with stream = true');
  assertRequest(
    (temperature ?? 1) >= 0 && (temperature ?? 1) <= 2,
    'Invalid temperature value, the valid range of temperature is [0, 2]',
  );
  assertRequest((top_p ?? 1) > 0 && (top_p ?? 1) <= 1, 'Invalid top_p value, the valid range of top_p is (0, 1.0]');
  assertRequest(
    (max_tokens ?? 1) >= 1 && (max_tokens ?? 1) <= maxAllowedTokens,
    `Invalid max_tokens value, the valid range of max_tokens is [1, ${maxAllowedTokens}]`,
  );
};

const missingResultMessage =
  "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'";

const checkOrder = (messages: Message[]) => {
  const usedCallIds = new Set<string>();
  for (let index = 0; index < messages.length; index++) {
    const { role, content, tool_calls: calls } = messages[index]!;
    assertRequest(
      role !== 'tool',
      "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'",
    );
    assertRequest(
      content != null || (role === 'assistant' && calls),
      'Invalid assistant message: content or tool_calls must be set',
    );
    if (!calls) continue;
    assertRequest(
      calls.length > 0,
      `Invalid 'messages[${index}].tool_calls': empty array. Expected an array with minimum length 1, but got an empty array instead.`,
    );
    for (const { id } of calls) {
      assertRequest(!usedCallIds.has(id), `Duplicate value for 'tool_call_id' of ${id} in message[${index}]`);
      usedCallIds.add(id);
    }
    const results = messages.slice(index + 1, index + 1 + calls.length).filter((next) => next.role === 'tool');
    assertRequest(
      results.length === calls.length,
      `${missingResultMessage}. (insufficient tool messages following tool_calls message)`,
    );
    const missing = calls.map(({ id }) => id).filter((id) => !results.some((result) => result.tool_call_id === id));
    assertRequest(
      missing.length === 0,
      `${missingResultMessage}, The following tool_call_ids did not have response messages: ${missing.join(', ')}`,
    );
    assertRequest(
      results.every((result) => result.content != null),
      'Failed to deserialize the JSON body into the target type: missing field `content`',
      422,
    );
    index += calls.length;
  }
};

const checkTools = (body: RequestBody, beta: boolean) => {
  const tools = (body.tools ?? []).map((tool) => tool.function);
  for (const [index, { name, parameters }] of tools.entries()) {
    assertRequest(
      /^[\w-]+$/.test(name),
      `Invalid 'tools[${index}].function.name': string does not match pattern. Expected a string that matches the pattern '^[a-zA-Z0-9_-]+$'.`,
    );
    assertRequest(
      !parameters || parameters.type === 'object',
      `Invalid schema for function '${name}': schema must be a JSON Schema of 'type: "object"', got 'type: ${JSON.stringify(parameters?.type ?? null)}'.`,
    );
  }
  assertRequest(new Set(tools.map(({ name }) => name)).size === tools.length, 'Tool names must be unique.');
  // Compiling is slow, so the built-in tools' schemas, which are constant, are compiled by one test instead.
  for (const { name, parameters, strict } of tools)
    if (parameters && !(beta && strict) && name.startsWith('mcp__')) checkJsonSchema(name, parameters);
  if (!beta || !tools.some((tool) => tool.strict)) return;
  assertRequest(
    tools.every((tool) => tool.strict),
    'Cannot use strict tool with non-strict tool in the same request',
  );
  assertRequest(body.response_format?.type !== 'json_object', 'response_format should not be used with tools');
  for (const { parameters } of tools) if (parameters) checkStrictSchema(parameters);
};

const betaRequiredMessage = 'is only available when using beta api (set base_url="https://api.deepseek.com/beta")';

const checkPrefix = ({ messages, tools, response_format }: RequestBody, beta: boolean) => {
  const index = messages.findIndex((message) => message.prefix);
  if (index < 0) return;
  assertRequest(beta, `prefix ${betaRequiredMessage}`);
  assertRequest(
    index === messages.length - 1 && messages[index]!.role === 'assistant',
    'Invalid completion message: prefix set true with message which is not final message or message role is not assistant',
  );
  assertRequest(
    !tools?.length && !messages.some((message) => message.tool_calls),
    'Function call should not be used with prefix',
  );
  assertRequest(response_format?.type !== 'json_object', 'response_format json_object should not be used with prefix');
};

export const checkChat = (body: RequestBody, beta: boolean): void => {
  checkTypes(chatRequestSchema, body);
  checkTools(body, beta);
  assertRequest(body.messages.length > 0, 'Empty input messages');
  checkOrder(body.messages);
  checkPrefix(body, beta);
  assertRequest(
    body.response_format?.type !== 'json_object' ||
      body.messages.some((message) => /json/i.test(getMessageText(message))),
    "Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'.",
  );
  checkSampling(body, 393_216);
};

/** DeepSeek's documented rule about reasoning, which is stricter than the one that it enforces. */
export const checkThinking = (body: RequestBody): void => {
  if (!isThinkingEnabled(body) || !body.tools?.length) return;
  assertRequest(
    body.messages.every((message) => message.role !== 'assistant' || message.reasoning_content != null),
    'The `reasoning_content` in the thinking mode must be passed back to the API.',
  );
  assertRequest(
    body.tool_choice == null || body.tool_choice === 'auto' || body.tool_choice === 'none',
    'Thinking mode does not support this tool_choice',
  );
};

export const checkThirdPartyFields = (body: RequestBody): void => {
  for (const field of ['thinking', 'user_id'])
    assertRequest(!(field in body), `Unrecognized request argument supplied: ${field}`);
};

export const checkWindow = (window: number, prompt: number, completion = 0): void =>
  assertRequest(
    prompt + completion <= window,
    `This model's maximum context length is ${window} tokens. However, you requested ${prompt + completion} tokens (${prompt} in the messages, ${completion} in the completion). Please reduce the length of the messages or completion.`,
  );

export const checkFill = (body: RequestBody, beta: boolean): void => {
  assertRequest(beta, `completions api ${betaRequiredMessage}`);
  checkTypes(samplingSchema.extend({ prompt: z.string(), suffix: z.string().nullish() }), body);
  assertRequest(
    !body.echo || (body.suffix == null && body.logprobs == null),
    'echo should not be used with suffix or logprobs',
  );
  checkSampling(body, 4096);
};

export const checkSearch = ({ query, count = 10, ori_question: question }: RequestBody): void => {
  const isValidQuery = (text: unknown) => typeof text === 'string' && text.trim() !== '' && [...text].length <= 128;
  assertRequest(isValidQuery(query), "'query' must be between 1 and 128 characters");
  assertRequest(
    Number.isInteger(count) && Number(count) >= 1 && Number(count) <= 50,
    "'count' must be between 1 and 50",
  );
  assertRequest(question == null || isValidQuery(question), "'ori_question' must be between 1 and 128 characters");
};
