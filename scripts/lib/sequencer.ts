import { sortBy } from 'es-toolkit';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The slowest files, longest first. A clean clone has no durations, and Vitest's order by file size misses these. */
const slowFiles = [
  ...['undo', 'project', 'editor', 'composer', 'chat', 'history'].map((name) => `integration/${name}`),
  'packaging/packages',
  'contract/browser-page',
  'contract/browser',
  'application/snapshots/crash',
  'application/conversation/unattended-use',
];

const getPriority = ({ moduleId }: TestSpecification): number => {
  const index = slowFiles.findIndex((name) => moduleId.endsWith(`/test/${name}.test.ts`));
  return index < 0 ? slowFiles.length : index;
};

/** Starts each project's slow files first, so that no worker is idle while the last one runs. */
export class SlowFirstSequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sortedFiles = await super.sort(files);
    return [...Map.groupBy(sortedFiles, ({ project }) => project).values()].flatMap((projectFiles) =>
      sortBy(projectFiles, [getPriority]),
    );
  }
}
