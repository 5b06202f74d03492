import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { FROM, withPlanFlags } from './flags.ts';

const WORKFLOW = ['<WORKFLOW>', 'PACKAGE/TEMPLATE'] as const;
const TEXT = ['[TEXT]', "fills the objective's placeholder, or is added after it"] as const;
const REVIEW = 'change-review/change-review';

export function defineWorkflows(program: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/workflows.ts'));
  const callStart = lazily(select, () => import('../commands/start.ts'));
  const group = program
    .command('workflows')
    .description("start a package's templates, or look at them first")
    .helpCommand(false)
    .addHelpText(
      'after',
      examples(['workflows list', 'See what can be started'], [`workflows start ${REVIEW}`, 'Start one']),
    );

  withPlanFlags(group.command('start'))
    .description('run a template, and print its final report')
    .argument(...WORKFLOW)
    .argument(...TEXT)
    .addHelpText(
      'after',
      examples(
        [`workflows start ${REVIEW} "Mind the migration" > review.md`, 'Keep the report'],
        [
          `workflows start ${REVIEW} --model reviewer=opus:high,sonnet --max-cost 5`,
          'Choose models and a budget',
        ],
        ['workflows start my-team/build --from ./my-team --simulate', 'Try a package that you are writing'],
      ),
    )
    .action((workflow, text, flags) => callStart(({ start }) => start(workflow, text, flags)));

  withPlanFlags(group.command('plan'))
    .description('show the roles, models and access that start would use')
    .argument(...WORKFLOW)
    .argument(...TEXT)
    .addHelpText(
      'after',
      examples([`workflows plan ${REVIEW} --model skeptic=sonnet`, 'See what a choice of model leads to']),
    )
    .action((workflow, text, flags) => call(({ plan }) => plan(workflow, text, flags)));

  group
    .command('list')
    .description('list the templates, and why any is unavailable')
    .addHelpText('after', examples(['workflows list', 'See what can be started']))
    .action(() => call(({ list }) => list()));

  group
    .command('graph')
    .description("draw a template's delegations and machines in Mermaid")
    .argument(...WORKFLOW)
    .option(...FROM)
    .addHelpText(
      'after',
      examples([`workflows graph ${REVIEW} > graph.md`, 'Write the diagrams as Markdown']),
    )
    .action((workflow, flags) => call(({ graph }) => graph(workflow, flags)));
}
