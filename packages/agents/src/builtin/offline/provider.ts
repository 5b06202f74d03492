import type { OfferedModel } from '@farero/roles';
import type { Provider } from '../../provider.ts';
import { programOf } from '../program.ts';

/** Each "model" is one job in the review. */
export const OFFLINE_MODELS: readonly OfferedModel[] = [
  { id: 'lead', maker: 'farero' },
  { id: 'reviewer', maker: 'farero' },
  { id: 'skeptic', maker: 'farero' },
];

export function offlineProvider(): Provider {
  return { name: 'offline', command: [process.execPath, programOf('offline')] };
}
