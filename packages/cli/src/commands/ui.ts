import { once } from 'node:events';
import { serveConsole } from '@farero/console';
import { catchSignals } from '../driving/signals.ts';
import { receiptOf, type Outcome } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { stderr, stdout } from '../output/channel.ts';
import { engineOptions } from './with-farero.ts';

/** It opens no browser: the address holds the token, and other users can read a command line. */
export async function ui({ port }: { port?: number }, { json }: { json: boolean }): Promise<Outcome> {
  const server = await serveConsole({ ...engineOptions(), port });
  const stopped = once(catchSignals().signal, 'abort');
  const { url } = server;
  await (json ? stdout.printJson(receiptOf({ fields: { url } })) : stdout.print([line(url)]));
  await stderr.print([
    line('Open that address, and keep it to yourself. Ctrl-C ends the console; runs go on.'),
  ]);
  await stopped;
  server.close();
  return {};
}
