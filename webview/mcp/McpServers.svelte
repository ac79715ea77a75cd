<script lang="ts">
  import type { Output } from '../../src/application/sidebar';
  import Button from '../components/Button.svelte';
  import Icon from '../components/Icon.svelte';
  import { sendRequestOrShowError, translate, t, view } from '../shared/host.svelte';

  const appearanceByState = {
    stopped: { icon: 'circle-outline', tone: undefined, label: 'mcp.state.stopped' },
    starting: { icon: 'ellipsis', tone: undefined, label: 'mcp.state.starting' },
    running: { icon: 'pass', tone: 'success', label: 'mcp.state.running' },
    failed: { icon: 'error', tone: 'error', label: 'mcp.state.failed' },
    declined: { icon: 'circle-slash', tone: undefined, label: 'mcp.state.declined' },
    signInRequired: { icon: 'key', tone: undefined, label: 'mcp.state.signInRequired' },
  } as const;

  let servers = $state.raw<Output<'listMcpServers'>>();

  let section = $state<HTMLElement>();

  $effect(() => {
    void view.revisions.mcp;
    void sendRequestOrShowError('listMcpServers', {}).then((statuses) => (servers = statuses));
  });

  const signIn = async (serverId: string): Promise<void> => {
    section?.focus();
    const signInRequest = await sendRequestOrShowError('beginMcpSignIn', { serverId, chatId: view.chatId });
    if (signInRequest) await sendRequestOrShowError('openLink', { url: signInRequest.url });
  };

  const removeAccess = async (method: 'revokeMcpServer' | 'signOutOfMcpServer', serverId: string): Promise<void> => {
    // Moves the focus off the clicked button, which is about to be removed.
    section?.focus();
    await sendRequestOrShowError(method, { serverId });
  };
</script>

<div class="stack" tabindex="-1" bind:this={section}>
  <p class="muted small">{t(servers?.length === 0 ? 'mcp.none' : 'mcp.hint')}</p>
  {#if servers?.length}
    <ul class="plain-list stack">
      {#each servers as { id, name, rootName, state, failure, isRevocable, isSignedIn } (id)}
        <li class="row">
          <Icon name={appearanceByState[state].icon} tone={appearanceByState[state].tone} />
          <div class="grow">
            <p>{name}</p>
            <p class="muted small">{t(appearanceByState[state].label)} · {rootName ?? t('mcp.global')}</p>
            {#if failure && state !== 'declined' && failure.kind !== 'mcp.signInRequired'}
              <p class="error-text small">{translate(failure)}</p>
            {/if}
          </div>
          {#if state === 'signInRequired'}
            <Button onclick={() => signIn(id)}>{t('mcp.signIn')}</Button>
          {:else if isSignedIn}
            <Button
              icon="sign-out"
              label={t('mcp.signOut', { server: name })}
              onclick={() => removeAccess('signOutOfMcpServer', id)}
            />
          {/if}
          {#if isRevocable}
            <Button
              icon="circle-slash"
              label={t('mcp.revoke', { server: name })}
              onclick={() => removeAccess('revokeMcpServer', id)}
            />
          {/if}
        </li>
      {/each}
    </ul>
  {/if}
  <div class="row wrap">
    <Button onclick={() => sendRequestOrShowError('editMcpConfig', { scope: 'global' })}>{t('mcp.editGlobal')}</Button>
    {#if view.workspace.rootCount > 0}
      <Button onclick={() => sendRequestOrShowError('editMcpConfig', { scope: 'workspace' })}>
        {t('mcp.editWorkspace')}
      </Button>
    {/if}
    <Button icon="refresh" onclick={() => sendRequestOrShowError('refreshMcpServers', { chatId: view.chatId })}>
      {t('mcp.refresh')}
    </Button>
  </div>
</div>

<style>
  .error-text {
    white-space: pre-line;
  }
  li {
    align-items: flex-start;
  }
  li > :global(.codicon) {
    margin-top: 2px;
  }
</style>
