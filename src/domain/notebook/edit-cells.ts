import { applyEdits, parseTree, type Edit, type Node } from 'jsonc-parser';
import { normalizeLineEndings } from '../patch/lines';
import type { Notebook } from './notebook';

// Every edit is a splice of the JSON text. Serializing the parsed notebook would reformat the other cells, and round
// the numbers in their outputs.

type NewCell = Readonly<{ type: 'code' | 'markdown'; source: string; id: string }>;

type CellNodes = Readonly<{ arrayNode: Node; cellNodes: readonly Node[] }>;

/** Of duplicate keys, `JSON.parse` keeps the last. */
const findPropertyValue = (node: Node | undefined, name: string): Node | undefined =>
  node?.children?.findLast((property) => property.children?.[0]?.value === name)?.children?.[1];

const parseCellNodes = ({ text }: Notebook): CellNodes => {
  const arrayNode = findPropertyValue(parseTree(text), 'cells');
  if (!arrayNode) throw new Error('notebook.text has no cells property.');
  return { arrayNode, cellNodes: arrayNode.children ?? [] };
};

const getEndOffset = ({ offset, length }: Node): number => offset + length;

/** The line break and indentation before a value at `depth`. Empty for JSON on one line. */
const getLinePrefix = (text: string, depth: number): string => {
  const [, lineBreak = '', indent = ''] = /^\s*\{(\r?\n)([ \t]*)/.exec(text) ?? [];
  return lineBreak + indent.repeat(depth);
};

const serializeValue = (text: string, value: unknown, depth: number): string =>
  JSON.stringify(value, undefined, '\t').replace(/\n(\t*)/g, (_, tabs: string) =>
    getLinePrefix(text, depth + tabs.length),
  );

const splitSource = (source: string): string[] => normalizeLineEndings(source).match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Keeps each cell's id, metadata and outputs. Returns the new JSON text. */
export const setCellSources = (notebook: Notebook, sourcesByIndex: ReadonlyMap<number, string>): string => {
  const { text } = notebook;
  const edits = parseCellNodes(notebook).cellNodes.flatMap((cellNode, index): Edit[] => {
    const source = sourcesByIndex.get(index);
    if (source === undefined) return [];
    const content = serializeValue(text, splitSource(source), 3);
    const sourceNode = findPropertyValue(cellNode, 'source');
    return sourceNode
      ? [{ offset: sourceNode.offset, length: sourceNode.length, content }]
      : [{ offset: cellNode.offset + 1, length: 0, content: `${getLinePrefix(text, 3)}"source": ${content},` }];
  });
  return applyEdits(text, edits);
};

/** `index` can be the cell count, to append. */
export const insertCell = (notebook: Notebook, index: number, { type, source, id }: NewCell): string => {
  const { text, hasCellIds } = notebook;
  const { arrayNode, cellNodes } = parseCellNodes(notebook);
  // The keys are sorted, as Jupyter writes them.
  const cell = {
    cell_type: type,
    execution_count: type === 'code' ? null : undefined,
    id: hasCellIds ? id : undefined,
    metadata: {},
    outputs: type === 'code' ? [] : undefined,
    source: splitSource(source),
  };
  const content = getLinePrefix(text, 2) + serializeValue(text, cell, 2);
  const previousNode = cellNodes[index - 1];
  if (previousNode)
    return applyEdits(text, [{ offset: getEndOffset(previousNode), length: 0, content: `,${content}` }]);
  const suffix = cellNodes.length > 0 ? ',' : getLinePrefix(text, 1);
  return applyEdits(text, [{ offset: arrayNode.offset + 1, length: 0, content: content + suffix }]);
};

export const deleteCell = (notebook: Notebook, index: number): string => {
  const { arrayNode, cellNodes } = parseCellNodes(notebook);
  const [previousNode, cellNode, nextNode] = [cellNodes[index - 1], cellNodes[index], cellNodes[index + 1]];
  if (!cellNode) throw new Error(`index ${index} is not below the cell count ${cellNodes.length}.`);
  const removeRange = (start: number, end: number): string => notebook.text.slice(0, start) + notebook.text.slice(end);
  if (previousNode) return removeRange(getEndOffset(previousNode), getEndOffset(cellNode));
  return nextNode
    ? removeRange(cellNode.offset, nextNode.offset)
    : removeRange(arrayNode.offset + 1, getEndOffset(arrayNode) - 1);
};
