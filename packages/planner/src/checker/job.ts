/** The first line of the checker's input. The result or script to check follows it. */
export type Job =
  | { type: 'schema'; schema: unknown }
  | { type: 'result'; schema: unknown }
  | { type: 'script'; file: string };

/** What each job gives if it finds no fault. */
export interface Values {
  schema: true;
  /** `parsed` is present if the result was a string of JSON that fits once parsed. */
  result: { parsed?: unknown };
  /** The roles that the script names. */
  script: string[];
}

export type Answer<Type extends Job['type'] = Job['type']> =
  { value: Values[Type] } | { fault: string; hint?: string; details?: Record<string, unknown> };
