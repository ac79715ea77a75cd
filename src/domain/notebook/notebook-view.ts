import stripAnsi from 'strip-ansi';
import { splitLines } from '../patch/lines';
import { hasNotebookExtension } from '../text/file-types';
import { truncateMiddle } from '../text/truncate';
import { parseNotebook, type Notebook } from './notebook';

/** `cellLineIndexes` has the index in `lines` of each cell's heading. */
type NotebookView = Readonly<{ lines: readonly string[]; cellLineIndexes: readonly number[] }>;

/** For all the outputs of one cell. */
const maxOutputLength = 2000;

const joinText = (value: unknown, separator = ''): string =>
  [value]
    .flat()
    .filter((item) => typeof item === 'string')
    .join(separator);

const formatOutput = (output: unknown): string => {
  const { text, traceback, ename, evalue, data } = Object(output) as Record<string, unknown>;
  if (text !== undefined) return joinText(text);
  if (ename !== undefined) return joinText(traceback, '\n') || `${joinText(ename)}: ${joinText(evalue)}`;
  const { 'text/plain': plainText, ...richData } = Object(data) as Record<string, unknown>;
  const richTypes = Object.keys(richData);
  return [joinText(plainText), richTypes.length > 0 && `[${richTypes.join(', ')} not shown]`]
    .filter(Boolean)
    .join('\n');
};

/** Each cell under a numbered heading, followed by the bounded text of its outputs. */
export const buildNotebookView = ({ cells }: Notebook): NotebookView => {
  const cellLineIndexes: number[] = [];
  let lineCount = 0;
  const lines = cells.flatMap(({ cell_type: type, source, outputs }, index) => {
    const outputText = stripAnsi(
      truncateMiddle(outputs.map((output) => formatOutput(output).trimEnd()).join('\n'), maxOutputLength),
    );
    const outputLines = outputText ? [`[Output of cell ${index + 1}]`].concat(splitLines(outputText)) : [];
    const cellLines = [`[Cell ${index + 1}: ${type}]`].concat(splitLines(source), outputLines);
    cellLineIndexes.push(lineCount);
    lineCount += cellLines.length;
    return cellLines;
  });
  return { lines, cellLineIndexes };
};

/** The view of a notebook, or `text` itself for any other file. */
export const renderIfNotebook = (path: string, text: string): string => {
  const notebook = hasNotebookExtension(path) ? parseNotebook(text) : undefined;
  return notebook ? buildNotebookView(notebook).lines.join('\n') : text;
};
