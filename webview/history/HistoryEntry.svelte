<script lang="ts">
  import { tick } from 'svelte';
  import type { Output } from '../../src/application/sidebar';
  import { getDisplayTitle } from '../../src/domain/chat/title';
  import Button from '../components/Button.svelte';
  import Icon from '../components/Icon.svelte';
  import Spinner from '../components/Spinner.svelte';
  import TextField from '../components/TextField.svelte';
  import { isImeComposing } from '../components/ime';
  import { sendRequestOrShowError, translate, t, view } from '../shared/host.svelte';
  import { formatShortDate } from './dates';
  import HighlightedText from './HighlightedText.svelte';

  const { chat, search }: { chat: Output<'listChats'>['chats'][number]; search: string } = $props();

  const chatId = $derived(chat.id);
  const title = $derived(getDisplayTitle(chat.title, translate));
  const activeChat = $derived(view.activeChats.find((candidate) => candidate.chatId === chatId));
  // `view.activeChats` is newer than `chat.status`, which comes from the last saved checkpoint.
  const status = $derived(
    activeChat ? (activeChat.needsUser ? 'waiting' : activeChat.isScheduled ? 'scheduled' : 'running') : chat.status,
  );
  const titleId = $props.id();

  let newTitle = $state<string>();
  let input = $state<HTMLInputElement>();
  let openButton = $state<HTMLButtonElement>();

  $effect(() => input?.select());

  const endRename = async (shouldSave: boolean): Promise<void> => {
    const editedTitle = newTitle;
    newTitle = undefined;
    if (shouldSave && editedTitle !== undefined && editedTitle !== chat.title)
      await sendRequestOrShowError('renameChat', { chatId, title: editedTitle });
  };

  const handleRenameKeydown = async (event: KeyboardEvent): Promise<void> => {
    if (isImeComposing(event) || !['Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    void endRename(event.key === 'Enter');
    await tick();
    openButton?.focus();
  };

  const handleShortcut = ({ key }: KeyboardEvent): void => {
    if (key === 'F2') newTitle = chat.title;
    if (key === 'Delete') void sendRequestOrShowError('deleteChat', { chatId });
  };
</script>

<li class={['hoverable', chatId === view.chatId && 'current']}>
  {#if newTitle === undefined}
    <button
      type="button"
      class="open"
      aria-current={chatId === view.chatId}
      bind:this={openButton}
      onclick={() => sendRequestOrShowError('openChat', { chatId, turnId: chat.match?.turnId })}
      onkeydown={handleShortcut}
    >
      <span id={titleId} class="title ellipsis" {title}><HighlightedText text={title} {search} /></span>
      {#if chat.match}
        <span class="excerpt small"><HighlightedText text={chat.match.excerpt} {search} /></span>
      {/if}
      <span class="row small muted">
        {#if status === 'waiting'}
          <span class="row state"><Icon name="bell-dot" tone="info" />{t('history.needsUser')}</span>
        {:else if status === 'running'}
          <span class="row state"><Spinner />{t('history.running')}</span>
        {:else if status === 'scheduled'}
          <span class="row state"><Icon name="watch" />{t('offPeak.scheduled')}</span>
        {:else if status === 'ready'}
          <span class="row state"><Icon name="git-branch" />{t('history.readyToApply')}</span>
        {:else if chat.damaged}
          <span class="row state"><Icon name="warning" tone="warning" />{t('history.damaged')}</span>
        {:else if status === 'failed'}
          <span class="row state"><Icon name="error" tone="error" />{t('history.failed')}</span>
        {:else if status === 'interrupted'}
          <span class="row state"><Icon name="debug-disconnect" />{t('history.interrupted')}</span>
        {/if}
        {#if status !== 'idle' || chat.damaged}<span aria-hidden="true">·</span>{/if}
        <span class="ellipsis grow" title={chat.workspaceName}>{chat.workspaceName}</span>
        <span class="state">{formatShortDate(chat.updatedAt)}</span>
      </span>
    </button>
    <div class="actions" role="group" aria-labelledby={titleId}>
      <Button icon="edit" label={t('history.rename')} onclick={() => (newTitle = chat.title)} />
      <Button
        icon="export"
        label={t('history.export')}
        onclick={() => sendRequestOrShowError('exportChat', { chatId })}
      />
      <Button
        icon="trash"
        label={t('history.delete')}
        onclick={() => sendRequestOrShowError('deleteChat', { chatId })}
      />
    </div>
  {:else}
    <div class="rename">
      <TextField
        label={t('history.title')}
        hideLabel
        maxlength={200}
        bind:value={newTitle}
        bind:element={input}
        onkeydown={handleRenameKeydown}
        onblur={() => endRename(true)}
      />
    </div>
  {/if}
</li>

<style>
  li {
    position: relative;
    margin: 0 -6px;
    border-radius: var(--radius);
    content-visibility: auto;
    contain-intrinsic-size: auto 46px;
  }
  .current {
    box-shadow: inset 2px 0 var(--vscode-focusBorder);
  }
  .open {
    display: flex;
    flex-direction: column;
    align-items: stretch;
    width: 100%;
    padding: 4px 6px;
    border-radius: inherit;
  }
  .excerpt {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  .state {
    flex: none;
    gap: 3px;
  }
  .actions {
    position: absolute;
    top: 1px;
    right: 2px;
    display: flex;
    opacity: 0;
  }
  li:is(:hover, :focus-within) .actions {
    opacity: 1;
  }
  li:is(:hover, :focus-within) .title {
    margin-right: 70px;
  }
  .rename {
    padding: 10px 6px;
  }
</style>
