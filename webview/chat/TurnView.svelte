<script lang="ts">
  import { onMount } from 'svelte';
  import type { ChatView } from '../../src/application/sidebar';
  import { listMentionedReferences, setDraftText } from '../../src/domain/draft/mentioned-references';
  import { isWaitingForOffPeak } from '../../src/domain/turn/off-peak';
  import { getAnswerText, isAwaitingUser, type Turn } from '../../src/domain/turn/turn';
  import { isVerifiable, isVerifying } from '../../src/domain/turn/verification';
  import TurnChanges from '../changes/TurnChanges.svelte';
  import Button from '../components/Button.svelte';
  import { ignoreDoubleClicks } from '../components/double-click';
  import Icon from '../components/Icon.svelte';
  import Spinner from '../components/Spinner.svelte';
  import Evidence from '../evidence/Evidence.svelte';
  import { sendRequestOrShowError, sendRequest, translate, t, errorBanner, view } from '../shared/host.svelte';
  import TurnUsage from '../usage/TurnUsage.svelte';
  import { ResendController } from '../versions/resend.svelte';
  import ResendDialog from '../versions/ResendDialog.svelte';
  import SentPromptEditor, { editsByTurnId } from '../versions/SentPromptEditor.svelte';
  import VersionPager from '../versions/VersionPager.svelte';
  import CopyButton from './CopyButton.svelte';
  import { focusComposer } from '../shared/focus';
  import PromptView from './PromptView.svelte';
  import PendingConfirmations from './PendingConfirmations.svelte';
  import Steps from './Steps.svelte';
  import TurnOutcome from './TurnOutcome.svelte';
  import VerificationView from './VerificationView.svelte';

  const { chat, turn, isLast }: { chat: ChatView; turn: Turn; isLast: boolean } = $props();
  const chatId = $derived(chat.id);
  const ids = $derived({ chatId, turnId: turn.id });
  const isRunning = $derived(turn.status === 'running');
  const editedDraft = $derived(editsByTurnId.get(turn.id));
  const versionIds = $derived(chat.versions?.versionIdsByTurnId[turn.id]);
  let isForking = false;

  onMount(() => {
    const storedText = chat.promptEdits?.[turn.id];
    if (storedText === undefined || editedDraft) return;
    const prompt = $state.snapshot(turn.prompt);
    editsByTurnId.set(turn.id, setDraftText(prompt, storedText, listMentionedReferences(prompt)));
  });

  const regeneration = new ResendController(
    (choice) => sendRequest('regenerateTurn', { ...ids, ...choice }),
    (failure) => (failure ? (errorBanner.failure = failure) : focusComposer()),
  );

  const forkChat = async (): Promise<void> => {
    if (isForking) return;
    isForking = true;
    await sendRequestOrShowError('forkChat', ids);
    isForking = false;
  };
</script>

<article class={['stack', { last: isLast, revealed: view.revealTurnId === turn.id }]} data-turn={turn.id}>
  {#if editedDraft}
    <SentPromptEditor {...ids} lastTurnId={chat.turnIds.at(-1) ?? turn.id} draft={editedDraft} />
  {:else}
    <PromptView {chatId} prompt={turn.prompt}>
      <CopyButton label={t('chat.copyPrompt')} getText={() => turn.prompt.text} />
      {#if !chat.isBusy}
        <Button
          icon="edit"
          label={t('chat.editPrompt')}
          onclick={() => editsByTurnId.set(turn.id, $state.snapshot(turn.prompt))}
        />
      {/if}
    </PromptView>
  {/if}
  <Steps {chatId} turnId={turn.id} {turn} />
  {#if isRunning && !chat.isBusy}
    <p class="muted small">{t('chat.elsewhere')}</p>
  {:else if isRunning}
    <PendingConfirmations {chatId} {turn} />
  {/if}
  {#if isWaitingForOffPeak(turn)}
    <div class="row wrap small">
      <p class="row muted"><Icon name="watch" />{t('offPeak.waiting', { time: turn.offPeak?.resumeAt ?? 0 })}</p>
      <Button kind="link" onclick={() => sendRequestOrShowError('runScheduledTurnNow', { chatId }).then(focusComposer)}>
        {t('offPeak.runNow')}
      </Button>
    </div>
  {:else if chat.isBusy && (isRunning ? !isAwaitingUser(turn) : turn.activity && !isVerifying(turn))}
    <p class="row muted small"><Spinner />{turn.activity ? translate(turn.activity) : t('chat.workingNow')}</p>
  {/if}
  {#if !isRunning}
    <TurnOutcome {chatId} {turn} isIdle={!chat.isBusy} {isLast} />
    <TurnChanges {chatId} {turn} />
    <Evidence {turn} />
    {#if turn.verification}
      <VerificationView {chatId} {turn} verification={turn.verification} canFix={isLast && !chat.isBusy} />
    {/if}
    {#if isVerifying(turn) && !chat.isBusy}
      <p class="muted small">{t('chat.elsewhere')}</p>
    {:else if isVerifying(turn)}
      <p class="row muted small" role="status">
        {#if !isAwaitingUser(turn)}<Spinner />{/if}{translate(turn.activity ?? { kind: 'verify.reviewing' })}
      </p>
      <PendingConfirmations {chatId} {turn} />
    {/if}
    <div class="footer row wrap">
      {#if versionIds}<VersionPager {...ids} {versionIds} disabled={chat.isBusy} />{/if}
      <div class="actions row" {@attach ignoreDoubleClicks}>
        <CopyButton label={t('chat.copyAnswer')} getText={() => getAnswerText(turn)} />
        {#if isLast && !chat.isBusy}
          <Button icon="refresh" label={t('chat.regenerate')} onclick={() => regeneration.send()} />
        {/if}
        <Button icon="repo-forked" label={t('chat.fork')} onclick={forkChat} />
        {#if isLast && !chat.isBusy && isVerifiable(turn)}
          <Button
            kind="ghost"
            icon="beaker"
            title={t('verify.startHint')}
            onclick={() => sendRequestOrShowError('verifyTurn', ids).then(focusComposer)}
          >
            {t('verify.start')}
          </Button>
        {/if}
      </div>
      <TurnUsage {turn} />
    </div>
    <ResendDialog resend={regeneration} />
  {/if}
</article>

<style>
  article {
    position: relative;
    padding: 8px 0 4px;
  }
  .revealed {
    margin: 0 -8px;
    padding-inline: 6px 8px;
    border-left: 2px solid var(--vscode-focusBorder);
  }
  .footer {
    justify-content: space-between;
    margin-top: -4px;
  }
  .actions {
    gap: 0;
    margin-inline: -4px auto;
    opacity: 0;
  }

  article:hover .actions,
  .actions:focus-within,
  .last .actions {
    opacity: 1;
  }
  @media (hover: none) {
    .actions {
      opacity: 1;
    }
  }
</style>
