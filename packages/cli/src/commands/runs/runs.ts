import type { Command } from '@commander-js/extra-typings';
import { examples } from '../../arguments/examples.ts';
import type { Select } from '../../job.ts';
import { defineAuditing } from './audit.ts';
import { defineExport } from './export.ts';
import { defineFindings } from './findings.ts';
import { defineFix } from './fix.ts';
import { definePost } from './post.ts';
import { defineReading } from './read.ts';
import { defineSteering } from './steer.ts';
import { defineWork } from './work.ts';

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
