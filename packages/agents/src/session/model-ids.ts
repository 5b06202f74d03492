import type { Choice } from '../acp/schemas.ts';

/** A character that is not in vendors' and gateways' ids, such as `local/qwen3:32b`, `opus[1m]` and `opus@20251101`. */
const NOT_IN_ID = /[^\w./:@+[\]-]/;

/**
 * Gives the id for each value of an agent's model option. ACP lets a value be any text, such as
 * `$runtime|openai|gpt-5(openai)`, which no role could ask for and no price list has. The choice's name is used if it is
 * the id inside such a value, and no other choice has it.
 */
export function modelIdsOf(choices: readonly Choice[]): Map<string, string> {
  const uses = new Map<unknown, number>();
  for (const text of choices.flatMap(({ value, name }) => [value, name]))
    uses.set(text, (uses.get(text) ?? 0) + 1);
  return new Map(
    choices.map(({ value, name }) => {
      const isWrapped = name && value.split(NOT_IN_ID).includes(name);
      return [value, isWrapped && uses.get(name) === 1 ? name : value];
    }),
  );
}
