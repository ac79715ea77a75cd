import { composer } from './draft.svelte';
import { setComposerFailure, unwrapOrShowFailure } from './failure.svelte';
import { sendRequest } from '../shared/host.svelte';

/** `text` is `draft` with the suggestion appended. It is undefined while the request is pending. */
let currentSuggestion = $state.raw<Readonly<{ chatId: string | null; draft: string; text?: string }>>();

export const suggestion = {
  get isPending(): boolean {
    return currentSuggestion !== undefined && currentSuggestion.text === undefined;
  },
  /** The part of the suggestion not typed yet. Empty once the draft diverges from the suggestion. */
  get remainingText(): string {
    const { text } = composer.draft;
    return currentSuggestion?.text?.startsWith(text) && text.startsWith(currentSuggestion.draft)
      ? currentSuggestion.text.slice(text.length)
      : '';
  },
};

export const dismissSuggestion = (): void => {
  if (suggestion.isPending) void sendRequest('cancelMessageSuggestion', {});
  currentSuggestion = undefined;
};

/** Call it in an `$effect`. Dismisses the suggestion when the chat changes or the draft no longer matches it. */
export const dropStaleSuggestion = (): void => {
  if (!currentSuggestion) return;
  const matchesDraft = suggestion.isPending
    ? composer.draft.text === currentSuggestion.draft
    : suggestion.remainingText !== '';
  if (!matchesDraft || currentSuggestion.chatId !== composer.chatId) dismissSuggestion();
};

export const requestSuggestion = async (): Promise<void> => {
  const request = { chatId: composer.chatId, draft: composer.draft.text };
  currentSuggestion = request;
  setComposerFailure(undefined);
  const text = await unwrapOrShowFailure(sendRequest('suggestMessage', { draft: request.draft }));
  if (currentSuggestion === request) currentSuggestion = text ? { ...request, text: request.draft + text } : undefined;
};
