<script lang="ts">
  import { findHostPreset } from '../../src/domain/settings/hosts';
  import { findDeepSeekModel, flashModel, proModel } from '../../src/domain/settings/models';
  import { t, view } from '../shared/host.svelte';
  import SettingPicker from './SettingPicker.svelte';

  const builtInModelOptions = [
    { value: flashModel, label: 'Flash' },
    { value: proModel, label: 'Pro' },
  ];
  const { baseUrl, model, thinkingMode, reasoningEffort } = $derived(view.settings);

  const modelOptions = $derived.by(() => {
    const preset = findHostPreset(baseUrl);
    // A relay, which has no public preset, is assumed to have DeepSeek's ids if `model` is one of them.
    const hasBuiltInModels = preset?.defaultModel ? preset.defaultModel === flashModel : findDeepSeekModel(model);
    const options = hasBuiltInModels ? builtInModelOptions : [];
    return options.some(({ value }) => value === model) ? options : [...options, { value: model, label: model }];
  });
</script>

<div>
  <SettingPicker
    label={t('composer.model')}
    value={model}
    options={modelOptions}
    buildPatch={(selectedValue) => ({ model: selectedValue })}
  />
</div>
<SettingPicker
  label={t('composer.reasoning')}
  value={thinkingMode ? reasoningEffort : 'off'}
  options={
    [
      { value: 'off', label: t('composer.reasoningOff') },
      { value: 'low', label: t('composer.reasoningLow') },
      { value: 'high', label: t('composer.reasoningHigh') },
      { value: 'max', label: t('composer.reasoningMax') },
    ] as const
  }
  buildPatch={(selectedValue) =>
    selectedValue === 'off' ? { thinkingMode: false } : { thinkingMode: true, reasoningEffort: selectedValue }
  }
/>

<style>
  /* A long model id takes only the free width, so that it does not truncate the reasoning picker. */
  div {
    flex: 1000 1 4em;
    min-width: 0;
    max-width: max-content;
  }
</style>
