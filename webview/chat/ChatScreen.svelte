<script lang="ts">
  import { onMount } from 'svelte';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Composer from '../composer/Composer.svelte';
  import { sendRequestOrShowError, getOpenChat, translate, t, view } from '../shared/host.svelte';
  import { runWhenIdle } from '../shared/idle-callback';
  import EmptyState from './EmptyState.svelte';

  const chat = $derived(getOpenChat());
  let Conversation = $state<typeof import('./Conversation.svelte').default>();

  // Conversation is a separate chunk, so that the composer renders first. It is prefetched when the page is idle.
  onMount(() => {
    const loadConversation = async (): Promise<unknown> =>
      (Conversation = (await import('./Conversation.svelte')).default);
    if (chat) void loadConversation();
    else runWhenIdle(loadConversation, { timeout: 300 });
  });
</script>

{#if chat && Conversation}
  {#key `${chat.id} ${view.language}`}<Conversation {chat} />{/key}
{:else if view.chatFailure}
  <div class="fill">
    <Banner kind="error">
      {translate(view.chatFailure)}
      {#snippet actions()}
        <Button onclick={() => sendRequestOrShowError('openChat', { chatId: null })}>{t('chat.startNew')}</Button>
      {/snippet}
    </Banner>
  </div>
{:else if !view.key.isMissing}
  <div class="fill">
    {#if !chat}<EmptyState />{/if}
  </div>
{/if}
{#if view.key.isMissing}
  <div class={chat ? 'key' : 'fill'}>
    {#await import('../settings/KeyScreen.svelte') then { default: KeyScreen }}<KeyScreen />{/await}
  </div>
{:else}
  <div id="composer"><Composer /></div>
{/if}

<style>
  .fill,
  .key {
    padding: 12px max(12px, 50% - 450px);
    overflow-y: auto;
  }
  .fill {
    display: flex;
    flex: 1;
    flex-direction: column;
  }
  .key {
    max-height: 50%;
    border-top: 1px solid var(--border);
  }
  #composer {
    padding: 4px max(12px, 50% - 450px) 8px;
  }
</style>
