import type { DefinedError, ErrorObject } from 'ajv';
import { quote, type Diagnostic } from './diagnostic.ts';
import { suggest } from './nearest.ts';
import { fromPointer, nameOf, toPointer } from './pointer.ts';

export type Problem = Pick<Diagnostic, 'code' | 'message'> & { pointer: string; fix: string };

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  integer: 'a whole number',
  number: 'a number',
  object: 'an object',
  string: 'a string',
};

const BOUNDS = { '<=': 'at most', '>=': 'at least', '<': 'less than', '>': 'more than' };

/** Rewords one of ajv's errors for the author of the file. */
export function explainSchemaError(raw: ErrorObject): Problem {
  const error = raw as DefinedError;
  const { instancePath, data, parentSchema } = raw;
  const name = nameOf(fromPointer(instancePath));
  const below = (key: string | number): string => instancePath + toPointer([key]);
  const invalid = (complaint: string, fix: string): Problem =>
    raw.propertyName === undefined
      ? { code: 'invalid-value', pointer: instancePath, message: `${name} ${complaint}.`, fix }
      : {
          code: 'invalid-name',
          pointer: below(raw.propertyName),
          message: `A name in ${name} ${complaint}.`,
          fix,
        };

  // eslint-disable-next-line @typescript-eslint/switch-exhaustiveness-check -- Other keywords keep Ajv's own message.
  switch (error.keyword) {
    case 'additionalProperties': {
      const key = error.params.additionalProperty;
      const fix = suggest(key, Object.keys((parentSchema?.properties ?? {}) as object), 'Remove it.');
      return { code: 'unknown-key', pointer: below(key), message: `Unknown key ${quote(key)}.`, fix };
    }
    case 'required': {
      const key = error.params.missingProperty;
      const message = `${name} has no ${quote(key)}.`;
      return { code: 'missing-key', pointer: below(key), message, fix: `Add ${quote(key)}.` };
    }
    case 'type': {
      const wanted = [error.params.type]
        .flat()
        .map((type) => TYPE_NAMES[type] ?? type)
        .join(' or ');
      return {
        ...invalid(`must be ${wanted}, not ${quote(data)}`, fixType(data, wanted)),
        code: 'wrong-type',
      };
    }
    case 'const':
      return invalid(`cannot be ${quote(data)}`, `Use ${quote(error.params.allowedValue)}.`);
    case 'enum':
      return invalid(
        `cannot be ${quote(data)}`,
        suggest(asText(data), error.params.allowedValues.map(String), ''),
      );
    case 'pattern': {
      const rule = parentSchema?.patternErrorMessage as string | undefined;
      return invalid(`cannot be ${quote(data)}`, rule ?? `Make it match ${error.params.pattern}.`);
    }
    case 'minLength':
    case 'minItems':
    case 'minProperties':
      return invalid(isEmpty(data) ? 'is empty' : 'is too short', `Give it at least ${size(error)}.`);
    case 'maxLength':
    case 'maxItems':
    case 'maxProperties':
      return invalid(`is over the limit of ${size(error)}`, 'Shorten it.');
    case 'minimum':
    case 'maximum':
    case 'exclusiveMinimum':
    case 'exclusiveMaximum':
      return invalid(
        `cannot be ${quote(data)}`,
        `Make it ${BOUNDS[error.params.comparison]} ${error.params.limit}.`,
      );
    case 'uniqueItems': {
      const index = Math.max(error.params.i, error.params.j);
      const complaint = `lists ${quote((data as unknown[])[index])} twice`;
      return { ...invalid(complaint, 'Remove one of the two.'), pointer: below(index) };
    }
    default:
      return invalid(error.message ?? 'is not valid', 'Change the value.');
  }
}

// Most wrong types are a pair of quotes too many or too few.
function fixType(data: unknown, wanted: string): string {
  if (typeof data === 'string' && /^(true|false|-?[\d.]+)$/.test(data))
    return `Write ${wanted}, without quotes.`;
  const isBare = typeof data === 'number' || typeof data === 'boolean';
  return isBare && wanted === TYPE_NAMES.string ? 'Put it in double quotes.' : `Write ${wanted}.`;
}

function asText(data: unknown): string {
  return typeof data === 'string' ? data : quote(data);
}

function isEmpty(data: unknown): boolean {
  return typeof data === 'string' ? data === '' : Object.keys(data as object).length === 0;
}

function size({ keyword, params: { limit } }: { keyword: string; params: { limit: number } }): string {
  const [one, many] = keyword.endsWith('Length') ? ['character', 'characters'] : ['entry', 'entries'];
  return `${limit} ${limit === 1 ? one : many}`;
}
