import { randomUUID } from 'node:crypto';
import { imageSize } from 'image-size';
import { assertRequest, listMessageImages, rejectRequest, type Message, type Part } from './wire.ts';

const bytesPerMebibyte = 1024 * 1024;

type ImageInfo = { bytes: number; width: number; height: number };
type StoredFile = ImageInfo & { id: string; filename: string; created_at: number; expires_at?: number };

const parseImageInfo = (bytes: Uint8Array): ImageInfo => {
  try {
    const { type = '', width, height } = imageSize(bytes);
    if (['jpg', 'png', 'gif', 'webp'].includes(type)) return { bytes: bytes.length, width, height };
  } catch {
    // An unreadable image is rejected below, like an unsupported format.
  }
  return rejectRequest('Unsupported image: the content must be JPEG, PNG, GIF or WebP');
};

const countImageTokens = ({ width, height }: ImageInfo) =>
  Math.min(1024, Math.max(184, Math.ceil(height / 42) * (Math.ceil(width / 42) + 1) + 2));

const parseInlineImage = (url: string): ImageInfo => {
  const base64 = /^data:[^,]*;base64,/.exec(url);
  assertRequest(base64 || (/^https?:/.test(url) && url.length <= 8192), 'Invalid image URL');
  const imageInfo = base64
    ? parseImageInfo(Buffer.from(url.slice(base64[0].length), 'base64'))
    : { bytes: 0, width: 544, height: 544 };
  assertRequest(imageInfo.bytes <= 32 * bytesPerMebibyte, 'An inline image may be at most 32 MiB');
  return imageInfo;
};

const checkPart = (part: Part, message: Message, index: number) => {
  assertRequest(message.role !== 'assistant', 'Image in assistant message is not supported');
  if (part.type !== 'file') return;
  const fieldPath = `.messages[${index}]: file`;
  assertRequest(part.file_id ?? part.file_data, `${fieldPath} must have a file_id or file_data`);
  assertRequest(!(part.file_id && part.file_data), `${fieldPath} cannot have both file_id and file_data`);
  assertRequest(!(part.file_id && part.filename), `${fieldPath} cannot have filename when file_id is present`);
};

const toFileObject = ({ id, bytes, created_at, filename, expires_at }: StoredFile) => ({
  id,
  object: 'file',
  bytes,
  created_at,
  filename,
  purpose: 'user_data',
  expires_at,
});

export const createFileStore = (getTime: () => number) => {
  const filesById = new Map<string, StoredFile>();
  const getLiveFiles = () => {
    for (const { id, expires_at = Infinity } of filesById.values())
      if (expires_at * 1000 <= getTime()) filesById.delete(id);
    return filesById;
  };

  return {
    getLiveFiles,

    async upload(form: FormData) {
      const file = form.get('file');
      if (!(file instanceof File)) rejectRequest("'file' is required");
      assertRequest(form.get('purpose') === 'user_data', "'purpose' must be user_data");
      assertRequest(file.size <= 64 * bytesPerMebibyte, 'The file is larger than 64 MiB', 413);
      assertRequest(Buffer.byteLength(file.name) <= 512, 'The filename is longer than 512 bytes');
      const [anchor, seconds] = [form.get('expires_after[anchor]'), form.get('expires_after[seconds]')];
      const hasExpiry = anchor !== null || seconds !== null;
      assertRequest(
        !hasExpiry || (anchor === 'created_at' && Number(seconds) >= 3600 && Number(seconds) <= 2_592_000),
        "'expires_after' needs the anchor created_at and 3600 to 2592000 seconds",
      );
      const created_at = Math.floor(getTime() / 1000);
      const entry = {
        ...parseImageInfo(new Uint8Array(await file.arrayBuffer())),
        id: `file-api-${randomUUID()}`,
        filename: file.name,
        created_at,
        expires_at: hasExpiry ? created_at + Number(seconds) : undefined,
      };
      filesById.set(entry.id, entry);
      return toFileObject(entry);
    },

    list(query: URLSearchParams) {
      const limit = Number(query.get('limit') ?? 1000);
      assertRequest(limit >= 1 && limit <= 1000, "'limit' must be between 1 and 1000");
      const fileObjects = [...getLiveFiles().values()].map(toFileObject);
      if (query.get('order') === 'desc') fileObjects.reverse();
      const rest = fileObjects.slice(fileObjects.findIndex(({ id }) => id === query.get('after')) + 1);
      const data = rest.slice(0, limit);
      return { object: 'list', data, first_id: data[0]?.id, last_id: data.at(-1)?.id, has_more: rest.length > limit };
    },

    /** Undefined for an unknown id. */
    getOrDeleteFile(method: string, id: string) {
      const file = getLiveFiles().get(id);
      if (!file || method !== 'DELETE') return file && toFileObject(file);
      return { id, object: 'file', deleted: filesById.delete(id) };
    },

    /** Checks a chat request's images, and returns the tokens that they add to each message. */
    countMessageImageTokens(messages: Message[]): number[] {
      const parts = messages.map(listMessageImages);
      parts.forEach((messageItems, index) => messageItems.forEach((part) => checkPart(part, messages[index]!, index)));
      const liveFiles = getLiveFiles();
      const ids = parts.flat().flatMap((part) => part.file_id ?? []);
      const unknownIds = ids.filter((id) => !liveFiles.has(id));
      assertRequest(
        unknownIds.length === 0,
        `.messages: the following file_ids do not exist or are not created under your account: ${unknownIds.join(', ')}`,
      );
      const imagesByMessage = parts.map((messageItems) =>
        messageItems.map(
          (part) => liveFiles.get(part.file_id ?? '') ?? parseInlineImage(part.file_data ?? part.image_url?.url ?? ''),
        ),
      );
      const images = imagesByMessage.flat();
      const [maxSidePixels, maxTotalMebibytes] = [images.length >= 15 ? 4096 : 8192, ids.length > 0 ? 200 : 64];
      assertRequest(images.length <= 600, 'A request may hold at most 600 images');
      assertRequest(
        images.every(({ width, height }) => Math.max(width, height) <= maxSidePixels),
        `An image side may be at most ${maxSidePixels} pixels`,
      );
      assertRequest(
        images.reduce((sum, { bytes }) => sum + bytes, 0) <= maxTotalMebibytes * bytesPerMebibyte,
        `Images may total at most ${maxTotalMebibytes} MiB`,
      );
      return imagesByMessage.map((messageItems) =>
        messageItems.reduce((sum, imageInfo) => sum + countImageTokens(imageInfo), 0),
      );
    },
  };
};
