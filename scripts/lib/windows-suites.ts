const contractSuites = [
  ...['files', 'locks', 'history', 'chat-index', 'drafts', 'images', 'data-directory', 'settings-store'],
  ...['snapshots', 'search', 'shell', 'shell-settings', 'terminal-host', 'windows-processes'],
];

/** What `npm run test:windows` runs without arguments. */
export const defaultTestFiles = [
  ...contractSuites.map((name) => `test/contract/${name}.test.ts`),
  'test/application/tools/whole-task.test.ts',
  'test/application/terminal/print.test.ts',
];

/** Substrings of full test names, by the feature that Wine lacks. On Windows none is skipped. */
export const testsSkippedUnderWine: Readonly<Record<string, readonly string[]>> = {
  'Git for Windows': ['changes with Git', 'works in a worktree'],
  'ConPTY output': ['and stops (runInTerminal)', 'on a terminal'],
  'Windows PowerShell 5.1': ['ends the tree when its owner receives SIGKILL'],
};
