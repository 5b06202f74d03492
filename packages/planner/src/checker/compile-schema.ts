import { Ajv, type AnySchema, type ValidateFunction } from 'ajv';
import formats from 'ajv-formats';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { compilePattern } from './compile-pattern.ts';
import { uniqueItems } from './unique-items.ts';

export function compileSchema(schema: unknown): ValidateFunction {
  const { $schema: dialect = '' } = Object(schema) as { $schema?: string };
  const Dialect = /draft-07/.test(dialect) ? Ajv : /2019-09/.test(dialect) ? Ajv2019 : Ajv2020;
  // An unknown keyword stays an error: a mistyped `required` would let any result through.
  const ajv = new Dialect({
    allErrors: true,
    strictTypes: false,
    strictTuples: false,
    logger: false,
    // A copy of a definition at each of its uses can make the code thousands of times the size of the schema.
    inlineRefs: false,
    // ajv wants `code` only to write a validator out as source.
    code: { regExp: Object.assign((pattern: string) => compilePattern(pattern), { code: '' }) },
  });
  formats.default(ajv);
  ajv.removeKeyword('uniqueItems').addKeyword(uniqueItems);
  const validate = ajv.compile(schema as AnySchema);
  if ('$async' in validate) throw new Error('$async is not supported.');
  return validate;
}
