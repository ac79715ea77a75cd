<script lang="ts">
  import { tick } from 'svelte';
  import InlineSuggestion from './InlineSuggestion.svelte';
  import { sendRequest, getOpenChat, t, view } from '../shared/host.svelte';
  import { attachSuggestion, composer, recallLastPrompt, runSlashCommand, setComposerText } from './draft.svelte';
  import MentionInput from './MentionInput.svelte';
  import { handlePaste } from './paste-and-drop';

  const { onsubmit }: { onsubmit: (shouldQueue: boolean) => void } = $props();
  let input: { focus(): void; insertText(text: string): void };

  const prepareToSend = (): void => void sendRequest('prepareToSend', { chatId: composer.chatId });

  // The user may have edited files or switched branches since the first keystroke.
  const handleFocus = (): void => {
    if (composer.draft.text !== '') prepareToSend();
  };

  const handleInput = (text: string): void => {
    if (composer.draft.text === '') prepareToSend();
    setComposerText(text);
  };

  const findKeyAction = ({ key, shiftKey, altKey, ctrlKey, metaKey }: KeyboardEvent): (() => void) | undefined => {
    if (shiftKey || altKey) return undefined;
    if (key === 'Enter') return () => onsubmit(ctrlKey || metaKey);
    return key === 'ArrowUp' && !ctrlKey && !metaKey && composer.draft.text === '' ? recallLastPrompt : undefined;
  };

  const handleKeydown = (event: KeyboardEvent): void => {
    const action = findKeyAction(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };

  export const focus = (): void => input.focus();

  $effect(() => {
    if (view.revisions.composerFocus !== undefined || document.hasFocus()) void tick().then(focus);
  });

  $effect(() => {
    const handleInsertEvent = (event: Event): void => input.insertText((event as CustomEvent<string>).detail);
    window.addEventListener('composer-insert', handleInsertEvent);
    return () => window.removeEventListener('composer-insert', handleInsertEvent);
  });
</script>

<!-- The editor focuses the webview's document, not an element in it. -->
<svelte:window onfocus={() => document.activeElement === document.body && !getSelection()?.anchorNode && focus()} />

<InlineSuggestion>
  <MentionInput
    bind:this={input}
    value={composer.draft.text}
    attachedPaths={composer.draft.references.map(({ path }) => path)}
    aria-label={t('composer.message')}
    placeholder={t(
      getOpenChat()?.isBusy
        ? 'composer.placeholderBusy'
        : view.planMode
          ? 'composer.placeholderPlan'
          : 'composer.placeholder',
    )}
    oninput={handleInput}
    onpick={attachSuggestion}
    oncommand={runSlashCommand}
    onkeydown={handleKeydown}
    onfocus={handleFocus}
    onpaste={handlePaste}
  />
</InlineSuggestion>
