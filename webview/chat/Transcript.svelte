<script lang="ts">
  import { tick, untrack } from 'svelte';
  import type { Attachment } from 'svelte/attachments';
  import { on } from 'svelte/events';
  import type { ChatView } from '../../src/application/sidebar';
  import { isScheduled } from '../../src/domain/chat/queue';
  import Button from '../components/Button.svelte';
  import { sendRequestOrShowError, t, view } from '../shared/host.svelte';
  import { setAutoScrollContext } from './auto-scroll-context';
  import TurnView from './TurnView.svelte';

  const { chat }: { chat: ChatView } = $props();
  const messagesPerPage = 40;
  let scroller = $state<HTMLElement>();
  let isAutoScrolling = $state(true);
  setAutoScrollContext(() => isAutoScrolling);
  let lastScrollTop = 0;
  /** Keeps the turn `turnId` at `offset` pixels from the top while the turns above it render. */
  let scrollAnchor: { turnId: string; offset: number } | undefined;
  const lastTurnId = $derived(chat.turnIds.at(-1));

  const getTurnOffset = (turnId: string): number | undefined => {
    const turnElement = scroller?.querySelector<HTMLElement>(`[data-turn="${CSS.escape(turnId)}"]`);
    return scroller && turnElement
      ? turnElement.getBoundingClientRect().top - scroller.getBoundingClientRect().top
      : undefined;
  };

  const restoreScrollPosition = (): void => {
    if (!scroller) return;
    if (scrollAnchor)
      scroller.scrollTop += (getTurnOffset(scrollAnchor.turnId) ?? scrollAnchor.offset) - scrollAnchor.offset;
    else if (isAutoScrolling) scroller.scrollTop = scroller.scrollHeight;
    else return;
    lastScrollTop = scroller.scrollTop;
  };

  const setScrollAnchor = (turnId: string, offset: number): void => {
    scrollAnchor = { turnId, offset };
    isAutoScrolling = false;
  };

  const resumeAutoScroll = (): void => {
    scrollAnchor = undefined;
    isAutoScrolling = true;
    restoreScrollPosition();
  };

  const handleScroll = ({
    currentTarget: { scrollTop, scrollHeight, clientHeight },
  }: {
    currentTarget: Element;
  }): void => {
    if (scrollTop === lastScrollTop || clientHeight === 0) return;
    const distanceToBottomPx = scrollHeight - scrollTop - clientHeight;
    isAutoScrolling =
      scrollTop < lastScrollTop
        ? isAutoScrolling && distanceToBottomPx < 2
        : isAutoScrolling || distanceToBottomPx < 24;
    scrollAnchor = undefined;
    lastScrollTop = scrollTop;
  };

  const observeResize: Attachment = (element) => {
    const observer = new ResizeObserver(restoreScrollPosition);
    observer.observe(element);
    return () => observer.disconnect();
  };

  /** Expanding a panel in an idle chat stops auto-scroll, which would move the panel out of view. */
  const stopAutoScrollOnExpand = ({ target }: MouseEvent): void => {
    if (!chat.isBusy && (target as Element).closest('[aria-expanded="false"]')) isAutoScrolling = false;
  };

  /** A prompt editor is taller than the prompt, so following the end would push it out of view. */
  const handleFocusIn = ({ target }: FocusEvent): void => {
    if (!chat.isBusy && target instanceof HTMLTextAreaElement) isAutoScrolling = false;
  };

  const showEarlierTurns = async (): Promise<void> => {
    const [firstTurnId = ''] = chat.turnIds;
    setScrollAnchor(firstTurnId, getTurnOffset(firstTurnId) ?? 0);
    await sendRequestOrShowError('showEarlierTurns', { chatId: chat.id });
    if (chat.earlierTurns === 0 && document.hasFocus()) scroller?.focus({ preventScroll: true });
  };

  // A prompt that the user has just sent resumes auto-scroll. A prompt that starts from the queue does not.
  let hasScheduledPrompt = false;
  $effect(() => {
    if (lastTurnId && !hasScheduledPrompt) untrack(resumeAutoScroll);
  });
  $effect(() => {
    hasScheduledPrompt = chat.queue.some(isScheduled);
  });

  $effect(() => {
    if (!view.revealTurnId) return;
    setScrollAnchor(view.revealTurnId, 8);
    void tick().then(restoreScrollPosition);
  });
</script>

<div class="transcript">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a scrollable element must be focusable) -->
  <div
    bind:this={scroller}
    class={['scroller', { following: isAutoScrolling }]}
    role="log"
    aria-label={t('chat.conversation')}
    aria-live="off"
    tabindex="0"
    onscroll={handleScroll}
    onfocusin={handleFocusIn}
    {@attach (log) => on(log, 'click', stopAutoScrollOnExpand, { capture: true })}
    {@attach observeResize}
  >
    <div class="turns" {@attach observeResize}>
      {#if chat.earlierTurns > 0}
        <div class="earlier">
          <Button kind="link" onclick={showEarlierTurns}>
            {t('chat.showEarlier', { count: Math.min(messagesPerPage, chat.earlierTurns * 2) })}
          </Button>
        </div>
      {/if}
      {#each chat.turnIds as id (id)}
        {const turn = $derived(chat.turns[id])}
        {#if turn}<TurnView {chat} {turn} isLast={id === lastTurnId} />{/if}
      {/each}
    </div>
  </div>
  {#if !isAutoScrolling && chat.isBusy}
    <div class="latest card"><Button icon="arrow-down" label={t('chat.latest')} onclick={resumeAutoScroll} /></div>
  {/if}
</div>

<style>
  .transcript {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .scroller {
    position: absolute;
    inset: 0;
    overflow: hidden auto;
    contain: strict;
  }
  /* Scroll anchoring would scroll up when a long turn drops its first steps, which `handleScroll` takes for the user. */
  .following {
    overflow-anchor: none;
  }
  .turns {
    padding: 10px max(12px, 50% - 450px) 0;
  }
  .earlier {
    text-align: center;
    overflow-anchor: none;
  }
  .latest {
    position: absolute;
    right: 16px;
    bottom: 8px;
    display: flex;
    background: var(--vscode-editorWidget-background);
  }
</style>
