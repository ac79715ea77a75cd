import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { countTokens } from './prompt.ts';
import type { ScriptedReply } from './replies.ts';
import type { RequestBody, Call, Message } from './wire.ts';

export const sendJson = (response: ServerResponse, value: unknown): void => {
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
};

const errorTypes: Record<number, string> = {
  401: 'authentication_error',
  402: 'unknown_error',
  429: 'rate_limit_error',
  503: 'service_unavailable_error',
};

export const sendError = (
  response: ServerResponse,
  { status, message, retryAfter, contentType }: NonNullable<ScriptedReply['error']>,
): void => {
  const type = errorTypes[status] ?? 'invalid_request_error';
  const error = {
    message: `${message} (request_id: ${randomUUID()})`,
    type,
    param: null,
    code: status === 503 ? type : 'invalid_request_error',
  };
  if (retryAfter !== undefined) response.setHeader('retry-after', retryAfter);
  response.writeHead(status, { 'content-type': contentType ?? 'application/json' }).end(JSON.stringify({ error }));
};

type Answer = Message & { content: string; reasoning_content: string };

/** `reasoning: ''` in thinking mode gives the ids that mark a reply with no reasoning. */
export const buildAssistantMessage = (reply: ScriptedReply, thinking: boolean): Answer => {
  const reasoning = thinking ? (reply.reasoning ?? (reply.text || reply.calls ? 'Let me think.' : '')) : '';
  const calls = reply.calls?.map(({ id, name, args }, index): Call => {
    const random = randomBytes(10).toString('hex') + randomInt(1000, 10_000);
    return {
      id: id ?? `call_${String(index).padStart(2, '0')}_${thinking && !reasoning ? 'ET_' : ''}${random}`,
      type: 'function',
      function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
    };
  });
  return { role: 'assistant', content: reply.text ?? '', reasoning_content: reasoning, tool_calls: calls };
};

type Generation = {
  onUsage?(usage: object): void;
  body: RequestBody;
  reply: ScriptedReply;
  answer: Answer;
  model: string;
  thinking: boolean;
  fill: boolean;
  isThirdParty: boolean;
  reasoningField?: string;
  input: number;
  cached: number;
};

const buildUsage = ({ reply, answer, thinking, isThirdParty, ...tokenCounts }: Generation) => {
  if (reply.usage === null) return undefined;
  const reasoning = countTokens(answer.reasoning_content);
  const outputText =
    answer.content + (answer.tool_calls ?? []).map((call) => call.function.name + call.function.arguments).join('');
  const { input = tokenCounts.input, output = reasoning + countTokens(outputText) } = reply.usage ?? {};
  const cached = Math.min(input, reply.usage?.cached ?? tokenCounts.cached);
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    prompt_tokens_details: { cached_tokens: cached },
    ...(!isThirdParty && { prompt_cache_hit_tokens: cached, prompt_cache_miss_tokens: input - cached }),
    ...(thinking && { completion_tokens_details: { reasoning_tokens: Math.min(reasoning, output) } }),
  };
};

const getReasoningField = ({ reasoningField, isThirdParty }: Generation) =>
  reasoningField ?? (isThirdParty ? 'reasoning' : 'reasoning_content');

/** Each delta, with how many characters of output it carries. */
function* generateDeltas(generation: Generation): Generator<[object, number]> {
  const { reply, answer, thinking, isThirdParty } = generation;
  const reasoningField = getReasoningField(generation);
  const emptyFields = thinking && !isThirdParty ? { content: null, reasoning_content: null } : {};
  let sentLength = 0;
  function* generateChunks(text: string, delta: (piece: string) => object): Generator<[object, number]> {
    const characters = [...text];
    for (let offset = 0; offset < characters.length;) {
      const lengthUntilPause = (reply.pause?.after ?? 0) - sentLength;
      const size = Math.min(
        reply.chunk ?? 25,
        characters.length - offset,
        lengthUntilPause > 0 ? lengthUntilPause : Infinity,
      );
      yield [delta(characters.slice(offset, offset + size).join('')), size];
      [offset, sentLength] = [offset + size, sentLength + size];
    }
  }
  yield [
    { role: 'assistant', ...(thinking && !isThirdParty ? { content: null, reasoning_content: '' } : { content: '' }) },
    0,
  ];
  const taggedReasoning = reply.thinkTags ? `<think>${answer.reasoning_content}</think>\n\n` : '';
  do
    yield* generateChunks(taggedReasoning ? '' : answer.reasoning_content, (piece) => ({
      ...emptyFields,
      [reasoningField]: piece,
    }));
  while (reply.endless && !taggedReasoning && answer.reasoning_content);
  yield* generateChunks(taggedReasoning + answer.content, (content) => ({ ...emptyFields, content }));
  for (const [index, call] of (answer.tool_calls ?? []).entries()) {
    yield [{ tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: '' } }] }, 0];
    yield* generateChunks(call.function.arguments, (piece) => ({
      tool_calls: [{ index, function: { arguments: piece } }],
    }));
  }
}

export const streamReply = async (response: ServerResponse, generation: Generation): Promise<void> => {
  const { body, reply, answer, model, thinking, fill, isThirdParty } = generation;
  const { end, pause, pace } = reply;
  const object = fill ? 'text_completion' : body.stream ? 'chat.completion.chunk' : 'chat.completion';
  const envelope = {
    id: randomUUID(),
    object,
    created: Math.floor(Date.now() / 1000),
    model,
    system_fingerprint: 'fp_scripted',
  };
  const buildChoices = (fields: object, finish: string | null) => [
    { index: 0, ...fields, logprobs: null, finish_reason: finish },
  ];
  const formatEvent = (fields: object) => `data: ${JSON.stringify({ ...envelope, ...fields })}\n\n`;
  const waitForNextChunk = () => (pace ? setTimeout(pace) : setImmediate());
  const waitForRelease = async () => {
    pause?.onReached();
    await pause?.released;
  };

  response.once('close', () => pause?.onClosed());
  response
    .writeHead(200, { 'content-type': body.stream ? 'text/event-stream; charset=utf-8' : 'application/json' })
    .flushHeaders();
  for (let count = 0; count < (reply.keepAlives ?? 0) && !response.destroyed; count++) {
    response.write(body.stream ? `: ${isThirdParty ? 'OPENROUTER PROCESSING' : 'keep-alive'}\n\n` : '\n');
    await waitForNextChunk();
  }

  const hasOutput = !end || answer.content || answer.reasoning_content || answer.tool_calls;
  let [sentLength, hasSplitCharacter] = [0, false];
  for (const [delta, size] of body.stream && hasOutput ? generateDeltas(generation) : []) {
    if (response.destroyed) return;
    const fields = fill ? { text: (delta as Answer).content } : { delta };
    const line = formatEvent({
      choices: buildChoices(fields, null),
      ...(body.stream_options?.include_usage && { usage: null }),
    });
    const bytes = Buffer.from(line);
    // Once in each reply, a write ends inside a character.
    const splitOffset =
      hasSplitCharacter || bytes.length === line.length ? 0 : bytes.findIndex((byte) => byte > 127) + 1;
    if (splitOffset) {
      hasSplitCharacter = true;
      response.write(bytes.subarray(0, splitOffset));
      await setImmediate();
    }
    response.write(bytes.subarray(splitOffset));
    sentLength += size;
    if (sentLength === pause?.after) await waitForRelease();
    if (pace || reply.endless) await waitForNextChunk();
  }
  await waitForRelease();

  const usage = buildUsage(generation);
  if (end === 'stall') return;
  if (end === 'close') return void response.end();
  if (end === 'reset') return void response.write('\n', () => response.destroy());
  if (end) {
    const error = { message: end.error };
    return void response.end(
      body.stream && hasOutput ? formatEvent({ error, usage, choices: [] }) : JSON.stringify({ error }),
    );
  }
  if (usage) generation.onUsage?.(usage);
  const finish = reply.finish ?? (answer.tool_calls ? 'tool_calls' : 'stop');
  if (!body.stream) {
    const message = {
      ...answer,
      reasoning_content: undefined,
      ...(thinking && { [getReasoningField(generation)]: answer.reasoning_content }),
    };
    return void response.end(
      JSON.stringify({
        ...envelope,
        choices: buildChoices(fill ? { text: answer.content } : { message }, finish),
        usage,
      }),
    );
  }
  const choices = buildChoices(
    fill ? { text: '' } : { delta: { content: '', ...(thinking && !isThirdParty && { reasoning_content: null }) } },
    finish,
  );
  const usageChunk = usage && body.stream_options?.include_usage ? formatEvent({ choices: [], usage }) : '';
  const finalEvents = `${isThirdParty ? formatEvent({ choices }) + usageChunk : formatEvent({ choices, usage })}data: [DONE]\n\n`;
  response.write(finalEvents.slice(0, 20));
  await setImmediate();
  response.end(finalEvents.slice(20));
};
