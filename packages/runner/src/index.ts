export type * from './api/farero.ts';
export type * from './api/options.ts';
export type * from './api/plugins.ts';
export type * from './api/roles.ts';
export * from './library.ts';
export { RUN_STATUSES } from '@farero/history';
export { formatModelChoice, shortName } from '@farero/roles';
export { parseDuration } from '@farero/store';
export { engineVersion } from './version.ts';
