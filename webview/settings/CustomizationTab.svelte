<script lang="ts">
  import { tick, untrack } from 'svelte';
  import type { Output } from '../../src/application/sidebar';
  import Button from '../components/Button.svelte';
  import Disclosure from '../components/Disclosure.svelte';
  import Select from '../components/Select.svelte';
  import { sendRequestOrShowError, t, view } from '../shared/host.svelte';
  import Section from './Section.svelte';
  import BooleanSetting from './BooleanSetting.svelte';
  import InstructionList from './InstructionList.svelte';
  import MemorySection from './MemorySection.svelte';
  import HookList from './HookList.svelte';
  import NewInstructionForm from './NewInstructionForm.svelte';

  type InstructionGroup = Output<'listInstructions'>[number];

  const maxExpandedNestedCount = 10;

  let groups = $state.raw<readonly InstructionGroup[]>([]);
  let selectedAlias = $state<string>();
  let isCreating = $state(false);
  let createButton = $state<HTMLButtonElement>();

  const workspaceGroups = $derived(groups.filter(({ alias }) => alias !== null));
  const selectedGroup = $derived(workspaceGroups.find(({ alias }) => alias === selectedAlias) ?? workspaceGroups[0]);
  const getGroupTitle = ({ alias, name }: InstructionGroup): string =>
    alias === null ? t('instructions.global') : t('instructions.workspace', { name });

  const listNestedEntries = ({ instructions }: InstructionGroup) => instructions.filter(({ isNested }) => isNested);

  let loadSequence = 0;

  const loadInstructions = async (): Promise<void> => {
    const sequence = ++loadSequence;
    // Finding the nested files walks the workspace, so the first load shows the others before it.
    for (const omitsNested of untrack(() => groups).length === 0 ? [true, false] : [false]) {
      const loadedGroups = await sendRequestOrShowError('listInstructions', { omitsNested });
      if (sequence !== loadSequence) return;
      groups = loadedGroups ?? groups;
    }
  };

  const closeForm = async (): Promise<void> => {
    isCreating = false;
    await tick();
    if (document.hasFocus()) createButton?.focus();
  };

  $effect(() => {
    void [view.revisions.instructions, view.workspace.rootCount, view.workspace.isTrusted];
    void loadInstructions();
  });
</script>

<!-- The files are edited outside the sidebar, so they are listed again on focus and on mouse entry. -->
<svelte:window onfocus={loadInstructions} />
<svelte:body onmouseenter={loadInstructions} />

<Section title="AGENTS.md">
  <p class="muted small">{t('instructions.agentsHint')}</p>
  {#if workspaceGroups.length > 1}
    <Select
      label={t('instructions.folder')}
      value={selectedGroup?.alias ?? ''}
      options={workspaceGroups.map(({ alias, name }) => ({ value: alias ?? '', label: name }))}
      onchange={(alias) => (selectedAlias = alias)}
    />
  {/if}
  {#if selectedGroup}
    <div>
      <Button onclick={() => sendRequestOrShowError('editAgentsFile', { alias: selectedGroup.alias })}>
        {t(selectedGroup.hasAgentsFile ? 'instructions.edit' : 'instructions.generate')}
      </Button>
    </div>
  {:else if groups.length > 0}
    <p class="small">{t(view.workspace.rootCount === 0 ? 'instructions.noFolder' : 'instructions.untrusted')}</p>
  {/if}
  <BooleanSetting name="includeHomeAgents" label={t('instructions.useGlobal')} hint={t('instructions.useGlobalHint')} />
  {#if view.settings.includeHomeAgents}
    <div>
      <Button onclick={() => sendRequestOrShowError('editAgentsFile', { alias: null })}>
        {t('instructions.editGlobal')}
      </Button>
    </div>
  {/if}
</Section>

<Section title={t('instructions.title')}>
  <p class="muted small">{t('instructions.hint')}</p>
  {#if isCreating}
    <NewInstructionForm
      locations={groups.map((group) => ({ value: group.alias ?? '', label: getGroupTitle(group) }))}
      onclose={closeForm}
    />
  {:else}
    <div>
      <Button bind:element={createButton} icon="add" onclick={() => (isCreating = true)}>
        {t('instructions.create')}
      </Button>
    </div>
  {/if}
  {#each groups as group (group.alias)}
    <Disclosure open>
      {#snippet summary()}
        <span class="ellipsis">{getGroupTitle(group)}</span>
        <span class="badge">{group.instructions.length}</span>
      {/snippet}
      <InstructionList entries={group.instructions.filter(({ isNested }) => !isNested)} />
      {#if group.instructions.length === 0}
        <p class="muted small indented">{t('instructions.none')}</p>
      {:else if listNestedEntries(group).length > 0}
        <div class="indented">
          <Disclosure open={listNestedEntries(group).length <= maxExpandedNestedCount}>
            {#snippet summary()}
              <span class="ellipsis">{t('instructions.nested')}</span>
              <span class="badge">{listNestedEntries(group).length}</span>
            {/snippet}
            <InstructionList entries={listNestedEntries(group)} />
          </Disclosure>
        </div>
      {/if}
    </Disclosure>
  {/each}
</Section>

<MemorySection />

<Section title={t('hooks.title')}>
  <HookList />
</Section>

<style>
  .badge {
    flex: none;
    min-width: 18px;
    padding: 0 5px;
    border-radius: 9px;
    color: var(--vscode-badge-foreground);
    background: var(--vscode-badge-background);
    font-size: 11px;
    text-align: center;
  }
  .indented {
    padding-left: 20px;
  }
</style>
