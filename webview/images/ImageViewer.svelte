<script lang="ts">
  import { clamp } from 'es-toolkit/math';
  import Button from '../components/Button.svelte';
  import { t } from '../shared/host.svelte';

  type Props = { url: string; name: string; onclose: () => void; onmove: () => void };
  const { url, name, onclose, onmove }: Props = $props();

  const zoomStepFactor = 1.25;
  const maxScale = 16;
  const marginPx = 16;

  let dialog: HTMLDialogElement;
  let naturalWidth = $state(0);
  let naturalHeight = $state(0);
  let viewportWidth = $state(0);
  let viewportHeight = $state(0);
  /** Undefined fits the image to the viewport. */
  let zoom = $state<number>();
  let pan = $state({ x: 0, y: 0 });

  const fitScale = $derived(
    Math.min(1, (viewportWidth - marginPx) / naturalWidth, (viewportHeight - marginPx) / naturalHeight),
  );
  const scale = $derived(zoom ?? (fitScale > 0 ? fitScale : 1));
  const maxPanX = $derived(Math.max(0, (naturalWidth * scale - viewportWidth) / 2));
  const maxPanY = $derived(Math.max(0, (naturalHeight * scale - viewportHeight) / 2));
  const x = $derived(clamp(pan.x, -maxPanX, maxPanX));
  const y = $derived(clamp(pan.y, -maxPanY, maxPanY));
  const percent = $derived(Math.round(scale * 100));

  const zoomBy = (factor: number): void => {
    const nextScale = clamp(scale * factor, fitScale / 4, maxScale);
    pan = { x: (x * nextScale) / scale, y: (y * nextScale) / scale };
    zoom = nextScale;
  };
  const zoomToFit = (): void => void (zoom = undefined);
  const panBy = (deltaX: number, deltaY: number): void => void (pan = { x: x + deltaX, y: y + deltaY });

  const actionsByKey: Record<string, () => void> = {
    '+': () => zoomBy(zoomStepFactor),
    '=': () => zoomBy(zoomStepFactor),
    '-': () => zoomBy(1 / zoomStepFactor),
    '0': zoomToFit,
    Escape: () => dialog.close(),
    ArrowLeft: () => panBy(40, 0),
    ArrowRight: () => panBy(-40, 0),
    ArrowUp: () => panBy(0, 40),
    ArrowDown: () => panBy(0, -40),
  };
  const handleKeydown = (event: KeyboardEvent): void => {
    const action = event.ctrlKey || event.metaKey ? undefined : actionsByKey[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };

  $effect(() => dialog.showModal());
</script>

<dialog bind:this={dialog} aria-label={name} {onclose} onkeydown={handleKeydown}>
  <div class="row bar">
    <span class="ellipsis grow" title={name}>{name}</span>
    <Button icon="zoom-out" label={t('image.zoomOut')} onclick={() => zoomBy(1 / zoomStepFactor)} />
    <Button kind="ghost" label={t('image.fit', { percent })} onclick={zoomToFit}>{percent}%</Button>
    <Button icon="zoom-in" label={t('image.zoomIn')} onclick={() => zoomBy(zoomStepFactor)} />
    <Button icon="link-external" label={t('image.moveToEditor')} onclick={() => (onmove(), dialog.close())} />
    <Button icon="close" label={t('image.close')} onclick={() => dialog.close()} />
  </div>
  <div
    class="viewport"
    role="presentation"
    bind:clientWidth={viewportWidth}
    bind:clientHeight={viewportHeight}
    onclick={({ target, currentTarget }) => target === currentTarget && dialog.close()}
    onwheel={({ deltaY }) => deltaY !== 0 && zoomBy(zoomStepFactor ** -clamp(deltaY / 100, -1, 1))}
  >
    <img
      src={url}
      alt={name}
      draggable="false"
      class={{ pannable: maxPanX + maxPanY > 0 }}
      style:width="{naturalWidth * scale}px"
      style:translate="calc({x}px - 50%) calc({y}px - 50%)"
      bind:naturalWidth
      bind:naturalHeight
      onpointerdown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onpointermove={({ buttons, movementX, movementY }) => buttons === 1 && panBy(movementX, movementY)}
    />
  </div>
</dialog>

<style>
  dialog[open] {
    display: flex;
    flex-direction: column;
    width: 100vw;
    max-width: none;
    height: 100vh;
    max-height: none;
    padding: 0;
    border: 0;
    color: var(--vscode-foreground);
    background: var(--code-surface);
  }
  .bar {
    gap: 2px;
    padding: 4px 6px 4px 12px;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  .bar :global(button) {
    flex: none;
  }
  .viewport {
    position: relative;
    flex: 1;
    overflow: hidden;
  }
  img {
    position: absolute;
    top: 50%;
    left: 50%;
    max-width: none;
    max-height: none;
    user-select: none;
    touch-action: none;
  }
  .pannable {
    cursor: grab;
  }
</style>
