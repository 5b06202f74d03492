import type { StartFlags } from '../arguments/flags.ts';
import { startOptionsOf } from '../arguments/start-options.ts';
import type { Job } from '../job.ts';
import { drive } from './drive.ts';
import { outcomeOf } from './run-outcome.ts';

/** What `workflows start`, `review` and `build` do. */
export function startJob(workflow: string, text: string | undefined, flags: StartFlags): Job {
  return async ({ farero }) => {
    const choices = await startOptionsOf(text, flags);
    return outcomeOf(await drive((options) => farero.workflows.start(workflow, { ...choices, ...options })));
  };
}
