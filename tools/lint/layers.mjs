/** The packages in import order: each may import only those before it. */
export const layers = [
  'base',
  'manifest',
  'roles',
  'workflows',
  'store',
  'sandbox',
  'agents',
  'plugins',
  'history',
  'providers',
  'planner',
  'runner',
  'temporal',
  'sdk',
  'console',
  'cli',
];

/**
 * Libraries that one package alone may import.
 * @type {Map<string, string>}
 */
export const libraryOwners = new Map([['better-sqlite3', 'store']]);

/** Entries beside a package's main one. */
export const furtherEntries = new Set(['@farero/runner/hosting']);
