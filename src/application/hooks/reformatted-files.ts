import { buildDiffPreview } from '../../domain/patch/diff-preview';
import { findEditedRange, type ReadVersion } from '../../domain/tools/read-version';
import type { ToolCallOutcome } from '../../domain/turn/tool-call';
import type { Files } from '../../ports/files';
import type { ToolInvocation } from '../turns/tool-call-stage';
import type { SensitivePathReader } from '../workspace/sensitive-paths';

export type ReformatDependencies = Readonly<{ files: Pick<Files, 'readFile'>; sensitivePaths: SensitivePathReader }>;

const maxDiffLength = 3000;

/**
 * Call it before the PostToolUse hooks, and its result after them. That adds to `outcome` how they changed the files
 * that the call wrote, so that the model's version of those files is not stale.
 */
export const watchWrittenFiles = async (
  { files, sensitivePaths }: ReformatDependencies,
  { plannedCall: { touches = [] } }: ToolInvocation,
  outcome: ToolCallOutcome,
): Promise<() => Promise<ToolCallOutcome>> => {
  const readFile = (path: string) => files.readFile(path).unwrapOr(undefined);
  const writtenFiles = await Promise.all(
    touches
      .filter(({ access }) => access === 'write')
      .map(async ({ place }) => ({ place, before: await readFile(place.path) })),
  );
  return async () => {
    const { isSensitivePath } = await sensitivePaths.loadPolicy();
    const resultLines = [outcome.result];
    const addedVersions: ReadVersion[] = [];
    for (const { place, before } of writtenFiles) {
      const after = before && (await readFile(place.path));
      if (!after || after.version === before.version) continue;
      const diff = buildDiffPreview([{ label: place.label, before: before.text, after: after.text }]);
      const isDiffIncluded = diff.length <= maxDiffLength && !isSensitivePath(place);
      resultLines.push(
        `A hook then changed ${place.label}${isDiffIncluded ? `:\n${diff}` : '. Read it before editing.'}`,
      );
      // Text that the user typed meanwhile, or that was stale before the call, must stay unread.
      const isKnown = outcome.readVersions?.some(({ version }) => version === before.version);
      if (!isKnown || after.hasUnsavedChanges) continue;
      const versions = { path: place.realPath, baseVersion: before.version, version: after.version };
      addedVersions.push({ type: 'edit', ...versions, ...findEditedRange(before.text, after.text) });
    }
    const readVersions = outcome.readVersions && [...outcome.readVersions, ...addedVersions];
    return { ...outcome, result: resultLines.join('\n'), readVersions };
  };
};
