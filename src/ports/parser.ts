import type { Diagnostic } from '../domain/code/diagnostic';
import type { CodeSymbol } from '../domain/code/symbol';
import type { ShellParser } from '../domain/permission/shell-script';
import type { SourceFile } from './language-servers';

/** Each grammar is loaded on first use. It has no fake: the adapter is deterministic and needs no editor. */
export interface Parser {
  /** The returned function accepts any text: what the grammar rejects has the syntax `invalid`. */
  loadShellParser(): Promise<ShellParser>;
  /** Whether `findSyntaxErrors` knows the language of `path`. */
  canCheckSyntax(path: string): boolean;
  /**
   * Undefined for an unknown language or a file that is too large. An empty list does not mean "no errors": a grammar
   * accepts some invalid code, such as wrongly indented Python.
   */
  findSyntaxErrors(source: SourceFile): Promise<readonly Diagnostic[] | undefined>;
  /** Undefined in the same cases. `isReliable` is false if a syntax error may have hidden or cut a symbol. */
  readOutline(
    source: SourceFile,
  ): Promise<Readonly<{ symbols: readonly CodeSymbol[]; isReliable: boolean }> | undefined>;
}
