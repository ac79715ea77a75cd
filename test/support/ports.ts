import { dirname } from 'node:path';
import { memoize } from 'es-toolkit';
import { systemClock } from '../../src/adapters/clock';
import { createDialogConsent } from '../../src/adapters/consent';
import { createDiskDataDirectory } from '../../src/adapters/data-directory';
import { createDeepSeekImageHost } from '../../src/adapters/deepseek/image-host';
import { createDeepSeekModel } from '../../src/adapters/deepseek/model';
import { createDeepSeekWebSearch } from '../../src/adapters/deepseek/web-search';
import { createNodeFiles } from '../../src/adapters/files/node-files';
import { createRipgrepSearch } from '../../src/adapters/files/ripgrep-search';
import { createScratchCopies } from '../../src/adapters/files/scratch-copies';
import { createNodeGit } from '../../src/adapters/git/node-git';
import { createDiskStorage } from '../../src/adapters/data-directory/disk-storage';
import { createFileWorkspaceLocks } from '../../src/adapters/locks';
import { createFakeBrowser } from '../../src/adapters/fakes/browser';
import { createFakeDialogs } from '../../src/adapters/fakes/dialogs';
import { createFakeDiffs } from '../../src/adapters/fakes/diffs';
import { createFakeDocumentText } from '../../src/adapters/fakes/document-text';
import { createFakeDocuments } from '../../src/adapters/fakes/documents';
import { createFakeEditor } from '../../src/adapters/fakes/editor';
import { createFakeEditorArea } from '../../src/adapters/fakes/editor-area';
import { createFakeLanguageServers } from '../../src/adapters/fakes/language-servers';
import { createFakePreferences } from '../../src/adapters/fakes/preferences';
import { createFakeSandbox } from '../../src/adapters/fakes/sandbox';
import { createSdkMcp } from '../../src/adapters/mcp';
import { createTreeSitterParser } from '../../src/adapters/parser';
import { disableGrammarOptimization } from '../../src/adapters/parser/optimization';
import { createInMemoryStorage } from '../../src/adapters/in-memory/storage';
import { createDiskMemoryStore } from '../../src/adapters/memory';
import { findLoginPath } from '../../src/adapters/process/login-path';
import { createSystemScreen } from '../../src/adapters/screen';
import { createFileSettingsStore } from '../../src/adapters/settings';
import { createNodeShell } from '../../src/adapters/shell';
import { createGitWorktrees } from '../../src/adapters/worktrees';
import type { Workspace } from '../../src/ports/workspace';
import { createTestSnapshots } from './snapshots';

/** Starts the login shells once for each environment, not for each test. */
const findCachedLoginPath = memoize((args: Parameters<typeof findLoginPath>) => findLoginPath(...args), {
  getCacheKey: (args) => JSON.stringify(args),
});
const getLoginPath: typeof findLoginPath = (...args) => findCachedLoginPath(args);

/** The real adapters, with fakes for those that need the editor. `documents` and `logged` are not ports: tests inspect them. */
export function createTestPorts(dataDirectory: string, workspace?: Workspace) {
  // For the child processes that tests start, which do not load setup.ts.
  disableGrammarOptimization();
  const documents = createFakeDocuments();
  const dialogs = createFakeDialogs();
  const logged: string[] = [];
  return {
    documents,
    logged,
    browser: createFakeBrowser(),
    dataDirectory: createDiskDataDirectory(dataDirectory, process.env.HOME!),
    clock: systemClock,
    consent: createDialogConsent(dialogs),
    dialogs,
    diffs: createFakeDiffs(),
    diskStorage: createDiskStorage(dataDirectory, () => workspace?.getBinding() ?? { uri: '', name: '' }),
    documentText: createFakeDocumentText(),
    editor: createFakeEditor(),
    editorArea: createFakeEditorArea(),
    files: createNodeFiles(documents),
    git: createNodeGit(),
    imageHost: createDeepSeekImageHost(),
    languageServers: createFakeLanguageServers(() => false),
    locks: createFileWorkspaceLocks(dirname(dataDirectory)),
    log: (level, line) => void logged.push(`${level} ${line}`),
    mcp: createSdkMcp(),
    createInMemoryStorage,
    memoryStore: createDiskMemoryStore(dataDirectory),
    model: createDeepSeekModel(),
    parser: createTreeSitterParser(),
    preferences: createFakePreferences(),
    sandbox: createFakeSandbox(),
    scratchCopies: createScratchCopies(),
    screen: createSystemScreen({}, 'linux'),
    search: createRipgrepSearch(documents),
    settingsStore: createFileSettingsStore(dataDirectory),
    shell: createNodeShell(process.env, undefined, { getLoginPath }),
    ...createTestSnapshots(dataDirectory, documents),
    webSearch: createDeepSeekWebSearch(),
    worktrees: createGitWorktrees({
      recordsDirectory: `${dirname(dataDirectory)}/worktree-records`,
      checkoutsDirectory: `${dirname(dataDirectory)}/.deepseek-agent-worktrees`,
    }),
  };
}
