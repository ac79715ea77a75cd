import { parse } from 'node:path';

/**
 * The `cwd` of a helper program that is started by name. The terminal command's own `cwd` is the repository, and Windows
 * looks there for the executable first. So does any system whose PATH has a relative entry.
 */
export const helperWorkingDirectory = parse(process.execPath).root;
