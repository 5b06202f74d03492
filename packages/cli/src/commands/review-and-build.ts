import type { Command } from '@commander-js/extra-typings';
import { examples } from '../arguments/examples.ts';
import { withStartFlags } from '../arguments/flags.ts';
import { startJob } from '../driving/start-job.ts';
import type { Select } from '../job.ts';

export function defineReview(program: Command, select: Select): void {
  withStartFlags(program.command('review'))
    .description('have two different models review a change')
    .argument('[TEXT]', 'what to look at most closely')
    .addHelpText(
      'after',
      examples(
        ['review', 'Review this branch, uncommitted work included'],
        ['review "Mind the migration" --max-cost 5 > review.md', 'Keep the report, and set a budget'],
      ),
    )
    // A copy of the package from an earlier release does not ask for findings, and `runs fix` needs them.
    .action((text, flags) =>
      select(startJob('change-review/change-review', text, { ...flags, findings: true })),
    );
}

export function defineBuild(program: Command, select: Select): void {
  withStartFlags(program.command('build'))
    .description('have one model make a change in a private clone, and another review it')
    .argument('[TEXT]', 'the change to make')
    .addHelpText(
      'after',
      examples(
        ['build "Add a --quiet flag" --setup "npm ci" --check "npm test"', 'Build until the tests pass'],
        ['runs apply last', 'Take the work into your checkout'],
      ),
    )
    .action((text, flags) => select(startJob('change-build/change-build', text, flags)));
}
