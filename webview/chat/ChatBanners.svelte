<script lang="ts">
  import type { ChatView } from '../../src/application/sidebar';
  import { needsRebinding } from '../../src/domain/chat/workspace-binding';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { sendRequestOrShowError, translate, t } from '../shared/host.svelte';
  import EndedSessions from '../sessions/EndedSessions.svelte';

  const { chat }: { chat: ChatView } = $props();
</script>

{#if chat.damage}<Banner kind="warning">{translate(chat.damage)}</Banner>{/if}
{#if chat.saveFailure}<Banner kind="error">{t('chat.unsaved', { cause: translate(chat.saveFailure) })}</Banner>{/if}
{#if needsRebinding(chat.bindingStatus)}
  <Banner kind="warning">
    {chat.bindingStatus === 'changed'
      ? t('chat.foldersChanged')
      : t('chat.otherWorkspace', { name: chat.workspaceName })}
    {#snippet actions()}
      <Button kind="primary" onclick={() => sendRequestOrShowError('rebindChat', { chatId: chat.id })}>
        {t('chat.rebind')}
      </Button>
    {/snippet}
  </Banner>
{/if}
<EndedSessions chatId={chat.id} />
