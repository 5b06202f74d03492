import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { count } from './values.ts';

export function defineTemporal(program: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/temporal.ts'));
  const setUp = examples(['temporal setup', 'Do this once on each machine that starts or takes runs']);
  program
    .command('temporal')
    .description('prepare to spread runs across machines')
    .helpCommand(false)
    .addHelpText('after', setUp)
    .command('setup')
    .description("install Temporal's SDK under the home folder")
    .addHelpText('after', setUp)
    .action(() => call(({ setup }) => setup()));

  program
    .command('worker')
    .description('take runs from a Temporal server, until Ctrl-C')
    .option('--max-runs <N>', 'runs at one time', count, 4)
    .addHelpText('after', examples(['worker --max-runs 8', 'Work for the server at TEMPORAL_ADDRESS']))
    .action((flags) => call(({ worker }) => worker(flags)));
}
