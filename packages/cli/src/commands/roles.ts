import { Option, type Command } from '@commander-js/extra-typings';
import type { NewRole } from '@farero/sdk';
import { examples } from '../arguments/examples.ts';
import { withStartFlags, type NamesIn } from '../arguments/flags.ts';
import { startOptionsOf } from '../arguments/start-options.ts';
import { each } from '../arguments/values.ts';
import { drive } from '../driving/drive.ts';
import { outcomeOf } from '../driving/run-outcome.ts';
import type { Select } from '../job.ts';
import { removedView, resetView, roleList, roleView, savedView } from '../views/roles.ts';

const SELECTOR = [
  '<SELECTOR>',
  'PACKAGE/ROLE, an agent file such as .claude/NAME, or a name that only one role has',
] as const;
const PROJECT = ['--project', "change the team's farero.json, not your own settings"] as const;

export function defineRoles(program: Command, select: Select): void {
  const group = program
    .command('roles')
    .description('see and choose what each role may do, and on which models')
    .helpCommand(false)
    .addHelpText('after', examples(['roles list', 'See all roles'], ['roles show skeptic', 'See one']));

  group
    .command('list')
    .description('list the roles, and why any is unavailable')
    .addHelpText('after', examples(['roles list', 'See all roles']))
    .action(() =>
      select(async ({ farero }) => {
        const roles = await farero.roles.list();
        return { fields: { roles }, ...roleList(roles) };
      }),
    );

  group
    .command('show')
    .description("show a role's access, models and instructions")
    .argument(...SELECTOR)
    .addHelpText('after', examples(['roles show change-review/skeptic', 'See why it runs on that model']))
    .action((selector) =>
      select(async ({ farero }) => {
        const role = await farero.roles.show(selector);
        return { fields: { role }, stdout: roleView(role) };
      }),
    );

  group
    .command('setup')
    .description('choose and save models that satisfy a package, from your providers')
    .argument('<PACKAGE>', 'an installed package')
    .option(...PROJECT)
    .addHelpText('after', examples(['roles setup change-review', 'Make its templates run on what you have']))
    .action((name, { project }) =>
      select(async ({ farero }) => savedView(await farero.roles.setup(name, { project }))),
    );

  group
    .command('set-model')
    .description("save a role's models, the first choice first")
    .argument(...SELECTOR)
    .argument('<MODEL...>', '[PROVIDER/]MODEL[:EFFORT][:fast]')
    .option(...PROJECT)
    .addHelpText(
      'after',
      examples(['roles set-model change-review/skeptic fable:high sonnet', 'A model and its fallback']),
    )
    .action((selector, models, { project }) =>
      select(async ({ farero }) =>
        savedView(await farero.roles.setModels(selector, splitModels(models), { project })),
      ),
    );

  group
    .command('create')
    .description('create a local role')
    .argument('<NAME>', 'a name with no slash')
    .addOption(new Option('--instructions <TEXT>', 'what it is told').conflicts('instructionsFile'))
    .option('--instructions-file <FILE>', 'a file that is read at the start of each run')
    .option('--title <TEXT>', 'a name for people')
    .option('--description <TEXT>', 'what roles that delegate to it are told about it')
    .option('--read-only', 'it may not write')
    .option('--delegation', 'it may delegate, also when it is not the root')
    .option('--concurrent', 'it may have several tasks at once')
    .option('--independent-from <SELECTOR>', 'a role that it may share no model with (repeatable)', each)
    .option('--model <MODEL>', 'a model, the first choice first (repeatable)', each)
    .option(...PROJECT)
    .addHelpText(
      'after',
      examples([
        'roles create security --read-only --instructions-file roles/security.md --project',
        'A reviewer for your team',
      ]),
    )
    .action((name, { model, ...sameNames }) =>
      select(async ({ farero }) => {
        const role = sameNames satisfies NamesIn<typeof sameNames, NewRole>;
        const saved = await farero.roles.create(name, { ...role, models: model && splitModels(model) });
        return savedView(saved);
      }),
    );

  group
    .command('bind')
    .description("add a local role's instructions and models to a package's role")
    .argument(...SELECTOR)
    .argument('<LOCAL_ROLE>', 'a local role or an agent file; it can narrow access, and never widen it')
    .option(...PROJECT)
    .addHelpText(
      'after',
      examples(
        ['roles bind change-review/skeptic security --project', "Use your team's reviewer"],
        ['roles bind change-review/skeptic .claude/security --project', 'Use .claude/agents/security.md'],
      ),
    )
    .action((selector, local, { project }) =>
      select(async ({ farero }) => savedView(await farero.roles.bind(selector, local, { project }))),
    );

  group
    .command('reset')
    .description("drop a role's saved binding and models")
    .argument(...SELECTOR)
    .option(...PROJECT)
    .addHelpText('after', examples(['roles reset change-review/skeptic', "Go back to the package's choices"]))
    .action((selector, { project }) =>
      select(async ({ farero }) => resetView(await farero.roles.reset(selector, { project }), project)),
    );

  group
    .command('remove')
    .description('remove a local role')
    .argument('<NAME>', 'the role')
    .option(...PROJECT)
    .addHelpText('after', examples(['roles remove security --project', 'Remove it from the project file']))
    .action((name, { project }) =>
      select(async ({ farero }) => removedView(name, await farero.roles.remove(name, { project }))),
    );

  withStartFlags(group.command('run'))
    .description('run one role alone, and print its report')
    .argument(...SELECTOR)
    .argument('[TEXT]', 'its task')
    .addHelpText(
      'after',
      examples(['roles run change-review/reviewer "Review the migration"', 'One opinion, with no lead']),
    )
    .action((selector, text, flags) =>
      select(async ({ farero }) => {
        const choices = await startOptionsOf(text, flags);
        return outcomeOf(await drive((options) => farero.roles.run(selector, { ...choices, ...options })));
      }),
    );
}

/** Commas separate models in `--model ROLE=A,B`, so people type them here too. */
function splitModels(words: string[]): string[] {
  return words.flatMap((word) => word.split(',')).filter((word) => word.trim() !== '');
}
