import { countCharacters, FareroError, quote } from '@farero/base';
import { MAX_LABELS, type Plan } from '@farero/workflows';

const KEY = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.:/-]{0,63}$/u;
const MAX_VALUE_LENGTH = 256;

export function checkLabels(labels: Record<string, unknown> = {}): Plan['labels'] {
  const entries = Object.entries(labels);
  if (entries.length > MAX_LABELS)
    throw badLabel(`${entries.length} labels are too many for one run.`, `Give at most ${MAX_LABELS}.`);
  return entries.length === 0 ? undefined : Object.fromEntries(entries.map(checkLabel));
}

function checkLabel([key, value]: [string, unknown]): [string, string] {
  if (!KEY.test(key)) {
    throw badLabel(
      `${quote(key)} cannot be a label's key.`,
      'Use up to 64 letters, digits and _ . : / -, and start with a letter or a digit.',
    );
  }
  if (typeof value === 'string' && countCharacters(value) <= MAX_VALUE_LENGTH) return [key, value];
  throw badLabel(
    `The label ${key} cannot be ${quote(value)}.`,
    `Give text of up to ${MAX_VALUE_LENGTH} characters.`,
  );
}

function badLabel(message: string, hint: string): FareroError {
  return new FareroError('refused', 'bad-label', message, { hint });
}
