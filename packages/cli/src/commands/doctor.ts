import type { Command } from '@commander-js/extra-typings';
import { examples } from '../arguments/examples.ts';
import type { Select } from '../job.ts';
import type { Problem } from '../outcome.ts';
import { checkList } from '../views/checks.ts';

export function defineDoctor(program: Command, select: Select): void {
  program
    .command('doctor')
    .description('check the providers, logins, sandbox and store')
    .addHelpText('after', examples(['doctor', 'See each problem with its fix']))
    .action(() =>
      select(async ({ farero }) => {
        const checks = await farero.doctor();
        const problems = checks.filter((check) => check.status === 'problem');
        const names = problems.map(({ provider, name }) =>
          provider === undefined ? name : `${provider} ${name}`,
        );
        const message = `Not in order: ${names.join(', ')}.`;
        const problem: Problem | undefined = problems[0] && {
          status: 'failed',
          code: 'problems-found',
          message,
          hint: problems[0].fix ?? '',
        };
        return { fields: { checks }, stdout: checkList(checks), problem };
      }),
    );
}
