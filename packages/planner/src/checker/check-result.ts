import { headOf, MAX_REQUEST_VALUES, parseDocument } from '@farero/base';
import type { ErrorObject } from 'ajv';
import { compileSchema } from './compile-schema.ts';
import type { Answer } from './job.ts';

const MAX_FAULTS_SHOWN = 20;
const MAX_FAULT_LENGTH = 1000;

export function checkResult(schema: unknown, result: unknown): Answer<'result'> {
  const validate = compileSchema(schema);
  if (validate(result)) return { value: {} };
  const fault = (validate.errors ?? []).slice(0, MAX_FAULTS_SHOWN).map(describeError).join('\n');
  // Models often write an argument that has no declared type as a string of JSON.
  if (typeof result !== 'string') return { fault };
  const parsed = parseDocument(Buffer.from(result), { file: 'result', maxValues: MAX_REQUEST_VALUES });
  return parsed.ok && validate(parsed.document.value)
    ? { value: { parsed: parsed.document.value } }
    : { fault };
}

function describeError({ instancePath, message = '', params }: ErrorObject): string {
  return headOf(`result${instancePath} ${message} ${JSON.stringify(params)}`, MAX_FAULT_LENGTH);
}
