import { RUN_STATUSES } from '@farero/sdk';
import * as z from 'zod';
import { procedure } from './procedure.ts';

const PAGE_SIZE = 50;

const [run, text] = [z.string(), z.string()];
const page = z.int().min(0);

export const listingProcedures = {
  runs: procedure(
    {
      status: z.enum(RUN_STATUSES).optional(),
      engine: z.enum(['local', 'temporal']).optional(),
      workflow: text.optional(),
      labels: z.record(text, text).optional(),
      since: text.optional(),
      search: text.optional(),
      sort: z.enum(['newest', 'oldest', 'cost', 'tokens', 'duration']).optional(),
      page,
    },
    async ({ farero }, { page, ...query }) => {
      if (query.search) await farero.runs.prepareSearch();
      const runs = await farero.runs.list({ ...query, offset: page * PAGE_SIZE, limit: PAGE_SIZE + 1 });
      return { runs: runs.slice(0, PAGE_SIZE), more: runs.length > PAGE_SIZE };
    },
  ),

  diff: procedure({ before: run, after: run }, ({ farero }, { before, after }) =>
    farero.runs.diff(before, after),
  ),
};
