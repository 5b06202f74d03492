import { fileURLToPath } from 'node:url';
import type { OfferedModel } from '@farero/roles';
import type { Provider } from '../../provider.ts';

/** Each "model" is one job in the review. */
export const OFFLINE_MODELS: readonly OfferedModel[] = [
  { id: 'lead', maker: 'farero' },
  { id: 'reviewer', maker: 'farero' },
  { id: 'skeptic', maker: 'farero' },
];

export function offlineProvider(): Provider {
  const program = fileURLToPath(new URL('./offline-agent.js', import.meta.url));
  return { name: 'offline', command: [process.execPath, program] };
}
