<script lang="ts">
  import type { Image } from '../../src/domain/draft/draft';

  type Props = { chatId: string | null; images: readonly Image[]; inDraft?: boolean; onremove?: (id: string) => void };
  const { chatId, images, inDraft = false, onremove }: Props = $props();
</script>

{#if images.length > 0}
  {#await import('./Thumbnail.svelte') then { default: Thumbnail }}
    <ul class="plain-list row wrap">
      {#each images as image (image.id)}<Thumbnail {chatId} {image} {inDraft} {onremove} />{/each}
    </ul>
  {/await}
{/if}
