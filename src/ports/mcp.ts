import type { Failure, AsyncResult } from '../domain/failure';
import type { McpHttpServerConfig, McpServerConfig } from '../domain/mcp/server-config';
import type { McpToolListing } from '../domain/mcp/tools';
import type { Settings } from '../domain/settings/settings';

export type McpResult = Readonly<{ text: string; images: readonly Uint8Array[]; isError: boolean }>;

/** `uri` is a URI template if it has braces. */
type McpResource = Readonly<{ uri: string; name?: string; description?: string }>;

export type McpPrompt = Readonly<{
  name: string;
  description?: string;
  arguments: readonly Readonly<{ name: string; required?: boolean }>[];
}>;

/** Each list is empty if the server lacks that capability. */
export interface McpConnection {
  readonly hasResources: boolean;
  listTools(): AsyncResult<readonly McpToolListing[]>;
  callTool(toolName: string, args: Readonly<Record<string, unknown>>, signal: AbortSignal): AsyncResult<McpResult>;
  listResources(): AsyncResult<readonly McpResource[]>;
  readResource(uri: string, signal: AbortSignal): AsyncResult<McpResult>;
  listPrompts(): AsyncResult<readonly McpPrompt[]>;
  /** Joins the prompt's messages into one text. */
  getPrompt(promptName: string, args: Readonly<Record<string, string>>): AsyncResult<McpResult>;
  /** Resolves when the server and all its child processes have exited. */
  close(): Promise<void>;
}

/** One server's OAuth client and tokens in secret storage, as text that only the adapter parses. */
export type McpCredentialStore = Readonly<{
  readCredential(): AsyncResult<string | undefined>;
  writeCredential(credential: string): AsyncResult;
}>;

export type McpSignInOptions = Readonly<{
  cwd: string;
  /** Environment variables that contain one of these values are not passed to the server. */
  secrets: readonly string[];
  credentialStore: McpCredentialStore;
}>;

export type McpOptions = McpSignInOptions &
  Readonly<{
    /** For a local server's stderr, by default `auto`. Protocol messages are always UTF-8. */
    stderrEncoding?: Settings['commandOutputEncoding'];
    /** Called while a local server starts, with a summary of all that it has printed. */
    onStartOutput?(output: string): void;
    /** Called if the connection ends without a call to `close`. */
    onDisconnect(failure: Failure): void;
  }>;

/** The user opens `url` in a browser. `completion` succeeds once the tokens are stored. */
export type McpSignIn = Readonly<{ url: string; completion: AsyncResult; cancel(): void }>;

export interface Mcp {
  /** Fails with `mcp.signInRequired` if the server demands a token and none can be refreshed. */
  connectServer(config: McpServerConfig, options: McpOptions): AsyncResult<McpConnection>;
  /** `pageText` is shown in the browser after the redirect. */
  beginSignIn(config: McpHttpServerConfig, options: McpSignInOptions, pageText: string): AsyncResult<McpSignIn>;
}
