import type { AsyncResult } from '../../../domain/failure';
import type { Translate } from '../../../domain/i18n';
import type { DialogQuestion } from '../../../ports/dialogs';
import { createNodeHost, type NodeHost, type NodeHostOptions } from '../../node/host';
import { exitCodes, type Invocation } from './options';
import { describeFailure, writeDiagnostic } from './output';

type ClientOptions = Pick<NodeHostOptions, 'listOpenChatIds'> &
  Readonly<{
    /** By default every consent is refused, with a notice. */
    askQuestion?<Choice extends string>(
      question: DialogQuestion<Choice>,
      translate: Translate,
    ): Promise<Choice | undefined>;
    showNotice?: (text: string) => void;
  }>;

/** Starts the core in the working directory, runs `work`, and then ends the core's processes and saves its chats. */
export const runWithHost = async <Value>(
  { options, settingOverrides }: Invocation,
  { showNotice = writeDiagnostic, askQuestion, listOpenChatIds }: ClientOptions,
  work: (host: NodeHost) => PromiseLike<Value>,
): Promise<Value> => {
  const refuseQuestion: NodeHostOptions['askQuestion'] = async ({ text }) =>
    void showNotice(translate({ kind: 'terminal.consentRefused', params: { question: text } }));
  const host: NodeHost = await createNodeHost({
    rootPath: process.cwd(),
    dataDirectory: options['data-dir'],
    settingOverrides,
    askQuestion: askQuestion ? (question) => askQuestion(question, translate) : refuseQuestion,
    listOpenChatIds,
  });
  const { application } = host;
  const { translate } = application.translator;
  application.events.on('noticeRaised', ({ message }) => showNotice(describeFailure(translate, message)));
  try {
    await application.start();
    return await work(host);
  } finally {
    await application.dispose();
  }
};

/** Like `runWithHost`, for `work` that resolves to an exit code. A failure is written to standard error. */
export const runSubcommand = (
  invocation: Invocation,
  clientOptions: ClientOptions,
  work: (host: NodeHost) => AsyncResult<number>,
): Promise<number> =>
  runWithHost(invocation, clientOptions, async (host) => {
    const result = await work(host);
    if (result.isErr()) writeDiagnostic(describeFailure(host.application.translator.translate, result.error));
    return result.unwrapOr(exitCodes.failed);
  });
