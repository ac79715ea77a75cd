<script lang="ts">
  import type { Output, Reply } from '../../src/application/sidebar';
  import { listResolutions, type ConflictResolution } from '../../src/domain/chat/worktree';
  import { getBaseName } from '../../src/domain/draft/draft';
  import type { Failure } from '../../src/domain/failure';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Icon from '../components/Icon.svelte';
  import Popover from '../components/Popover.svelte';
  import Spinner from '../components/Spinner.svelte';
  import { sendRequest, t, translate } from '../shared/host.svelte';

  type Props = { status: Output<'listWorktrees'>[number]; name: string };
  const { status, name }: Props = $props();

  const menuItems = [
    { method: 'createWorktreeBranch', icon: 'git-branch', label: 'worktree.createBranch' },
    { method: 'openWorktreeWindow', icon: 'empty-window', label: 'worktree.openWindow' },
    { method: 'discardWorktree', icon: 'trash', label: 'worktree.discard' },
  ] as const;
  const labelsByResolution = {
    markers: 'worktree.resolve.markers',
    worktree: 'worktree.resolve.worktree',
    workspace: 'worktree.resolve.workspace',
  } as const;
  const maxListedConflictCount = 10;

  let isPending = $state(false);
  let failure = $state.raw<Failure>();
  let conflicts = $state.raw<Output<'applyWorktree'>['conflicts']>([]);

  const input = $derived({ chatId: status.chatId });
  const isApplied = $derived(status.canRevertApply && !status.isReadyToApply && !status.problem);
  const resolutions = $derived(listResolutions(conflicts));

  const runAction = async <Value>(request: Promise<Reply<Value>>): Promise<Value | undefined> => {
    [isPending, failure] = [true, undefined];
    const reply = await request;
    [isPending, failure] = [false, reply.ok ? undefined : reply.error];
    return reply.ok ? reply.value : undefined;
  };

  const applyChanges = async (resolution?: ConflictResolution): Promise<void> => {
    conflicts = (await runAction(sendRequest('applyWorktree', { ...input, resolution })))?.conflicts ?? [];
  };
</script>

{#snippet discardButton()}
  <Button disabled={isPending} onclick={() => runAction(sendRequest('discardWorktree', input))}>
    {t('worktree.discard')}
  </Button>
{/snippet}

<section class="stack" aria-label="{name}, {getBaseName(status.path)}">
  <div class="row">
    {#if isPending}<Spinner />{:else}<Icon name="git-branch" />{/if}
    <span class="grow summary" title={status.path}>
      {name}
      {#if status.isReadyToApply || !status.problem}
        <span class="muted" role="status">
          · {isApplied ? t('worktree.applied') : t('worktree.changeCount', { count: status.changedFileCount })}
        </span>
      {/if}
    </span>
    <Popover icon="ellipsis" label={t('worktree.actions')}>
      {#snippet children(close)}
        {#each menuItems as { method, icon, label } (method)}
          <button
            type="button"
            class="row hoverable item"
            disabled={isPending}
            onclick={() => (close(), runAction<unknown>(sendRequest(method, input)))}
          >
            <Icon name={icon} />{t(label)}
          </button>
        {/each}
      {/snippet}
    </Popover>
  </div>
  {#if !status.isFromWorkspace}<p class="small muted ellipsis">{status.sourcePath}</p>{/if}
  {#if status.problem}
    <Banner kind="warning" actions={status.problem.kind === 'worktree.missing' ? discardButton : undefined}>
      {translate(status.problem)}
    </Banner>
  {/if}
  {#if failure}<Banner kind="error" ondismiss={() => (failure = undefined)}>{translate(failure)}</Banner>{/if}
  {#if conflicts.length > 0 && status.isReadyToApply}
    <Banner kind="warning" ondismiss={() => (conflicts = [])}>
      <p>{t('worktree.conflict')}</p>
      <ul class="plain-list">
        {#each conflicts.slice(0, maxListedConflictCount) as { displayPath } (displayPath)}
          <li class="ellipsis" title={displayPath}><code>{displayPath}</code></li>
        {/each}
        {#if conflicts.length > maxListedConflictCount}<li>… (+{conflicts.length - maxListedConflictCount})</li>{/if}
      </ul>
      {#snippet actions()}
        {#each resolutions as resolution (resolution)}
          <Button disabled={isPending} onclick={() => applyChanges(resolution)}>
            {t(labelsByResolution[resolution])}
          </Button>
        {/each}
      {/snippet}
    </Banner>
  {/if}
  {#if status.isReadyToApply || (status.canRevertApply && status.isFromWorkspace)}
    <div class="row wrap">
      {#if status.isReadyToApply}
        <Button onclick={() => runAction(sendRequest('reviewWorktree', input))}>{t('worktree.review')}</Button>
        {#if status.isFromWorkspace && conflicts.length === 0}
          <Button kind="primary" disabled={isPending} onclick={() => applyChanges()}>{t('worktree.apply')}</Button>
        {/if}
      {/if}
      {#if status.canRevertApply && status.isFromWorkspace}
        <Button disabled={isPending} onclick={() => runAction(sendRequest('revertWorktreeApply', input))}>
          {t('worktree.revert')}
        </Button>
      {/if}
    </div>
  {/if}
</section>

<style>
  section {
    flex: none;
    gap: 4px;
    padding: 4px 8px;
    border: 1px solid var(--border);
    border-radius: 6px;
  }
  section > .wrap {
    margin-bottom: 4px;
  }
  .summary {
    overflow-wrap: anywhere;
  }
  .item {
    width: 100%;
    padding: 4px 6px;
    border-radius: var(--radius);
  }
</style>
