import { clamp } from 'es-toolkit';
import type { ViewportSize } from '../../ports/browser';
import type { Session } from './page';

export type Rectangle = ViewportSize & Readonly<{ x: number; y: number }>;

const maxSidePixels = 4096;

export const setViewportSize = (tab: Session, { width, height }: ViewportSize): Promise<void> =>
  tab.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false });

/** A rectangle as `area` is relative to the viewport. `isLoading` stops the tab's load first. */
export const captureScreenshot = async (
  tab: Session,
  area: 'viewport' | 'page' | Rectangle,
  isLoading: boolean,
): Promise<Uint8Array> => {
  // A page that still waits for a style sheet is never painted.
  if (isLoading) await tab.send('Page.stopLoading');
  if (area === 'viewport') return Buffer.from((await tab.send('Page.captureScreenshot')).data, 'base64');

  const { cssContentSize, cssVisualViewport: viewport } = await tab.send('Page.getLayoutMetrics');
  const { x, y, width, height } =
    area === 'page' ? cssContentSize : { ...area, x: area.x + viewport.pageX, y: area.y + viewport.pageY };
  const limitSide = (pixels: number): number => clamp(Math.round(pixels), 1, maxSidePixels);
  const { data } = await tab.send('Page.captureScreenshot', {
    clip: { x, y, width: limitSide(width), height: limitSide(height), scale: 1 },
    // It resizes the viewport for a moment, which closes menus, so it is used only when needed.
    captureBeyondViewport: width > viewport.clientWidth || height > viewport.clientHeight,
  });
  return Buffer.from(data, 'base64');
};
