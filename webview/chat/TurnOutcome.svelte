<script lang="ts">
  import type { Turn } from '../../src/domain/turn/turn';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { ignoreDoubleClicks } from '../components/double-click';
  import Icon from '../components/Icon.svelte';
  import { sendRequestOrShowError, translate, t } from '../shared/host.svelte';
  import { focusComposer } from '../shared/focus';

  const { chatId, turn, isIdle, isLast }: { chatId: string; turn: Turn; isIdle: boolean; isLast: boolean } = $props();
  const ids = $derived({ chatId, turnId: turn.id });
  const setDropped = (isDropped: boolean): unknown =>
    sendRequestOrShowError('dropTurn', { ...ids, dropped: isDropped });
  const continueTurn = (): void => {
    void sendRequestOrShowError('continueTurn', ids);
    focusComposer();
  };
</script>

{#snippet continueButton()}
  {#if isLast && isIdle && !turn.dropped}
    <Button kind="primary" onclick={continueTurn} {@attach ignoreDoubleClicks}>{t('turn.continue')}</Button>
  {/if}
{/snippet}

{#snippet errorActions()}
  {#if isLast}
    {@render continueButton()}
    <Button onclick={() => sendRequestOrShowError('showScreen', { screen: 'settings' })}>
      {t('chat.openSettings')}
    </Button>
  {/if}
  {#if !turn.dropped}<Button title={t('chat.dropHint')} onclick={() => setDropped(true)}>{t('chat.drop')}</Button>{/if}
{/snippet}

{#if turn.status === 'error'}
  <Banner kind="error" actions={isIdle && (isLast || !turn.dropped) ? errorActions : undefined}>
    {turn.failure ? translate(turn.failure) : t('chat.status.error')}
  </Banner>
{:else if turn.status === 'cancelled'}
  <div class="row wrap">
    <p class="row muted small"><Icon name="circle-slash" />{t('chat.stopped')}</p>
    {@render continueButton()}
  </div>
{:else if turn.status === 'interrupted'}
  <div class="row wrap">
    <p class="row muted small">
      <Icon name="debug-disconnect" />{turn.offPeak?.resumeAt
        ? t('offPeak.missed', { time: turn.offPeak.resumeAt })
        : t('chat.interrupted')}
    </p>
    {@render continueButton()}
  </div>
{/if}
{#if turn.dropped}
  <p class="row wrap muted small">
    {t('chat.dropped')}
    <Button kind="link" disabled={!isIdle} onclick={() => setDropped(false)}>{t('chat.undrop')}</Button>
  </p>
{/if}
