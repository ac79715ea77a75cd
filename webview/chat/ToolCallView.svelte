<script lang="ts">
  import type { Snippet } from 'svelte';
  import { getCallDisplayStatus } from '../../src/domain/turn/call-outcome';
  import { isExecutingCommand, type ToolCall } from '../../src/domain/turn/tool-call';
  import type { Turn } from '../../src/domain/turn/turn';
  import ViewChange from '../changes/ViewChange.svelte';
  import Button from '../components/Button.svelte';
  import Disclosure from '../components/Disclosure.svelte';
  import Icon from '../components/Icon.svelte';
  import Spinner from '../components/Spinner.svelte';
  import { describeCommandExit } from '../evidence/exit-text';
  import { sendRequestOrShowError, getOpenChat, translate, t, getToolDisplayName } from '../shared/host.svelte';
  import Markdown from '../markdown/Markdown.svelte';
  import { formatCallTitle } from './call-title';
  import ToolCallExtras from './ToolCallExtras.svelte';
  import ToolCallPreview from './ToolCallPreview.svelte';
  import { findCallFile, formatJsonFields, getCallTarget } from '../../src/domain/turn/tool-call-display';
  import CommandLine from '../components/CommandLine.svelte';
  import { focusComposer } from '../shared/focus';
  import Note from '../components/Note.svelte';
  import OutputBlock from '../components/OutputBlock.svelte';
  import { escapeInvisibleCharacters } from '../../src/domain/text/invisible-characters';

  type Props = { chatId: string; turnId: string; call: ToolCall; renderSubagentSteps: Snippet<[Turn]> };
  const { chatId, turnId, call, renderSubagentSteps }: Props = $props();
  const target = $derived(escapeInvisibleCharacters(getCallTarget(call).slice(0, 400)));
  const isProse = $derived(['ask_user', 'propose_plan', 'delegate'].includes(call.name));
  const file = $derived(findCallFile(call));
  const iconsByOutcome = {
    pending: { name: 'circle-large-outline', label: 'chat.status.pending' },
    awaiting_confirmation: { name: 'bell-dot', label: 'chat.needsYou' },
    running: { name: 'loading', label: 'chat.status.running' },
    completed: { name: 'check', label: 'chat.status.completed' },
    error: { name: 'error', label: 'chat.status.error' },
    rejected: { name: 'circle-slash', label: 'chat.status.rejected' },
    cancelled: { name: 'stop-circle', label: 'chat.status.cancelled' },
    inconclusive: { name: 'question', label: 'activity.inconclusive' },
  } as const;
  const outcome = $derived(getCallDisplayStatus(call));
  const statusIcon = $derived(iconsByOutcome[outcome]);
  const exitText = $derived(outcome === 'completed' ? '' : describeCommandExit(call));

  const stopCommand = (): void => {
    focusComposer();
    void sendRequestOrShowError('stopCommand', { chatId, callId: call.id });
  };
</script>

<Disclosure>
  {#snippet summary()}
    {#if call.status === 'running'}
      <Spinner label={t(statusIcon.label)} />
    {:else}
      <Icon name={statusIcon.name} label={t(statusIcon.label)} tone={outcome === 'error' ? 'error' : undefined} />
    {/if}
    {#if call.preview?.command}
      <span class="command">
        {getToolDisplayName(call.name)}
        <span class="target muted"><CommandLine line={call.preview.command.line} /></span>
      </span>
    {:else}
      <span class="ellipsis" title={target}>
        {formatCallTitle(call)}
        {#if !call.preview?.title}<span class={['target muted', !isProse && 'mono']}>{target}</span>{/if}
      </span>
    {/if}
  {/snippet}
  <div class="details stack">
    {#if call.request?.type === 'plan'}
      <Markdown text={call.request.markdown} />
    {:else if call.name === 'update_memory' && call.preview?.diff}
      <ToolCallPreview {call} />
    {:else}
      <OutputBlock
        label={t('chat.arguments')}
        text={
          call.status === 'pending'
            ? call.arguments.slice(-2000)
            : escapeInvisibleCharacters(formatJsonFields(call.arguments).replaceAll('\r\n', '\n'))
        }
      />
    {/if}
    {#if call.result && !(file && call.name === 'read_file')}
      <OutputBlock label={t('chat.result')} text={formatJsonFields(call.result)} />
    {/if}
  </div>
</Disclosure>
<div class="details stack">
  {#if call.waiting}<Note icon="watch">{translate(call.waiting)}</Note>{/if}
  {#if call.progress}<OutputBlock text={call.progress} isPinnedToEnd />{/if}
  {#if isExecutingCommand(call) && getOpenChat()?.isBusy}
    <div>
      <Button icon="debug-stop" disabled={call.isStopRequested} onclick={stopCommand}>{t('commands.stop')}</Button>
    </div>
  {/if}
  {#if exitText}<p class="failure muted">{exitText}</p>{/if}
  {#if call.failure}<p class="failure">{translate(call.failure)}</p>{/if}

  {#if file}
    <div>
      <Button kind="link" onclick={() => sendRequestOrShowError('openFile', file)}>{t('chat.openFile')}</Button>
    </div>
  {/if}
  {#if call.changes?.length}
    <div><ViewChange {chatId} {turnId} {call} /></div>
  {/if}
  {#each call.subagents ?? [] as subagent (subagent.id)}
    <Disclosure>
      {#snippet summary()}
        {#if subagent.status === 'running'}<Spinner />{:else}<Icon name={subagent.failure ? 'error' : 'hubot'} />{/if}
        <span class="ellipsis" title={subagent.prompt.text}>{subagent.prompt.text}</span>
      {/snippet}
      <div class="details stack">
        {@render renderSubagentSteps(subagent)}
        {#if subagent.failure}<Note icon="error" tone="error">{translate(subagent.failure)}</Note>{/if}
      </div>
    </Disclosure>
  {/each}
</div>
<ToolCallExtras {chatId} {call} />

<style>
  .details {
    gap: 4px;
    padding-left: 20px;
  }
  .command {
    min-width: 0;
    text-align: start;
  }
  .target {
    margin-left: 3px;
  }
  .failure {
    padding-left: 20px;
    white-space: pre-line;
  }
</style>
