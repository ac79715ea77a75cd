import { err, ok, safeTry } from 'neverthrow';
import { z } from 'zod';
import { defineTool, type PlannedToolCall } from '../../turns/tool';
import {
  createPathFailure,
  hasTrailingSeparator,
  pathArgument,
  readRemovableStat,
  resolveDestination,
  resolvePath,
  useDisplayPathInFailure,
  verifyDestinationAbsent,
  verifyRealPathsUnchanged,
  type FileDependencies,
} from './resolve-paths';

export const movePathTool = defineTool({
  name: 'move_path',
  description: 'Move or rename a file or folder, creating parent folders. It never overwrites, and updates no imports.',
  effect: 'write',
  args: z.object({ path: pathArgument, destination: pathArgument.describe('The whole new path, name included') }),
  plan: (dependencies: FileDependencies, args, context) =>
    safeTry(async function* () {
      const source = yield* resolvePath(dependencies, context, args.path, { preservesFinalLink: true });
      const destination = yield* resolveDestination(dependencies, context, source, args.destination);
      const { type } = yield* readRemovableStat(dependencies, context, source);
      if (type === 'file' && hasTrailingSeparator(args.destination))
        return err(createPathFailure('files.needsName', destination));
      yield* verifyDestinationAbsent(dependencies, source, destination);
      return ok<PlannedToolCall>({
        target: `${source.label} → ${destination.label}`,
        touches: [
          { place: source, access: 'delete' },
          { place: destination, access: 'write' },
        ],
        run: () =>
          verifyRealPathsUnchanged(dependencies, context, [source, destination], { preservesFinalLink: true })
            .andThen(() =>
              dependencies.files.applyChanges([{ type: 'move', path: source.path, destination: destination.path }]),
            )
            .map(() => ({ result: `Moved ${source.label} to ${destination.label}.` }))
            .mapErr(useDisplayPathInFailure(source, destination)),
      });
    }),
});
