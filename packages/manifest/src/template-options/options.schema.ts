import { Type, type Static } from '@sinclair/typebox';
import { closed } from '../common.schema.ts';

/**
 * Closed, so that a misspelt option is an error rather than ignored. A template in the settings takes the same keys,
 * which the compiler checks.
 */
const TemplateOptionsSchema = closed({
  requireRoles: Type.Optional(
    Type.Array(Type.String(), {
      uniqueItems: true,
      description: 'Roles of the template that must report, or all. As --require-role.',
    }),
  ),
  reviewLast: Type.Optional(
    Type.Array(Type.String(), {
      uniqueItems: true,
      description:
        'Members that must report on the final files, leaving no finding of high or worse that stands.',
    }),
  ),
  needsChange: Type.Optional(Type.Boolean({ description: 'Refuse an empty change or a missing base.' })),
  findings: Type.Optional(Type.Boolean({ description: 'Offer the tools for findings. As --findings.' })),
  worktree: Type.Optional(Type.Boolean({ description: 'Work in a private clone. As --worktree.' })),
});

/** `extensions["dev.farero-workflows"]`: what this engine adds to the templates of `ai.farero`. */
export const OptionsExtensionSchema = closed({
  workflows: Type.Optional(
    Type.Record(Type.String(), TemplateOptionsSchema, { description: 'Options, by template.' }),
  ),
});

export type TemplateOptions = Static<typeof TemplateOptionsSchema>;
