// A member meets a spent quota. The run waits for it in real time, under one owner after another.
import { until, type Aim } from '../aim.ts';
import { checkQuotaWait } from '../checks/quota.ts';
import { driveRun } from '../drive-run.ts';
import { MAKE_CHECKOUT } from '../person.ts';
import { defineRole, delegate, END_TURN, QUOTE_REPORTS, shell, work } from '../steps.ts';
import { readStoredRun } from '../store.ts';
import { requireSound, type Story, type Trial } from '../trial.ts';

const JOBS = [
  { role: 'steady', prompt: 'Job 1.' },
  { role: 'limited', prompt: 'Job 2.' },
];
const MEET_LIMIT_ONCE = [
  shell('cd "$FARERO_STATE_DIR"; [ -e limited ] || echo yes | tee limited'),
  // A run does not stop its agents for a wait of 8 seconds or less.
  { fail: 'rate-limit', retryAfterMs: 10_000, if: '{{result.stdout}}' },
];

export const quota: Story = {
  name: 'quota',
  phases: ['quota'],
  async play(trial) {
    const { site, random } = trial;
    await site.shell(MAKE_CHECKOUT);
    // With a writer, the wait also closes the record of the checkout and opens it again.
    const limited = defineRole({ readOnly: random(0, 1) === 0 });
    const lead = JOBS.flatMap((job) => [delegate(job), END_TURN]);
    await driveRun(trial, {
      roles: {
        // The limit comes last, since a wait counts only from when no other task can move.
        lead: { definition: defineRole(), steps: [...lead, ...QUOTE_REPORTS] },
        steady: { definition: defineRole(), steps: work() },
        limited: { definition: limited, steps: work(MEET_LIMIT_ONCE) },
      },
      jobs: JOBS,
      flags: ['--max-wait', '1h'],
      aims: { quota: () => aimAtWait(trial) },
    });
    requireSound(checkQuotaWait(readStoredRun(site.database)?.events ?? []));
  },
};

function aimAtWait({ site, random }: Trial): Aim {
  const before = readStoredRun(site.database);
  const isWaiting = (): boolean => {
    const stored = readStoredRun(site.database);
    return stored !== undefined && stored.epoch !== before?.epoch && stored.status === 'waiting';
  };
  return {
    phase: 'quota',
    reached: (signal) => until(isWaiting, signal),
    delayMs: random(0, 15) ** 2,
    landed: () => (isWaiting() ? (before ? 'taken up' : 'begun') : undefined),
  };
}
