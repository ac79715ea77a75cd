<script lang="ts">
  import { tick } from 'svelte';
  import type { Output, Reply } from '../../src/application/sidebar';
  import type { Failure } from '../../src/domain/failure';
  import { isUnencrypted } from '../../src/domain/settings/base-url';
  import type { HostPreset } from '../../src/domain/settings/hosts';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Note from '../components/Note.svelte';
  import Spinner from '../components/Spinner.svelte';
  import TextField from '../components/TextField.svelte';
  import { sendRequestOrShowError, sendRequest, translate, t, view } from '../shared/host.svelte';
  import ConnectionReport from './ConnectionReport.svelte';
  import { isKeyOptional, parseHostName } from './host-name';
  import HostSelect from './HostSelect.svelte';
  import KeyForm from './KeyForm.svelte';
  import KeyPageLink from './KeyPageLink.svelte';
  import { saveSettings } from './save';
  import TextSetting from './TextSetting.svelte';

  let isReplacingKey = $state(false);
  let urlField: TextSetting;
  let replaceButton = $state<HTMLButtonElement>();
  let hasRemovedKey = $state(false);
  let urlInput = $state<HTMLInputElement>();
  let presetFailure = $state<Failure>();
  let isTesting = $state(false);
  let testResult = $state<{ configurationKey: string; reply: Reply<Output<'testConnection'>> }>();

  const host = $derived(parseHostName(view.settings.baseUrl));
  // A test result is shown only while the URL, key and model that it tested are unchanged.
  const configurationKey = $derived([view.settings.baseUrl, view.key.preview, view.settings.model].join(' '));

  const selectPreset = async (preset: HostPreset | undefined): Promise<void> => {
    presetFailure = undefined;
    if (!preset) return urlInput?.select();
    const reply = await sendRequest('selectHost', { hostId: preset.id });
    presetFailure = reply.ok ? undefined : reply.error;
  };

  const testConnection = async (): Promise<void> => {
    if (isTesting) return;
    [isTesting, testResult, presetFailure] = [true, undefined, undefined];
    // Skips the test for a rejected URL: it would test the stored URL and appear to be the result for the typed one.
    if (await urlField.waitUntilSaved())
      testResult = { configurationKey, reply: await sendRequest('testConnection', {}) };
    isTesting = false;
  };

  const closeKeyForm = async (): Promise<void> => {
    isReplacingKey = false;
    await tick();
    if (document.hasFocus()) replaceButton?.focus();
  };
</script>

<HostSelect baseUrl={view.settings.baseUrl} onselect={selectPreset} />
{#if presetFailure}<Banner kind="error">{translate(presetFailure)}</Banner>{/if}

<TextSetting
  bind:this={urlField}
  bind:element={urlInput}
  onedit={() => ([testResult, presetFailure] = [undefined, undefined])}
  label={t('settings.baseUrl')}
  hint={t('settings.baseUrlHint')}
  storedValue={view.settings.baseUrl}
  saveValue={(baseUrl) => saveSettings({ baseUrl })}
/>
{#if isUnencrypted(new URL(view.settings.baseUrl))}
  <div class="stack">
    <Note icon="unlock" tone="warning">{t('settings.httpNote', { host })}</Note>
    {#if !view.key.isMissing}
      <div>
        <Button onclick={() => sendRequestOrShowError('revokeHttpConsent', {})}>{t('settings.httpRevoke')}</Button>
      </div>
    {/if}
  </div>
{/if}

{#if view.key.preview && !isReplacingKey}
  <div class="stack">
    <TextField label={t('settings.key')} hint={t('settings.keyHint', { host })} value={view.key.preview} readonly />
    <div class="row wrap">
      <Button bind:element={replaceButton} onclick={() => (isReplacingKey = true)}>{t('settings.keyReplace')}</Button>
      <Button onclick={() => sendRequestOrShowError('removeApiKey', {}).then(() => (hasRemovedKey = true))}>
        {t('settings.removeKey')}
      </Button>
    </div>
  </div>
{:else}
  <KeyForm
    baseUrl={view.settings.baseUrl}
    hint={t(isKeyOptional(view.settings.baseUrl) && !isReplacingKey ? 'settings.keyHintLocal' : 'settings.keyHint', {
      host,
    })}
    shouldFocus={isReplacingKey || hasRemovedKey}
    onsaved={closeKeyForm}
    oncancel={isReplacingKey ? closeKeyForm : undefined}
    beforeSave={() => urlField.waitUntilSaved()}
  />
  <KeyPageLink baseUrl={view.settings.baseUrl} />
{/if}

<div>
  <Button icon={isTesting ? undefined : 'plug'} aria-busy={isTesting} onclick={testConnection}>
    {#if isTesting}<Spinner />{/if}
    {t('settings.test')}
  </Button>
</div>
{#if testResult?.configurationKey === configurationKey}
  {#if testResult.reply.ok}
    <ConnectionReport report={testResult.reply.value} />
  {:else}
    <Banner kind="error">{translate(testResult.reply.error)}</Banner>
  {/if}
{/if}
