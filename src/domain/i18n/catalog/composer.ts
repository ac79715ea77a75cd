import type { Catalog } from '../language';

export const composer = {} satisfies Catalog;
