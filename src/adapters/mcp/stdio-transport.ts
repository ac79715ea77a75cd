import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { spawn } from 'cross-spawn';
import { FailureError, type Failure } from '../../domain/failure';
import type { OutputEncoding } from '../../domain/settings/output-encoding';
import { takeEnd } from '../../domain/text/truncate';
import type { Environment } from '../process/environment';
import { decodeStream } from '../process/output-decoding';
import { createProcessTree } from '../process/process-tree';
import { convertToFailure } from './failures';

const maxLinesPerSecond = 5000;
const maxOutputLength = 16_000;

type ServerCommand = Readonly<{
  command: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
  stderrEncoding: OutputEncoding;
}>;

/**
 * The SDK's stdio transport kills only its direct child, and only on a clean shutdown. Here the whole process tree ends
 * with the extension host. `onOutput` receives the end of stderr, with the stdout that precedes the first message.
 */
export const createStdioTransport = (
  { command, args, cwd, env, stderrEncoding }: ServerCommand,
  maxMessageBytes: number,
  { onEnd, onOutput }: Readonly<{ onEnd: (failure: Failure) => void; onOutput: (output: string) => void }>,
): Transport => {
  const tree = createProcessTree();
  const buffer = new ReadBuffer({ maxBufferSize: Infinity });
  let child: ChildProcess | undefined;
  let [outputTail, currentSecond, lineCount, pendingBytes] = ['', 0, 0, 0];
  let hasReceivedMessage = false;

  const appendOutput = (text: string): void => onOutput((outputTail = takeEnd(outputTail + text, maxOutputLength)));

  const receiveChunk = (chunk: Buffer): void => {
    pendingBytes += chunk.length;
    if (pendingBytes > maxMessageBytes) throw new Error(`a message is over ${maxMessageBytes} bytes`);
    buffer.append(chunk);
    const nowSeconds = Math.floor(Date.now() / 1000);
    if (nowSeconds !== currentSecond) [currentSecond, lineCount] = [nowSeconds, 0];
    // Counted here, because `readMessage` skips lines that are not JSON without returning.
    for (let index = chunk.indexOf('\n'); index >= 0; index = chunk.indexOf('\n', index + 1)) {
      if (++lineCount > maxLinesPerSecond) throw new Error(`it wrote over ${maxLinesPerSecond} lines a second`);
      pendingBytes = chunk.length - index - 1;
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) break;
        hasReceivedMessage = true;
        transport.onmessage?.(message);
      } catch {
        // Many servers log to standard output. Such a line is skipped.
      }
    }
    if (!hasReceivedMessage) appendOutput(chunk.toString());
  };

  const endConnection = (failure: Failure): void => {
    onEnd(failure);
    void transport.close();
  };

  const transport: Transport = {
    async start() {
      child = spawn(command, args, { ...tree.spawnOptions, cwd, env: { ...env, ...tree.env }, stdio: 'pipe' });
      tree.watchRoot(child);
      await once(child, 'spawn').catch((error: NodeJS.ErrnoException) => {
        throw error.code === 'ENOENT' ? new FailureError('mcp.noProgram', { command }) : error;
      });
      child.on('error', (error) => endConnection(convertToFailure(error, 'mcp.lost')));
      // A child of the server may hold the pipes open after the server has exited.
      child.once('exit', () => void tree.terminate());
      child.once('close', (exitCode, signal) =>
        endConnection({ kind: 'mcp.exited', params: { code: signal ?? String(exitCode) } }),
      );
      child.stdin?.on('error', () => undefined);
      if (child.stderr) decodeStream(child.stderr, stderrEncoding, appendOutput);
      child.stdout?.on('data', (chunk: Buffer) => {
        try {
          receiveChunk(chunk);
        } catch (error) {
          endConnection(convertToFailure(error, 'mcp.lost'));
        }
      });
    },
    send: async (message) => void child?.stdin?.write(serializeMessage(message)),
    async close() {
      child?.stdout?.destroy();
      child?.stdin?.end();
      transport.onclose?.();
      await tree.terminate();
    },
  };
  return transport;
};
