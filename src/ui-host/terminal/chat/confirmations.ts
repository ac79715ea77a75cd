import type { MessageKey, Translate } from '../../../domain/i18n';
import { describeGrants } from '../../../domain/permission/grant-description';
import type { ConfirmationRequest, ToolCall } from '../../../domain/turn/tool-call';
import type { DialogQuestion } from '../../../ports/dialogs';
import { describeRisk, isHighRisk, subscribeToConfirmations, type Answer } from '../../node/confirmations';
import { summarizeCall } from '../shared/call-summary';
import type { ChatContext } from './context';
import type { Question, QuestionQueue } from './questions';

const buildYesNoChoices = (translate: Translate, yesKind: MessageKey, noKind: MessageKey) =>
  [
    { label: translate({ kind: yesKind }), value: { answer: 'approve' }, letter: 'y' },
    { label: translate({ kind: noKind }), value: { answer: 'reject' }, letter: 'n' },
  ] as const;

const buildQuestion = (call: ToolCall, request: ConfirmationRequest, translate: Translate): Question<Answer> => {
  const buildTextAnswer = (kind: MessageKey, answer: Answer['answer']) => ({
    hint: translate({ kind }),
    toValue: (text: string) => ({ answer, text }),
  });
  if (request.type === 'question')
    return {
      text: '',
      choices: [
        ...request.choices.map((text) => ({ label: text, value: { answer: 'approve', text } as const })),
        { label: translate({ kind: 'chat.skip' }), value: { answer: 'reject' } },
      ],
      textAnswer: buildTextAnswer('terminal.chat.answerHint', 'approve'),
    };

  const textAnswer = buildTextAnswer('terminal.chat.reasonHint', 'reject');
  if (request.type === 'plan')
    return { text: '', choices: buildYesNoChoices(translate, 'chat.approvePlan', 'chat.reject'), textAnswer };

  const grantLabel = describeGrants(request, translate);
  const rememberChoices = grantLabel
    ? [
        {
          label: `${translate({ kind: 'chat.allow' })} · ${grantLabel}`,
          value: { answer: 'approve', remember: true } as const,
        },
      ]
    : [];
  return {
    text: translate({ kind: 'terminal.chat.allowQuestion', params: { call: summarizeCall(call, translate) } }),
    warning: describeRisk(request, translate),
    choices: [...buildYesNoChoices(translate, 'chat.allow', 'chat.reject'), ...rememberChoices],
    defaultIndex: isHighRisk(request) ? 1 : 0,
    textAnswer,
  };
};

/** Asks the user for each confirmation that a turn requests, and withdraws the question if the turn no longer waits. */
export const relayConfirmations = ({ application, questions, translate }: ChatContext): void =>
  subscribeToConfirmations(application, {
    confirmCall: (call, request, { signal }) =>
      questions.askQuestion({ ...buildQuestion(call, request, translate), signal }),
    confirmPause(message, { signal }) {
      const choices = buildYesNoChoices(translate, 'chat.continue', 'chat.stopHere');
      return questions.askQuestion<Answer>({ text: translate(message), choices, signal });
    },
  });

/** Asks a consent question. The selected choice is Cancel, which grants nothing. */
export const askDialogQuestion = <Choice extends string>(
  { questions, translate }: Readonly<{ questions: QuestionQueue; translate: Translate }>,
  { text, detail, choices }: Omit<DialogQuestion<Choice>, 'style'>,
  signal?: AbortSignal,
): Promise<Choice | undefined> => {
  const entries = Object.entries<string>(choices) as [Choice, string][];
  return questions.askQuestion<Choice | undefined>({
    text,
    signal,
    detail,
    choices: [
      ...entries.map(([value, label]) => ({ label, value, letter: entries.length === 1 ? ('y' as const) : undefined })),
      { label: translate({ kind: 'chat.cancel' }), value: undefined, letter: 'n' },
    ],
    defaultIndex: entries.length,
  });
};
