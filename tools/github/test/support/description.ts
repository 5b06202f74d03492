// Checks requests and replies against GitHub's published OpenAPI description.
import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';

const FILE = '../../published/node_modules/@octokit/openapi/generated/api.github.com.json';
const description = JSON.parse(readFileSync(new URL(FILE, import.meta.url), 'utf8'));
/** Any route can give these, so the description leaves them out of most. */
const GENERAL_FAILURES = [401, 403, 404, 429, 500, 502, 503, 504];

const ajv = addFormats(new Ajv({ strict: false, logger: false, allErrors: true }));
const validators = new Map();

const operations = new Map(
  Object.entries(description.paths).flatMap(([route, methods]) =>
    Object.values(methods).map((definition) => [definition.operationId, { route, definition }]),
  ),
);

/** What is wrong with a request. GitHub ignores an unknown parameter or field, but here it is a mistake. */
export function checkRequest(id: string, pathname: string, query: URLSearchParams, body: unknown): string[] {
  const { route, definition } = operations.get(id);
  const values = new RegExp(`^${route.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`).exec(pathname);
  if (values === null) return [`${id} is not at ${pathname}`];
  const parameters = (definition.parameters ?? []).map(resolve);
  const check = (place: string, given: [string, string][]) => {
    const here = parameters.filter((parameter) => parameter.in === place);
    const schema = {
      type: 'object',
      properties: Object.fromEntries(here.map(({ name, schema }) => [name, schema])),
      required: here.filter(({ required }) => required).map(({ name }) => name),
    };
    const typed = given.map(([name, text]) => [
      name,
      schema.properties[name]?.type === 'integer' && /^\d+$/.test(text) ? Number(text) : text,
    ]);
    return problems(`${id} ${place}`, schema, Object.fromEntries(typed), true);
  };
  const schema = definition.requestBody?.content['application/json'].schema;
  const unwanted = body === undefined ? [] : [`${id} takes no body`];
  return [
    ...check('path', Object.entries({ ...values.groups })),
    ...check('query', [...query]),
    ...(schema ? problems(`${id} body`, schema, body, true) : unwanted),
  ];
}

export function checkReply(id: string, status: number, body: unknown): string[] {
  const { definition } = operations.get(id);
  const general = GENERAL_FAILURES.includes(status) ? description.components.responses.forbidden : undefined;
  const schema = resolve(definition.responses[status] ?? general)?.content['application/json'].schema;
  return schema
    ? problems(`${id} reply ${status}`, schema, body, false)
    : [`${id} never replies with ${status}`];
}

/** Adds the least that the named schema allows, for the many fields of a reply that no client here reads. */
export function fill(name: string, fields: object): object {
  return merge(blankOf(description.components.schemas[name]), fields);
}

function merge(blank, given) {
  if (typeof given !== 'object' || given === null) return given;
  const entries = Object.entries(given).map(([key, value]) => [key, merge(blank?.[key], value)]);
  return { ...blank, ...Object.fromEntries(entries) };
}

function blankOf(given) {
  const schema = resolve(given);
  if (schema.nullable) return null;
  if (schema.enum) return schema.enum[0];
  if (schema.type === 'object')
    return Object.fromEntries((schema.required ?? []).map((key) => [key, blankOf(schema.properties[key])]));
  const formatted = { uri: 'http://127.0.0.1/', 'date-time': '2020-01-01T00:00:00Z' }[schema.format];
  return { array: [], integer: 0, boolean: false }[schema.type] ?? formatted ?? '';
}

function problems(name: string, schema, value: unknown, isClosed: boolean): string[] {
  if (!validators.has(name)) validators.set(name, ajv.compile(expand(schema, isClosed)));
  const validate = validators.get(name);
  if (validate(value)) return [];
  return validate.errors.map(
    ({ instancePath, message, params }) => `${name}${instancePath} ${message} ${JSON.stringify(params)}`,
  );
}

function expand(given, isClosed: boolean) {
  if (Array.isArray(given)) return given.map((item) => expand(item, isClosed));
  if (typeof given !== 'object' || given === null) return given;
  const entries = Object.entries(resolve(given)).map(([key, value]) => [key, expand(value, isClosed)]);
  const { nullable, ...schema } = Object.fromEntries(entries);
  // Ajv takes OpenAPI's `nullable` only beside a `type`.
  if (nullable === true) return { anyOf: [{ type: 'null' }, schema] };
  return isClosed && schema.type === 'object' ? { additionalProperties: false, ...schema } : schema;
}

function resolve(value) {
  return value?.$ref
    ? value.$ref
        .split('/')
        .slice(1)
        .reduce((parent, key) => parent[key], description)
    : value;
}
