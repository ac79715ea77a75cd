import { describeError } from '../../domain/failure';
import { startInTerminal } from './start-process';
import type { HostEvent, HostRequest, StartRequest } from './terminal-host';

const sendEvent = (event: HostEvent): void => void process.send?.(event);

const runCommand = async ({ invocation, options }: StartRequest): Promise<void> => {
  const onOutput = (_: string, text: string): void => sendEvent({ kind: 'output', text });
  const command = await startInTerminal(invocation, { ...options, onOutput });
  process.on('message', (request: HostRequest) =>
    request.kind === 'input' ? command.writeInput?.(request.text) : command.stop(),
  );
  sendEvent({ kind: 'started' });
  sendEvent({ kind: 'exited', exit: await command.exited });
};

// The watcher kills the process tree when this process exits.
process.once('disconnect', () => process.exit());
process.once('message', (request: StartRequest) => {
  runCommand(request).catch((error: unknown) => sendEvent({ kind: 'failed', cause: describeError(error) }));
});
