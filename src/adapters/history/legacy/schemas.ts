import { clamp } from 'es-toolkit';
import { z } from 'zod';
import { imageTypes, type Image, type Reference, type ImageUpload } from '../../../domain/draft/draft';
import { callStatusSchema } from '../format/tool-call-schemas';
import { LegacyUsage } from './usage';

// The legacy extension's records. Only the fields that are read here are validated, and more leniently than it does.

const stringSchema = z.string();

export const LegacyAttachment = z.looseObject({
  id: stringSchema,
  name: stringSchema,
  fileId: stringSchema,
  mediaType: z.enum(imageTypes),
  size: z.number(),
  source: z.enum(['picker', 'clipboard', 'drop']).catch('picker'),
  uploadedAt: z.number(),
  expiresAt: z.number(),
  apiBaseUrl: stringSchema,
  imageNumber: z.number().optional(),
});
export type LegacyAttachment = z.infer<typeof LegacyAttachment>;

export const convertToImage = ({ id, name, mediaType, size, source }: LegacyAttachment): Image => ({
  id,
  name,
  mediaType,
  size,
  source,
});

export const convertToUpload = ({ fileId, apiBaseUrl, uploadedAt, expiresAt }: LegacyAttachment): ImageUpload => ({
  fileId,
  baseUrl: apiBaseUrl,
  uploadedAt,
  expiresAt,
});

export const LegacyReferencedFile = z.looseObject({
  path: stringSchema,
  name: stringSchema,
  type: stringSchema,
  referenceId: stringSchema.optional(),
  content: stringSchema.optional(),
  language: stringSchema.optional(),
  scope: stringSchema.optional(),
  selection: z.looseObject({ startLine: z.number(), endLine: z.number() }).optional(),
});
export type LegacyReferencedFile = z.infer<typeof LegacyReferencedFile>;

export const convertToReference = (file: LegacyReferencedFile, index: number): Reference => {
  const { path, name, content, language, selection } = file;
  const reference = { id: file.referenceId ?? `reference-${index}`, path, name, language };
  const lines = selection && { start: selection.startLine, end: selection.endLine };
  if (file.scope === 'external-snapshot') return { ...reference, kind: 'external', content, lines };
  if (lines) return { ...reference, kind: 'selection', content, lines };
  // Drop `content`, which may be stale. The file is then read when the message is sent.
  return { ...reference, kind: file.type === 'directory' ? 'directory' : 'file' };
};

export const LegacyTimelineEvent = z.union([
  z.looseObject({ type: z.enum(['reasoning', 'content']), content: stringSchema.optional() }),
  z.looseObject({ type: z.literal('tool-group'), toolCallIds: z.array(stringSchema) }),
]);
export type LegacyTimelineEvent = z.infer<typeof LegacyTimelineEvent>;

export const LegacyToolCall = z.looseObject({
  toolCallId: stringSchema,
  toolName: stringSchema,
  arguments: stringSchema,
  status: callStatusSchema,
  result: stringSchema.optional(),
});
export type LegacyToolCall = z.infer<typeof LegacyToolCall>;

export const minimalMessageSchema = z.object({
  id: stringSchema,
  role: z.enum(['user', 'assistant', 'error', 'tool', 'context']),
  content: stringSchema,
});

export const LegacyMessage = minimalMessageSchema
  .extend({
    createdAt: z.number().optional(),
    generationId: stringSchema.optional(),
    generationStatus: z.enum(['completed', 'cancelled', 'interrupted', 'error']).optional(),
    timeline: z.array(LegacyTimelineEvent).optional(),
    toolCalls: z.array(LegacyToolCall).optional(),
    imageAttachments: z.array(LegacyAttachment).optional(),
    usage: LegacyUsage.optional(),
    contextContent: stringSchema.optional(),
    toolName: stringSchema.optional(),
    /**
     * Added by this extension. A turn's first message has either `turn`, without the texts that the messages hold, or
     * the name of the `file` with the complete turn. `original` marks a message that the legacy extension wrote.
     */
    agent: z
      .looseObject({
        version: z.number(),
        turn: z.unknown().optional(),
        file: stringSchema.optional(),
        original: z.boolean().optional(),
      })
      .optional(),
  })
  .loose();
export type LegacyMessage = z.infer<typeof LegacyMessage>;

export const LegacySummary = z.looseObject({ content: stringSchema, coveredGenerationIds: z.array(stringSchema) });
export type LegacySummary = z.infer<typeof LegacySummary>;

/** The largest timestamp that `Date` accepts. */
const maxTimestampMs = 8.64e15;

export const clampTimestamp = (time: number): number => clamp(Math.round(time) || 0, 0, maxTimestampMs);
