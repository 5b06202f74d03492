import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';

export function definePluginAuthoring(group: Command, select: Select): void {
  const callValidate = lazily(select, () => import('../commands/validate.ts'));
  const callInit = lazily(select, () => import('../commands/init.ts'));

  group
    .command('init')
    .description('write a working package to start from')
    .argument('<DIR>', 'its folder, which also gives it its name')
    .addHelpText('after', examples(['plugins init my-review', 'Start a package named my-review']))
    .action((folder) => callInit(({ init }) => init(folder)));

  group
    .command('validate')
    .description('check a package, and run none of its code')
    .argument('<DIR|ARCHIVE>', "the package's folder, or a .tgz")
    .option('--strict', 'fail on warnings too')
    .addHelpText('after', examples(['plugins validate . --strict', 'Check a package before you publish it']))
    .action((folder, flags) => callValidate(({ validate }) => validate(folder, flags)));
}
