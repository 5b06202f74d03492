// A writer works in a private clone, which is saved as a branch. Its work is then applied, and undone.
import path from 'node:path';
import { afterChanges, until, type Aim } from '../aim.ts';
import { changeCheckout } from '../change-checkout.ts';
import { compareTrees, readTree } from '../checks/checkout.ts';
import { driveRun } from '../drive-run.ts';
import { COMMIT, EDITS, LATER_EDIT, MAKE_CHECKOUT, treeAfter } from '../person.ts';
import { aimAtStep } from '../run-aims.ts';
import { defineRole, delegate, edit, holdIn, QUOTE_REPORTS, shell, work } from '../steps.ts';
import { readStoredRun } from '../store.ts';
import { requireSound, type Story, type Trial } from '../trial.ts';

const JOB = { role: 'builder', prompt: 'Build.' };

export const clone: Story = {
  name: 'clone',
  phases: ['start', 'tasks', 'clone', 'saving', 'apply', 'undo'],
  async play(trial) {
    const { site, random } = trial;
    await site.shell(MAKE_CHECKOUT);
    const before = await readTree(site);
    const applied = await treeAfter(site, [...EDITS, LATER_EDIT]);
    const undone = await treeAfter(site, [LATER_EDIT]);
    // The clone is either the member's own, or the whole run's.
    const concurrent = random(0, 1) === 0;
    const steps = [...edit('clone', EDITS), holdIn(site, 'clone'), shell(`git add src; ${COMMIT} -m Build`)];
    const { unsaved } = await driveRun(trial, {
      roles: {
        lead: { definition: defineRole(), steps: [delegate(JOB), ...QUOTE_REPORTS] },
        builder: { definition: defineRole({ readOnly: false, concurrent }), steps: work(steps) },
      },
      jobs: [JOB],
      flags: concurrent ? [] : ['--worktree'],
      aims: { clone: () => aimAtStep(trial, 'clone', EDITS.length), saving: () => aimAtSave(trial) },
      check: async () => compareTrees(await readTree(site), before, 'after work in a clone'),
    });
    requireSound(unsaved.map(({ task, reason }) => `The clone of ${task} was not saved. ${reason}`));
    await site.shell(LATER_EDIT);
    await changeCheckout(trial, 'apply', undone, applied);
    await changeCheckout(trial, 'undo', applied, undone);
  },
};

/** While objects or refs are written to the person's repository, or soon after. */
function aimAtSave({ site, random }: Trial): Aim {
  const isAtRefs = random(0, 1) === 0;
  const names = isAtRefs ? ['refs', 'refs/heads', 'refs/heads/farero'] : ['objects', 'refs', 'refs/heads'];
  const folders = names.map((name) => path.join(site.checkout, '.git', name));
  const isSaved = (): boolean =>
    readStoredRun(site.database)?.events.some(({ type }) => type === 'work.recorded') ?? false;
  return {
    phase: 'saving',
    reached: (signal) => Promise.race([afterChanges(folders, 1, signal), until(isSaved, signal)]),
    delayMs: isAtRefs ? 0 : random(0, 20),
    landed: () => (isSaved() ? undefined : isAtRefs ? 'refs' : 'objects'),
  };
}
