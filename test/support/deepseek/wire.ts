// The API's JSON, typed apart from the product's own types so that a mistake in one is not repeated in the other.

export type Part = {
  type: string;
  text?: string;
  file_id?: string;
  file_data?: string;
  filename?: string;
  image_url?: { url: string };
};

export type Call = { id: string; type: 'function'; function: { name: string; arguments: string } };

export type Message = {
  role: string;
  content?: string | Part[] | null;
  reasoning_content?: string | null;
  /** Other hosts' name for `reasoning_content`. */
  reasoning?: string | null;
  tool_calls?: Call[];
  tool_call_id?: string;
  prefix?: boolean;
};

export type Schema = Record<string, unknown>;

export type Tool = {
  type: string;
  function: { name: string; description?: string; parameters?: Schema; strict?: boolean };
};

export type RequestBody = {
  model: string;
  messages: Message[];
  tools?: Tool[];
  thinking?: { type: string };
  reasoning_effort?: string;
  max_tokens?: number;
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  response_format?: { type: string };
  [field: string]: unknown;
};

/** `plain` is a chat request with no tools that is not a review. */
export type RequestKind =
  | 'agent'
  | 'summary'
  | 'safety'
  | 'progress'
  | 'plain'
  | 'fill'
  | 'search'
  | 'upload'
  | 'files'
  | 'models'
  | 'balance';

export type RequestError = Error & { status: number };

export function rejectRequest(message: string, status = 400): never {
  throw Object.assign(new Error(message), { status });
}

export const assertRequest = (condition: unknown, message: string, status = 400): void => {
  if (!condition) rejectRequest(message, status);
};

const listParts = (message: Message): Part[] => (Array.isArray(message.content) ? message.content : []);

export const listMessageImages = (message: Message): Part[] =>
  listParts(message).filter((part) => part.type !== 'text');

export const getMessageText = (message: Message | undefined): string =>
  Array.isArray(message?.content) ? message.content.map((part) => part.text ?? '').join('') : (message?.content ?? '');

/** Tests must not assume that a result is the last message: a background scan can append a note to any request. */
export const listToolResults = ({ messages }: RequestBody): string[] =>
  messages.filter(({ role }) => role === 'tool').map(getMessageText);

export const isThinkingEnabled = (body: RequestBody): boolean =>
  body.thinking ? body.thinking.type === 'enabled' : body.reasoning_effort !== 'none';

export const getChatRequestKind = ({ messages, tools }: RequestBody): RequestKind => {
  if (getMessageText(messages.at(-1)).startsWith('<summarize>')) return 'summary';
  if (tools?.length) return 'agent';
  // `response_format` does not identify a review, since a host without JSON mode gets none.
  const systemPrompt = messages[0]?.role === 'system' ? getMessageText(messages[0]) : '';
  const instructions = systemPrompt.includes('JSON') ? systemPrompt : '';
  if (instructions.includes('finalize')) return 'progress';
  return instructions.includes('routine') ? 'safety' : 'plain';
};
