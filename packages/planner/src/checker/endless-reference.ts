import { toPointer } from '@farero/base';

type Schema = Record<string, unknown>;

/** Keywords whose schemas judge the same value as the schema that holds them. */
const ON_SAME_VALUE = new Set([
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
  'dependentSchemas',
  'dependencies',
]);
/** Keywords whose value maps names to schemas. Those names are not keywords. */
const BY_NAME = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  '$defs',
  'definitions',
]);
const DATA = new Set(['const', 'enum', 'default', 'examples']);
const DEFINITIONS = new Set(['$defs', 'definitions']);
const REFERENCES = ['$ref', '$dynamicRef', '$recursiveRef'];

interface Child {
  path: [keyword: string, ...name: string[]];
  child: Schema;
}

interface Edge {
  to: Schema;
  isOnSameValue: boolean;
  reference?: string;
}

/**
 * Finds a reference that validation would follow for ever, as in `{"$ref": "#"}`. A cycle through a property or an item
 * is fine, since the value gets smaller each time.
 */
export function findEndlessReference(root: unknown): string | undefined {
  if (!isSchema(root)) return undefined;
  const edges = buildGraph(root);
  // A set's loop also visits what is added meanwhile.
  const used = new Set([root]);
  for (const schema of used) for (const { to } of edges.get(schema) ?? []) used.add(to);

  const [open, cleared] = [new Set<Schema>(), new Set<Schema>()];
  const search = (schema: Schema, lastReference?: string): string | undefined => {
    if (cleared.has(schema)) return undefined;
    if (open.has(schema)) return lastReference;
    open.add(schema);
    for (const { to, isOnSameValue, reference = lastReference } of edges.get(schema) ?? []) {
      const found = isOnSameValue ? search(to, reference) : undefined;
      if (found !== undefined) return found;
    }
    cleared.add(schema);
    return undefined;
  };
  for (const schema of used) {
    const found = search(schema);
    if (found !== undefined) return found;
  }
  return undefined;
}

function buildGraph(root: Schema): Map<Schema, Edge[]> {
  const byAddress = new Map<string, Schema>();
  const bases = new Map<Schema, string>();
  /** `outer` has the schema's addresses from each `$id` around it, the nearest first. */
  const register = (schema: Schema, outer: string[]): void => {
    const id = resolveAddress(schema.$id, outer[0]);
    const addresses = id?.endsWith('#') ? [id, ...outer] : outer;
    const [base = ''] = addresses;
    const anchors = [schema.$anchor, schema.$dynamicAnchor].map((name) =>
      typeof name === 'string' ? resolveAddress(`#${name}`, base) : undefined,
    );
    for (const address of [...addresses, id, ...anchors])
      if (address !== undefined) byAddress.set(address, schema);
    bases.set(schema, base);
    for (const { path, child } of childrenOf(schema))
      register(
        child,
        addresses.map((address) => address + toPointer(path)),
      );
  };
  register(root, ['schema://root/#']);

  return new Map(
    Array.from(bases, ([schema, base]) => {
      const inner = childrenOf(schema)
        .filter(({ path }) => !DEFINITIONS.has(path[0]))
        .map(({ path, child }) => ({ to: child, isOnSameValue: ON_SAME_VALUE.has(path[0]) }));
      const referred = REFERENCES.flatMap((keyword) => {
        const to = byAddress.get(resolveAddress(schema[keyword], base) ?? '');
        return to ? { to, isOnSameValue: true, reference: schema[keyword] as string } : [];
      });
      return [schema, [...inner, ...referred]];
    }),
  );
}

function childrenOf(schema: Schema): Child[] {
  return Object.entries(schema).flatMap(([keyword, held]): Child | Child[] => {
    if (DATA.has(keyword) || typeof held !== 'object' || held === null) return [];
    if (isSchema(held) && !BY_NAME.has(keyword)) return { path: [keyword], child: held };
    return Object.entries(held).flatMap(([name, child]) =>
      isSchema(child) ? { path: [keyword, name] as [string, string], child } : [],
    );
  });
}

/** The absolute URL, with its fragment decoded. Undefined for an invalid one, which ajv reports. */
function resolveAddress(reference: unknown, base: string | undefined): string | undefined {
  if (typeof reference !== 'string' || !URL.canParse(reference, base)) return undefined;
  const [resource = '', fragment = ''] = new URL(reference, base).href.split('#');
  return `${resource}#${fragment === '/' ? '' : decodeURIComponent(fragment)}`;
}

function isSchema(value: unknown): value is Schema {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
