import { Type } from '@sinclair/typebox';
import { ExtensionSchema } from './extension/extension.schema.ts';
import { ManifestSchema } from './manifest.schema.ts';
import { OptionsExtensionSchema } from './template-options/options.schema.ts';

// Stricter than validation, here and at the top: in an editor, an unknown key is most likely a typo.
const extension = Type.Object(
  { ...ExtensionSchema.properties, version: Type.Literal('0.1'), native: Type.Optional(Type.Unknown()) },
  { additionalProperties: false },
);

/** The whole of `plugin.json`, published as `schemas/plugin.schema.json`. */
export const EditorSchema = Type.Object(
  {
    ...ManifestSchema.properties,
    extensions: Type.Optional(
      Type.Object(
        {
          'ai.farero': Type.Optional(extension),
          'dev.farero-workflows': Type.Optional(OptionsExtensionSchema),
        },
        { additionalProperties: Type.Object({}) },
      ),
    ),
  },
  {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'An Agent Plugins 1.0 manifest with the ai.farero extension',
    additionalProperties: false,
  },
);
