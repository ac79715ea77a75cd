<script lang="ts">
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { sendRequestOrShowError, translate, t, errorBanner, view } from '../shared/host.svelte';
  import SettingsErrorBanner from '../settings/SettingsErrorBanner.svelte';
  import { dismissOutdatedErrors } from './error-banner.svelte';

  const dismissed = $state({ noWorkspace: false, untrusted: false });

  dismissOutdatedErrors();
</script>

<div class="stack">
  {#if errorBanner.failure}
    <Banner kind="error" ondismiss={() => (errorBanner.failure = undefined)}>{translate(errorBanner.failure)}</Banner>
  {/if}
  <SettingsErrorBanner />
  {#if view.screen === 'chat'}
    {#if view.workspace.rootCount === 0 && !dismissed.noWorkspace}
      <Banner ondismiss={() => (dismissed.noWorkspace = true)}>
        {t('chat.noFolder')}
        {#snippet actions()}
          <Button onclick={() => sendRequestOrShowError('runEditorAction', { action: 'openFolder' })}>
            {t('chat.openFolder')}
          </Button>
        {/snippet}
      </Banner>
    {/if}
    {#if !view.workspace.isTrusted && !dismissed.untrusted}
      <Banner kind="warning" ondismiss={() => (dismissed.untrusted = true)}>
        {t('chat.untrusted')}
        {#snippet actions()}
          <Button onclick={() => sendRequestOrShowError('runEditorAction', { action: 'manageTrust' })}>
            {t('chat.manageTrust')}
          </Button>
        {/snippet}
      </Banner>
    {/if}
    {#if !view.settings.historyEnabled}<Banner>{t('chat.incognito')}</Banner>{/if}
  {/if}
</div>

<style>
  .stack {
    flex: none;
    gap: 4px;
    max-height: 40vh;
    overflow-y: auto;
  }
  .stack:has(:global(*)) {
    padding: 8px max(12px, 50% - 450px) 4px;
  }
</style>
