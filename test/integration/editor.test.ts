import { runSuites } from '../support/editor/project';

runSuites('editor-features', 'files', 'host-contracts', 'code-and-mcp', 'web');
