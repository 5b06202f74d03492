import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';

export function defineMcp(program: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/mcp.ts'));
  program
    .command('mcp')
    .description('serve skills, commands and past runs to your own agent, on stdio')
    .addHelpText('after', examples(['mcp -C ~/my-project', "The command for your agent's MCP settings"]))
    .action(() => call(({ mcp }) => mcp()));
}
