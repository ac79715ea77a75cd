import type { Catalog } from '../language';

export const history = {} satisfies Catalog;
