import type { Catalog } from '../language';

export const chat = {
  'chat.dismiss': { en: 'Dismiss', zh: '关闭', es: 'Descartar' },
} satisfies Catalog;
