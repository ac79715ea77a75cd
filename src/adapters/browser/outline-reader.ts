import { sum } from 'es-toolkit';
import { raceWithAbort } from '../../domain/abort';
import { maxOutlineLength } from '../../domain/web/outline';
import type { Frame } from './frames';
import type { Page } from './page';
import { ActionRefusedError, callPageScript, describeElementNode } from './page-script';

export type Outline = Readonly<{ lines: readonly string[]; title: string; isTruncated: boolean; isAnimating: boolean }>;

type OutlineScope = Readonly<{ ref?: string; filter?: string }>;

type OutlineReader = Readonly<{
  /** Reads the current tab, with the content of each frame below its `iframe` line. */
  readOutline(scope?: OutlineScope): Promise<Outline>;
  /** Refuses a `ref` that no outline of the current tab has had, or whose frame is gone. */
  findFrame(ref: string): Frame;
}>;

const maxFrameCount = 20;
const maxRememberedRefCount = 20_000;
/** A frame in another process can hang while its parent responds. */
const frameTimeoutMs = 5000;
/** New refs of a frame that timed out may still be assigned, so this many numbers are skipped. */
const maxRefsPerOutline = maxOutlineLength / 10;

const getRootFrame = (frame: Frame): Frame => (frame.owner ? getRootFrame(frame.owner.frame) : frame);

export const createOutlineReader = (page: Page): OutlineReader => {
  const framesByRef = new Map<string, Frame>();
  const unresponsiveFrameIds = new Set<string>();
  let refCount = 0;

  page.on('Page.frameDetached', ({ frameId }) => {
    for (const [ref, { id }] of framesByRef) if (id === frameId) framesByRef.delete(ref);
  });

  const findFrame = (ref: string): Frame => {
    const frame = framesByRef.get(ref);
    const isAttached = frame && page.findSession(frame.session.id) === frame.session;
    if (!isAttached || getRootFrame(frame).id !== page.getTab().id)
      throw new ActionRefusedError('browser.staleRef', { ref });
    return frame;
  };

  const readOutline = async ({ ref: rootRef, filter }: OutlineScope = {}): Promise<Outline> => {
    const tab = page.getTab();
    const rootFrame = rootRef ? findFrame(rootRef) : { id: tab.id, session: tab };
    if (framesByRef.size > maxRememberedRefCount) framesByRef.clear();
    let [remainingLength, frameCount, isTruncated, isAnimating] = [maxOutlineLength, 0, false, false];

    const buildFrameOutline = (frame: Frame, ref?: string) =>
      callPageScript(frame, 'buildOutline', { ref, filter, maxLength: remainingLength, refCount });

    const readChildFrame = async (parent: Frame, ref: string): Promise<string[]> => {
      const { frameId: id } = await describeElementNode(parent, ref);
      if (!id) return [];
      const frame = { id, session: page.findSession(id) ?? parent.session, owner: { frame: parent, ref } };
      if (unresponsiveFrameIds.has(id)) return ['(not responding)'];
      unresponsiveFrameIds.add(id);
      const pendingOutline = buildFrameOutline(frame).finally(() => unresponsiveFrameIds.delete(id));
      const outline = await raceWithAbort(pendingOutline, AbortSignal.timeout(frameTimeoutMs));
      if (outline) return insertChildFrames(frame, outline);
      refCount += maxRefsPerOutline;
      return ['(not responding)'];
    };

    const insertChildFrames = async (
      frame: Frame,
      outline: Awaited<ReturnType<typeof buildFrameOutline>>,
    ): Promise<string[]> => {
      refCount = Math.max(refCount, outline.refCount);
      remainingLength -= sum(outline.lines.map(({ text }) => text.length + 1));
      isTruncated ||= outline.isTruncated;
      isAnimating ||= outline.isAnimating;
      const lines: string[] = [];
      for (const { text, ref, isFrame } of outline.lines) {
        if (ref) framesByRef.set(ref, frame);
        const isReadable = isFrame && ref && ++frameCount <= maxFrameCount;
        isTruncated ||= isFrame && !isReadable;
        // A frame can navigate or be removed at any time, which must not fail the rest of the outline.
        const childLines = isReadable ? await readChildFrame(frame, ref).catch(() => []) : [];
        const indent = ' '.repeat(text.search(/\S/) + 1);
        if (!filter || !isFrame || childLines.length > 0) lines.push(text, ...childLines.map((line) => indent + line));
      }
      return lines;
    };

    const outline = await buildFrameOutline(rootFrame, rootRef);
    const lines = await insertChildFrames(rootFrame, outline);
    if (outline.scrollPosition && !rootRef && !filter) lines.push(`(scrolled ${outline.scrollPosition} px)`);
    return { lines, title: outline.title, isTruncated, isAnimating };
  };

  return { readOutline, findFrame };
};
