import type { Command } from '@commander-js/extra-typings';
import { examples } from '../arguments/examples.ts';
import { BASE, SANDBOX } from '../arguments/flags.ts';
import { drive } from '../driving/drive.ts';
import { outcomeOf } from '../driving/run-outcome.ts';
import type { Select } from '../job.ts';
import { afterDemo } from '../views/next-steps.ts';

export function defineDemo(program: Command, select: Select): void {
  program
    .command('demo')
    .option(...BASE)
    .addOption(SANDBOX)
    .description('review a change with the rule-based offline agent')
    .argument('[REPO]', 'a git repository (default: a small sample)')
    .addHelpText(
      'after',
      examples(['demo', 'Review the sample'], ['demo . --base main', 'Review your own work against main']),
    )
    .action((repository, { base, sandbox }) =>
      select(async ({ farero }) => {
        const driven = await drive((options) => farero.demo(repository, { ...options, base, sandbox }));
        const outcome = outcomeOf(driven);
        if (outcome.problem) return outcome;
        return { ...outcome, stderr: [...(outcome.stderr ?? []), ...afterDemo(driven.run, repository)] };
      }),
    );
}
