import { FareroError, quote } from '@farero/base';
import * as z from 'zod';
import { truncateEntry, detailOf, outlineOf, outlinePlan } from './outline.ts';
import { procedure } from './procedure.ts';
import { verifyInSubprocess } from './subprocess.ts';

const PAGE_SIZE = 50;

const [run, text] = [z.string(), z.string()];
const page = z.int().min(0);

export const runProcedures = {
  /** Null if the run is still at the version that the page has. */
  run: procedure({ run, known: text.optional() }, async ({ runCache, farero }, { run, known }) => {
    const { version, view } = await runCache.get(run);
    return version === known ? null : { version, ...outlineOf(farero, view) };
  }),
  pinnedPlan: procedure({ run }, async ({ runCache }, { run }) =>
    outlinePlan((await runCache.get(run)).view.plan),
  ),
  task: procedure({ run, task: text }, async ({ runCache, farero }, { run, task }) => {
    const found = (await runCache.get(run)).view.tasks.find(({ id }) => id === task);
    if (found) return detailOf(farero, found);
    const hint = 'Choose one in the graph.';
    throw new FareroError('usage', 'unknown-task', `The run has no task ${quote(task)}.`, { hint });
  }),
  transcript: procedure({ run, task: text, page: page.optional() }, ({ farero }, { run, task, page }) => {
    const { entries, ...place } = farero.runs.transcriptPage(run, task, { page, size: PAGE_SIZE });
    return { entries: entries.map(truncateEntry), ...place };
  }),
  verify: procedure({ run }, async (context, { run }) =>
    verifyInSubprocess(context, await context.farero.runs.findToRead(run)),
  ),
};
