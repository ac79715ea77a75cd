<script lang="ts">
  import type { Output } from '../../src/application/sidebar';
  import { escapeInvisibleCharacters } from '../../src/domain/text/invisible-characters';
  import Button from '../components/Button.svelte';
  import { sendRequestOrShowError, t, translate, view } from '../shared/host.svelte';

  const labelByState = {
    active: 'hooks.state.active',
    disabled: 'hooks.state.disabled',
    needsConsent: 'hooks.state.needsConsent',
  } as const;

  const labelByAction = { deny: 'hooks.rules.deny', ask: 'hooks.rules.ask' } as const;

  let files = $state.raw<Output<'listHookFiles'>>([]);
  let section = $state<HTMLElement>();

  const loadFiles = async (): Promise<void> =>
    void (files = (await sendRequestOrShowError('listHookFiles', {})) ?? files);

  const setConsent = async (path: string, isAllowed: boolean): Promise<void> => {
    // Moves the focus off the clicked button, which is about to be removed.
    section?.focus();
    await sendRequestOrShowError('setHookConsent', { path, isAllowed });
    await loadFiles();
  };

  $effect(() => {
    void [view.workspace.rootCount, view.workspace.isTrusted];
    void loadFiles();
  });
</script>

<!-- The files are edited outside the sidebar, so they are listed again on focus and on mouse entry. -->
<svelte:window onfocus={loadFiles} />
<svelte:body onmouseenter={loadFiles} />

{#snippet entry(title: string, text: string)}
  <div class="small entry">
    <p class="muted">{title}</p>
    <code>{escapeInvisibleCharacters(text)}</code>
  </div>
{/snippet}

<div class="stack" tabindex="-1" bind:this={section}>
  <p class="muted small">{t('hooks.hint')}</p>
  {#each
    files as {
      path,
      displayPath,
      hooks,
      failures,
      rules,
      variableNames,
      isGlobal,
      state,
      canRunPrograms,
      ...file
    } (path)
  }
    {const unusedNames = $derived([...file.unusedEvents, ...file.unusedVariableNames])}
    <div class="stack" role="group" aria-label={displayPath}>
      <div class="row">
        <div class="grow">
          <p>{displayPath}</p>
          {#if canRunPrograms}<p class="muted small">{t(labelByState[state])}</p>{/if}
        </div>
        {#if canRunPrograms && state === 'needsConsent'}
          <Button onclick={() => setConsent(path, true)}>{t('hooks.allow')}</Button>
        {:else if canRunPrograms && state === 'active' && !isGlobal}
          <Button
            icon="circle-slash"
            label={t('hooks.revoke', { file: displayPath })}
            onclick={() => setConsent(path, false)}
          />
        {/if}
      </div>
      {#each hooks as { event, matcher, command }, index (index)}
        {@render entry(matcher ? `${event} · ${matcher}` : event, command)}
      {/each}
      {#if variableNames.length > 0}{@render entry(t('hooks.variables'), variableNames.join(', '))}{/if}
      {#each ['deny', 'ask'] as const as action (action)}
        {const texts = $derived(rules.filter((rule) => rule.action === action).map(({ text }) => text))}
        {#if texts.length > 0}{@render entry(t(labelByAction[action]), texts.join(', '))}{/if}
      {/each}
      {#if unusedNames.length > 0}
        <p class="muted small entry">{t('hooks.unusedEvents', { events: unusedNames.join(', ') })}</p>
      {/if}
      {#each failures as failure, index (index)}<p class="error-text small entry">{translate(failure)}</p>{/each}
    </div>
  {/each}
  <div><Button onclick={() => sendRequestOrShowError('editUserHooks', {})}>{t('hooks.editGlobal')}</Button></div>
</div>

<style>
  .entry {
    padding-inline-start: 12px;
    overflow-wrap: anywhere;
  }
</style>
