import type { Position, TextEdit } from '../domain/code/position';
import type { Diagnostic } from '../domain/code/diagnostic';
import type { CodeSymbol } from '../domain/code/symbol';
import type { AsyncResult } from '../domain/failure';

export type CodeLocation = Position & Readonly<{ path: string }>;

/** `text` is the content that results must refer to. The editor may still have an older version of `path`. */
export type SourceFile = Readonly<{ path: string; text: string }>;

/** Access to the editor's language extensions. Paths are absolute, and every call has a timeout. */
export interface LanguageServers {
  /** False outside the editor, where the tools that need a server are not offered. */
  readonly isAvailable: boolean;
  /** Whether an installed extension handles the file's language. */
  supportsFile(path: string): boolean;
  /**
   * The file's diagnostics, or undefined if no server answered in time, which must never be treated as "no errors".
   * Unless `shouldAlwaysWait` is true, it does not wait for a server that has been unresponsive for a long time.
   */
  checkFile(source: SourceFile, shouldAlwaysWait?: boolean): Promise<readonly Diagnostic[] | undefined>;
  /**
   * Whether `checkFile` queries the file's language server directly. Otherwise it returns the diagnostics published so
   * far, which may come from a fast linter while a slower server is still working.
   */
  isCheckConclusive(path: string): boolean;
  /** As in the Problems panel. Most servers only look at open files. */
  listPublishedDiagnostics(): readonly Diagnostic[];
  /** If `isCheckConclusive`, it also loads the file's project and checks the file. */
  listSymbols(source: SourceFile): AsyncResult<readonly CodeSymbol[]>;
  findLocations(
    kind: 'definition' | 'references',
    source: SourceFile,
    position: Position,
  ): AsyncResult<readonly CodeLocation[]>;
  /** Returns the edits without applying them. */
  computeRenameEdits(
    source: SourceFile,
    position: Position,
    newName: string,
  ): AsyncResult<readonly Readonly<{ path: string; edits: readonly TextEdit[] }>[]>;
}
