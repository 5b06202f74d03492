import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { count } from './values.ts';

export function defineUi(program: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/ui.ts'));
  program
    .command('ui')
    .description('serve the web console on this machine, until Ctrl-C')
    .option('--port <N>', 'the port to listen on (default: any that is free)', count)
    .addHelpText('after', examples(['ui', 'Watch, start and compare runs in a browser']))
    .action((flags) => call(({ ui }, format) => ui(flags, format)));
}
