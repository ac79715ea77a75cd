import type { CallToolResult, GetPromptResult, ReadResourceResult } from '@modelcontextprotocol/client';
import { isEqual } from 'es-toolkit';
import { parseJson } from '../../domain/text/parse-json';
import type { McpResult } from '../../ports/mcp';

type ContentPart = CallToolResult['content'][number];

const getImageData = (part: ContentPart): string | undefined => {
  if (part.type === 'image') return part.data;
  const isImageResource = part.type === 'resource' && /^image\/(png|jpeg|gif|webp)$/.test(part.resource.mimeType ?? '');
  return isImageResource && 'blob' in part.resource ? part.resource.blob : undefined;
};

const describeOmission = (name: string): string =>
  `[Left out: ${name}. Only text and images can be shown; ask the tool for text or for a file.]`;

const formatPart = (part: ContentPart): string => {
  switch (part.type) {
    case 'text':
      return part.text;
    case 'image':
      return '[image]';
    case 'audio':
      return describeOmission(`audio (${part.mimeType})`);
    case 'resource_link':
      return `[Link to a resource, without its content: ${[part.uri, part.name, part.description].filter(Boolean).join(' - ')}]`;
    case 'resource':
      if ('text' in part.resource) return part.resource.text;
      return getImageData(part)
        ? `[image ${part.resource.uri}]`
        : describeOmission(`binary resource ${part.resource.uri}`);
  }
};

/** Servers usually repeat `structuredContent` as JSON text, or wrap a plain text result in `{ result }`. */
const isDuplicateOfText = (structuredContent: unknown, text: string): boolean =>
  [text, parseJson(text) ?? null].some(
    (value) => isEqual(structuredContent, value) || isEqual(structuredContent, { result: value }),
  );

export const convertToolResult = ({ content, structuredContent, isError = false }: CallToolResult): McpResult => {
  const texts = content.map(formatPart);
  if (structuredContent !== undefined && !texts.some((text) => isDuplicateOfText(structuredContent, text)))
    texts.push(JSON.stringify(structuredContent));
  return {
    text: texts.join('\n') || '{}',
    images: content.flatMap((part) => getImageData(part) ?? []).map((data) => Buffer.from(data, 'base64')),
    isError,
  };
};

export const convertResource = ({ contents }: ReadResourceResult): McpResult =>
  convertToolResult({ content: contents.map((resource) => ({ type: 'resource', resource })) });

export const convertPrompt = ({ messages }: GetPromptResult): McpResult =>
  convertToolResult({
    content: messages.flatMap(({ role, content }): ContentPart[] =>
      role === 'assistant' ? [{ type: 'text', text: '[assistant]' }, content] : [content],
    ),
  });
