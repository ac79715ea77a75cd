import * as fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { convertToolResult } from '../../src/adapters/mcp/result';
import { translateMessage } from '../../src/domain/i18n';
import { parseMcpConfigFile } from '../../src/domain/mcp/config-file';
import { summarizeServerOutput } from '../../src/domain/mcp/server-output';
import { sanitizeToolSchema } from '../../src/domain/mcp/tool-schema';
import { formatToolIndex, searchMcpTools } from '../../src/domain/mcp/tool-search';
import { importMcpTools, repairStoredTools } from '../../src/domain/mcp/tools';

const buildTool = (name) => ({ name, inputSchema: { type: 'object' } });
const formatConfig = (mcpServers) => JSON.stringify({ mcpServers });

it('sends no schema that would make the provider refuse the whole request', () => {
  const sanitizeWithProperty = (a) => sanitizeToolSchema({ type: 'object', properties: { a } });
  const deepSchema = JSON.parse(`${'{"not":'.repeat(100_000)}{}${'}'.repeat(100_000)}`);
  const invalidSchemas = [
    { type: 'text' },
    { type: 'string', required: true },
    { items: { enum: 'a' } },
    'string',
    deepSchema,
    JSON.parse(`${'{"not":'.repeat(130)}{}${'}'.repeat(130)}`),
  ];
  expect(invalidSchemas.filter(sanitizeWithProperty)).toHaveLength(0);
  const properties = { pattern: { type: 'string', pattern: '^[^\\0]+$', 'x-hint': 1 } };
  expect(sanitizeWithProperty({ type: 'object', required: null, properties }).properties.a).toEqual({
    type: 'object',
    properties: { pattern: { type: 'string', 'x-hint': 1 } },
  });
});

it('omits the repetition bounds that llama.cpp cannot compile into a grammar', () => {
  const items = { type: 'string', minLength: 1, maxLength: 2000 };
  const properties = { maxItems: { type: 'array', items, minItems: 100, maxItems: 10_000 } };
  expect(sanitizeToolSchema({ type: 'object', properties }).properties).toEqual({
    maxItems: { type: 'array', items: { type: 'string', minLength: 1 }, minItems: 100 },
  });
});

it('limits the total size of a server’s tool schemas', () => {
  const inputSchema = { type: 'object', description: 'x'.repeat(29_000) };
  const listings = Array.from({ length: 200 }, (_, index) => ({ name: `t${index}`, inputSchema }));
  expect(importMcpTools({ id: '1', name: 's' }, listings, []).tools).toHaveLength(137);
});

it('imports a server’s first 2,000 tools, and reads no schema after them', () => {
  const listings = Array.from({ length: 2000 }, (_, index) => buildTool(`t${index}`));
  const toJSON = vi.fn();
  const extraTool = { name: 'extra', inputSchema: { type: 'object', toJSON } };
  const { tools, rejectedNames } = importMcpTools({ id: '1', name: 's' }, [...listings, extraTool], []);
  expect([tools.length, rejectedNames, toJSON.mock.calls]).toEqual([2000, ['extra'], []]);
});

it('generates unique tool names that the provider accepts', async () => {
  const listings = fc.array(
    fc.record({ name: fc.string({ unit: 'binary', maxLength: 80 }), inputSchema: fc.constant({ type: 'object' }) }),
  );
  await fc.assert(
    fc.property(fc.string(), listings, (name, tools) => {
      const firstTools = importMcpTools({ id: '1', name }, tools, []).tools;
      const names = [...firstTools, ...importMcpTools({ id: '2', name }, tools, firstTools).tools].map(
        ({ schema }) => schema.name,
      );
      expect(new Set(names).size).toBe(2 * new Set(tools.map((listing) => listing.name)).size);
      expect(names.filter((toolName) => !/^[\w-]{1,64}$/.test(toolName))).toEqual([]);
    }),
  );
});

it('gives Chinese servers distinct tool names, and shows the model the original names', () => {
  const [first, second] = ['文档', '数据'].map(
    (name) => importMcpTools({ id: name, name }, [buildTool('echo')], []).tools[0].schema,
  );
  expect(first).toMatchObject({
    name: expect.stringMatching(/^mcp__u[a-z\d]+__echo$/),
    description: '[文档 › echo] echo',
  });
  expect(second.name).not.toBe(first.name);
});

it('repairs or drops a stored schema that a provider refuses, and keeps the key order of a valid one', () => {
  const storedTools = [
    { properties: { a: { description: 'A', type: 'string' } }, type: 'object' },
    { type: 'object', properties: { a: { $ref: '#/missing', description: '\ud83d', enum: [] } }, required: ['a', 'a'] },
    { type: 'object', properties: { a: { type: 'text' } } },
  ].map((parameters) => ({ schema: { parameters } }));
  const [validTool, ...repairedTools] = repairStoredTools(storedTools);
  expect(validTool).toBe(storedTools[0]);
  expect(repairedTools).toEqual([
    { schema: { parameters: { type: 'object', properties: { a: { description: '\ufffd' } }, required: ['a'] } } },
  ]);
});

describe('tool search', () => {
  const { tools } = importMcpTools(
    { id: '1', name: 's' },
    ['list_issues', 'createIssue', 'create_branch'].map(buildTool),
    [],
  );

  it.each([
    ['create an issue', 'createIssue'],
    ['mcp__s__list_issues', 'list_issues'],
    ['BRANCH', 'create_branch'],
    ['weather', undefined],
  ])('for "%s" finds %s first', (query, expectedName) =>
    expect(searchMcpTools(tools, query)[0]?.tool).toBe(expectedName),
  );

  it('has an index that stays within its size for any number of servers', () => {
    const manyTools = Array.from({ length: 999 }, (_, index) => ({
      serverId: `${index % 130}`,
      server: '文'.repeat(99),
      tool: `t${index}`,
    }));
    expect(Buffer.byteLength(formatToolIndex(manyTools, 4000))).toBeLessThan(4200);
  });
});

it('keeps a server’s error message, however much output follows it', () => {
  const output = `Error: DATABASE_URL must be set\r\n${'    at run (a.js:1:1)\n'.repeat(30)}${'  field: 1,\n'.repeat(200)}`;
  expect(summarizeServerOutput(output)).toMatch(/^Error: DATABASE_URL must be set\n….{800}$/s);
});

describe('mcp.json', () => {
  const describeFile = (text) => {
    const { entries, failure } = parseMcpConfigFile(text, 'mcp.json');
    return [
      ...entries.map(({ name, config }) =>
        config.match(
          () => name,
          (error) => translateMessage('en', error),
        ),
      ),
      ...(failure ? [translateMessage('en', failure)] : []),
    ];
  };
  const formatFile = (entry) =>
    `{ "mcpServers": {\r\n"a": { "command": "a" },\r\n${entry}\r\n"c": { "command": "c" } } }`;

  it.each([
    '"b": { "command": "b", "disabled": "true" },',
    '"b": { "command": "b", "enabled": false },',
    '"b": { "Disabled": 1 },',
    '"_comment": "Mine",',
    '"//": { "note": "Mine" },',
  ])('skips %s', (entry) => expect(describeFile(formatFile(entry))).toEqual(['a', 'c']));

  it.each([
    '{ "servers": { "文档": { "type": "http", "url": "https://a.example" } }, "inputs": [] }',
    '{ "McpServers": { "文档": { "Command": "a", "env": null, "disabled": "False" } } }',
    '{ "文档": { "serverUrl": "https://a.example" } }',
  ])('accepts %s', (text) => expect(describeFile(text)).toEqual(['文档']));

  it.each([
    ['"b": { "command": "b" "args": [] },', /line 3: a comma is missing/],
    ['"b": { "command": "C:\\Users\\b" },', /line 3: write each backslash twice/],
    ['"b": { "command": "b"，"args": [] },', /line 3: unexpected character/],
    ['"b": { "command": "b",\n"args": "-y" },', /line 4: "args" needs a value such as \["-y"/],
    ['"b": { "command": "b", "disabled": "maybe" },', /line 3: "disabled" needs/],
    ['"b": { "command": "b", "env": { "A": "${input:key}" } },', /line 3: "input:" variables/],
    ['"b": "npx b",', /^mcp.json, line 3: the entry needs/],
  ])('names the line of %s, and keeps the other entries', (entry, message) =>
    expect(describeFile(formatFile(entry))).toEqual(['a', expect.stringMatching(message), 'c']),
  );

  it('reports a comma that is missing between entries, and starts no entry that is cut off', () => {
    expect(describeFile(formatFile('"b": { "command": "b" }'))).toEqual([
      'a',
      'b',
      'c',
      'mcp.json, line 3: a comma is missing.',
    ]);
    expect(describeFile('{ "mcpServers": { "a": { "command": "a",\n')).toEqual([
      expect.stringMatching(/^mcp.json, line/),
    ]);
  });

  it('never throws', async () => {
    expect(parseMcpConfigFile('['.repeat(200_000), 'a').failure).toBeDefined();
    const entries = fc.dictionary(fc.string(), fc.jsonValue()).map(formatConfig);
    await fc.assert(fc.property(fc.oneof(fc.string(), fc.json(), entries), (text) => void describeFile(text)));
  });
});

describe('an MCP result', () => {
  it.each([
    ['Found 1 order.', { id: 7 }, 'Found 1 order.\n{"id":7}'],
    ['{ "id": 7 }', { id: 7 }, '{ "id": 7 }'],
    ['plain', { result: 'plain' }, 'plain'],
  ])('with the text %s gives its structuredContent once', (text, structuredContent, expected) => {
    expect(convertToolResult({ content: [{ type: 'text', text }], structuredContent }).text).toBe(expected);
  });

  it('names the omitted parts, and keeps an embedded image', () => {
    const { text, images } = convertToolResult({
      content: [
        { type: 'audio', data: '', mimeType: 'audio/wav' },
        { type: 'resource', resource: { uri: 'db://a.zip', blob: 'AA==' } },
        { type: 'resource', resource: { uri: 'db://b.png', blob: 'AQ==', mimeType: 'image/png' } },
      ],
    });
    expect(text).toMatch(
      /^\[Left out: audio \(audio\/wav\).*\n\[Left out: binary resource db:\/\/a.zip.*\n\[image db:/,
    );
    expect(images).toEqual([Buffer.from([1])]);
  });
});
