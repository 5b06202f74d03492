import { FareroError, messageOf, parseDocument } from '@farero/base';
import { runChecker } from '../checker/run-checker.ts';
import { readUpTo } from './read-up-to.ts';

/** Small, because the whole schema goes into the root's instructions. */
const MAX_SCHEMA_BYTES = 64 * 1024;

export async function readResultSchema(file: string): Promise<unknown> {
  const bytes = await readUpTo(file, MAX_SCHEMA_BYTES, 'It is over the limit of 64 KiB.').catch(
    (error: unknown) => {
      throw badSchema(file, messageOf(error));
    },
  );
  const parsed = parseDocument(bytes, { file, comments: true });
  if (!parsed.ok) throw badSchema(file, 'It is not JSON.', { diagnostics: parsed.diagnostics });
  const schema = parsed.document.value;
  const answer = await runChecker({ type: 'schema', schema });
  if ('fault' in answer) throw badSchema(file, answer.fault);
  return schema;
}

/** Returns the value to store, or what is wrong with the result. */
export async function fitResult(
  schema: unknown,
  result: unknown,
  signal: AbortSignal,
): Promise<{ value: unknown } | { fault: string }> {
  if (result === undefined) return { fault: 'result is missing' };
  const answer = await runChecker({ type: 'result', schema }, Buffer.from(JSON.stringify(result)), signal);
  if ('fault' in answer) return answer;
  return { value: 'parsed' in answer.value ? answer.value.parsed : result };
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
