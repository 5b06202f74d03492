import type { Static, TSchema } from '@sinclair/typebox';
import { Ajv, type ErrorObject, type Options, type SchemaObject } from 'ajv';

/** The part of ajv's validator that its precompiled replacement in the bundle also has. */
export interface Validator<T> {
  (value: unknown): value is T;
  errors?: ErrorObject[] | null;
}

export const ajvOptions: Options = {
  allErrors: true,
  // Errors carry their schema, which is where the known keys and allowed values come from.
  verbose: true,
  ownProperties: true,
  strictTypes: false,
  strictTuples: false,
  // Editors know this keyword too. It says in words what a `pattern` asks for.
  keywords: ['patternErrorMessage'],
};

let ajv: Ajv | undefined;

/** Call this only from a `*.validators.ts` file, which the build replaces with compiled code. */
export function compile<T extends TSchema>(schema: T): Validator<Static<T>> {
  ajv ??= new Ajv(ajvOptions);
  return ajv.compile<Static<T>>(matchEveryKey(schema));
}

/** TypeBox's pattern for "any key" misses a key with a line break, whose value would go unchecked. */
function matchEveryKey(schema: TSchema): SchemaObject {
  return JSON.parse(JSON.stringify(schema).replaceAll('"^(.*)$"', '"^"')) as SchemaObject;
}
