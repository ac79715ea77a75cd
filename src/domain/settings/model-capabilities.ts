import { omitBy, isUndefined } from 'es-toolkit';
import { capabilityRows, defaultCapabilities, findHostPreset, type ModelCapabilities } from './hosts';
import { findDeepSeekModel, flashModel } from './models';
import type { Settings } from './settings';

export type ModelAddress = Pick<Settings, 'baseUrl' | 'model'>;

/** An entry of a host's model list, with whichever limits the host states. */
export type ListedModel = Readonly<{
  id: string;
  owner?: string;
  limits: Partial<Pick<ModelCapabilities, 'contextTokens' | 'maxOutputTokens' | 'supportsImages'>>;
}>;

/** What a host's refusals have shown about one model. */
export type LearnedLimits = Partial<ModelCapabilities> & Readonly<{ isFlashUnavailable?: boolean }>;

type HostReports = Readonly<{ listedModels?: readonly ListedModel[]; learnedLimits?: LearnedLimits }>;

export type ResolvedCapabilities = ModelCapabilities &
  Readonly<{
    /** The model for safety reviews and other short requests outside the transcript. */
    auxiliaryModel: string;
    /** The model that `analyze_images` asks. Undefined if the chat's model sees images, or the host has no other. */
    visionModel?: string;
  }>;

/** False at DeepSeek, and for its default model at a relay: the table is exact, so no turn waits for the list. */
export const needsModelList = ({ baseUrl, model }: ModelAddress): boolean => {
  const host = findHostPreset(baseUrl);
  return host ? host.id !== 'deepseek' : model !== flashModel;
};

/** In increasing precedence: the table, the host's model list, a non-zero `contextWindow`, and the host's refusals. */
export const resolveModelCapabilities = (
  { baseUrl, model, contextWindow }: ModelAddress & Partial<Pick<Settings, 'contextWindow'>>,
  { listedModels = [], learnedLimits: { isFlashUnavailable, ...learnedLimits } = {} }: HostReports = {},
): ResolvedCapabilities => {
  const listedModel = listedModels.find(({ id }) => id === model);
  const hostId = findHostPreset(baseUrl, listedModel?.owner)?.id ?? 'other';
  const tableValues = capabilityRows
    .filter((row) => (row.hosts?.includes(hostId) ?? true) && (row.model?.test(model) ?? true))
    .map(({ hosts: _hosts, model: _model, ...values }) => values);
  const capabilities = [
    ...tableValues,
    listedModel?.limits ?? {},
    { contextTokens: contextWindow || undefined },
    learnedLimits,
  ].reduce<ModelCapabilities>((merged, values) => ({ ...merged, ...omitBy(values, isUndefined) }), defaultCapabilities);

  const hostHasFlash =
    listedModels.length > 0
      ? listedModels.some(({ id }) => id === flashModel)
      : hostId === 'deepseek' || hostId === 'other';
  const auxiliaryModel = findDeepSeekModel(model) && hostHasFlash && !isFlashUnavailable ? flashModel : model;
  const needsVisionModel = !capabilities.supportsImages && auxiliaryModel !== model;
  return { ...capabilities, auxiliaryModel, visionModel: needsVisionModel ? auxiliaryModel : undefined };
};
