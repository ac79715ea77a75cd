<script lang="ts">
  import { isEqual } from 'es-toolkit/predicate';
  import { isEmptyDraft, type Reference } from '../../src/domain/draft/draft';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Icon from '../components/Icon.svelte';
  import Spinner from '../components/Spinner.svelte';
  import { sendRequest, getOpenChat, translate, t, view } from '../shared/host.svelte';
  import Thumbnails from '../images/Thumbnails.svelte';
  import { composer, syncDraftWithOpenChat, removeAttachment, sendDraft } from './draft.svelte';
  import { getComposerFailure, setComposerFailure, unwrapOrShowFailure } from './failure.svelte';
  import MessageBox from './MessageBox.svelte';
  import ModelPickers from './ModelPickers.svelte';
  import ReferenceChips from './ReferenceChips.svelte';
  import SendMenu, { type SendMenuItem } from './SendMenu.svelte';
  import StatusRow from './StatusRow.svelte';
  import { watchOffPeakOffer } from './off-peak-offer.svelte';
  import { hasDraggedFiles, handleDrop } from './paste-and-drop';
  import { createWorktreeOption } from './worktree-option.svelte';

  const buttonsByAction = {
    send: { icon: 'arrow-up', label: 'composer.send' },
    stop: { icon: 'debug-stop', label: 'composer.stop' },
    guide: { icon: 'arrow-up', label: 'composer.guide' },
    queue: { icon: 'list-ordered', label: 'composer.queue' },
  } as const;

  let messageBox: { focus(): void };
  let isModifierPressed = $state(false);
  let isDragging = $state(false);
  let activeFile = $state.raw<Reference>();
  let dismissedFileId = $state<string>();

  const failure = $derived(getComposerFailure());
  const { references, images } = $derived(composer.draft);
  const isEmpty = $derived(isEmptyDraft(composer.draft));
  const action = $derived.by(() => {
    if (composer.uploadingDraft) return 'stop';
    return !getOpenChat()?.isBusy ? 'send' : isEmpty ? 'stop' : isModifierPressed ? 'queue' : 'guide';
  });
  const implicitReferences = $derived.by(() => {
    const file = activeFile;
    if (!file || file.id === dismissedFileId) return [];
    return references.some(({ path, name }) => path === file.path && name === file.name) ? [] : [file];
  });
  const listWorktreeItems = createWorktreeOption();
  const offPeakOffer = watchOffPeakOffer();
  const offPeakItems: readonly SendMenuItem[] = $derived(
    offPeakOffer.startsAt === undefined || action !== 'send'
      ? []
      : [
          {
            icon: 'watch',
            label: t('offPeak.send', { time: offPeakOffer.startsAt }),
            hint: t('offPeak.sendHint'),
            isDisabled: isEmpty,
            select: () => void sendDraft({ whileRunning: 'queue', implicitReferences, offPeak: true }),
          },
        ],
  );
  const sendMenuItems: readonly SendMenuItem[] = $derived([...offPeakItems, ...listWorktreeItems()]);

  $effect(syncDraftWithOpenChat);

  // An error in a settings file has its own banner, which closes when the file is repaired.
  $effect(() => {
    if (failure && isEqual(failure, view.settingsProblems[0]?.failure)) setComposerFailure(undefined);
  });

  $effect(() => {
    void view.revisions.activeFile;
    let isLatestRequest = true;
    void sendRequest('getActiveFile', {}).then(
      (reply) => isLatestRequest && (activeFile = reply.ok ? reply.value : undefined),
    );
    return () => (isLatestRequest = false);
  });

  const submitDraft = (shouldQueue: boolean): void =>
    void sendDraft({ whileRunning: shouldQueue || !getOpenChat()?.isBusy ? 'queue' : 'guide', implicitReferences });

  const stopUploadOrTurn = (): void => {
    if (composer.uploadingDraft) void sendRequest('stopUploading', {});
    else if (view.chatId !== null) void unwrapOrShowFailure(sendRequest('stopTurn', { chatId: view.chatId }));
  };

  const handleActionClick = ({ ctrlKey, metaKey, detail }: MouseEvent): void => {
    if (action !== 'stop') submitDraft(ctrlKey || metaKey);
    // The second click of a double click on Send lands on Stop.
    else if (detail < 2) stopUploadOrTurn();
    messageBox.focus();
  };

  const handleRemove = (id: string): void => {
    if (id === activeFile?.id) dismissedFileId = id;
    else removeAttachment(id);
    messageBox.focus();
  };

  const pickFiles = (): void => {
    setComposerFailure(undefined);
    void unwrapOrShowFailure(sendRequest('pickAttachments', { chatId: composer.chatId }));
  };

  const trackModifier = ({ ctrlKey, metaKey }: KeyboardEvent): void => void (isModifierPressed = ctrlKey || metaKey);

  const handleDragOver = (event: DragEvent): void => {
    isDragging = hasDraggedFiles(event);
    if (!isDragging) return;
    event.preventDefault();
    // Otherwise the editor intercepts the drag and opens the file itself.
    event.stopPropagation();
  };
</script>

<!-- Restore Unsent Draft in another window may have taken the draft. -->
<svelte:window
  onfocus={syncDraftWithOpenChat}
  onkeydowncapture={trackModifier}
  onkeyup={trackModifier}
  onblur={() => (isModifierPressed = false)}
/>
<svelte:document
  ondragenter={handleDragOver}
  ondragover={handleDragOver}
  ondragleave={() => (isDragging = false)}
  ondrop={(event) => ((isDragging = false), handleDrop(event))}
/>

<div class="stack composer" aria-busy={composer.isBusy}>
  {#if failure}
    <Banner kind="error" ondismiss={() => setComposerFailure(undefined)}>{translate(failure)}</Banner>
  {/if}
  {#if composer.uploadingDraft}
    {const name = $derived(composer.uploadingDraft.images.map((image) => image.name).join(', '))}
    <p class="row muted small" role="status">
      <Spinner /><span class="ellipsis">{t('image.uploading', { name })}</span>
    </p>
  {/if}
  {#if view.chatId === null && view.isNewChatInWorktree}
    <p class="row muted small" role="status"><Icon name="git-branch" />{t('worktree.selected')}</p>
  {/if}
  <div class={['box', { dragging: isDragging }]}>
    {#if images.length + references.length + implicitReferences.length > 0}
      <div class="stack attached">
        <Thumbnails chatId={composer.chatId} {images} inDraft onremove={handleRemove} />
        <ReferenceChips references={[...implicitReferences, ...references]} onremove={handleRemove} />
      </div>
    {/if}
    <MessageBox bind:this={messageBox} onsubmit={submitDraft} />
    <div class="row tools">
      <Button icon="add" label={t('composer.attach')} onclick={pickFiles} />
      <ModelPickers />
      <span class="grow"></span>
      <SendMenu items={sendMenuItems} onselect={() => messageBox.focus()} />
      <Button
        kind={isEmpty || action === 'stop' ? 'icon' : 'primary'}
        icon={buttonsByAction[action].icon}
        label={t(buttonsByAction[action].label)}
        disabled={action === 'send' && isEmpty}
        onclick={handleActionClick}
        children={action === 'guide' || action === 'queue' ? actionText : undefined}
      />
    </div>
  </div>
  <StatusRow />
</div>

{#snippet actionText()}<span class="action small">{t(buttonsByAction[action].label)}</span>{/snippet}

<style>
  .composer {
    gap: 4px;
  }
  .box {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: 2px;
    padding: 4px 6px 6px;
    border: 1px solid var(--vscode-input-border, var(--border));
    border-radius: 8px;
    color: var(--vscode-input-foreground);
    background: var(--vscode-input-background);
  }
  .box:has(:global(textarea:focus)),
  .dragging {
    border-color: var(--vscode-focusBorder);
  }
  .dragging {
    border-style: dashed;
    background: var(--vscode-list-dropBackground);
  }
  .attached {
    --border: var(--vscode-contrastBorder, color-mix(in srgb, currentColor 22%, transparent));
    gap: 4px;
    max-height: 25vh;
    padding-top: 2px;
    overflow-y: auto;
  }
  .tools {
    gap: 2px;
  }
  .tools > :global(button) {
    flex: none;
  }
  .action {
    white-space: nowrap;
  }
  @media (max-width: 300px) {
    .tools :global(.codicon:has(+ .action)) {
      display: none;
    }
  }
</style>
