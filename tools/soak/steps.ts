// The parts from which stories make their scripts for `--simulate`.
import type { Phase } from './aim.ts';
import type { Job } from './drive-run.ts';
import type { Site } from './site.ts';

/** More than any task takes. Past its last step the agent would take a turn without signing the ledger. */
const TURNS = 50;

/** Appends a line that no other turn has. Of what a read-only agent writes, only its state folder and HOME last. */
export const SIGN = shell(
  'read -r id </proc/sys/kernel/random/uuid; echo "$FARERO_TASK $id" >>"$FARERO_STATE_DIR/ledger"; printf %s "$FARERO_TASK $id"',
);
export const END_TURN = { wait: 'prompt' };
export const AWAIT_REPORTS = { wait: 'reports' };
/** The lead's last steps: it quotes its members. */
export const QUOTE_REPORTS = everyTurn([SIGN, AWAIT_REPORTS, { say: '{{result}}' }]);

export function shell(script: string): object {
  return { run: ['sh', '-ec', script] };
}

export function delegate(job: Job): object {
  return { call: 'delegate_task', arguments: job };
}

/** A member's script: it takes these steps in each turn, and reports its line of the ledger. */
export function work(steps: object[] = []): object[] {
  return everyTurn([...steps, SIGN, { say: '{{result.stdout}}' }]);
}

export function defineRole(more: object = {}): object {
  return { instructions: 'Do the job.', readOnly: true, models: [{ model: 'first' }], ...more };
}

/** A shell command that notes a step as done. See `readMarks`. */
export function mark(phase: Phase | 'held', step: string | number): string {
  return `echo "${phase} ${step}" >>"$FARERO_STATE_DIR/marks"`;
}

/** Runs and marks each script. One that fails or complains fails the task, since the story would then prove nothing. */
export function edit(phase: Phase, scripts: string[]): object[] {
  return scripts.flatMap((script, at) => [
    shell(`trap '[ $? = 0 ] || echo "Step ${at} failed." >&2' EXIT; ${script}; ${mark(phase, at)}`),
    { fail: 'rejected', if: '{{result.stderr}}' },
  ]);
}

/** Ends a phase. While a kill is aimed there or at any moment, the agent stops for good, so that a late kill still lands. */
export function holdIn({ holds }: Site, phase: Phase): object {
  const isAimed = ['start', 'tasks', phase].map((aimed) => `[ -e '${holds}/${aimed}' ]`).join(' || ');
  return shell(`if ${isAimed}; then ${mark('held', phase)}; exec sleep 86400; fi`);
}

function everyTurn(steps: object[]): object[] {
  return Array.from({ length: TURNS }, () => [...steps, END_TURN]).flat();
}
