import { escapeInvisibleCharacters } from '../../../domain/text/invisible-characters';
import { styles, wrapText } from './style';

export type Question<Value> = Readonly<{
  text: string;
  /** Shown above `text`, in colour. */
  warning?: string;
  /** Shown below `text`, in colour. */
  detail?: string;
  /** `letter` is a shortcut that may be typed instead of the choice's number. */
  choices: readonly Readonly<{ label: string; value: Value; letter?: 'y' | 'n' }>[];
  defaultIndex?: number;
  /** Accepts any other typed text as an answer. */
  textAnswer?: Readonly<{ hint: string; toValue(text: string): Value }>;
  /** Withdraws the question. */
  signal?: AbortSignal;
}>;

type OpenQuestion = Question<unknown> & { selectedIndex: number; resolve(value: unknown): void };

/** A second Enter within this time repeats the key, and must not approve the next request. */
const keyRepeatIntervalMs = 200;

const wordsByLetter = { y: /^(y|yes|s[ií]|是)$/, n: /^(n|no|否)$/ };

/** The questions that wait for the user, of which the oldest is shown. They are answered through the message editor. */
export type QuestionQueue = Readonly<{
  /** Resolves to undefined if the question is dismissed or withdrawn. */
  askQuestion<Value>(question: Question<Value>): Promise<Value | undefined>;
  hasQuestion(): boolean;
  dismissQuestions(): void;
  moveSelection(offset: number): void;
  /** An empty `text` picks the selected choice. Returns false if `text` is no answer. */
  submitAnswer(text: string): boolean;
  render(width: number): string[];
}>;

export const createQuestionQueue = (onChange: () => void): QuestionQueue => {
  let openQuestions: OpenQuestion[] = [];
  let lastAnswerTime = -Infinity;

  const closeQuestion = (question: OpenQuestion, value?: unknown): void => {
    openQuestions = openQuestions.filter((other) => other !== question);
    question.resolve(value);
    onChange();
  };

  return {
    askQuestion: <Value>(question: Question<Value>): Promise<Value | undefined> =>
      new Promise((resolve) => {
        if (question.signal?.aborted) return resolve(undefined);
        const openQuestion: OpenQuestion = { ...question, selectedIndex: question.defaultIndex ?? 0, resolve };
        question.signal?.addEventListener('abort', () => closeQuestion(openQuestion));
        openQuestions.push(openQuestion);
        onChange();
      }),

    hasQuestion: (): boolean => openQuestions.length > 0,

    dismissQuestions: (): void => openQuestions.forEach((question) => closeQuestion(question)),

    moveSelection(offset: number): void {
      const [question] = openQuestions;
      if (question)
        question.selectedIndex = (question.selectedIndex + offset + question.choices.length) % question.choices.length;
      onChange();
    },

    submitAnswer(text: string): boolean {
      const [question] = openQuestions;
      if (!question) return false;
      const isRepeatedKey = text === '' && performance.now() - lastAnswerTime < keyRepeatIntervalMs;
      lastAnswerTime = performance.now();
      if (isRepeatedKey) return true;
      const word = text.normalize('NFKC').toLowerCase();
      const choice = question.choices.find(({ letter }, index) =>
        text === ''
          ? index === question.selectedIndex
          : word === String(index + 1) || (letter && wordsByLetter[letter].test(word)),
      );
      if (!choice && !question.textAnswer) return false;
      closeQuestion(question, choice ? choice.value : question.textAnswer?.toValue(text));
      return true;
    },

    render(width: number): string[] {
      const [question] = openQuestions;
      if (!question) return [];
      const { warning, text, detail, choices, selectedIndex, textAnswer } = question;
      const { bold, cyan, dim, plain, yellow } = styles;
      const renderText = (value: string | undefined, prefix: string, style = plain): string[] =>
        value ? wrapText(escapeInvisibleCharacters(value), width, prefix, style) : [];
      return [
        '',
        ...renderText(warning, '  ', yellow),
        ...renderText(text, '  ', bold),
        ...renderText(detail, '  ', yellow),
        ...choices.flatMap(({ label }, index) =>
          index === selectedIndex
            ? renderText(label, cyan(`> ${index + 1}. `), cyan)
            : renderText(label, `  ${index + 1}. `),
        ),
        ...renderText(textAnswer?.hint, '  ', dim),
      ];
    },
  };
};
