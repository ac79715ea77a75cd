import { isEqual, isNil, isPlainObject, mapValues, omitBy, uniq } from 'es-toolkit';
import { Result } from 'neverthrow';
import { z } from 'zod';
import type { ToolSchema } from '../context/model-message';

const maxSchemaLength = 32_768;
/** The provider's JSON parser refuses a request that is nested 128 levels deep, and strict mode adds levels. */
const maxJsonDepth = 48;

type Keywords = Record<string, unknown>;

const subschemaKeywords = [
  ...['additionalProperties', 'unevaluatedProperties', 'propertyNames', 'contentSchema'],
  ...['additionalItems', 'unevaluatedItems', 'contains', 'not', 'if', 'then', 'else'],
];
const subschemaListKeywords = ['anyOf', 'oneOf', 'allOf', 'prefixItems'];
const subschemaMapKeywords = ['properties', '$defs', 'definitions', 'dependentSchemas'];

/**
 * The provider rejects a pattern outside its own regex dialect, and loads no other document. Without `$schema` and
 * the identifiers, every schema is one draft 2020-12 document.
 */
const unsupportedKeywords = new Set<PropertyKey>([
  ...['pattern', 'patternProperties', 'dependencies', '$schema', '$vocabulary'],
  ...['$id', '$anchor', '$dynamicAnchor', '$dynamicRef', '$recursiveAnchor', '$recursiveRef'],
]);

/**
 * llama.cpp, the engine of LM Studio, compiles all schemas into one grammar and unrolls each bound. It fails the whole
 * request at about 2,000 repetitions.
 */
const maxRepetitionCount = 100;

const isOversizedBound = (value: unknown, keyword: PropertyKey): boolean =>
  /^(min|max)(Length|Items)$/.test(String(keyword)) && Number(value) > maxRepetitionCount;

// Go servers write null for an empty list, which the provider rejects.
const isUnsupportedKeyword = (value: unknown, keyword: PropertyKey): boolean =>
  unsupportedKeywords.has(keyword) ||
  isOversizedBound(value, keyword) ||
  (isNil(value) && keyword !== 'const') ||
  (keyword === 'enum' && isEqual(value, []));

const buildOptionalFields = (names: readonly string[], type: z.ZodType): Record<string, z.ZodType> =>
  Object.fromEntries(names.map((name) => [name, type.nullish()]));

/** Before draft 2020-12, a tuple was an array in `items`, and `additionalItems` described the other elements. */
const convertTuple = ({ items, additionalItems, ...schema }: Keywords): Keywords =>
  Array.isArray(items)
    ? { ...schema, prefixItems: items.length > 0 ? items : undefined, items: additionalItems }
    : { ...schema, items };

const typeNameSchema = z.enum(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const uniqueNamesSchema = z.array(z.string()).transform((names) => uniq(names));
const subschemaSchema: z.ZodType = z.lazy(() => z.union([z.boolean(), keywordsSchema]));

const keywordsSchema = z
  .looseObject({
    type: z
      .union([
        typeNameSchema,
        z
          .array(typeNameSchema)
          .min(1)
          .transform((names) => uniq(names)),
      ])
      .nullish(),
    required: uniqueNamesSchema.nullish(),
    dependentRequired: z.record(z.string(), uniqueNamesSchema).nullish(),
    items: z.union([subschemaSchema, z.array(subschemaSchema)]).nullish(),
    multipleOf: z.number().positive().nullish(),
    ...buildOptionalFields(['enum', 'examples'], z.array(z.unknown())),
    ...buildOptionalFields(['uniqueItems', 'deprecated', 'readOnly', 'writeOnly'], z.boolean()),
    ...buildOptionalFields(
      ['title', 'description', 'format', '$ref', '$comment', 'contentEncoding', 'contentMediaType'],
      z.string(),
    ),
    ...buildOptionalFields(['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'], z.number()),
    ...buildOptionalFields(
      ['Length', 'Items', 'Properties', 'Contains'].flatMap((name) => [`min${name}`, `max${name}`]),
      z.number().nonnegative().refine(Number.isInteger),
    ),
    ...buildOptionalFields(subschemaKeywords, subschemaSchema),
    ...buildOptionalFields(subschemaListKeywords, z.array(subschemaSchema).min(1)),
    ...buildOptionalFields(subschemaMapKeywords, z.record(z.string(), subschemaSchema)),
  })
  // `patternProperties` is removed, so `additionalProperties` must allow the names that it matched.
  .transform((schema): Keywords =>
    omitBy(
      convertTuple(schema.patternProperties ? { ...schema, additionalProperties: true } : schema),
      isUnsupportedKeyword,
    ),
  );

/** `schema` and every schema nested in it, each with its JSON Pointer. */
const listSubschemas = (schema: unknown, pointer = '#'): (readonly [string, unknown])[] => {
  if (schema === undefined) return [];
  const keywords = schema as Keywords;
  const listMembers = (keyword: string) =>
    Object.entries(keywords[keyword] ?? {}).flatMap(([name, member]) =>
      listSubschemas(member, `${pointer}/${keyword}/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`),
    );
  return [
    [pointer, schema],
    ...['items', ...subschemaKeywords].flatMap((keyword) => listSubschemas(keywords[keyword], `${pointer}/${keyword}`)),
    ...[...subschemaListKeywords, ...subschemaMapKeywords].flatMap(listMembers),
  ];
};

const decodeReference = Result.fromThrowable(decodeURIComponent);

/** Modifies `root`. A value whose `$ref` is removed is unconstrained for the model; the MCP server still validates it. */
const removeUnresolvedReferences = (root: Keywords): Keywords => {
  const schemasByPointer = new Map(listSubschemas(root));
  for (const schema of schemasByPointer.values()) {
    if (!isPlainObject(schema) || typeof schema.$ref !== 'string') continue;
    if (!schemasByPointer.has(decodeReference(schema.$ref).unwrapOr(''))) delete schema.$ref;
  }
  return root;
};

/** Replaces lone surrogates, which the provider's JSON parser refuses. Throws past `maxJsonDepth`. */
const normalizeJson = (value: unknown, depth = 0): unknown => {
  if (depth > maxJsonDepth) throw new RangeError(`depth exceeds ${maxJsonDepth}`);
  if (typeof value === 'string') return value.toWellFormed();
  if (Array.isArray(value)) return value.map((item) => normalizeJson(item, depth + 1));
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key.toWellFormed(), normalizeJson(field, depth + 1)]),
  );
};

/** `schema` without unsupported keywords, or undefined if invalid: one invalid keyword would fail the whole request. */
export const sanitizeToolSchema = (schema: unknown): ToolSchema['parameters'] | undefined =>
  // A deeply nested schema overflows the stack.
  Result.fromThrowable(() =>
    isPlainObject(schema) && schema.type === 'object' && JSON.stringify(schema).length <= maxSchemaLength
      ? removeUnresolvedReferences(keywordsSchema.parse(normalizeJson(schema)))
      : undefined,
  )().unwrapOr(undefined);

type SchemaNode = Readonly<{
  type?: string | readonly string[];
  anyOf?: readonly SchemaNode[];
  required?: readonly string[];
  properties?: Readonly<Record<string, SchemaNode>>;
  items?: SchemaNode;
}>;

const isNullable = ({ type, anyOf }: SchemaNode): boolean => anyOf?.some(isNullable) ?? type?.includes('null') ?? true;

/**
 * Removes null from optional properties that are not nullable: models send null for an argument that they mean to omit.
 */
export const removeDisallowedNulls = (
  value: unknown,
  { properties = {}, required = [], items }: SchemaNode = {},
): unknown => {
  if (Array.isArray(value)) return value.map((item) => removeDisallowedNulls(item, items));
  if (!isPlainObject(value)) return value;
  const fields = value as Record<string, unknown>;
  const retainedFields = omitBy(
    fields,
    (fieldValue, name) => fieldValue === null && !required.includes(name) && !isNullable(properties[name] ?? {}),
  );
  return mapValues(retainedFields, (fieldValue, name) => removeDisallowedNulls(fieldValue, properties[name]));
};
