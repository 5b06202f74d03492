import { DEFAULT_LIMITS } from '../../src/index.ts';

/** `maker-name` is a model of that maker. */
export const model = (name, extra = {}) => ({
  provider: 'test',
  model: name,
  maker: name.split('-')[0],
  ...extra,
});

export const role = (name, traits = {}) => ({
  selector: `team/${name}`,
  instructions: '',
  readOnly: true,
  delegation: false,
  concurrent: false,
  models: [model(`acme-${name}`)],
  modelsFrom: 'package',
  skipped: [],
  independentFrom: [],
  enforcement: 'os',
  ...traits,
});

export const lead = (traits = {}) => role('lead', { delegation: true, ...traits });

export const planOf = (roles, limits = {}, more = {}) => ({
  workflow: 'team/work',
  revision: 'sha256:0',
  config: {},
  packages: [],
  template: { name: 'work', roles: roles.map(({ selector }) => selector) },
  objective: 'objective',
  workspace: { path: '/workspace', gitDirs: [] },
  limits: { ...DEFAULT_LIMITS, ...limits },
  prices: {},
  roles,
  writable: [],
  allowAll: false,
  unattended: false,
  requirements: { roles: [], checks: [] },
  engineVersion: '0.0.0',
  ...more,
});

export const text = (words) => ({ digest: words, length: words.length });

export const usage = (tokens, cost = null) => ({
  inputTokens: tokens,
  outputTokens: null,
  cost,
  costSource: cost === null ? 'unknown' : 'reported',
});

export const throughJson = (value) => JSON.parse(JSON.stringify(value));
