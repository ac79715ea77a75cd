import { omit, pickBy } from 'es-toolkit';
import { z } from 'zod';
import { describeError } from '../../domain/failure';
import type { LearnedLimits, ModelAddress } from '../../domain/settings/model-capabilities';
import type { Clock } from '../../ports/clock';
import type { Log } from '../../ports/log';
import type { Preferences } from '../../ports/preferences';

const preferenceKey = 'learnedModelLimits';

/** A host never reports that it has raised a limit, so an entry expires. */
const entryLifetimeMs = 30 * 24 * 60 * 60 * 1000;

const entrySchema = z.object({
  expiresAt: z.number(),
  /** The `contextWindow` setting when `limits.contextTokens` was recorded. */
  contextWindow: z.number().optional(),
  limits: z
    .object({
      supportsImages: z.boolean(),
      contextTokens: z.int().positive(),
      maxOutputTokens: z.int().positive(),
      unsupportedThinkingLevels: z.array(z.enum(['off', 'low', 'high', 'max'])).readonly(),
      reasoningField: z.enum(['reasoning_content', 'reasoning', 'none']),
      supportsJsonMode: z.boolean(),
      isFlashUnavailable: z.boolean(),
    })
    .partial(),
});
const entriesSchema = z.record(z.string(), entrySchema).catch({});

type Entry = z.infer<typeof entrySchema>;

export type ModelSelection = ModelAddress & Readonly<{ contextWindow?: number }>;

type LearnedLimitStore = Readonly<{
  /** Omits a `contextTokens` that was recorded under another `contextWindow`, so that editing the setting overrides it. */
  getLimits(selection: ModelSelection): LearnedLimits;
  addLimits(selection: ModelSelection, limits: LearnedLimits): void;
  removeLimits(address: ModelAddress): void;
}>;

export type LearnedLimitDependencies = Readonly<{ preferences: Preferences; clock: Clock; log: Log }>;

const getEntryKey = ({ baseUrl, model }: ModelAddress): string => `${baseUrl} ${model}`;

export const createLearnedLimitStore = ({ preferences, clock, log }: LearnedLimitDependencies): LearnedLimitStore => {
  /** This window's changes, which must apply even if saving them fails. */
  const changedEntries = new Map<string, Entry | undefined>();

  const isCurrent = (entry: Entry | undefined): entry is Entry => (entry?.expiresAt ?? 0) > clock.getTime();
  const readEntries = (): Record<string, Entry> => entriesSchema.parse(preferences.get(preferenceKey) ?? {});

  const findEntry = (address: ModelAddress): Entry | undefined => {
    const key = getEntryKey(address);
    const entry = changedEntries.has(key) ? changedEntries.get(key) : readEntries()[key];
    return isCurrent(entry) ? entry : undefined;
  };

  const saveEntry = (address: ModelAddress, entry: Entry | undefined): void => {
    changedEntries.set(getEntryKey(address), entry);
    preferences
      .set(preferenceKey, pickBy({ ...readEntries(), [getEntryKey(address)]: entry }, isCurrent))
      .catch((error: unknown) => log('error', `Saving ${preferenceKey} failed: ${describeError(error)}`));
  };

  return {
    getLimits(selection) {
      const { limits = {}, contextWindow } = findEntry(selection) ?? {};
      return contextWindow === selection.contextWindow ? limits : omit(limits, ['contextTokens']);
    },
    addLimits(selection, limits) {
      const entry = findEntry(selection);
      saveEntry(selection, {
        expiresAt: clock.getTime() + entryLifetimeMs,
        contextWindow: limits.contextTokens ? selection.contextWindow : entry?.contextWindow,
        limits: { ...entry?.limits, ...limits },
      });
    },
    removeLimits: (address) => saveEntry(address, undefined),
  };
};
