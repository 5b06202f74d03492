// A writer changes the person's checkout. Its work is then undone, and put back.
import { changeCheckout } from '../change-checkout.ts';
import { compareTrees, readTree } from '../checks/checkout.ts';
import { driveRun } from '../drive-run.ts';
import { COMMIT, EDIT_IGNORED, EDITS, LATER_EDIT, MAKE_CHECKOUT, treeAfter } from '../person.ts';
import { aimAtStep } from '../run-aims.ts';
import { defineRole, delegate, edit, holdIn, QUOTE_REPORTS, shell, work } from '../steps.ts';
import { requireSound, type Story } from '../trial.ts';

const JOB = { role: 'builder', prompt: 'Build.' };
const CHANGES = [...EDITS, EDIT_IGNORED];

export const inPlace: Story = {
  name: 'in-place',
  phases: ['start', 'in-place', 'ending', 'undo', 'apply'],
  async play(trial) {
    const { site } = trial;
    await site.shell(MAKE_CHECKOUT);
    // Only a writer with no sandbox can commit here. No kill is aimed at its git, whose lock files would be its own.
    const commit = trial.isSandboxed ? [] : [`git add src; ${COMMIT} -m Build`];
    const built = await treeAfter(site, [...CHANGES, ...commit]);
    const applied = await treeAfter(site, [...CHANGES, ...commit, LATER_EDIT]);
    const undone = await treeAfter(site, [LATER_EDIT]);
    await driveRun(trial, {
      roles: {
        lead: { definition: defineRole(), steps: [delegate(JOB), ...QUOTE_REPORTS] },
        builder: {
          definition: defineRole({ readOnly: false }),
          steps: work([...edit('in-place', CHANGES), holdIn(site, 'in-place'), ...commit.map(shell)]),
        },
      },
      jobs: [JOB],
      flags: [],
      aims: { 'in-place': () => aimAtStep(trial, 'in-place', CHANGES.length) },
    });
    requireSound(compareTrees(await readTree(site), built, 'after the run'));
    await site.shell(LATER_EDIT);
    await changeCheckout(trial, 'undo', applied, undone);
    await changeCheckout(trial, 'apply', undone, applied);
  },
};
