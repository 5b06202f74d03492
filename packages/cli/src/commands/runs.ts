import type { Command } from '@commander-js/extra-typings';
import { examples } from '../arguments/examples.ts';
import type { Select } from '../job.ts';
import { defineAuditing } from './audit-runs.ts';
import { defineExport } from './export-run.ts';
import { defineFix } from './fix-run.ts';
import { definePost } from './post-run.ts';
import { defineReading } from './read-runs.ts';
import { defineFindings } from './run-findings.ts';
import { defineWork } from './run-work.ts';
import { defineSteering } from './steer-runs.ts';

export function defineRuns(program: Command, select: Select): void {
  const group = program
    .command('runs')
    .description('inspect runs, and steer those that have not ended')
    .helpCommand(false)
    .addHelpText(
      'after',
      examples(['runs show last', 'See the latest run'], ['runs resume last', 'Carry it on after a pause']),
    );
  defineReading(group, select);
  defineFindings(group, select);
  defineFix(group, select);
  definePost(group, select);
  defineExport(group, select);
  defineSteering(group, select);
  defineWork(group, select);
  defineAuditing(group, select);
}
