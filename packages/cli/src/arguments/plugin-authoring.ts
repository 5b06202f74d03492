import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';

export function definePluginAuthoring(group: Command, select: Select): void {
  const callValidate = lazily(select, () => import('../commands/validate.ts'));

  group
    .command('validate')
    .description('check a package, and run none of its code')
    .argument('<DIR>', "the package's folder")
    .option('--strict', 'fail on warnings too')
    .addHelpText('after', examples(['plugins validate . --strict', 'Check a package before you publish it']))
    .action((folder, flags) => callValidate(({ validate }) => validate(folder, flags)));
}
