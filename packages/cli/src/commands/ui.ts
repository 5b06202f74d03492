import { once } from 'node:events';
import type { Command } from '@commander-js/extra-typings';
import { examples } from '../arguments/examples.ts';
import { count } from '../arguments/values.ts';
import { catchSignals } from '../driving/signals.ts';
import type { Select } from '../job.ts';
import { receiptOf } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { stderr, stdout } from '../output/channel.ts';

export function defineUi(program: Command, select: Select): void {
  program
    .command('ui')
    .description('serve the web console on this machine, until Ctrl-C')
    .option('--port <N>', 'the port to listen on (default: any that is free)', count)
    .addHelpText('after', examples(['ui', 'Watch, start and compare runs in a browser']))
    .action(({ port }) =>
      select(async ({ reporter }) => {
        const server = await (await import('@farero/console')).serveConsole(port);
        const stopped = once(catchSignals().signal, 'abort');
        const { url } = server;
        // No browser is opened: the address holds the token, and other users can read a command line.
        await (reporter.json ? stdout.printJson(receiptOf({ fields: { url } })) : stdout.print([line(url)]));
        await stderr.print([
          line('Open that address, and keep it to yourself. Ctrl-C ends the console; runs go on.'),
        ]);
        await stopped;
        server.close();
        return {};
      }),
    );
}
