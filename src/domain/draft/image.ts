import { imageSize } from 'image-size';
import { err, ok, Result } from 'neverthrow';
import type { Failure } from '../failure';
import { takeStart } from '../text/truncate';
import { imageTypes, bytesPerMebibyte, messageLimits, type Image, type ImageType } from './draft';

const maxSidePixels = 8192;

type ImageHeader = Readonly<{ mediaType: ImageType; width: number; height: number }>;

const parseHeader = Result.fromThrowable((bytes: Uint8Array): ImageHeader | undefined => {
  const { type, width, height } = imageSize(bytes);
  const mediaType = imageTypes.find((imageType) => imageType === `image/${type === 'jpg' ? 'jpeg' : type}`);
  return mediaType && width > 0 && height > 0 ? { mediaType, width, height } : undefined;
});

/** Undefined unless `bytes` are an image of one of `imageTypes`. */
export const parseImageHeader = (bytes: Uint8Array): ImageHeader | undefined => parseHeader(bytes).unwrapOr(undefined);

/** `name` without path separators, and with the extension of `mediaType` in place of its own. */
export const getImageFileName = ({ name, mediaType }: Pick<Image, 'name' | 'mediaType'>): string =>
  `${takeStart(name.replace(/\.\w+$/, '').replace(/[\\/]/g, '-'), 100)}.${mediaType.slice('image/'.length)}`;

const getMaxImageBytes = (source: Image['source']): number =>
  source === 'clipboard' ? messageLimits.maxPastedBytes : messageLimits.maxPickedBytes;

export const createTooLargeFailure = (name: string, maxBytes: number): Failure => ({
  kind: 'composer.tooLarge',
  params: { name, limit: maxBytes / bytesPerMebibyte },
});

export const validateImage = (
  metadata: Pick<Image, 'id' | 'name' | 'source'>,
  bytes: Uint8Array,
): Result<Image, Failure> => {
  const { name, source } = metadata;
  if (bytes.length > getMaxImageBytes(source)) return err(createTooLargeFailure(name, getMaxImageBytes(source)));
  const header = parseImageHeader(bytes);
  if (!header) return err({ kind: 'image.notAnImage', params: { name } });
  const { width, height } = header;
  if (Math.max(width, height) > maxSidePixels) {
    return err({ kind: 'image.tooManyPixels', params: { name, width, height, limit: maxSidePixels } });
  }
  return ok({ ...metadata, ...header, size: bytes.length });
};

// Inline images grow by a third as base64, and the whole request body may be 48 MiB.
export const maxRequestImageBytes = { uploaded: 200 * bytesPerMebibyte, inline: 32 * bytesPerMebibyte } as const;
const maxRequestImageCount = 600;
const largeRequestLimits = { minImageCount: 15, maxSidePixels: 4096 };

/** The images that fit in one request, preferring the newest. `images` and the result are ordered oldest first. */
export const selectImagesWithinLimits = (images: readonly Image[], maxBytes: number): Image[] => {
  const selectedImages: Image[] = [];
  let totalBytes = 0;
  let selectedSidePixels = 0;
  for (const image of images.toReversed()) {
    const sidePixels = Math.max(selectedSidePixels, image.width ?? 0, image.height ?? 0);
    const allowedSidePixels =
      selectedImages.length + 1 < largeRequestLimits.minImageCount ? maxSidePixels : largeRequestLimits.maxSidePixels;
    if (
      selectedImages.length === maxRequestImageCount ||
      totalBytes + image.size > maxBytes ||
      sidePixels > allowedSidePixels
    )
      continue;
    selectedImages.push(image);
    totalBytes += image.size;
    selectedSidePixels = sidePixels;
  }
  return selectedImages.reverse();
};
