import type { Command } from '@commander-js/extra-typings';
import { examples } from '../../arguments/examples.ts';
import {
  ALLOW_HOST,
  CHECK,
  DETACH,
  FROM,
  LABEL,
  MODEL,
  RUN,
  SANDBOX,
  SETUP,
  SIMULATE,
  UNATTENDED,
  WITH,
  withLimitFlags,
} from '../../arguments/flags.ts';
import { startOptionsOf } from '../../arguments/start-options.ts';
import { drive } from '../../driving/drive.ts';
import { outcomeOf } from '../../driving/run-outcome.ts';
import type { Select } from '../../job.ts';

export function defineFix(group: Command, select: Select): void {
  withLimitFlags(group.command('fix'))
    .description("have a run's findings fixed in a private clone, and the fix reviewed")
    .argument(...RUN)
    .argument('[FINDING...]', 'such as f2, or 2 (default: all that stand)')
    .option(...CHECK)
    .option(...SETUP)
    .option(...MODEL)
    .option(...WITH)
    .option(...FROM)
    .option(...SIMULATE)
    .option(...LABEL)
    .addOption(SANDBOX)
    .option(...ALLOW_HOST)
    .option(...UNATTENDED)
    .option(...DETACH)
    .addHelpText(
      'after',
      examples(
        ['runs fix last --setup "npm ci" --check "npm test"', 'Fix all that stand'],
        ['runs fix last f1 f3', 'Fix only these'],
        ['runs apply last', 'Take the fix into your checkout'],
      ),
    )
    .action((run, findings, flags) =>
      select(async ({ farero }) => {
        const choices = await startOptionsOf(undefined, flags);
        return outcomeOf(
          await drive((options) => farero.runs.fix(run, findings, { ...choices, ...options })),
        );
      }),
    );
}
