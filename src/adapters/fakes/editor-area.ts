import { okAsync } from 'neverthrow';
import type { ActiveFile, EditorArea } from '../../ports/editor-area';

type FakeEditorArea = EditorArea &
  Readonly<{
    setActiveFile(file: ActiveFile | undefined): void;
    visibleImages: ReadonlyMap<string, Uint8Array>;
  }>;

export const createFakeEditorArea = (): FakeEditorArea => {
  let activeFile: ActiveFile | undefined;
  const listeners: (() => void)[] = [];
  const visibleImages = new Map<string, Uint8Array>();
  return {
    visibleImages,
    getActiveFile: () => activeFile,
    onActiveFileChange: (listener) => void listeners.push(listener),
    showImage: (fileName, bytes) => okAsync(void visibleImages.set(fileName, bytes)),
    setActiveFile(file) {
      activeFile = file;
      for (const listener of listeners) listener();
    },
  };
};
