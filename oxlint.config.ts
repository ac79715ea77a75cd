import { builtinModules } from 'node:module';
import { defineConfig } from 'oxlint';
import { directoryOrders } from './scripts/lib/directory-order.js';

const createLayerPattern = (...names) => ({
  regex: `^\\.\\.?/(.*/)?(${names.join('|')})(/|$)`,
  message: 'Imports point inward: domain <- ports <- application <- ui-host, and adapters see only ports and domain.',
});
const vscodePattern = { regex: '^vscode$', message: 'Use a port to access the editor.' };
const createNodePattern = (...allowedNames) => ({
  regex: `^(node:)?(${builtinModules.filter((name) => !allowedNames.includes(name.split('/')[0])).join('|')}|sqlite)$`,
  message: 'Use a port to access the system.',
});
const nodePattern = createNodePattern();
const nodeIoPattern = createNodePattern('path', 'crypto');
const clientMessage = 'A client imports only protocol/index.ts and shared/ from the core.';
const corePatternForHosts = {
  group: [
    '**/application/**',
    ...['protocol', 'shared/*', 'sidebar', 'sidebar/**'].map((path) => `!**/application/${path}`),
  ],
  message: clientMessage,
};
const corePatternForSidebar = {
  regex: `^(\\.\\./)+(protocol/|(${directoryOrders['src/application'].filter((name) => !/^(shared|protocol|sidebar)/.test(name)).join('|')})(/|$))`,
  message: clientMessage,
};
const hostCodePattern = {
  group: ['**/src/**', '!**/src/domain/**', '!**/src/application/sidebar'],
  message: "The webview imports only the domain and the sidebar's types.",
};
const sidebarValuePattern = {
  regex: '/src/application/sidebar$',
  allowTypeImports: true,
  message: 'The webview imports only types from the sidebar.',
};

const applicationPatterns = [createLayerPattern('adapters', 'ui-host', 'webview'), vscodePattern, nodeIoPattern];

const restrictImports = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

const aggregateSpreadRestriction = {
  selector: [
    '[argument.name=/^(chat|turn|call|toolCall|snapshot|draft)$/]',
    '[argument.property.name=/^(chat|turn|call|toolCall|snapshot|draft)$/]',
    '[argument.callee.property.name=/^get(Chat|Turn)$/]',
  ]
    .map((attribute) => `ObjectExpression > SpreadElement${attribute}`)
    .join(', '),
  message: 'Change a Chat, Turn, ToolCall, Snapshot or Draft with one of its transitions in src/domain.',
};

/** Patterns that make an editor test depend on timing. */
const flakyTestRestrictions = [
  {
    selector:
      'CallExpression[callee.name="expect"] > AwaitExpression > CallExpression[callee.property.name=/^(count|is(Visible|Hidden|Checked|Enabled|Disabled)|inputValue|inner(Text|HTML)|textContent|getAttribute|all(InnerTexts|TextContents)|evaluate)$/]',
    message: 'The page updates asynchronously: read it in expect.poll.',
  },
  {
    selector:
      'CallExpression[callee.property.name="waitForTimeout"], AwaitExpression > CallExpression[callee.name=/^(setTimeout|delay)$/]',
    message: 'Wait for a condition instead of a fixed delay.',
  },
  {
    selector: 'Literal[value=/notification-toast/]',
    message: 'A toast closes after a timeout: use editor.waitForNotification.',
  },
  {
    selector: 'CallExpression[callee.property.name="execute"] > Literal[value="deepseekAgent.newChat"]',
    message: 'The command returns before the webview has switched: use editor.openNewChat.',
  },
];

/** The recommended rules of ESLint and typescript-eslint that are outside the `correctness` category. */
const recommendedRules = [
  'no-array-constructor',
  'no-case-declarations',
  'no-empty',
  'no-fallthrough',
  'no-prototype-builtins',
  'no-regex-spaces',
  'no-unexpected-multiline',
  'no-useless-assignment',
  'no-var',
  'prefer-const',
  'prefer-rest-params',
  'prefer-spread',
  'preserve-caught-error',
  'typescript/ban-ts-comment',
  'typescript/no-empty-object-type',
  'typescript/no-explicit-any',
  'typescript/no-namespace',
  'typescript/no-require-imports',
  'typescript/no-unnecessary-type-constraint',
  'typescript/no-unsafe-function-type',
];

// No rule here needs type information, which keeps linting quick; `npm run typecheck` covers the types.
export default defineConfig({
  ignorePatterns: ['test/**/fixtures/'],
  plugins: ['typescript', 'import'],
  jsPlugins: [{ name: 'eslint-js', specifier: 'oxlint-plugin-eslint' }, './scripts/lib/directory-order.js'],
  categories: { correctness: 'error' },
  rules: {
    ...Object.fromEntries(recommendedRules.map((name) => [name, 'error'])),
    eqeqeq: ['error', 'smart'],
    'no-warning-comments': ['error', { terms: ['todo', 'fixme'] }],
    'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    // `safeTry` takes a generator even where a branch has nothing to unwrap.
    'require-yield': 'off',
  },
  overrides: [
    { files: ['**/*.{js,cjs}'], env: { node: true }, rules: { 'no-undef': 'error' } },
    { files: ['bench/control/view.js'], env: { browser: true }, globals: { acquireVsCodeApi: 'readonly' } },
    {
      files: ['src/adapters/browser/in-page/**'],
      env: { browser: true },
      globals: { pageScript: 'readonly', Readability: 'readonly' },
    },
    { files: ['**/*.cjs'], rules: { 'typescript/no-require-imports': 'off' } },
    { files: ['test/**', 'bench/**'], rules: { 'typescript/no-explicit-any': 'off' } },
    { files: ['src/**', 'webview/**'], rules: { 'local/directory-order': 'error', 'import/no-cycle': 'error' } },
    { files: ['{src,webview,scripts}/**/*.ts'], rules: { 'typescript/explicit-module-boundary-types': 'error' } },
    // The types of the service containers are inferred from their factories.
    { files: ['src/application/protocol/*services.ts'], rules: { 'typescript/explicit-module-boundary-types': 'off' } },
    {
      files: ['src/application/**', 'src/ui-host/**', 'webview/**'],
      rules: { 'eslint-js/no-restricted-syntax': ['error', aggregateSpreadRestriction] },
    },
    {
      files: ['test/integration/**'],
      rules: { 'eslint-js/no-restricted-syntax': ['error', ...flakyTestRestrictions] },
    },
    restrictImports(
      'src/domain/**',
      createLayerPattern('ports', 'application', 'adapters', 'ui-host', 'webview'),
      vscodePattern,
      nodePattern,
    ),
    restrictImports(
      'src/ports/**',
      createLayerPattern('application', 'adapters', 'ui-host', 'webview'),
      vscodePattern,
      nodePattern,
    ),
    restrictImports('src/application/**', ...applicationPatterns),
    restrictImports('src/application/sidebar/**', ...applicationPatterns, corePatternForSidebar),
    restrictImports('src/adapters/**', createLayerPattern('application', 'ui-host', 'webview'), vscodePattern),
    restrictImports('src/adapters/vscode/**', createLayerPattern('application', 'ui-host', 'webview')),
    restrictImports('src/ui-host/**', createLayerPattern('webview'), corePatternForHosts, vscodePattern),
    restrictImports('src/ui-host/vscode/**', createLayerPattern('webview'), corePatternForHosts),
    restrictImports('webview/**', hostCodePattern, sidebarValuePattern, vscodePattern, nodePattern),
  ],
});
