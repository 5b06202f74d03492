import { readEventsOfType, readText, type Database, type TaskRow } from '@farero/store';
import type { FailedCheck, Plan } from '@farero/workflows';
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
  const failed = findFailedCheck(database, id, round.seq);
  const at = commands.indexOf(failed?.command ?? '');
  return commands.map((command, index) =>
    index === at
      ? { command, status: 'failed', ending: failed?.ending }
      : { command, status: index < at ? 'passed' : 'not-run' },
  );
}

export interface CheckRound {
  isRunning: boolean;
  /** If a check failed in the last round, the end of its output. */
  failedOutput?: string;
}

export function readCheckRound(database: Database, { id, status, checks }: RunView): CheckRound {
  if (checks.length === 0) return { isRunning: false };
  const [started, ended] = [
    readEventsOfType(database, id, 'check.started').at(-1),
    readEventsOfType(database, id, 'check.ended').at(-1),
  ];
  const failed = ended?.passed === false ? findFailedCheck(database, id, ended.seq) : undefined;
  return {
    isRunning: status === 'running' && (started?.seq ?? 0) > (ended?.seq ?? 0),
    failedOutput: failed && readText(database, id, failed.output.digest),
  };
}

function findFailedCheck(database: Database, id: string, roundEnd: number): FailedCheck | undefined {
  return readEventsOfType(database, id, 'requirement.missed').find(({ seq }) => seq > roundEnd)?.miss.check;
}
