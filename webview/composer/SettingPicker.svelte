<script lang="ts" generics="Value extends string">
  import type { Input } from '../../src/application/sidebar';
  import Select from '../components/Select.svelte';
  import { sendRequest } from '../shared/host.svelte';
  import { unwrapOrShowFailure } from './failure.svelte';

  type Props = {
    label: string;
    value: Value;
    options: readonly Readonly<{ value: Value; label: string }>[];
    buildPatch: (value: Value) => Input<'updateSettings'>['patch'];
  };
  const { label, value, options, buildPatch }: Props = $props();

  // A writable copy of `value`, so that the picker can be reset after a rejected update.
  let displayedValue = $derived(value);
  const saveSelection = async (selectedValue: Value): Promise<void> => {
    await unwrapOrShowFailure(sendRequest('updateSettings', { patch: buildPatch(selectedValue) }));
    displayedValue = value;
  };
</script>

<Select compact {label} {options} bind:value={displayedValue} onchange={saveSelection} />
