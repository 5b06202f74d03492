import { RUN_STATUSES, type RunDiff } from '@farero/sdk';
import * as z from 'zod';
import { procedure } from './procedure.ts';
import { VersionCache } from './version-cache.ts';

const PAGE_SIZE = 50;

const [run, text] = [z.string(), z.string()];
const diffs = new VersionCache<RunDiff>(4);

export const listingProcedures = {
  runs: procedure(
    {
      status: z.enum(RUN_STATUSES).optional(),
      engine: z.enum(['local', 'temporal']).optional(),
      workflow: text.optional(),
      labels: z.record(text, text).optional(),
      since: text.optional(),
      until: text.optional(),
      search: text.optional(),
      here: z.boolean(),
      sort: z.enum(['newest', 'oldest', 'cost', 'tokens', 'duration']).optional(),
      page: z.int().min(0),
    },
    async ({ farero }, { page, ...query }) => {
      if (query.search) await farero.runs.prepareSearch();
      const runs = await farero.runs.list({ ...query, offset: page * PAGE_SIZE, limit: PAGE_SIZE + 1 });
      return {
        runs: runs.slice(0, PAGE_SIZE),
        more: runs.length > PAGE_SIZE,
        workflows: farero.runs.workflows(),
      };
    },
  ),

  diff: procedure({ before: run, after: run }, async ({ farero: { runs } }, names) => {
    const [before, after] = [await runs.findToRead(names.before), await runs.findToRead(names.after)];
    const version = [runs.version(before), runs.version(after)].join();
    return diffs.get([before, after].join(), version, () => runs.diff(before, after));
  }),
};
