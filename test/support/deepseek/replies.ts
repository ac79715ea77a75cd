export type ScriptedCall = { name: string; /** A string is sent as it is. */ args: unknown; id?: string };

export type ScriptedReply = {
  reasoning?: string;
  text?: string;
  calls?: ScriptedCall[];
  /** By default `tool_calls` or `stop`. */
  finish?: string;
  /** Characters in each chunk. */
  chunk?: number;
  /** Milliseconds between chunks. */
  pace?: number;
  /** Keep-alive lines to send first, `pace` apart. */
  keepAlives?: number;
  /** Repeats the reasoning until the client disconnects. */
  endless?: boolean;
  /** Replaces the finish event with a stall, a clean close, a broken connection, or an error under status 200. */
  end?: 'stall' | 'close' | 'reset' | { error: string };
  /** Overrides the computed token counts. `null` reports no usage. */
  usage?: { input?: number; cached?: number; output?: number } | null;
  /** Sends the reasoning inside the content, as some other hosts do. */
  thinkTags?: boolean;
  pause?: { after?: number; onReached(): void; released: Promise<void>; onClosed(): void };
  error?: { status: number; message: string; retryAfter?: number | string; contentType?: string };
  /** The whole response, as given. */
  raw?: { status?: number; headers?: Record<string, string>; body: string };
  results?: Record<string, unknown>[];
};

export const createTextReply = (text: string, options: ScriptedReply = {}): ScriptedReply => ({ text, ...options });

const createJsonReply = (value: unknown): ScriptedReply => createTextReply(JSON.stringify(value));

export const createToolCallsReply = (
  calls: (ScriptedCall | [name: string, args?: unknown])[],
  options: ScriptedReply = {},
): ScriptedReply => ({
  calls: calls.map((call) => (Array.isArray(call) ? { name: call[0], args: call[1] ?? {} } : call)),
  ...options,
});

export const createToolCallReply = (name: string, args: unknown = {}, options: ScriptedReply = {}): ScriptedReply =>
  createToolCallsReply([{ name, args }], options);

const defaultErrorsByStatus: Record<number, string> = {
  402: 'Insufficient Balance',
  429: 'Too many requests. Your current concurrency is 6, which exceeds your concurrency limit of 5 based on your remaining balance. Please top up your balance to restore your concurrency.',
  503: 'Service is too busy. We advise users to temporarily switch to alternative LLM API service providers.',
};

export const createErrorReply = (
  status: number,
  message = defaultErrorsByStatus[status] ?? 'Request failed',
  options: { retryAfter?: number | string; contentType?: string } = {},
): ScriptedReply => ({ error: { status, message, ...options } });

export const createModerationReply = (): ScriptedReply => createErrorReply(400, 'Content Exists Risk');

export const createStalledReply = (partialReply: ScriptedReply = {}): ScriptedReply => ({
  ...partialReply,
  end: 'stall',
});

/** Ends with no finish reason and no `[DONE]`. */
export const createTruncatedReply = (partialReply: ScriptedReply = {}): ScriptedReply => ({
  ...partialReply,
  end: 'close',
});

export const createStreamErrorReply = (message: string, partialReply: ScriptedReply = {}): ScriptedReply => ({
  ...partialReply,
  end: { error: message },
});

export const createQueueTimeoutReply = (): ScriptedReply =>
  createStreamErrorReply(
    'We were unable to start processing your request within the 900-second timeout limit. Please try again later.',
    { keepAlives: 3 },
  );

export const createLoopingReply = (reasoning = '先看看。\n继续。\n'): ScriptedReply => ({ reasoning, endless: true });

export const createRedirectReply = (location: string): ScriptedReply => ({
  raw: { status: 307, headers: { location }, body: '' },
});

/** A tool call that arrives as text, in the markup of either model generation. */
export const createMarkupLeakReply = (
  name: string,
  args: Record<string, string>,
  modelVersion: 'v4' | 'v4.1' = 'v4.1',
): ScriptedReply => {
  const [mark, calls] = modelVersion === 'v4' ? ['｜DSML｜', 'tool_calls'] : ['｜｜DSML｜｜ ', 'calls'];
  const buildTag = (tagName: string, attributes: string, inner: string) =>
    `<${mark}${tagName}${attributes}>${inner}</${mark}${tagName}>`;
  const parameters = Object.entries(args).map(([key, value]) =>
    buildTag('parameter', ` name="${key}" string="true"`, value),
  );
  return createTextReply(
    buildTag(calls, '', `\n${buildTag('invoke', ` name="${name}"`, `\n${parameters.join('\n')}\n`)}\n`),
    { chunk: 3 },
  );
};

/** Pauses after `after` characters of output, or by default after all of it, until `release` is called. */
export const createPausedReply = (reply: ScriptedReply, after?: number) => {
  const [reached, released, closed] = [
    Promise.withResolvers<void>(),
    Promise.withResolvers<void>(),
    Promise.withResolvers<void>(),
  ];
  return {
    ...reply,
    pause: { after, onReached: reached.resolve, released: released.promise, onClosed: closed.resolve },
    reached: reached.promise,
    release: released.resolve,
    /** Settles when the response is over, as when the client cancels it. */
    closed: closed.promise,
  };
};

export const createSafetyVerdictReply = (verdict: Record<string, string> = {}): ScriptedReply =>
  createJsonReply({
    decision: 'approve',
    risk: 'routine',
    confidence: 'very_high',
    reason: 'Ordinary work.',
    ...verdict,
  });

export const createProgressVerdictReply = (verdict: Record<string, string> = {}): ScriptedReply =>
  createJsonReply({
    decision: 'continue',
    confidence: 'high',
    reason: 'It is advancing.',
    nextAction: 'Go on.',
    ...verdict,
  });

/** Search results. Omitted fields get default values. */
export const createSearchReply = (...results: Record<string, unknown>[]): ScriptedReply => ({
  results: results.map((result, index) => ({
    title: `Result ${index + 1}`,
    url: `https://docs.example.org/${index + 1}`,
    snippet: 'Short text.',
    summary: 'Longer text.',
    content: '',
    site_name: null,
    site_icon: null,
    date: null,
    rerank_score: 1.9,
    authority: -1,
    ...result,
  })),
});
