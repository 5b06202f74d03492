import { countCharacters, own, quote, suggest } from '@farero/base';
import type { Field } from './field.schema.ts';

export type FieldValue = string | number | boolean;

export interface ValueProblem {
  code: 'unknown-field' | 'missing-value' | 'invalid-value';
  name: string;
  message: string;
  fix: string;
}

export interface CheckedValues {
  /** The acceptable values, and the defaults of those not given. */
  values: Record<string, FieldValue>;
  /** Empty when `values` is complete. */
  problems: ValueProblem[];
}

/** Checks given values against their fields. Nothing is converted: `"3"` is not an integer. */
export function checkValues(
  fields: Readonly<Record<string, Field>>,
  given: Readonly<Record<string, unknown>>,
): CheckedValues {
  const names = Object.keys(fields);
  const values = new Map<string, FieldValue>();
  const problems = Object.keys(given)
    .filter((name) => own(fields, name) === undefined)
    .map((name): ValueProblem => {
      const fix = suggest(name, names, 'Leave it out: none is declared.');
      return { code: 'unknown-field', name, message: `There is no field ${quote(name)}.`, fix };
    });

  for (const [name, field] of Object.entries(fields)) {
    const value = own(given, name);
    const fix = `Give ${describeField(field)}.`;
    if (value !== undefined) {
      if (accepts(field, value)) values.set(name, value);
      else problems.push({ code: 'invalid-value', name, message: `${name} cannot be ${quote(value)}.`, fix });
    } else if (field.default !== undefined) {
      values.set(name, field.default);
    } else if (field.required === true) {
      problems.push({ code: 'missing-value', name, message: `${name} is required.`, fix });
    }
  }
  return { values: Object.fromEntries(values), problems };
}

/** The value that command-line text stands for. Text that does not fit stays text, for `checkValues` to refuse. */
export function parseFieldText(field: Field, text: string): FieldValue {
  if (field.type === 'boolean' && (text === 'true' || text === 'false')) return text === 'true';
  if (field.type === 'integer' && /^-?\d+$/.test(text) && Number.isSafeInteger(Number(text)))
    return Number(text);
  return text;
}

export function accepts(field: Field, value: unknown): value is FieldValue {
  switch (field.type) {
    case 'boolean':
      return typeof value === 'boolean';
    case 'integer':
      return (
        typeof value === 'number' && Number.isInteger(value) && within(value, field.minimum, field.maximum)
      );
    case 'string':
      return (
        typeof value === 'string' &&
        within(countCharacters(value), field.minLength ?? 0, field.maxLength) &&
        (field.enum?.includes(value) ?? true)
      );
  }
}

/** What a field accepts, in words. */
export function describeField(field: Field): string {
  switch (field.type) {
    case 'boolean':
      return 'true or false';
    case 'integer':
      return `a whole number from ${field.minimum} to ${field.maximum}`;
    case 'string':
      return field.enum === undefined
        ? `a string of ${field.minLength ?? 0} to ${field.maxLength} characters`
        : `one of ${field.enum.map(quote).join(', ')}`;
  }
}

function within(value: number, min: number, max: number): boolean {
  return value >= min && value <= max;
}
