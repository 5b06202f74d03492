import {
  Type,
  type ObjectOptions,
  type Static,
  type TOptional,
  type TRecord,
  type TSchema,
  type TString,
} from '@sinclair/typebox';
import { closed, flag, text } from '../common.schema.ts';
import { FieldSchema } from '../field.schema.ts';
import { MAX_MODEL_CHOICES, MAX_ROLES } from '../limits.ts';
import { SkillNameSchema } from '../skills/skill.schema.ts';

// These names appear in selectors, in `KEY=VALUE` arguments and in file names.
const NameSchema = Type.String({
  maxLength: 64,
  pattern: '^[A-Za-z0-9][A-Za-z0-9._-]*$',
  patternErrorMessage:
    'Start with a letter or digit, then use letters, digits, dots, hyphens and underscores.',
});

const word = Type.String({ minLength: 1 });
const names = Type.Optional(Type.Array(Type.String(), { uniqueItems: true }));
// Node's timers overflow past 32 bits.
const amount = Type.Optional(Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 }));

const CommandSchema = closed({
  description: text,
  runtime: Type.Literal('node'),
  entry: described('The script to run, a file of the package.', word),
  workspace: described(
    'Whether it runs in the workspace, or in scratch space.',
    Type.Optional(Type.Union([Type.Literal('required'), Type.Literal('none')])),
  ),
  platforms: Type.Optional(
    Type.Array(Type.Union([Type.Literal('darwin'), Type.Literal('linux'), Type.Literal('win32')]), {
      minItems: 1,
    }),
  ),
  readOnly: described('It cannot write, so read-only roles may run it.', flag),
  browser: Type.Optional(Type.Union([Type.Boolean(), Type.Object({})])),
  inputs: described('Fields that the caller fills in.', named(FieldSchema)),
  argv: described(
    'One argument for each item. No shell reads them.',
    Type.Optional(Type.Array(Type.Union([Type.String(), closed({ input: word }), closed({ config: word })]))),
  ),
  stdin: Type.Optional(closed({ credentials: names })),
  limits: Type.Optional(closed({ timeoutMs: amount, outputBytes: amount })),
  dataDestinations: described(
    'Where it sends data. Shown in the review, and not enforced.',
    Type.Optional(Type.Array(word)),
  ),
});

const RoleSchema = closed({
  title: text,
  description: text,
  instructions: text,
  instructionsFile: Type.Optional(word),
  readOnly: described('The engine keeps it from writing.', flag),
  delegation: described('It may give tasks to later roles. When absent, only the root may.', flag),
  concurrent: described('It may have several tasks at once.', flag),
  fanout: described('One chain of models for each model maker.', Type.Optional(Type.Literal('per-vendor'))),
  provider: described('The provider, or provider profile, that it must run on.', Type.Optional(word)),
  models: Type.Optional(
    Type.Array(closed({ model: word, effort: Type.Optional(word), fast: flag }), {
      maxItems: MAX_MODEL_CHOICES,
    }),
  ),
  requires: Type.Optional(
    closed({
      commands: names,
      browser: flag,
      independentFrom: described('Roles that it may share no model with.', names),
    }),
  ),
});

const TemplateSchema = closed({
  title: text,
  description: text,
  roles: described('The first is the root.', Type.Array(Type.String(), { minItems: 1, uniqueItems: true })),
  objective: described("The root's task. A <placeholder> is filled in at the start.", text),
});

const SkillSourceSchema = closed({
  repository: Type.String({
    pattern: '^[A-Za-z0-9][A-Za-z0-9-]*/(?!\\.\\.?$)[A-Za-z0-9._-]+$',
    patternErrorMessage: 'Name a GitHub repository as OWNER/REPO.',
  }),
  branch: Type.Optional(word),
  root: Type.String(),
  skills: Type.Array(SkillNameSchema, { uniqueItems: true }),
  references: Type.Optional(Type.Record(Type.String(), Type.String())),
});

/** Checked first, because another version may have another shape. */
export const VersionSchema = Type.Object({ version: Type.String() });

/** Allows unknown keys, which may be components of a later release. */
export const ExtensionSchema = Type.Object({
  version: Type.String(),
  displayName: Type.Optional(word),
  instructions: text,
  instructionsFile: Type.Optional(word),
  config: named(FieldSchema),
  credentials: named(closed({ description: text, required: flag, maxBytes: amount })),
  commands: named(CommandSchema),
  skills: Type.Optional(
    Type.Record(Type.String(), closed({ requiresCommands: names, delegation: flag, browser: flag })),
  ),
  skillSource: Type.Optional(SkillSourceSchema),
  roles: named(RoleSchema, { maxProperties: MAX_ROLES }),
  workflows: named(TemplateSchema),
});

export type Extension = Static<typeof ExtensionSchema>;
export type DeclaredCommand = Static<typeof CommandSchema>;
export type DeclaredRole = Static<typeof RoleSchema>;
export type DeclaredSkillSource = Static<typeof SkillSourceSchema>;

/** Adds a description for editors to show. */
function described<T extends TSchema>(description: string, schema: T): T {
  return { ...schema, description };
}

function named<T extends TSchema>(item: T, options: ObjectOptions = {}): TOptional<TRecord<TString, T>> {
  return Type.Optional(Type.Record(Type.String(), item, { propertyNames: NameSchema, ...options }));
}
