import { messageLimits } from '../../src/domain/draft/draft';
import { sendRequest } from '../shared/host.svelte';
import { composer, trackAttachment } from './draft.svelte';
import { setComposerFailure, unwrapOrShowFailure } from './failure.svelte';

const attachFiles = async (files: readonly File[], source: 'clipboard' | 'drop'): Promise<void> => {
  const { chatId } = composer;
  const maxFileBytes = source === 'clipboard' ? messageLimits.maxPastedBytes : messageLimits.maxPickedBytes;
  for (const file of files) {
    const { name } = file;
    // Checked in the webview too, so that an oversized file is never read into memory.
    if (file.size > maxFileBytes) {
      setComposerFailure({ kind: 'composer.tooLarge', params: { name, limit: maxFileBytes / 2 ** 20 } });
      continue;
    }
    const buffer = await file
      .arrayBuffer()
      .catch(() => setComposerFailure({ kind: 'composer.unreadableDrop', params: { name } }));
    if (buffer)
      await unwrapOrShowFailure(sendRequest('attachBytes', { chatId, name, source, bytes: new Uint8Array(buffer) }));
  }
};

export const handlePaste = (event: ClipboardEvent): void => {
  const files = [...(event.clipboardData?.files ?? [])];
  // Office programs put an image of the copied text on the clipboard along with the text.
  const isRichText = ['text/plain', 'text/html'].every((type) => event.clipboardData?.types.includes(type));
  if (files.length === 0 || isRichText) return;
  event.preventDefault();
  setComposerFailure(undefined);
  trackAttachment(attachFiles(files, 'clipboard'));
};

// VS Code's MIME type lists every dragged item; `text/uri-list` has only the first.
const uriListMimeTypes = ['application/vnd.code.uri-list', 'text/uri-list'];

export const hasDraggedFiles = ({ dataTransfer }: DragEvent): boolean =>
  ['Files', ...uriListMimeTypes].some((type) => dataTransfer?.types.includes(type));

export const handleDrop = (event: DragEvent): void => {
  const uriList = uriListMimeTypes.map((type) => event.dataTransfer?.getData(type)).find(Boolean) ?? '';
  const uris = uriList.split(/\r?\n/).filter((uri) => /^(file|vscode-remote):/.test(uri));
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length + uris.length === 0) return;
  event.preventDefault();
  setComposerFailure(undefined);
  if (files.length > 0) trackAttachment(attachFiles(files, 'drop'));
  else trackAttachment(unwrapOrShowFailure(sendRequest('attachUris', { chatId: composer.chatId, uris })));
};
