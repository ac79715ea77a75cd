// Other tests rely on this server to reject an invalid request, so its validation is tested here.
import { describe, expect, it } from 'vitest';
import { createToolCallReply, createErrorReply, createTextReply } from '.';
import { onePixelPng, startTestServer, weatherTool } from './fixtures';

const systemMessage = { role: 'system', content: 'Be brief. '.repeat(100) };
const buildUserMessage = (content: unknown) => ({ role: 'user', content });
const tools = [{ type: 'function', function: weatherTool }];
const call = { id: 'a', type: 'function', function: { name: 'f', arguments: '{}' } };
const toolCallMessage = { role: 'assistant', content: '', reasoning_content: '', tool_calls: [call] };
const buildToolResult = (id: string) => ({ role: 'tool', tool_call_id: id, content: 'ok' });
const imagePart = { type: 'image_url', image_url: { url: `data:image/png;base64,${onePixelPng.toString('base64')}` } };

const buildToolFields = (value: object, strict = false) => {
  const parameters = { type: 'object', properties: { value }, required: ['value'], additionalProperties: false };
  return { tools: [{ type: 'function', function: { name: 'mcp__s__f', parameters, strict } }] };
};

const startServer = async () => {
  const { server } = await startTestServer();
  const postRequest = async (fields: object, path = '/chat/completions'): Promise<any> => {
    const body = JSON.stringify({ model: 'deepseek-flash', tools, messages: [buildUserMessage('Hi')], ...fields });
    const headers = { authorization: `Bearer ${server.key}`, 'content-type': 'application/json' };
    return (await fetch(server.url + path, { method: 'POST', headers, body })).json();
  };
  /** Sends `messages`, and returns them followed by the assistant message and its tool results. */
  const sendRound = async (messages: object[], fields = {}) => {
    const { message } = (await postRequest({ messages, ...fields })).choices[0];
    return [...messages, message, ...(message.tool_calls ?? []).map(({ id }) => buildToolResult(id))];
  };
  server.respond(() => createToolCallReply('f'));
  return { server, postRequest, sendRound };
};

it.each<[string, object, string?]>([
  ['supported API model names', { model: 'deepseek-v4.1-flash' }],
  ['unknown variant `developer`', { messages: [{ role: 'developer', content: 'x' }] }],
  ['lone leading surrogate', { messages: [buildUserMessage('\ud83d')] }],
  ['Empty input messages', { messages: [] }],
  ['content or tool_calls must be set', { messages: [{ role: 'assistant', content: null }] }],
  ['empty array', { messages: [{ ...toolCallMessage, tool_calls: [] }] }],
  ['Duplicate value', { messages: [{ ...toolCallMessage, tool_calls: [call, call] }] }],
  ['insufficient tool messages', { messages: [toolCallMessage, buildUserMessage('x'), buildToolResult('a')] }],
  ['did not have response messages: a', { messages: [toolCallMessage, buildToolResult('b')] }],
  ['must be a response to a preceding', { messages: [toolCallMessage, buildToolResult('a'), buildToolResult('a')] }],
  ['must be passed back', { messages: [{ role: 'assistant', content: 'x' }, buildUserMessage('y')] }],
  ["must contain the word 'json'", { response_format: { type: 'json_object' } }],
  ['Tool names must be unique', { tools: [...tools, ...tools] }],
  ['does not match pattern', { tools: [{ type: 'function', function: { name: 'a.b' } }] }],
  ['does not support this tool_choice', { tool_choice: 'required' }],
  ['stream_options should be set', { stream_options: { include_usage: true } }],
  ['Invalid top_p', { top_p: 0 }],
  ['Invalid max_tokens', { max_tokens: 393_217 }],
  ['prefix is only available', { messages: [{ role: 'assistant', content: 'x', prefix: true }] }],
  [
    'should not be used with prefix',
    { messages: [{ role: 'assistant', content: 'x', prefix: true }] },
    '/beta/chat/completions',
  ],
  [
    'Required properties must match',
    { tools: [{ type: 'function', function: { ...weatherTool, strict: true } }] },
    '/beta/chat/completions',
  ],
  ['missing field `type`', buildToolFields({ anyOf: [{ $ref: '#/$def/a' }] }, true), '/beta/chat/completions'],
  ['expected i64', buildToolFields({ type: 'integer', maximum: 2 ** 63 }, true), '/beta/chat/completions'],
  ["can't resolve reference", buildToolFields({ $ref: '#/$defs/absent' })],
  ['duplicate items', buildToolFields({ required: ['a', 'a'] })],
  ['items must be object', buildToolFields({ items: [{ type: 'string' }] })],
  ['[1, 4096]', { prompt: 'a', max_tokens: 4097 }, '/beta/completions'],
  ['must have a file_id or file_data', { messages: [buildUserMessage([{ type: 'file', file: { file_id: 'x' } }])] }],
  ['Image in assistant message', { messages: [{ ...toolCallMessage, tool_calls: undefined, content: [imagePart] }] }],
  ["'query' must be", { query: '字'.repeat(129) }, '/v1/tools/search'],
])('refuses a request with "%s" and fails the test', async (text, fields, path) => {
  const { server, postRequest } = await startServer();
  expect((await postRequest(fields, path)).error.message).toContain(text);
  expect(server.verify).toThrow(text);
});

it('fails the test for an image sent to Pro, and for an exhausted script', async () => {
  const { server, postRequest } = await startServer();
  expect(
    (await postRequest({ model: 'deepseek-v4-pro', messages: [buildUserMessage([imagePart])] })).choices,
  ).toHaveLength(1);
  expect(server.verify).toThrow('sent to Pro');
  server.respond(() => undefined);
  await postRequest({});
  expect(server.verify).toThrow('has no reply');
});

it('counts a cache hit only for a stored prefix, in blocks of 128 tokens', async () => {
  const { postRequest, sendRound } = await startServer();
  const messages = await sendRound([systemMessage, buildUserMessage('Hi')]);
  expect((await postRequest({ messages })).usage.prompt_cache_hit_tokens).toBe(256);
  expect(
    (await postRequest({ messages: [systemMessage, buildUserMessage('Other')] })).usage.prompt_cache_hit_tokens,
  ).toBe(0);
});

describe('request prefixes', () => {
  it('hold across identical concurrent chats, a retry and added guidance', async () => {
    const { server, postRequest, sendRound } = await startServer();
    const initialMessages = [systemMessage, buildUserMessage('facts'), buildUserMessage('Hi')];
    const [first, second] = [await sendRound(initialMessages), await sendRound(initialMessages)];
    server.script(createErrorReply(503));
    await postRequest({ messages: first });
    await sendRound(await sendRound(second));
    await sendRound(await sendRound([...first, buildUserMessage('Guidance')]));
    expect(server.cacheMisses).toEqual([]);
  });

  it.each<[string, (messages: object[]) => object]>([
    ['edit', (messages) => ({ messages: messages.with(1, buildUserMessage('other facts')) })],
    ['edit', (messages) => ({ messages: messages.with(4, { ...messages[4], content: 'trimmed' }) })],
    [
      'edit',
      (messages) => ({
        messages: messages
          .slice(0, 5)
          .concat(buildUserMessage('Again'))
          .with(3, { ...messages[3], reasoning_content: '' }),
      }),
    ],
    ['update', (messages) => ({ messages: messages.with(0, { ...systemMessage, content: 'It is 12:01.' }) })],
    ['tools', (messages) => ({ messages, tools: [{ type: 'function', function: { name: 'other' } }] })],
    ['thinking', (messages) => ({ messages, reasoning_effort: 'max' })],
    ['model', (messages) => ({ messages, model: 'deepseek-v4-pro' })],
  ])('are reported as broken by %s, unless the test names that cause', async (cause, buildChangedRequest) => {
    const { server, postRequest, sendRound } = await startServer();
    server.allowCacheMiss('compaction');
    await postRequest(
      buildChangedRequest(
        await sendRound(await sendRound([systemMessage, buildUserMessage('facts'), buildUserMessage('Hi')])),
      ),
    );
    expect(server.verify).toThrow(`broke its prefix (${cause})`);
  });

  it('are checked in a chat that has only text answers', async () => {
    const { server, sendRound } = await startServer();
    server.respond(() => createTextReply('Done.'));
    await sendRound([
      ...(await sendRound([systemMessage, buildUserMessage('Hi')])).with(1, buildUserMessage('Hi ')),
      buildUserMessage('More'),
    ]);
    expect(server.verify).toThrow('message 1 changed');
  });

  it('let a summary branch off, and take what follows as a compaction', async () => {
    const { server, sendRound } = await startServer();
    const messages = await sendRound(await sendRound(await sendRound([systemMessage, buildUserMessage('Hi')])));
    const summary = (await sendRound([...messages.slice(0, 4), buildUserMessage('<summarize>')])).at(-1);
    expect(server.cacheMisses).toEqual([]);
    await sendRound(
      await sendRound([systemMessage, buildUserMessage(`<summary>${summary.content}</summary>`), ...messages.slice(4)]),
    );
    expect(server.cacheMisses).toMatchObject([{ cause: 'compaction' }]);
    server.allowCacheMiss('compaction');
  });
});
