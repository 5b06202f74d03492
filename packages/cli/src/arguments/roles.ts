import { Option, type Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { withPlanFlags } from './flags.ts';
import { each } from './values.ts';

const SELECTOR = ['<SELECTOR>', 'PACKAGE/ROLE, or a name that only one role has'] as const;
const PROJECT = ['--project', "change the team's farero.json, not your own settings"] as const;

export function defineRoles(program: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/roles.ts'));
  const group = program
    .command('roles')
    .description('see and choose what each role may do, and on which models')
    .helpCommand(false)
    .addHelpText('after', examples(['roles list', 'See all roles'], ['roles show skeptic', 'See one']));

  group
    .command('list')
    .description('list the roles, and why any is unavailable')
    .addHelpText('after', examples(['roles list', 'See all roles']))
    .action(() => call(({ list }) => list()));

  group
    .command('show')
    .description("show a role's access, models and instructions")
    .argument(...SELECTOR)
    .addHelpText('after', examples(['roles show change-review/skeptic', 'See why it runs on that model']))
    .action((selector) => call(({ show }) => show(selector)));

  group
    .command('setup')
    .description('choose and save models that satisfy a package, from your providers')
    .argument('<PACKAGE>', 'an installed package')
    .option(...PROJECT)
    .addHelpText('after', examples(['roles setup change-review', 'Make its templates run on what you have']))
    .action((name, flags) => call(({ setup }) => setup(name, flags)));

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
    .action((selector, models, flags) => call(({ setModel }) => setModel(selector, models, flags)));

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
    .option('--model <MODEL>', 'a model, the first choice first (repeatable)', each)
    .option(...PROJECT)
    .addHelpText(
      'after',
      examples([
        'roles create security --read-only --instructions-file roles/security.md --project',
        'A reviewer for your team',
      ]),
    )
    .action((name, flags) => call(({ create }) => create(name, flags)));

  group
    .command('bind')
    .description("add a local role's instructions and models to a package's role")
    .argument(...SELECTOR)
    .argument('<LOCAL_ROLE>', 'it can narrow access, and never widen it')
    .option(...PROJECT)
    .addHelpText(
      'after',
      examples(['roles bind change-review/skeptic security --project', "Use your team's reviewer"]),
    )
    .action((selector, local, flags) => call(({ bind }) => bind(selector, local, flags)));

  group
    .command('reset')
    .description("drop a role's saved binding and models")
    .argument(...SELECTOR)
    .option(...PROJECT)
    .addHelpText('after', examples(['roles reset change-review/skeptic', "Go back to the package's choices"]))
    .action((selector, flags) => call(({ reset }) => reset(selector, flags)));

  group
    .command('remove')
    .description('remove a local role')
    .argument('<NAME>', 'the role')
    .option(...PROJECT)
    .addHelpText('after', examples(['roles remove security --project', 'Remove it from the project file']))
    .action((name, flags) => call(({ remove }) => remove(name, flags)));

  withPlanFlags(group.command('run'))
    .description('run one role alone, and print its report')
    .argument(...SELECTOR)
    .argument('[TEXT]', 'its task')
    .addHelpText(
      'after',
      examples(['roles run change-review/reviewer "Review the migration"', 'One opinion, with no lead']),
    )
    .action((selector, text, flags) => call(({ run }) => run(selector, text, flags)));
}
