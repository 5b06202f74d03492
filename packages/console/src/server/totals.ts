import type { RunStats } from '@farero/sdk';
import * as z from 'zod';
import { procedure } from './procedure.ts';
import { statsInSubprocess } from './subprocess.ts';
import { VersionCache } from './version-cache.ts';

const cache = new VersionCache<RunStats & { tookMs: number }>(12);

export const totalsProcedures = {
  /** `days` counts whole days up to today. They are this machine's, as those of the groups are. */
  totals: procedure(
    {
      by: z.enum(['day', 'template', 'model']),
      days: z.int().min(1).max(366).optional(),
      here: z.boolean(),
    },
    async ({ farero }, { by, days, here }) => {
      const since = days === undefined ? undefined : localDay(1 - days);
      const flags = [`--by=${by}`, ...(since ? [`--since=${since}`] : []), ...(here ? ['--here'] : [])];
      // This brings the copies of runs on Temporal up to date.
      await farero.runs.list({ limit: 0 });
      const totals = await cache.get(flags.join(), farero.runs.statsVersion(), async () => {
        // Other pages may come to wait for this reading, so it goes on if the first one leaves.
        const start = performance.now();
        const stats = await statsInSubprocess({ farero }, flags);
        return { ...stats, tookMs: performance.now() - start };
      });
      return { ...totals, by, here, since, today: localDay(0) };
    },
  ),
};

function localDay(fromToday: number): string {
  const now = new Date();
  const day = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + fromToday);
  return new Date(day).toISOString().slice(0, 10);
}
