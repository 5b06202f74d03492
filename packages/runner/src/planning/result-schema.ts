import { FareroError, messageOf, parseDocument } from '@farero/base';
import { Ajv, type AnySchema } from 'ajv';
import formats from 'ajv-formats';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { readUpTo } from './read-up-to.ts';

/** The whole schema goes into the root's instructions. */
const LARGEST_SCHEMA = 64 * 1024;
const FAULTS_NAMED = 20;

export async function readResultSchema(file: string): Promise<unknown> {
  const parsed = parseDocument(await readBytes(file), { file, comments: true });
  if (!parsed.ok) throw badSchema(file, 'It is not JSON.', { diagnostics: parsed.diagnostics });
  try {
    compileSchema(parsed.document.value);
  } catch (error) {
    throw badSchema(file, messageOf(error));
  }
  return parsed.document.value;
}

/** Gives a function that says what is wrong with a result, if anything. */
export function compileSchema(schema: unknown): (result: unknown) => string | undefined {
  const { $schema: dialect = '' } = Object(schema) as { $schema?: string };
  const Dialect = /draft-07/.test(dialect) ? Ajv : /2019-09/.test(dialect) ? Ajv2019 : Ajv2020;
  // An unknown keyword stays an error: a mistyped `required` would let any result through.
  const ajv = new Dialect({ allErrors: true, strictTypes: false, strictTuples: false, logger: false });
  formats.default(ajv);
  const validate = ajv.compile(schema as AnySchema);
  if ('$async' in validate) throw new Error('$async is not supported.');
  return (result) => {
    if (validate(result)) return undefined;
    return (validate.errors ?? [])
      .slice(0, FAULTS_NAMED)
      .map(
        ({ instancePath, message = '', params }) =>
          `result${instancePath} ${message} ${JSON.stringify(params)}`,
      )
      .join('\n');
  };
}

async function readBytes(file: string): Promise<Uint8Array> {
  try {
    const bytes = await readUpTo(file, LARGEST_SCHEMA);
    if (bytes === undefined) throw new Error('It is over the limit of 64 KiB.');
    return bytes;
  } catch (error) {
    throw badSchema(file, messageOf(error));
  }
}

function badSchema(file: string, reason: string, details?: Record<string, unknown>): FareroError {
  return new FareroError(
    'usage',
    'bad-result-schema',
    `${file} cannot be used as a result schema. ${reason}`,
    {
      hint: 'Give --result-schema one file with a JSON Schema of draft 7, 2019-09 or 2020-12.',
      details,
    },
  );
}
