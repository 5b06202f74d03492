// Read-only roles change every kind of file, each in a layer that is thrown away.
import { compareTrees, readTree } from '../checks/checkout.ts';
import { driveRun } from '../drive-run.ts';
import { EDIT_IGNORED, EDITS, MAKE_CHECKOUT } from '../person.ts';
import { aimAtStep } from '../run-aims.ts';
import { defineRole, delegate, edit, holdIn, QUOTE_REPORTS, work } from '../steps.ts';
import type { Story } from '../trial.ts';

const JOBS = [1, 2].map((number) => ({ role: 'reviewer', prompt: `Job ${number}.` }));
const SCRIBBLES = [
  // Neither the other reviewer's writes nor those of a killed agent may show.
  'grep -qx "file 1" src/1.txt; grep -qx module node_modules/module.js',
  ...EDITS,
  EDIT_IGNORED,
  'echo built >node_modules/module.js',
];

export const layers: Story = {
  name: 'layers',
  phases: ['start', 'layers', 'ending'],
  async play(trial) {
    const { site } = trial;
    await site.shell(MAKE_CHECKOUT);
    const before = await readTree(site);
    await driveRun(trial, {
      roles: {
        lead: { definition: defineRole(), steps: [...JOBS.map(delegate), ...QUOTE_REPORTS] },
        reviewer: {
          definition: defineRole({ concurrent: true }),
          steps: work([...edit('layers', SCRIBBLES), holdIn(site, 'layers')]),
        },
      },
      jobs: JOBS,
      flags: ['--sandbox', 'required'],
      aims: { layers: () => aimAtStep(trial, 'layers', SCRIBBLES.length) },
      check: async () => compareTrees(await readTree(site), before, 'after a review'),
    });
  },
};
