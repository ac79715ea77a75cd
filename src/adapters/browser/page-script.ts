import type { Protocol } from 'devtools-protocol';
import { FailureError, type Failure } from '../../domain/failure';
import { evaluateInFrame, type Frame } from './frames';
import elementsSource from './in-page/elements.js?raw';
import outlineSource from './in-page/outline.js?raw';
import type { Rectangle } from './screenshot';

export type Point = Readonly<{ x: number; y: number }>;

type FrameOutline = Readonly<{
  lines: readonly Readonly<{ text: string; ref?: string; isFrame: boolean }>[];
  isTruncated: boolean;
  refCount: number;
  title: string;
  scrollPosition?: string;
  isAnimating: boolean;
}>;

export type ElementLocation = Readonly<{ point: Point; rectangle: Rectangle; cover?: Failure; isAnimating: boolean }>;

/** The functions of the scripts in `in-page`. */
type PageScript = {
  buildOutline(options: Readonly<{ ref?: string; filter?: string; maxLength: number; refCount: number }>): FrameOutline;
  locateElement(ref: string, isClick: boolean): ElementLocation;
  locateFrameContent(frameRef: string, ref: string, point: Point): Readonly<{ offset: Point; cover?: Failure }>;
  focusElement(ref: string): void;
  prepareTyping(ref: string, text: string): boolean;
  selectOption(ref: string, text: string): void;
};

/** The messages with which the scripts refuse an action. They are JavaScript, so the compiler checks only this list. */
const actionFailureKinds: readonly Failure['kind'][] = [
  'browser.staleRef',
  'browser.disabled',
  'browser.covered',
  'browser.notEditable',
  'browser.badValue',
  'browser.useSelect',
  'browser.notSelect',
  'browser.noOption',
];

/** The action was not performed, and the page is still usable. */
export class ActionRefusedError extends FailureError {}

// The key is a symbol, since an element's id defines a global of that name.
const scriptExpression = `(globalThis[Symbol.for('pageScript')] ??= ((pageScript) => {
{${elementsSource}}
{${outlineSource}}
return pageScript;
})({}))`;

export const callPageScript = async <Name extends keyof PageScript>(
  frame: Frame,
  name: Name,
  ...args: Parameters<PageScript[Name]>
): Promise<ReturnType<PageScript[Name]>> => {
  const expression = `try { ({ value: ${scriptExpression}.${name}(...${JSON.stringify(args)}) }) }
catch (error) { if (!${JSON.stringify(actionFailureKinds)}.includes(error.kind)) throw error; ({ actionFailure: error }) }`;
  const { value, actionFailure } = (await evaluateInFrame(frame, expression)).value as {
    value: ReturnType<PageScript[Name]>;
    actionFailure?: Failure;
  };
  if (actionFailure) throw new ActionRefusedError(actionFailure.kind, actionFailure.params);
  return value;
};

export const describeElementNode = async (frame: Frame, ref: string): Promise<Protocol.DOM.Node> => {
  const { objectId = '' } = await evaluateInFrame(
    frame,
    `${scriptExpression}.findElement(${JSON.stringify(ref)})`,
    false,
  );
  const [{ node }] = await Promise.all([
    frame.session.send('DOM.describeNode', { objectId }),
    frame.session.send('Runtime.releaseObject', { objectId }),
  ]);
  return node;
};
