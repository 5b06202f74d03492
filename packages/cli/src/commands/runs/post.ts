import type { Command } from '@commander-js/extra-typings';
import { examples } from '../../arguments/examples.ts';
import { RUN } from '../../arguments/flags.ts';
import type { Select } from '../../job.ts';
import { postedView } from '../../views/posted.ts';

export function definePost(group: Command, select: Select): void {
  group
    .command('post')
    .description("post a run's findings to a pull request on GitHub, as one review")
    .argument(...RUN)
    .option('--pr <N|URL>', 'the pull request (default: the one that the run reviewed)')
    .addHelpText(
      'after',
      examples(
        ['runs post last', 'Post a review that was started with --pr'],
        ['runs post last --pr 42', 'Post a review of your checkout'],
      ),
    )
    .action((run, { pr }) =>
      select(async ({ farero }) => {
        const posted = await farero.runs.post(run, { pr });
        return { fields: { posted }, stdout: postedView(posted) };
      }),
    );
}
