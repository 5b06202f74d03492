import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { withWorkspaceFlags } from './flags.ts';

export function defineDemo(program: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/demo.ts'));

  withWorkspaceFlags(program.command('demo'))
    .description('review a change with the rule-based offline agent')
    .argument('[REPO]', 'a git repository (default: a small sample)')
    .addHelpText(
      'after',
      examples(['demo', 'Review the sample'], ['demo . --base main', 'Review your own work against main']),
    )
    .action((repository, flags) => call(({ demo }) => demo(repository, flags)));
}
