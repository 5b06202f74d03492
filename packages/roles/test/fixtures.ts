import { expect } from 'vitest';
import { formatModelChoice, parseModelChoice, resolveRoles } from '../src/index.ts';

const efforts = ['low', 'medium', 'high', 'xhigh'];

export const claude = {
  name: 'claude',
  profile: 'claude',
  models: [
    { id: 'default', efforts },
    { id: 'opus', efforts, fast: true },
    { id: 'fable', efforts, fast: true },
    { id: 'sonnet', efforts },
    { id: 'haiku' },
  ],
};

export const codex = {
  name: 'codex',
  profile: 'codex',
  models: ['gpt-6-astra', 'gpt-6.1-sol', 'gpt-6.2-sol'].map((id) => ({ id, efforts, fast: true })),
};

export const simulate = { name: 'simulate', models: [], standsIn: true };

export function provider(name, ...models) {
  return { name, models: models.map((model) => (typeof model === 'string' ? { id: model } : model)) };
}

export function choices(text) {
  return text
    .split(' ')
    .filter(Boolean)
    .map((choice) => parseModelChoice(choice));
}

/** A package role whose list is written as on the command line. */
export function role(models, { independentFrom = [], browser = false, ...traits } = {}) {
  const requires = { commands: [], browser, independentFrom };
  return {
    instructions: 'Do it.',
    readOnly: false,
    concurrent: false,
    models: choices(models),
    requires,
    ...traits,
  };
}

/** A context whose one package is called `p`. */
export function contextOf(roles, providers, { user = {}, project = {} } = {}) {
  const packageRoles = new Map(Object.entries(roles).map(([name, value]) => [`p/${name}`, value]));
  const unmet = ({ requires }) => (requires.browser ? 'it needs a browser' : undefined);
  return { packageRoles, providers, user, project, unmet };
}

export function resolve(context, request) {
  return resolveRoles(context, { selectors: [...context.packageRoles.keys()], ...request });
}

export function rolesOf(context, request) {
  const result = resolve(context, request);
  expect(result.problems).toBeUndefined();
  return result.roles;
}

export function chainsOf(context, request) {
  return rolesOf(context, request).map(({ models }) => models.map(formatModelChoice).join(' '));
}

export function problemsOf(context, request) {
  const result = resolve(context, request);
  expect(result.ok).toBe(false);
  return result.problems;
}

export const panel = {
  lead: role('opus:high gpt-6-astra', { delegation: true }),
  reviewer: role('gpt-6-astra:high fable:high', { readOnly: true }),
  skeptic: role('opus:high gpt-6.1-sol:high', { readOnly: true, independentFrom: ['reviewer'] }),
};
