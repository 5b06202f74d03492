import type { TemplateOptions } from '@farero/manifest';
import {
  Type,
  type Static,
  type TArray,
  type TObject,
  type TPartial,
  type TProperties,
  type TRecord,
  type TSchema,
  type TString,
} from '@sinclair/typebox';

const closed = { additionalProperties: false };

/** An object with only these keys, each of them optional. */
function section<T extends TProperties>(properties: T, options: object = {}): TPartial<TObject<T>> {
  return Type.Partial(Type.Object(properties), { ...closed, ...options });
}

function map<T extends TSchema>(
  key: TString,
  value: T,
  description: string,
  options: object = {},
): TRecord<TString, T> {
  return Type.Record(Type.String(), value, { propertyNames: key, description, ...options });
}

function text(pattern: string, patternErrorMessage: string): TString {
  return Type.String({ pattern, patternErrorMessage });
}

const word = Type.String({ minLength: 1 });
const count = (description: string): ReturnType<typeof Type.Integer> =>
  Type.Integer({ minimum: 1, description });
const name = text('^\\w[\\w.-]*$', 'Use letters, digits, _, . and -, such as security-review.');
const selector = text('^[^/]+(/[^/]+)?$', "Write PACKAGE/ROLE, or a local role's name.");
const variable = text('^[A-Za-z_]\\w*$', 'Write the name of a variable, such as MY_API_KEY.');
const folders = (description: string): TArray<TString> =>
  Type.Array(text('^(~$|~?/|[A-Za-z]:[/\\\\])', 'Write an absolute path, or one that starts with ~/.'), {
    description,
  });
const hosts = (description: string): TArray<TString> =>
  Type.Array(Type.String(), {
    description: `${description} Each is HOST, *.HOST or HOST:PORT; * opens the network.`,
  });
const shellCommand = (description?: string): TString => ({
  ...text('\\S', 'Write a shell command, such as npm test.'),
  description,
});
const price = Type.Number({ minimum: 0 });

const models = Type.Array(
  Type.Object({ model: word, effort: Type.Optional(word), fast: Type.Optional(Type.Boolean()) }, closed),
  { minItems: 1, maxItems: 16, description: 'Model choices, in order of preference.' },
);

const localRole = section({
  title: Type.String(),
  description: Type.String(),
  instructions: Type.String(),
  instructionsFile: Type.String({ minLength: 1, description: "Relative to this file's folder." }),
  readOnly: Type.Boolean(),
  delegation: Type.Boolean(),
  concurrent: Type.Boolean(),
  requires: section({
    independentFrom: Type.Array(selector, {
      maxItems: 256,
      uniqueItems: true,
      description: 'Roles that it may share no model with.',
    }),
  }),
  models,
});

const templateOptions = {
  requireRoles: Type.Optional(
    Type.Array(selector, {
      uniqueItems: true,
      description: 'Roles of the template that must report, or all. As --require-role.',
    }),
  ),
  reviewLast: Type.Optional(
    Type.Array(selector, {
      uniqueItems: true,
      description:
        'Members that must report on the final files, leaving no finding of high or worse that stands.',
    }),
  ),
  needsChange: Type.Optional(Type.Boolean({ description: 'Refuse an empty change or a missing base.' })),
  findings: Type.Optional(Type.Boolean({ description: 'Offer the tools for findings. As --findings.' })),
  worktree: Type.Optional(Type.Boolean({ description: 'Work in a private clone. As --worktree.' })),
} satisfies Record<keyof TemplateOptions, TSchema>;

const template = Type.Object(
  {
    title: Type.Optional(Type.String()),
    description: Type.Optional(Type.String()),
    roles: Type.Array(selector, {
      minItems: 1,
      maxItems: 256,
      uniqueItems: true,
      description: 'The first is the root.',
    }),
    objective: Type.Optional(Type.String()),
    ...templateOptions,
  },
  closed,
);

const limits = section({
  maxParallel: count('Tasks at work at one time.'),
  maxTasks: count('Tasks in a whole run.'),
  maxTokens: count('Tokens in a whole run.'),
  maxCost: Type.Number({ exclusiveMinimum: 0, description: 'US dollars for a whole run.' }),
  timeout: Type.String({ description: 'How long a run may take, such as 2h.' }),
  idleTimeout: Type.String({ description: 'How long an agent may stay silent, such as 10m.' }),
  maxWait: Type.String({ description: "How long a run may wait for a model's quota, such as 6h, or 0." }),
});

const provider = section({
  profile: Type.String({ minLength: 1, description: 'An agent that farero knows, such as claude.' }),
  command: Type.Array(Type.String(), { minItems: 1, description: 'An ACP agent and its arguments.' }),
  env: map(variable, Type.String(), 'Variables to set for the agent.'),
  passEnv: Type.Array(variable, { description: 'Variables of your own that the agent may see.' }),
  hosts: hosts('Hosts that the agent may reach in any role.'),
  writable: folders('Folders that the agent may change in any role.'),
  tokenTotals: Type.Union([Type.Literal('turn'), Type.Literal('session')], {
    description: 'What the tokens in an answer to a prompt are the total of.',
  }),
  models: Type.Array(
    Type.Object({ id: word, maker: Type.Optional(word), sameAs: Type.Optional(word) }, closed),
    {
      description: 'The models it offers. By default the agent is asked.',
    },
  ),
});

const pin = Type.Object(
  {
    source: word,
    digest: text('^sha256:[0-9a-f]{64}$', 'Write sha256: and 64 hexadecimal digits.'),
    skillSourceCommit: Type.Optional(word),
  },
  closed,
);

const shared = {
  $schema: Type.String(),
  roles: map(name, localRole, 'Local roles, by name.', { maxProperties: 256 }),
  bindings: map(
    text('^[^/]+/[^/]+$', 'Write PACKAGE/ROLE.'),
    text(
      '^(\\w[\\w.-]*|\\.[a-z]+/[^/]+)$',
      "Write a local role's name, or an agent file such as .claude/NAME.",
    ),
    'The local role or agent file bound to each package role.',
  ),
  models: map(selector, models, 'Model choices, by role.'),
  workflows: map(name, template, 'Your own templates, by name.'),
  config: map(
    word,
    Type.Record(Type.String(), Type.Union([Type.String(), Type.Number(), Type.Boolean()])),
    'Configuration values, by package. Never a secret.',
  ),
  defaultModels: models,
  independence: Type.Union([Type.Literal('model'), Type.Literal('maker')], {
    description: 'What independent roles may not share.',
  }),
  setup: shellCommand('Prepares each private clone of a run that writes. As --setup.'),
  checks: Type.Array(shellCommand(), {
    maxItems: 64,
    description: 'Commands that must pass at the end of a run that writes. As --check.',
  }),
  limits,
  prices: map(
    word,
    Type.Object(
      { input: price, output: price, cachedRead: Type.Optional(price), cachedWrite: Type.Optional(price) },
      closed,
    ),
    'US dollars per million tokens, by model.',
  ),
};

const $schema = 'http://json-schema.org/draft-07/schema#';

export const UserFileSchema = section(
  {
    ...shared,
    sandbox: Type.Union([Type.Literal('required'), Type.Literal('auto'), Type.Literal('off')]),
    readable: folders('Folders and files outside the workspace that every role may read.'),
    writable: folders('Folders outside the workspace that a role may change, unless it is read-only.'),
    hosts: hosts('Hosts that every role may reach.'),
    passEnv: Type.Array(variable, { description: 'Variables of your own for agents, checks and set-up.' }),
    providers: map(name, provider, 'The agent programs that may be launched, by name.'),
    browser: Type.String({
      pattern: '^/',
      patternErrorMessage: 'Write the absolute path of Chromium or Chrome.',
      description:
        'The Chromium or Chrome for roles that need a browser. Set by: farero providers add browser',
    }),
    notify: Type.Array(Type.String(), {
      minItems: 1,
      description:
        'A program and its arguments. It gets {event, run} on stdin when a run waits, pauses or ends.',
    }),
    readOnlyServers: Type.Array(text('^[^/]+/', 'Write PACKAGE/SERVER.'), {
      description: 'The MCP servers that read-only roles get too, each as PACKAGE/SERVER.',
    }),
  },
  { $schema, title: 'farero user settings (settings.json)' },
);

export const ProjectFileSchema = section(
  {
    ...shared,
    sandbox: Type.Literal('required'),
    plugins: map(word, pin, 'The revision of each package that the team uses.'),
  },
  { $schema, title: 'farero project file (farero.json)' },
);

export type UserFile = Static<typeof UserFileSchema>;
export type ProjectFile = Static<typeof ProjectFileSchema>;
/** Has a `profile`, a `command`, or both. */
export type ProviderSettings = Static<typeof provider>;
/** Read its durations with `parseDuration`. */
export type LimitSettings = Static<typeof limits>;
