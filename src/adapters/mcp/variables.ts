import { FailureError } from '../../domain/failure';
import { redactKeys } from '../../domain/text/redaction';
import type { McpSignInOptions } from '../../ports/mcp';
import { buildChildEnvironment, getVariable, type Environment } from '../process/environment';

/** Returns a function that replaces `${NAME}` and `${NAME:-default}`, and throws if `env` lacks a required `NAME`. */
export const createVariableExpander = (
  { cwd, secrets }: McpSignInOptions,
  env: Environment = buildChildEnvironment(process.env, secrets),
): ((text: string) => string) => {
  const resolvePlaceholder = (_: string, name: string, defaultValue?: string): string => {
    const value = name === 'workspaceFolder' ? cwd : getVariable(env, name);
    if (value === undefined && defaultValue === undefined) throw new FailureError('mcp.variableUnset', { name });
    return value || defaultValue || '';
  };
  return (text) => redactKeys(text.replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g, resolvePlaceholder), secrets);
};
