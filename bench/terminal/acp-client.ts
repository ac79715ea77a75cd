import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { expect, onTestFinished } from 'vitest';
import { measureDurationMs } from '../measure';
import { finalAnswer } from './read-server';

/** Starts the protocol server and runs one prompt in a new session. `turnMs` spans the process, from spawn to exit. */
export async function measureAcpTurn(
  nodePath: string,
  args: string[],
  { cwd, env, prompt }: { cwd: string; env: NodeJS.ProcessEnv; prompt: string },
): Promise<{ turnMs: number; promptMs: number }> {
  const startTime = performance.now();
  const child = spawn(nodePath, args, { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill());
  const exit = once(child, 'close');
  let answer = '';
  const { agent } = acp
    .client()
    .onNotification('session/update', ({ params: { update } }) => {
      if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
        answer += update.content.text;
    })
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream));
  await agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION });
  const { sessionId } = await agent.request('session/new', { cwd, mcpServers: [] });
  const promptMs = await measureDurationMs(() =>
    agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: prompt }] }),
  );
  child.stdin.end();
  await exit;
  expect(answer).toContain(finalAnswer);
  return { turnMs: performance.now() - startTime, promptMs };
}
