import { readEventsOfType, readText, type Database, type TaskRow } from '@farero/store';
import type { Plan } from '@farero/workflows';
import type { CheckView, RunView } from './run-view.ts';

/** How the run met what was required of it. */
export function readRequirements(
  database: Database,
  id: string,
  plan: Plan,
  tasks: TaskRow[],
): Pick<RunView, 'alone' | 'checks'> {
  const memberReported = tasks.some(({ parent, status }) => parent !== undefined && status === 'completed');
  const alone = memberReported ? undefined : readEventsOfType(database, id, 'result.submitted').at(-1)?.alone;
  return {
    alone: alone && readText(database, id, alone.digest),
    checks: readChecks(database, id, plan.requirements.checks),
  };
}

/** Checks run in order and stop at the first failure, so that failure gives the status of each. */
function readChecks(database: Database, id: string, commands: string[]): CheckView[] {
  if (commands.length === 0) return [];
  const round = readEventsOfType(database, id, 'check.ended').at(-1);
  if (round?.passed !== false)
    return commands.map((command) => ({ command, status: round ? 'passed' : 'not-run' }));
  const failed = readEventsOfType(database, id, 'requirement.missed').find(({ seq }) => seq > round.seq)?.miss
    .check;
  const at = commands.indexOf(failed?.command ?? '');
  return commands.map((command, index) =>
    index === at
      ? { command, status: 'failed', ending: failed?.ending }
      : { command, status: index < at ? 'passed' : 'not-run' },
  );
}
