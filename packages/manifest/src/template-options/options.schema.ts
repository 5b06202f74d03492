import { Type, type Static } from '@sinclair/typebox';

// Closed, since an option that is passed over is a promise that is not kept.
const closed = { additionalProperties: false };

/** A template in the settings takes the same keys. The compiler keeps the two schemas in step. */
const TemplateOptionsSchema = Type.Object(
  {
    requireRoles: Type.Optional(
      Type.Array(Type.String(), {
        uniqueItems: true,
        description: 'Roles of the template that must report, or all. As --require-role.',
      }),
    ),
  },
  closed,
);

/** `extensions["dev.farero-workflows"]`: what this engine adds to the templates of `ai.farero`. */
export const OptionsExtensionSchema = Type.Object(
  {
    workflows: Type.Optional(
      Type.Record(Type.String(), TemplateOptionsSchema, { description: 'Options, by template.' }),
    ),
  },
  closed,
);

export type TemplateOptions = Static<typeof TemplateOptionsSchema>;
