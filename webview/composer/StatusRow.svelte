<script lang="ts">
  import SuggestButton from './SuggestButton.svelte';
  import Button from '../components/Button.svelte';
  import { sendRequest, t, view } from '../shared/host.svelte';
  import PermissionModePicker from '../permissions/PermissionModePicker.svelte';
  import SandboxIndicator from '../permissions/SandboxIndicator.svelte';
  import ContextIndicator from '../usage/ContextIndicator.svelte';
  import UsagePopover from '../usage/UsagePopover.svelte';
  import { unwrapOrShowFailure } from './failure.svelte';
</script>

<div class="row wrap">
  <Button
    kind="ghost"
    icon="checklist"
    label={t('composer.planMode')}
    title={t('composer.planModeHint')}
    aria-pressed={view.planMode}
    onclick={() => unwrapOrShowFailure(sendRequest('setPlanMode', { chatId: view.chatId, on: !view.planMode }))}
  >
    <span class="plan">{t('composer.plan')}</span>
  </Button>
  <PermissionModePicker
    compact
    label={t('composer.permissions')}
    labels={{
      default: t('composer.modeDefault'),
      'auto-approve': t('composer.modeAuto'),
      'full-access': t('composer.modeFull'),
    }}
    saveMode={(permissionMode) => unwrapOrShowFailure(sendRequest('updateSettings', { patch: { permissionMode } }))}
  />
  {#if view.settings.permissionMode === 'auto-approve'}<SandboxIndicator />{/if}
  <UsagePopover />
  <div class="row end"><SuggestButton /><ContextIndicator /></div>
</div>

<style>
  div {
    gap: 0 2px;
  }
  .end {
    margin-inline-start: auto;
  }
  @media (max-width: 330px) {
    .plan {
      display: none;
    }
  }
</style>
