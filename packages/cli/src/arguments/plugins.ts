import { Option, type Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { definePluginAuthoring } from './plugin-authoring.ts';
import { definePluginCommands } from './plugin-commands.ts';
import { definePluginSources } from './plugin-sources.ts';
import { each, settings } from './values.ts';

const NAME = ['<NAME>', 'an installed package'] as const;
const YES = ['--yes', 'approve the review without being asked'] as const;
const SHA256 = ['--sha256 <HEX>', 'the checksum that an archive must have'] as const;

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
    .description("show a package's review, or the receipt of an earlier operation")
    .argument('[SOURCE]', 'a source, or the name of an installed or pinned package')
    .option(...SHA256)
    .addOption(
      new Option('--operation <ID>', 'the ID that a command was given, or printed').conflicts('sha256'),
    )
    .addHelpText(
      'after',
      examples(
        ['plugins inspect ./my-team', 'Read the review, and install nothing'],
        ['plugins inspect --operation deploy-42 --json', 'See how a command ended'],
      ),
    )
    .action((source, { operation, sha256 }, command) => {
      if (source !== undefined && operation !== undefined) {
        command.error('error: give SOURCE or --operation ID, not both', {
          code: 'commander.excessArguments',
        });
      } else if (source !== undefined) call(({ inspect }) => inspect(source, { sha256 }));
      else if (operation !== undefined) callOperations(({ inspect }) => inspect(operation));
      else command.error('error: SOURCE or --operation ID is missing', { code: 'commander.missingArgument' });
    });

  group
    .command('install')
    .description('review a package, and install a snapshot of it')
    .argument('<SOURCE>', 'where the package is, or the digest of one that you have inspected')
    .option(...SHA256)
    .option('--project', "pin it in the project's farero.json, for this project only")
    .option(...YES)
    .addHelpText(
      'after',
      examples(
        ['plugins install ./my-team', 'Read the review, then decide'],
        ['plugins install ./my-team --yes --json', 'Install from a script'],
        ['plugins install ./my-team --project', 'Pin it for the whole team'],
      ),
    )
    .action((source, flags) => call(({ install }) => install(source, flags)));

  group
    .command('update')
    .description('review and install a new revision; runs keep their own')
    .argument(...NAME)
    .option('--source <SOURCE>', 'where to take it from (default: where it came from)')
    .option(...SHA256)
    .option('--project', "move the pin in the project's farero.json")
    .option(...YES)
    .addHelpText('after', examples(['plugins update my-team', 'Take in the edits made to its folder']))
    .action((name, flags) => call(({ update }) => update(name, flags)));

  group
    .command('sync')
    .description('review and install exactly what the project file pins')
    .option('--project-ref <REF>', 'read the pins from this git ref')
    .option(...YES)
    .addHelpText('after', examples(['plugins sync', "Get the team's packages after a clone or a pull"]))
    .action((flags) => call(({ sync }) => sync(flags)));

  group
    .command('rollback')
    .description('go back to the revision that the last update replaced')
    .argument(...NAME)
    .addHelpText('after', examples(['plugins rollback my-team', 'Undo an update; again, to redo it']))
    .action((name) => call(({ rollback }) => rollback(name)));

  group
    .command('enable')
    .description('let a disabled package be used again')
    .argument(...NAME)
    .addHelpText('after', examples(['plugins enable my-team', 'Undo plugins disable']))
    .action((name) => call(({ setEnabled }) => setEnabled(name, true)));

  group
    .command('disable')
    .description('keep a package, and start nothing from it')
    .argument(...NAME)
    .addHelpText('after', examples(['plugins disable my-team', 'Switch it off in every project']))
    .action((name) => call(({ setEnabled }) => setEnabled(name, false)));

  group
    .command('remove')
    .description('remove a package; runs keep their own revision')
    .argument(...NAME)
    .option('--project', "only take its pin out of the project's farero.json")
    .option('--yes', 'remove it without being asked')
    .addHelpText('after', examples(['plugins remove my-team', 'Confirm, then remove it']))
    .action((name, flags) => call(({ remove }) => remove(name, flags)));

  group
    .command('list')
    .description('list the installed and pinned packages')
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
