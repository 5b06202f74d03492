/** What the checker is asked: the first line of its input. A result or a script follows that line. */
export type Job =
  | { type: 'schema'; schema: unknown }
  | { type: 'result'; schema: unknown }
  | { type: 'script'; file: string };

/** What each job gives if it finds no fault. */
export interface Values {
  schema: true;
  /** `parsed` is there if the result is a string, and what fits is the JSON in it. */
  result: { parsed?: unknown };
  /** The names of its roles. */
  script: string[];
}

export type Answer<Type extends Job['type'] = Job['type']> =
  { value: Values[Type] } | { fault: string; hint?: string; details?: Record<string, unknown> };
