import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { definePluginAuthoring } from './plugin-authoring.ts';
import { definePluginCommands } from './plugin-commands.ts';
import { definePluginSources } from './plugin-sources.ts';
import { each, settings } from './values.ts';

const NAME = ['<NAME>', 'an installed package'] as const;
const YES = ['--yes', 'approve the review without being asked'] as const;

export function definePlugins(program: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/plugins.ts'));
  const callOperations = lazily(select, () => import('../commands/operations.ts'));
  const group = program
    .command('plugins')
    .description('check, install and configure packages')
    .helpCommand(false)
    .addHelpText(
      'after',
      examples(
        ['plugins validate ./my-team', 'Check a package'],
        ['plugins install ./my-team', 'Install it'],
      ),
    );

  group
    .command('inspect')
    .description('give the receipt of an earlier operation')
    .argument('[SOURCE]', 'a package (not supported yet)')
    .option('--operation <ID>', 'the ID that the command was given, or printed')
    .addHelpText(
      'after',
      examples(['plugins inspect --operation deploy-42 --json', 'See how a command ended']),
    )
    .action((source, { operation }, command) => {
      if (source !== undefined) {
        command.error('error: a package cannot be inspected yet; check it with plugins validate', {
          code: 'commander.excessArguments',
        });
      } else if (operation === undefined) {
        command.error('error: --operation ID is missing', { code: 'commander.missingArgument' });
      } else callOperations(({ inspect }) => inspect(operation));
    });

  group
    .command('install')
    .description('review a package, and install a snapshot of it')
    .argument('<SOURCE>', "the package's folder")
    .option(...YES)
    .addHelpText(
      'after',
      examples(
        ['plugins install ./my-team', 'Read the review, then decide'],
        ['plugins install ./my-team --yes --json', 'Install from a script'],
      ),
    )
    .action((source, flags) => call(({ install }) => install(source, flags)));

  group
    .command('update')
    .description('review and install a new revision; runs keep their own')
    .argument(...NAME)
    .option('--source <SOURCE>', 'where to take it from (default: where it came from)')
    .option(...YES)
    .addHelpText('after', examples(['plugins update my-team', 'Take in the edits made to its folder']))
    .action((name, flags) => call(({ update }) => update(name, flags)));

  group
    .command('list')
    .description('list the installed packages')
    .addHelpText('after', examples(['plugins list', 'See what is installed']))
    .action(() => call(({ list }) => list()));

  group
    .command('config')
    .description("show or change a package's configuration")
    .argument(...NAME)
    .option('--set <KEY=VALUE>', 'save a value (repeatable)', settings)
    .option('--unset <KEY>', 'remove a saved value (repeatable)', each)
    .option('--project', "save in the project's farero.json instead of your settings")
    .addHelpText(
      'after',
      examples(
        ['plugins config my-team', 'See the fields and their values'],
        ['plugins config my-team --set depth=3 --project', 'Set one for the whole team'],
      ),
    )
    .action((name, flags) => call(({ config }) => config(name, flags)));

  for (const define of [definePluginCommands, definePluginSources, definePluginAuthoring])
    define(group, select);
}
