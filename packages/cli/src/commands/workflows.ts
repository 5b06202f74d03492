import type { Command } from '@commander-js/extra-typings';
import { examples } from '../arguments/examples.ts';
import { FROM, withStartFlags } from '../arguments/flags.ts';
import { startOptionsOf } from '../arguments/start-options.ts';
import { startJob } from '../driving/start-job.ts';
import type { Select } from '../job.ts';
import { paragraph } from '../output/blocks.ts';
import { printWarning } from '../output/notices.ts';
import { planView } from '../views/plan.ts';
import { graphMarkdown, workflowList } from '../views/workflows.ts';

const WORKFLOW = ['<WORKFLOW>', 'PACKAGE/TEMPLATE'] as const;
const TEXT = ['[TEXT]', "fills the objective's placeholder, or is added after it"] as const;
const REVIEW = 'change-review/change-review';

export function defineWorkflows(program: Command, select: Select): void {
  const group = program
    .command('workflows')
    .description("start a package's templates, or look at them first")
    .helpCommand(false)
    .addHelpText(
      'after',
      examples(['workflows list', 'See what can be started'], [`workflows start ${REVIEW}`, 'Start one']),
    );

  withStartFlags(group.command('start'))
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
    .action((workflow, text, flags) => select(startJob(workflow, text, flags)));

  withStartFlags(group.command('plan'))
    .description('show the roles, models and access that start would use')
    .argument(...WORKFLOW)
    .argument(...TEXT)
    .addHelpText(
      'after',
      examples([`workflows plan ${REVIEW} --model skeptic=sonnet`, 'See what a choice of model leads to']),
    )
    .action((workflow, text, flags) =>
      select(async ({ farero }) => {
        const choices = await startOptionsOf(text, flags);
        const plan = await farero.workflows.plan(workflow, { ...choices, onWarning: printWarning });
        return { fields: { plan }, stdout: planView(plan) };
      }),
    );

  group
    .command('list')
    .description('list the templates, and why any is unavailable')
    .addHelpText('after', examples(['workflows list', 'See what can be started']))
    .action(() =>
      select(async ({ farero }) => {
        const workflows = await farero.workflows.list();
        return { fields: { workflows }, ...workflowList(workflows) };
      }),
    );

  group
    .command('graph')
    .description("draw a template's delegations and machines in Mermaid")
    .argument(...WORKFLOW)
    .option(...FROM)
    .addHelpText(
      'after',
      examples([`workflows graph ${REVIEW} > graph.md`, 'Write the diagrams as Markdown']),
    )
    .action((workflow, { from }) =>
      select(async ({ farero }) => {
        const graph = await farero.workflows.graph(workflow, { from });
        const mermaid = graphMarkdown(graph);
        return { fields: { mermaid, graph }, stdout: [paragraph(mermaid)] };
      }),
    );
}
