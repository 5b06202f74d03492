import { Ajv, type ValidateFunction } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { ajvOptions } from './compile.ts';

/** The source of an ES module that exports the same validators, already compiled. For the build only. */
export function standaloneSource(validators: Record<string, ValidateFunction>): string {
  const ajv = new Ajv({ ...ajvOptions, code: { source: true, esm: true } });
  for (const [name, { schema }] of Object.entries(validators)) ajv.addSchema(schema, name);
  return standalone.default(ajv, Object.fromEntries(Object.keys(validators).map((name) => [name, name])));
}
