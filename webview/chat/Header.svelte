<script lang="ts">
  import { getDisplayTitle } from '../../src/domain/chat/title';
  import Button from '../components/Button.svelte';
  import Icon from '../components/Icon.svelte';
  import Spinner from '../components/Spinner.svelte';
  import { sendRequestOrShowError, getOpenChat, translate, t, view } from '../shared/host.svelte';

  const isChatScreen = $derived(view.screen === 'chat');
  const chat = $derived(getOpenChat());
  const title = $derived(
    { chat: chat && getDisplayTitle(chat.title, translate), history: t('chat.history'), settings: t('chat.settings') }[
      view.screen
    ],
  );
  const otherActiveChats = $derived(view.activeChats.filter(({ chatId }) => !isChatScreen || chatId !== view.chatId));
</script>

<div class={[title ? 'title row' : 'sr-only', !isChatScreen && 'back']}>
  {#if !isChatScreen}
    <Button
      icon="arrow-left"
      label={t('chat.back')}
      onclick={() => sendRequestOrShowError('showScreen', { screen: 'chat' })}
    />
  {/if}
  <h1 class="ellipsis" {title}>{title || t('chat.untitled')}</h1>
</div>
{#if otherActiveChats.length > 0}
  <nav class="row wrap" aria-label={t('chat.working')}>
    {#each otherActiveChats as { chatId, title, needsUser, isScheduled } (chatId)}
      <button
        type="button"
        class="row card hoverable small"
        {title}
        onclick={() => sendRequestOrShowError('openChat', { chatId })}
      >
        {#if needsUser}
          <Icon name="bell-dot" tone="warning" label={t('chat.needsYou')} />
        {:else if isScheduled}
          <Icon name="watch" label={t('offPeak.scheduled')} />
        {:else}
          <Spinner />
        {/if}
        <span class="ellipsis">{getDisplayTitle(title, translate)}</span>
      </button>
    {/each}
  </nav>
{/if}

<style>
  .title {
    flex: none;
    gap: 4px;
    height: 28px;
    padding: 0 max(12px, 50% - 450px);
    border-bottom: 1px solid var(--border);
  }
  .back {
    padding-left: max(8px, 50% - 454px);
  }
  nav {
    flex: none;
    gap: 4px;
    max-height: 90px;
    padding: 4px max(12px, 50% - 450px);
    overflow-y: auto;
    border-bottom: 1px solid var(--border);
  }
  button {
    flex: 1 1 100px;
    gap: 4px;
    max-width: 220px;
    height: 24px;
    padding: 0 6px;
  }
</style>
