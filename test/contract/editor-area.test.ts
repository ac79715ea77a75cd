import { createFakeEditorArea } from '../../src/adapters/fakes/editor-area';
import { defineEditorAreaContract } from './suites/editor-area';

defineEditorAreaContract(() => {
  const area = createFakeEditorArea();
  return {
    area,
    async selectSecondLine() {
      area.setActiveFile({ path: '/project/lines.txt', selection: { lines: { start: 2, end: 2 }, text: 'two\n' } });
      return '/project/lines.txt';
    },
    listImageTabs: async () => [...area.visibleImages],
  };
});
