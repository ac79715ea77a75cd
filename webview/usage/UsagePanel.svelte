<script lang="ts">
  import type { MessageKey } from '../../src/domain/i18n';
  import { computeCost } from '../../src/domain/usage/prices';
  import {
    computeCacheHitRate,
    type CacheMissCause,
    type RequestPurpose,
    type Usage,
  } from '../../src/domain/usage/usage';
  import Button from '../components/Button.svelte';
  import Spinner from '../components/Spinner.svelte';
  import { sendRequestOrShowError, sendRequest, getOpenChat, translate, t, view } from '../shared/host.svelte';
  import { formatContextUsage, formatCost, formatPercent, formatTokenCount, sumUsageField } from './format';
  import UsageTable from './UsageTable.svelte';

  const { onclose }: { onclose: () => void } = $props();

  const messageKeysByPurpose: Record<Exclude<RequestPurpose, 'web_search'>, MessageKey> = {
    primary: 'usage.purpose.primary',
    tool_round: 'usage.purpose.toolRound',
    progress_review: 'usage.purpose.progressReview',
    security_review: 'usage.purpose.securityReview',
    context_summary: 'usage.purpose.summary',
    vision_analysis: 'usage.purpose.vision',
    code_completion: 'usage.purpose.completion',
    subagent: 'usage.purpose.subagent',
    verification: 'verify.title',
  };
  const messageKeysByCacheBreak: Record<CacheMissCause, MessageKey> = {
    compaction: 'usage.break.compaction',
    model: 'usage.break.model',
    endpoint: 'usage.break.endpoint',
    thinking: 'usage.break.thinking',
    beta: 'usage.break.beta',
    tools: 'usage.break.tools',
    edit: 'usage.break.edit',
    image: 'usage.break.image',
    update: 'usage.break.update',
  };

  // A stored chat can hold a value that another version wrote.
  const translateOrKeep = (messageKeys: Partial<Record<string, MessageKey>>, value: string): string => {
    const messageKey = messageKeys[value];
    return messageKey ? t(messageKey) : value;
  };

  const chat = $derived(getOpenChat());
  const usage = $derived(chat?.usage ?? []);
  const modelUsage = $derived(usage.filter((row) => row.purpose !== 'web_search'));
  const searchUsage = $derived(usage.filter((row) => row.purpose === 'web_search'));
  const cacheBreakGroups = $derived([...Map.groupBy(usage, (row) => row.cacheBreak ?? '')].filter(([cause]) => cause));
  const certainty = $derived(computeCost(usage, view.settings.usageCostCurrency).certainty);
  const cacheHitRatio = $derived(computeCacheHitRate(usage));
  const balanceRequest = sendRequest('getAccountBalance', {});

  const formatCacheBreakCost = (rows: Usage): string =>
    t('usage.breakCost', {
      count: sumUsageField(rows, 'requests'),
      tokens: formatTokenCount(sumUsageField(rows, 'input') - sumUsageField(rows, 'cached')),
    });

  const compactChat = (chatId: string): void => {
    void sendRequestOrShowError('compactChat', { chatId });
    onclose();
  };
</script>

{#snippet line(name: string, value: string)}
  <p class="line"><span>{name}</span> <span>{value}</span></p>
{/snippet}

<div class="stack panel">
  {#if usage.length === 0}
    <p class="muted">{t('usage.none')}</p>
  {:else}
    <div>
      <div class="total">{@render line(t('usage.cost'), formatCost(usage))}</div>
      {#if certainty !== 'exact'}
        <p class="muted small">{t(certainty === 'minimum' ? 'usage.minimumNote' : 'usage.unknownNote')}</p>
      {/if}
    </div>
    {#if modelUsage.length > 0}
      <UsageTable heading={t('usage.byModel')} usage={modelUsage} getGroupName={(row) => row.model} />
      <UsageTable
        heading={t('usage.byPurpose')}
        usage={modelUsage}
        getGroupName={(row) => translateOrKeep(messageKeysByPurpose, row.purpose)}
      />
    {/if}
  {/if}

  <div class="small">
    {#if searchUsage.length > 0}
      {@render line(t('usage.searches', { count: sumUsageField(searchUsage, 'requests') }), formatCost(searchUsage))}
    {/if}
    {#if cacheHitRatio !== undefined}{@render line(t('usage.cacheHits'), formatPercent(cacheHitRatio))}{/if}
    {#if cacheBreakGroups.length > 0}
      <div class="muted breaks">
        <p>{t('usage.breaks')}</p>
        {#each cacheBreakGroups as [cause, rows] (cause)}
          {@render line(translateOrKeep(messageKeysByCacheBreak, cause), formatCacheBreakCost(rows))}
        {/each}
      </div>
    {/if}
    {#if chat}{@render line(t('usage.context'), formatContextUsage(chat.context))}{/if}
    <div aria-live="polite">
      {#await balanceRequest}
        <p class="line"><span>{t('usage.balance')}</span> <Spinner label={t('usage.loadingBalance')} /></p>
      {:then reply}
        {#if reply.ok}
          {@render line(
            t('usage.balance'),
            reply.value.map(({ total, currency }) => `${total} ${currency}`).join(' · ') || t('usage.unknown'),
          )}
        {:else}
          {@render line(t('usage.balance'), t('usage.unknown'))}
          <p class="muted">{translate(reply.error)}</p>
        {/if}
      {/await}
    </div>
  </div>

  {#if chat}
    <Button icon="fold" disabled={chat.isBusy} onclick={() => compactChat(chat.id)}>{t('usage.compact')}</Button>
  {/if}
</div>

<style>
  .panel {
    width: 280px;
    max-width: 100%;
    overflow-wrap: anywhere;
  }
  .line {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    column-gap: 8px;
    padding: 1px 0;
    font-variant-numeric: tabular-nums;
  }
  .total {
    font-weight: 600;
  }
  .breaks {
    padding-left: 8px;
  }
</style>
