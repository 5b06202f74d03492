import type { Command } from '@commander-js/extra-typings';
import { examples } from '../arguments/examples.ts';
import { each } from '../arguments/values.ts';
import { catchSignals } from '../driving/signals.ts';
import type { Select } from '../job.ts';
import { printNote, printWarning } from '../output/notices.ts';

export function defineMcp(program: Command, select: Select): void {
  program
    .command('mcp')
    .description('serve skills, commands and past runs to your own agent, on stdio')
    .option('--delegate <SELECTOR>', 'let it give tasks to this role (repeatable)', each)
    .addHelpText(
      'after',
      examples(
        ['mcp -C ~/my-project', "The command for your agent's MCP settings"],
        ['mcp --delegate change-review/reviewer', 'Also let it ask that role for a second opinion'],
      ),
    )
    .action(({ delegate }) =>
      select(async ({ farero }) => {
        if (process.stdin.isTTY)
          printNote("This is an MCP server, for your agent's settings to start. Ctrl-C ends it.");
        await farero.serveChat({ delegate, signal: catchSignals().signal, onWarning: printWarning });
        // Stdout belongs to the protocol, so there is no receipt.
        return {};
      }),
    );
}
