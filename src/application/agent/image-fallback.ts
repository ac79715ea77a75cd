import { uniqBy } from 'es-toolkit';
import { err, errAsync } from 'neverthrow';
import type { ModelMessage } from '../../domain/context/model-message';
import { listEntryImages, type TranscriptEntry } from '../../domain/context/transcript';
import type { Image } from '../../domain/draft/draft';
import type { AsyncResult } from '../../domain/failure';
import type { ModelRequest } from '../../ports/model';
import { listSentImageIds, recordRefusedImages } from '../images/prepare-images';
import type { ModelRegistry } from '../settings/model-registry';
import type { RequestFailure } from '../turns/retry';
import type { ToolDescriptor } from '../turns/tool';
import type { TurnContext } from '../turns/turn-context';
import { buildRequest, type RequestDependencies } from './request';

export type ImageFallbackDependencies = RequestDependencies & Readonly<{ modelRegistry: ModelRegistry }>;

const containsImage = ({ content }: ModelMessage): boolean =>
  typeof content !== 'string' && content.some(({ type }) => type !== 'text');

/** The sets of images to omit, in order: those that no host has accepted yet, then all. */
const listImageSetsToOmit = (entries: readonly TranscriptEntry[]): Image[][] => {
  const images = uniqBy(entries.flatMap(listEntryImages), ({ id }) => id);
  const sentImageIds = new Set(listSentImageIds(entries));
  const imageSets = [images.filter(({ id }) => !sentImageIds.has(id)), images];
  return uniqBy(imageSets, ({ length }) => length).filter(({ length }) => length > 0);
};

/**
 * Builds the request for `entries` and passes it to `sendRequest`. An image stays in the context, so one that the host
 * refuses would fail every later request: the request is sent again with placeholders.
 */
export const sendWithImageFallback = <Value>(
  dependencies: ImageFallbackDependencies,
  turn: TurnContext,
  tools: readonly ToolDescriptor[],
  entries: readonly TranscriptEntry[],
  sendRequest: (request: ModelRequest) => AsyncResult<Value, RequestFailure>,
): AsyncResult<Value, RequestFailure> => {
  /** Images are recorded as refused only if the request succeeds without them. */
  const resendWithoutImages = (
    [omittedImages, ...laterImageSets]: readonly Image[][],
    previousFailure: RequestFailure,
  ): AsyncResult<Value, RequestFailure> =>
    omittedImages && previousFailure.kind === 'api.refused'
      ? buildRequest(dependencies, turn, tools, entries, omittedImages)
          .andThen(sendRequest)
          .andTee(() => recordRefusedImages(turn, omittedImages))
          .orElse((failure) => resendWithoutImages(laterImageSets, failure))
      : errAsync(previousFailure);

  return buildRequest(dependencies, turn, tools, entries).andThen((request) =>
    sendRequest(request).orElse((failure) => {
      if (!request.messages.some(containsImage)) return err(failure);
      if (failure.unsupported !== 'images') return resendWithoutImages(listImageSetsToOmit(entries), failure);
      dependencies.modelRegistry.recordLimits(turn.getSettings(), { supportsImages: false });
      return buildRequest(dependencies, turn, tools, entries).andThen(sendRequest);
    }),
  );
};
