import { Type, type Static } from '@sinclair/typebox';
import { closed, text } from './common.schema.ts';

/** Allows unknown keys and any `extensions`, because the specification makes those faults non-fatal. */
export const ManifestSchema = Type.Object({
  $schema: Type.Literal('https://agent-plugins.org/schemas/1.0.0/plugin.schema.json'),
  name: Type.String({
    maxLength: 64,
    pattern: '^(?!.*(--|\\.\\.))[a-z0-9]([a-z0-9.-]*[a-z0-9])?$',
    patternErrorMessage:
      'Use a-z, 0-9, hyphens and dots, with a letter or digit at each end and no -- or .. in it.',
  }),
  version: text,
  description: text,
  author: Type.Optional(closed({ name: text, email: text, url: text })),
  homepage: text,
  repository: text,
  license: text,
  keywords: Type.Optional(Type.Array(Type.String())),
  extensions: Type.Optional(Type.Unknown()),
});

export const NamespacesSchema = Type.Record(Type.String(), Type.Object({}));

export type Manifest = Static<typeof ManifestSchema>;
