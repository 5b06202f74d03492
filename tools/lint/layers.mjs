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
