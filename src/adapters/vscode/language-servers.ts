import { withTimeout } from 'es-toolkit';
import { ResultAsync } from 'neverthrow';
import * as vscode from 'vscode';
import type { Position, PositionRange } from '../../domain/code/position';
import type { CodeSymbol } from '../../domain/code/symbol';
import { describeError, type AsyncResult } from '../../domain/failure';
import { hasNotebookExtension } from '../../domain/text/file-types';
import type { LanguageServers, SourceFile } from '../../ports/language-servers';
import {
  requestTypeScriptDiagnostics,
  openSyncedDocument,
  waitUntil,
  convertDiagnostics,
  createDiagnosticsWaiter,
} from './diagnostics';
import { createLanguageLookup } from './language-lookup';

const { executeCommand } = vscode.commands;

/** `firstCheck` includes loading a TypeScript project. `request` applies to the model's symbol queries. */
const timeoutsMs = { check: 2500, firstCheck: 8000, request: 20_000, symbols: 5000 };
/** After this many consecutive timeouts for a language, `checkFile` stops waiting for its diagnostics. */
const maxConsecutiveTimeoutCount = 3;

const isTypeScript = (languageId: string): boolean => /^(java|type)script(react)?$/.test(languageId);

const convertPosition = ({ line, character }: vscode.Position): Position => ({ line, column: character });
export const convertRange = ({ start, end }: vscode.Range): PositionRange => ({
  start: convertPosition(start),
  end: convertPosition(end),
});

export const convertSymbol = ({ name, kind, range, children = [] }: vscode.DocumentSymbol): CodeSymbol => ({
  name,
  kind: vscode.SymbolKind[kind].toLowerCase(),
  ...convertRange(range),
  children: children.map(convertSymbol),
});

const runWithTimeout = <Value>(timeoutMs: number, operation: (signal: AbortSignal) => Promise<Value>): Promise<Value> =>
  withTimeout(() => operation(AbortSignal.timeout(timeoutMs)), timeoutMs);

export const createVscodeLanguageServers = (subscriptions: vscode.Disposable[]): LanguageServers => {
  const findLanguageId = createLanguageLookup(subscriptions);
  const waitForDiagnostics = createDiagnosticsWaiter(subscriptions);
  const timeoutCountsByLanguage = new Map<string, number>();
  // A request for symbols passes through the window twice, which takes longer than TypeScript's answer.
  const symbolsByDocument = new WeakMap<vscode.TextDocument, { version: number; symbols: Promise<CodeSymbol[]> }>();

  const queryServer = <Value>(
    source: SourceFile,
    sendRequest: (document: vscode.TextDocument) => Thenable<Value>,
  ): AsyncResult<Value> =>
    ResultAsync.fromPromise(
      runWithTimeout(timeoutsMs.request, async (signal) => {
        const document = await openSyncedDocument(source, signal);
        // Until its project has loaded, TypeScript answers from the one file, and a rename would miss all the others.
        if (isTypeScript(document.languageId)) await requestTypeScriptDiagnostics(document, signal);
        return sendRequest(document);
      }),
      (error) => ({ kind: 'code.serverFailed', params: { cause: describeError(error) } }),
    );

  return {
    isAvailable: true,
    // Opened as text, a notebook would be checked as JSON, and in the encoding of `files.encoding`.
    supportsFile: (path) => !hasNotebookExtension(path) && findLanguageId(path) !== undefined,
    isCheckConclusive: (path) => isTypeScript(findLanguageId(path) ?? ''),
    listPublishedDiagnostics: () =>
      vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => convertDiagnostics(uri, diagnostics)),

    async checkFile(source, shouldAlwaysWait) {
      const languageId = findLanguageId(source.path);
      if (languageId === undefined) return undefined;
      const timeoutCount = timeoutCountsByLanguage.get(languageId);
      const timeoutMs =
        isTypeScript(languageId) && timeoutCount === undefined ? timeoutsMs.firstCheck : timeoutsMs.check;
      const diagnosticsPromise = runWithTimeout(timeoutMs, async (signal) =>
        (isTypeScript(languageId) ? requestTypeScriptDiagnostics : waitForDiagnostics)(
          await openSyncedDocument(source, signal),
          signal,
        ),
      ).then(
        (diagnostics) => (timeoutCountsByLanguage.set(languageId, 0), diagnostics),
        // Many servers publish nothing for a clean dependent file, so a timeout with `shouldAlwaysWait` is not counted.
        () =>
          void timeoutCountsByLanguage.set(
            languageId,
            (timeoutCountsByLanguage.get(languageId) ?? 0) + (shouldAlwaysWait ? 0 : 1),
          ),
      );
      // `diagnosticsPromise` runs even when it is not awaited, so a server that recovers resets its timeout count.
      return shouldAlwaysWait || (timeoutCount ?? 0) < maxConsecutiveTimeoutCount ? diagnosticsPromise : undefined;
    },

    listSymbols: (source) =>
      queryServer(source, async (document) => {
        const { uri, version, languageId } = document;
        const cached = symbolsByDocument.get(document);
        const cachedSymbols = cached?.version === version ? await cached.symbols : [];
        if (cachedSymbols.length > 0) return cachedSymbols;
        const requestSymbols = (): Thenable<vscode.DocumentSymbol[] | undefined> =>
          executeCommand('vscode.executeDocumentSymbolProvider', uri);
        // A server that is still starting gives the same answer as a file with no symbols.
        const timeoutSignal = AbortSignal.timeout(
          findLanguageId(source.path) && !isTypeScript(findLanguageId(source.path) ?? '') ? timeoutsMs.symbols : 0,
        );
        const symbols = waitUntil(requestSymbols, timeoutSignal).then(
          (list) => list.map(convertSymbol),
          () => [],
        );
        if (isTypeScript(languageId)) symbolsByDocument.set(document, { version, symbols });
        return symbols;
      }),

    findLocations: (locationKind, source, { line, column }) =>
      queryServer(source, ({ uri }) =>
        executeCommand<(vscode.Location | vscode.LocationLink)[]>(
          locationKind === 'definition' ? 'vscode.executeDefinitionProvider' : 'vscode.executeReferenceProvider',
          uri,
          new vscode.Position(line, column),
        ),
      ).map((locations) =>
        locations.map((location) =>
          'uri' in location
            ? { path: location.uri.fsPath, ...convertPosition(location.range.start) }
            : {
                path: location.targetUri.fsPath,
                ...convertPosition((location.targetSelectionRange ?? location.targetRange).start),
              },
        ),
      ),

    computeRenameEdits: (source, { line, column }, name) =>
      queryServer(source, ({ uri }) =>
        executeCommand<vscode.WorkspaceEdit | undefined>(
          'vscode.executeDocumentRenameProvider',
          uri,
          new vscode.Position(line, column),
          name,
        ),
      ).map((edit) =>
        (edit?.entries() ?? []).map(([uri, edits]) => ({
          path: uri.fsPath,
          edits: edits.map(({ range, newText }) => ({ ...convertRange(range), text: newText })),
        })),
      ),
  };
};
