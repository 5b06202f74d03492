import { Type, type Static } from '@sinclair/typebox';

const closed = { additionalProperties: false };
const name = Type.String({ minLength: 1 });
const count = Type.Integer({ minimum: 0 });

const oneOf = <const Value extends string>(...values: Value[]): ReturnType<typeof Type.Unsafe<Value>> =>
  Type.Unsafe<Value>({ enum: values });

const say = Type.Object({ say: Type.String() }, closed);
const call = Type.Object(
  { call: name, arguments: Type.Optional(Type.Record(Type.String(), Type.Unknown())) },
  closed,
);
const wait = Type.Object({ wait: oneOf('reports', 'prompt') }, closed);
const run = Type.Object(
  { run: Type.Array(Type.String(), { minItems: 1 }), ask: Type.Optional(Type.Boolean()) },
  closed,
);
const fail = Type.Object(
  {
    fail: oneOf(
      'auth',
      'rate-limit',
      'spend-limit',
      'outage',
      'unknown-model',
      'refusal',
      'context-full',
      'cut-off',
      'rejected',
      'crashed',
    ),
    model: Type.Optional(name),
    if: Type.Optional(Type.String()),
    message: Type.Optional(Type.String()),
    retryAfterMs: Type.Optional(count),
  },
  closed,
);
const usage = Type.Object(
  {
    usage: Type.Object(
      { inputTokens: count, outputTokens: count, cost: Type.Optional(Type.Number({ minimum: 0 })) },
      closed,
    ),
  },
  closed,
);

export const step = Type.Union([say, call, wait, run, fail, usage]);

// Gives better errors than the union, which must guess which kind of step a misspelt key was meant for.
export const anyStep = Type.Partial(Type.Composite(step.anyOf), { ...closed, minProperties: 1 });
export const outline = Type.Object({ roles: Type.Record(Type.String(), Type.Array(Type.Unknown())) }, closed);

export interface Script {
  roles: Record<string, Step[]>;
}
export type Step = Static<typeof step>;
export type RunStep = Static<typeof run>;
export type FailStep = Static<typeof fail>;
