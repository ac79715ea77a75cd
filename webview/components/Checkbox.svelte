<script lang="ts">
  type Props = {
    label: string;
    hint?: string;
    /** `switch` tells a screen reader that the change applies at once. */
    role?: 'switch';
    disabled?: boolean;
    checked?: boolean;
    onchange?: (checked: boolean) => void;
  };
  let { label, hint, role, disabled, checked = $bindable(), onchange }: Props = $props();
  const id = $props.id();
</script>

<div>
  <input
    {id}
    type="checkbox"
    {role}
    {disabled}
    aria-describedby={hint ? `${id}-hint` : undefined}
    bind:checked
    onchange={(event) => onchange?.(event.currentTarget.checked)}
  />
  <label for={id}>{label}</label>
  {#if hint}<p id="{id}-hint" class="muted small">{hint}</p>{/if}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: auto 1fr;
    column-gap: 8px;
  }
  input {
    width: 18px;
    height: 18px;
    margin: 1px 0;
    border: 1px solid var(--vscode-checkbox-border);
    border-radius: 3px;
    color: var(--vscode-checkbox-foreground);
    background: var(--vscode-checkbox-background);
    appearance: none;
    cursor: pointer;
  }
  input:checked::before {
    content: '\eab2';
    font: 16px / 1 codicon;
  }
  input:disabled,
  input:disabled + label {
    opacity: 0.5;
  }
  p {
    grid-column: 2;
  }
</style>
