<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<section class="stack">
  <h2>{title}</h2>
  {@render children()}
</section>

<style>
  section {
    gap: 12px;
  }
  section:not(:first-child) {
    margin-top: 16px;
    padding-top: 12px;
    border-top: 1px solid var(--border);
  }
  h2 {
    font-size: 1.15em;
  }
</style>
