import { Type, type Static } from '@sinclair/typebox';

const closed = { additionalProperties: false };
const common = { description: Type.Optional(Type.String()), required: Type.Optional(Type.Boolean()) };
const length = Type.Integer({ minimum: 0 });
const integer = Type.Integer({ minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER });

export const FieldSchema = Type.Union([
  Type.Object(
    {
      type: Type.Literal('string'),
      ...common,
      maxLength: length,
      minLength: Type.Optional(length),
      enum: Type.Optional(Type.Array(Type.String(), { minItems: 1, uniqueItems: true })),
      default: Type.Optional(Type.String()),
    },
    closed,
  ),
  Type.Object(
    {
      type: Type.Literal('integer'),
      ...common,
      minimum: integer,
      maximum: integer,
      default: Type.Optional(integer),
    },
    closed,
  ),
  Type.Object({ type: Type.Literal('boolean'), ...common, default: Type.Optional(Type.Boolean()) }, closed),
]);

/** A typed value that a package asks for: a configuration field, or an input of a command. */
export type Field = Static<typeof FieldSchema>;
