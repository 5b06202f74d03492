// A writer works in a private clone, which is saved as a branch. Its work is then applied, and undone.
import path from 'node:path';
import { afterChanges, until, type Aim } from '../aim.ts';
import { changeCheckout } from '../change-checkout.ts';
import { compareTrees, readTree } from '../checks/checkout.ts';
import { driveRun } from '../drive-run.ts';
import { foldersIn, readLedger } from '../ledger.ts';
import { COMMIT, EDITS, LATER_EDIT, MAKE_CHECKOUT, treeAfter } from '../person.ts';
import { aimAtStep } from '../run-aims.ts';
import { defineRole, delegate, edit, holdIn, QUOTE_REPORTS, shell, work } from '../steps.ts';
import type { Site } from '../site.ts';
import { readStoredRun } from '../store.ts';
import { requireSound, type Story, type Trial } from '../trial.ts';

const JOB = { role: 'builder', prompt: 'Build.' };
const BUILDER = 't2';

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

/** The last kill comes as the person's repository is written to, since the save after that has little left to do. */
function aimAtSave(trial: Trial): Aim {
  const { site, random } = trial;
  const moment = trial.triesLeft('saving') > 1 ? 'reading' : random(0, 1) === 0 ? 'objects' : 'refs';
  const names = moment === 'objects' ? ['objects', 'refs'] : ['refs'];
  const folders = names.map((name) => path.join(site.checkout, '.git', name));
  const isSaved = (): boolean =>
    readStoredRun(site.database)?.events.some(({ type }) => type === 'work.recorded') ?? false;
  const isDue = (): boolean => isSaved() || (moment === 'reading' && isReadingClone(site));
  return {
    phase: 'saving',
    reached: (signal) => Promise.race([afterChanges(folders, 1, signal), until(isDue, signal)]),
    delayMs: random(0, { reading: 80, objects: 10, refs: 0 }[moment]),
    landed: () => (isSaved() ? undefined : moment),
  };
}

/** Whether the builder has done its work, and a clone has the scratch folder in which its files are read. */
function isReadingClone({ home }: Site): boolean {
  const scratch = foldersIn(path.join(home, 'runs'))
    .flatMap((run) => [run, path.join(run, BUILDER)])
    .flatMap((owner) => foldersIn(path.join(owner, 'worktree/scratch')));
  return readLedger(home).has(BUILDER) && scratch.some((folder) => path.basename(folder).startsWith('work-'));
}
