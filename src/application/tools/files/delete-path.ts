import { isEqual } from 'es-toolkit';
import { err, ok, safeTry } from 'neverthrow';
import { z } from 'zod';
import type { Files } from '../../../ports/files';
import type { Translator } from '../../shared/translator';
import { defineTool, type PlannedToolCall } from '../../turns/tool';
import {
  createPathFailure,
  pathArgument,
  readRemovableStat,
  resolvePath,
  useDisplayPathInFailure,
  verifyRealPathsUnchanged,
} from './resolve-paths';

type Dependencies = Readonly<{ files: Files; translator: Translator }>;

export const deletePathTool = defineTool({
  name: 'delete_path',
  description: 'Move a file or folder to the trash.',
  effect: 'write',
  args: z.object({
    path: pathArgument,
    recursive: z.boolean().optional().describe('Needed for a folder'),
    permanent: z.boolean().optional().describe('Skip the trash'),
  }),
  plan: ({ files, translator }: Dependencies, { path, recursive, permanent }, context) =>
    safeTry(async function* () {
      const entry = yield* resolvePath({ files }, context, path, { preservesFinalLink: true });
      const stat = yield* readRemovableStat({ files }, context, entry);
      const isDirectory = stat.type === 'directory' && !stat.isSymbolicLink;
      if (isDirectory && !recursive) return err(createPathFailure('files.needsRecursive', entry));
      const displayPath = isDirectory ? `${entry.label}/` : entry.label;
      // Computed during planning, so that a single confirmation shows whether the deletion is permanent.
      const isPermanent = permanent || !files.hasTrash;
      const deletedText = permanent
        ? `Deleted ${displayPath}.`
        : `Deleted ${displayPath} permanently: this host has no trash.`;
      return ok<PlannedToolCall>({
        target: isPermanent
          ? translator.translate({ kind: 'files.forGood', params: { path: displayPath } })
          : displayPath,
        touches: [{ place: entry, access: 'delete' }],
        run: () =>
          verifyRealPathsUnchanged({ files }, context, [entry], { preservesFinalLink: true })
            .andThen(() => files.readStat(entry.path))
            .andThen((currentStat) =>
              isEqual(currentStat, stat) ? ok() : err(createPathFailure('files.changed', entry)),
            )
            .andThen(() => files.removePath(entry.path, isPermanent ? 'permanent' : 'trash'))
            .map(() => ({ result: isPermanent ? deletedText : `Moved ${displayPath} to the trash.` }))
            .mapErr(useDisplayPathInFailure(entry)),
      });
    }),
});
