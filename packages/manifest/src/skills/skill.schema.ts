import { Type } from '@sinclair/typebox';

export const SkillNameSchema = Type.String({
  maxLength: 64,
  pattern: '^(?!-|.*--|.*-$)[\\p{Ll}\\p{Lo}\\p{M}\\p{Nd}-]+$',
  patternErrorMessage: 'Use lowercase letters and digits, with single hyphens between words.',
});

// Three schemas, because a fetched skill's name is not checked, and a bad optional key is only a warning.

export const NamedSchema = Type.Object({ name: SkillNameSchema });

export const DescribedSchema = Type.Object({
  description: Type.String({
    maxLength: 1024,
    pattern: '\\S',
    patternErrorMessage: 'Say what the skill does and when to use it.',
  }),
});

export const OptionalKeysSchema = Type.Partial(
  Type.Object({
    name: Type.Unknown(),
    description: Type.Unknown(),
    license: Type.String(),
    compatibility: Type.String({ minLength: 1, maxLength: 500 }),
    metadata: Type.Record(Type.String(), Type.String()),
    'allowed-tools': Type.String(),
  }),
  { additionalProperties: false },
);
