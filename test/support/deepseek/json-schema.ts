import { createRequire } from 'node:module';
import type { Ajv } from 'ajv';
import { memoize } from 'es-toolkit';
import { rejectRequest, type Schema } from './wire.ts';

const compiledSchemas = new Set<string>();

/** Loaded on demand, and kept because a new compiler first compiles its meta-schema. */
const getCompiler = memoize((moduleName: string): Ajv => {
  const Compiler = createRequire(import.meta.url)(moduleName) as typeof Ajv;
  return new Compiler({ strict: false, validateFormats: false, addUsedSchema: false });
});

/** DeepSeek compiles each non-strict schema offline, as draft 2020-12 unless `$schema` names another dialect. */
export const checkJsonSchema = (toolName: string, schema: Schema): void => {
  const json = JSON.stringify(schema);
  if (compiledSchemas.has(json)) return;
  try {
    getCompiler(String(schema.$schema).includes('draft-07') ? 'ajv' : 'ajv/dist/2020').compile(schema);
  } catch (error) {
    rejectRequest(`Invalid schema for function '${toolName}': ${(error as Error).message}`);
  }
  compiledSchemas.add(json);
};
