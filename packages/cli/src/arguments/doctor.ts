import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';

export function defineDoctor(program: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/doctor.ts'));

  program
    .command('doctor')
    .description('check the providers, logins, sandbox and store')
    .addHelpText('after', examples(['doctor', 'See each problem with its fix']))
    .action(() => call(({ doctor }) => doctor()));
}
