import { Type, type Static } from '@sinclair/typebox';
import { closed, flag, text } from './common.schema.ts';

const common = { description: text, required: flag };
const length = Type.Integer({ minimum: 0 });
const integer = Type.Integer({ minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER });

export const FieldSchema = Type.Union([
  closed({
    type: Type.Literal('string'),
    ...common,
    maxLength: length,
    minLength: Type.Optional(length),
    enum: Type.Optional(Type.Array(Type.String(), { minItems: 1, uniqueItems: true })),
    default: text,
  }),
  closed({
    type: Type.Literal('integer'),
    ...common,
    minimum: integer,
    maximum: integer,
    default: Type.Optional(integer),
  }),
  closed({ type: Type.Literal('boolean'), ...common, default: flag }),
]);

/** A typed value that a package asks for: a configuration field, or an input of a command. */
export type Field = Static<typeof FieldSchema>;
