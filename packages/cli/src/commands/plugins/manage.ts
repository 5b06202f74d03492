import type { Command } from '@commander-js/extra-typings';
import { examples } from '../../arguments/examples.ts';
import { PACKAGE } from '../../arguments/flags.ts';
import { each, settings } from '../../arguments/values.ts';
import type { Select } from '../../job.ts';
import type { Outcome } from '../../outcome.ts';
import { line } from '../../output/blocks.ts';
import { askApproval } from '../../terminal/prompt.ts';
import { configView, pluginList, removalView } from '../../views/plugins.ts';

export function defineManaging(group: Command, select: Select): void {
  group
    .command('enable')
    .description('let a disabled package be used again')
    .argument(...PACKAGE)
    .addHelpText('after', examples(['plugins enable my-team', 'Undo plugins disable']))
    .action((name) =>
      select(async ({ farero: { plugins } }) => enabledOutcome(name, await plugins.enable(name), 'enabled')),
    );

  group
    .command('disable')
    .description('keep a package, and start nothing from it')
    .argument(...PACKAGE)
    .addHelpText('after', examples(['plugins disable my-team', 'Switch it off in every project']))
    .action((name) =>
      select(async ({ farero: { plugins } }) =>
        enabledOutcome(name, await plugins.disable(name), 'disabled'),
      ),
    );

  group
    .command('remove')
    .description('remove a package; runs keep their own revision')
    .argument(...PACKAGE)
    .option('--project', "only take its pin out of the project's farero.json")
    .option('--yes', 'remove it without being asked')
    .addHelpText('after', examples(['plugins remove my-team', 'Confirm, then remove it']))
    .action((name, { project, yes }) =>
      select(async ({ farero: { plugins } }) => {
        const fields = await plugins.remove(name, {
          project,
          approve: (removal) => askApproval(removalView(removal), 'Remove it?', yes),
        });
        return {
          fields,
          stdout: [line(`Removed ${name}`, fields.file === undefined ? '' : ` from ${fields.file}`)],
        };
      }),
    );

  group
    .command('list')
    .description('list the installed and pinned packages')
    .addHelpText('after', examples(['plugins list', 'See what is installed']))
    .action(() =>
      select(async ({ farero }) => {
        const plugins = await farero.plugins.list();
        return { fields: { plugins }, ...pluginList(plugins) };
      }),
    );

  group
    .command('config')
    .description("show or change a package's configuration")
    .argument(...PACKAGE)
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
    .action((name, { set, unset, project }) =>
      select(
        async ({ farero: { plugins } }) => {
          const view = await plugins.config(name, { set, unset, project });
          return { fields: view, ...configView(view) };
        },
        { changesNothing: (set ?? unset) === undefined },
      ),
    );
}

function enabledOutcome(name: string, fields: { changed: boolean }, state: 'enabled' | 'disabled'): Outcome {
  return {
    fields,
    stdout: [line(fields.changed ? `${name} is now ${state}.` : `${name} is ${state} already.`)],
  };
}
