import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';

export function defineRoles(program: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/roles.ts'));
  const group = program
    .command('roles')
    .description('see what each role may do, and on which models')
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
    .argument('<SELECTOR>', 'PACKAGE/ROLE, or a name that only one role has')
    .addHelpText('after', examples(['roles show change-review/skeptic', 'See why it runs on that model']))
    .action((selector) => call(({ show }) => show(selector)));
}
