import type { Command } from '@commander-js/extra-typings';
import { examples } from '../arguments/examples.ts';
import { count } from '../arguments/values.ts';
import { catchSignals } from '../driving/signals.ts';
import type { Select } from '../job.ts';
import { line } from '../output/blocks.ts';
import { printNote } from '../output/notices.ts';
import { tryNext } from '../views/next-steps.ts';

export function defineTemporal(program: Command, select: Select): void {
  const setUp = examples(['temporal setup', 'Do this once on each machine that starts or takes runs']);
  program
    .command('temporal')
    .description('prepare to spread runs across machines')
    .helpCommand(false)
    .addHelpText('after', setUp)
    .command('setup')
    .description("install Temporal's SDK under the home folder")
    .addHelpText('after', setUp)
    .action(() =>
      select(async ({ farero }) => {
        const path = await farero.temporal.setUp(printNote);
        const next = tryNext([
          ['worker', 'take runs from the server at TEMPORAL_ADDRESS'],
          ['workflows start PACKAGE/TEMPLATE --engine temporal', 'give it one'],
        ]);
        return { fields: { path }, stdout: [line(`Temporal's SDK is in ${path}`)], stderr: next };
      }),
    );

  program
    .command('worker')
    .description('take runs from a Temporal server, until Ctrl-C')
    .option('--max-runs <N>', 'runs at one time', count, 4)
    .addHelpText('after', examples(['worker --max-runs 8', 'Work for the server at TEMPORAL_ADDRESS']))
    .action(({ maxRuns }) =>
      select(async ({ farero }) => {
        await farero.temporal.work({ maxRuns, note: printNote, signal: catchSignals().signal });
        return { fields: {} };
      }),
    );
}
