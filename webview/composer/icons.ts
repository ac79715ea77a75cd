import type { Reference } from '../../src/domain/draft/draft';

export const referenceIcons: Record<Reference['kind'], string> = {
  file: 'file',
  directory: 'folder',
  selection: 'selection',
  external: 'file-symlink-file',
  instruction: 'book',
  diff: 'git-compare',
  terminal: 'terminal',
  'active-file': 'eye',
};
