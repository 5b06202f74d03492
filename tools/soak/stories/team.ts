// Parallel members, fallbacks to another model, and a question for the person.
import { driveRun } from '../drive-run.ts';
import { MAKE_CHECKOUT } from '../person.ts';
import { AWAIT_REPORTS, defineRole, delegate, END_TURN, QUOTE_REPORTS, SIGN, work } from '../steps.ts';
import type { Story } from '../trial.ts';

/** The first three are delegated at once, and the rest in the lead's second turn. */
const JOBS = ['steady', 'limited', 'steady', 'refused', 'steady'].map((role, at) => ({
  role,
  prompt: `Job ${at + 1}.`,
}));
const MEMBER = defineRole({ concurrent: true, models: [{ model: 'first' }, { model: 'second' }] });

export const team: Story = {
  name: 'team',
  phases: ['tasks', 'ending'],
  async play(trial) {
    const { site, random } = trial;
    await site.shell(MAKE_CHECKOUT);
    const lead = [
      SIGN,
      ...JOBS.slice(0, 3).map(delegate),
      // Either the question holds up the second wave, or a report wakes the lead while it is open.
      ...(random(0, 1) === 0 ? [AWAIT_REPORTS] : []),
      { call: 'ask_user', arguments: { question: 'Go on?' } },
      END_TURN,
      ...JOBS.slice(3).map(delegate),
      ...QUOTE_REPORTS,
    ];
    await driveRun(trial, {
      roles: {
        // Half of the teams have no writer, and so work on a frozen copy.
        lead: { definition: defineRole({ readOnly: random(0, 1) === 0 }), steps: lead },
        steady: { definition: MEMBER, steps: work() },
        limited: { definition: MEMBER, steps: [{ fail: 'rate-limit', model: 'first' }, ...work()] },
        refused: { definition: MEMBER, steps: [{ fail: 'auth', model: 'first' }, ...work()] },
      },
      jobs: JOBS,
      flags: [],
      aims: {},
    });
  },
};
