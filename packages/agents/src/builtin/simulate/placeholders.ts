import { own } from '@farero/base';

const PLACEHOLDER = /\{\{(?:prompt|result(?:\.(\w+))?)\}\}/g;

interface Values {
  prompt: string;
  result: unknown;
}

/** Replaces `{{prompt}}`, `{{result}}` and `{{result.FIELD}}`, in one pass: what is put in stays text. */
export function fillText(text: string, { prompt, result }: Values): string {
  return text.replace(PLACEHOLDER, (placeholder, field: string | undefined) => {
    if (placeholder === '{{prompt}}') return prompt;
    return toText(field === undefined ? result : fieldOf(result, field));
  });
}

export function fillArguments(args: Record<string, unknown>, values: Values): Record<string, unknown> {
  const fill = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? fillText(value, values) : value;
  return JSON.parse(JSON.stringify(args), fill) as Record<string, unknown>;
}

function fieldOf(result: unknown, field: string): unknown {
  const value = typeof result === 'object' ? own(result as Record<string, unknown>, field) : undefined;
  if (value !== undefined) return value;
  throw new Error(`The script uses {{result.${field}}}, but the last result is ${JSON.stringify(result)}.`);
}

function toText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
