import { Type, type TObject, type TProperties } from '@sinclair/typebox';

export const text = Type.Optional(Type.String());
export const flag = Type.Optional(Type.Boolean());

/** An object that allows no other keys. */
export function closed<T extends TProperties>(properties: T): TObject<T> {
  return Type.Object(properties, { additionalProperties: false });
}
