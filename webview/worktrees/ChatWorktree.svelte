<script lang="ts">
  import type { ChatView, Output } from '../../src/application/sidebar';
  import Icon from '../components/Icon.svelte';
  import { sendRequest, t, view } from '../shared/host.svelte';
  import WorktreeCard from './WorktreeCard.svelte';

  const { chat }: { chat: ChatView } = $props();

  /** Undefined until it is loaded, and null if the chat has no worktree. */
  let status = $state.raw<Output<'findWorktreeStatus'>>();
  let latestRequestId = 0;
  const revision = $derived(view.revisions.worktrees);
  const isRunning = $derived(chat.isBusy || chat.turns[chat.turnIds.at(-1) ?? '']?.status === 'running');

  const loadStatus = async (): Promise<void> => {
    const requestId = ++latestRequestId;
    const reply = isRunning ? undefined : await sendRequest('findWorktreeStatus', { chatId: chat.id });
    if (requestId === latestRequestId) status = reply?.ok ? reply.value : undefined;
  };

  $effect(() => {
    void revision;
    void loadStatus();
  });
</script>

<!-- The user may have edited the worktree in another window. -->
<svelte:window onfocus={loadStatus} />

{#if status}
  <WorktreeCard {status} name={t('worktree.title')} />
{:else}
  <p class="row small muted"><Icon name="git-branch" />{t(status === null ? 'worktree.pending' : 'worktree.title')}</p>
{/if}
