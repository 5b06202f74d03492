import type { Command } from '@commander-js/extra-typings';
import { examples } from '../../arguments/examples.ts';
import type { Select } from '../../job.ts';
import { defineAuthoring } from './authoring.ts';
import { defineInstalling } from './install.ts';
import { defineKeys } from './keys.ts';
import { defineManaging } from './manage.ts';
import { definePackageCommands } from './package-commands.ts';
import { defineSources } from './sources.ts';

export function definePlugins(program: Command, select: Select): void {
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
  defineInstalling(group, select);
  defineManaging(group, select);
  definePackageCommands(group, select);
  defineKeys(group, select);
  defineSources(group, select);
  defineAuthoring(group, select);
}
