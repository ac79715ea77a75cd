import { existsSync, statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';

/** In each list, a directory may import only from those before it. `.` is the files directly in the parent. */
export const directoryOrders = {
  'src/domain': [
    'i18n',
    'markdown',
    'snapshot',
    'view',
    '.',
    'settings',
    'text',
    'usage',
    'web',
    'permission',
    'draft',
    'patch',
    'memory',
    'notebook',
    'instructions',
    'code',
    'tools',
    'completion',
    'turn',
    'context',
    'mcp',
    'hooks',
    'chat',
  ],
  'src/domain/i18n': ['catalog', '.'],
  'src/application': [
    'shared',
    'settings',
    'workspace',
    'chats',
    'turns',
    'images',
    'instructions',
    'memory',
    'diagnostics',
    'processes',
    'snapshots',
    'worktrees',
    'permissions',
    'hooks',
    'mcp',
    'agent',
    'tools',
    'drafts',
    'completion',
    'conversation',
    'history',
    'protocol',
    'sidebar',
  ],
  'src/application/tools': [
    'files',
    'web',
    'browser',
    'capture',
    'code',
    'commands',
    'completion',
    'context',
    'conversation',
    'undo',
    '.',
  ],
  'src/application/sidebar': ['state', 'actions', '.'],
  'src/adapters': [
    'clock',
    'consent',
    'workspace',
    'in-memory',
    'disk',
    'locks',
    'preferences',
    'process',
    'git',
    'parser',
    'files',
    'worktrees',
    'sandbox',
    'shell',
    'screen',
    'browser',
    'document-text',
    'mcp',
    'memory',
    'deepseek',
    'settings',
    'history',
    'sqlite',
    'data-directory',
    'snapshots',
    'node',
    'vscode',
    'fakes',
  ],
  'src/adapters/browser': ['in-page', '.'],
  'src/adapters/history': ['format', 'legacy', '.'],
  'src/adapters/snapshots': ['store', 'scan', '.'],
  'src/ui-host': ['shared', 'vscode', 'node', 'acp', 'terminal'],
  'src/ui-host/terminal': ['shared', 'chat', '.'],
  'src/ui-host/vscode': ['shared', 'editor', 'sidebar', 'diff', 'palette', '.'],
  webview: [
    'styles',
    'shared',
    'components',
    'markdown',
    'permissions',
    'worktrees',
    'history',
    'images',
    'changes',
    'usage',
    'evidence',
    'mcp',
    'composer',
    'settings',
    'versions',
    'sessions',
    'chat',
    '.',
  ],
};

const projectRoot = resolve(import.meta.dirname, '../..');

const splitPath = (directory) => relative(projectRoot, directory).split(sep);

const resolveImportedDirectory = (importerPath, specifier) => {
  const path = resolve(dirname(importerPath), specifier);
  const isDirectory = !existsSync(`${path}.ts`) && statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return isDirectory ? path : dirname(path);
};

/** Compares the two directories where their paths diverge. Returns a message if the import goes against the order. */
const findOrderViolation = (importerPath, specifier) => {
  const importerSegments = [...splitPath(dirname(importerPath)), '.'];
  const importedSegments = [...splitPath(resolveImportedDirectory(importerPath, specifier)), '.'];
  const depth = importerSegments.findIndex((segment, index) => segment !== importedSegments[index]);
  const parent = importerSegments.slice(0, depth).join('/');
  // The same directory, or another layer, which `no-restricted-imports` covers.
  if (depth === -1 || parent === '' || parent === 'src') return undefined;
  const order = directoryOrders[parent] ?? [];
  const [importer, imported] = [importerSegments[depth], importedSegments[depth]];
  const unlisted = [importer, imported].find((name) => !order.includes(name));
  if (unlisted) return `Add '${unlisted}' to the list for '${parent}' in scripts/lib/directory-order.js.`;
  return order.indexOf(imported) > order.indexOf(importer)
    ? `In '${parent}', '${importer}' comes before '${imported}', so it must not import from it.`
    : undefined;
};

/** A lint rule for `directoryOrders`. It covers type imports, re-exports and `import()`. */
const directoryOrderRule = {
  create(context) {
    const checkImport = ({ source }) => {
      const message = source?.value?.startsWith('.') && findOrderViolation(context.filename, source.value);
      if (message) context.report({ node: source, message });
    };
    return { 'ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration': checkImport };
  },
};

export default { meta: { name: 'local' }, rules: { 'directory-order': directoryOrderRule } };
