import { headOf, roomBeside } from '@farero/base';
import { z } from 'zod';
import type { Desk } from '../commands/desk.ts';
import { prepareTicket, requireTicket, startTicket } from '../commands/tickets.ts';
import { pageOfOutput } from './command-output.ts';
import { define } from './definition.ts';
import { inParts } from './in-parts.ts';
import { maxChars, offset } from './tool.ts';

/** Below the shortest tool-call timeout among the agents, which is 60 s. */
const RUN_WAIT_MS = 45_000;
/** Skills tell agents to poll, and each call costs a model's turn. */
const STATUS_WAIT_MS = 10_000;

const LONGEST_REASON = 2000;

const UNCERTAIN =
  'The process that ran it died, so it may have done any part of its work. It will not run again. ' +
  'Check what it did before you prepare it with intent "new".';

const READ_ON = 'There is more output. Call plugin_status with nextOffset as offset.';

const ticket = z.string().describe('From plugin_prepare.');

export const pluginGuide = inParts(
  define({
    name: 'plugin_guide',
    description:
      "Read a package: with plugin, its instructions, configuration, handle, commands and list of skills; with skill too, that skill's text.",
    input: {
      plugin: z.string().optional().describe('Leave it out to list the packages.'),
      skill: z.string().optional(),
      file: z.string().optional().describe("One of the files that the skill's first page lists."),
      offset,
      max_chars: maxChars(1000),
    },
    run: (desk: Desk, request) => desk.guide(request),
  }),
);

const pluginPrepare = define({
  name: 'plugin_prepare',
  description:
    "Check a call of a package's command, and get a ticket for plugin_run. It runs nothing. The same call gives the same ticket.",
  input: {
    handle: z.string().describe("The package's handle, from plugin_guide."),
    command: z.string(),
    input: z
      .looseObject({})
      .optional()
      .describe('The inputs that plugin_guide lists, each in its own JSON type.'),
    intent: z.enum(['new']).optional().describe('Gives a new ticket, to run the same call once more.'),
  },
  run: async (desk: Desk, request) => {
    const { id, status } = await prepareTicket(desk, request);
    return { ticket: id, status };
  },
});

const pluginRun = define({
  name: 'plugin_run',
  description:
    "Run a ticket's command, at most once. Returns when it ends, or after 45 seconds with the status running: " +
    'then call again to wait on. A command is stopped when your task ends.',
  input: { ticket },
  run: async (desk: Desk, { ticket: id }) => {
    await startTicket(desk, id);
    return report(desk, id, RUN_WAIT_MS);
  },
});

const pluginStatus = define({
  name: 'plugin_status',
  description:
    "Get a ticket's status and output. It starts nothing, and waits up to 10 seconds for a running command. " +
    'Long output comes in pages: pass the nextOffset of plugin_run or of this tool.',
  input: { ticket, offset },
  run: (desk: Desk, { ticket: id, offset: from }) => report(desk, id, STATUS_WAIT_MS, from),
});

export const COMMAND_TOOLS = [pluginPrepare, pluginRun, pluginStatus];

async function report(desk: Desk, id: string, waitMs: number, from = 0): Promise<object> {
  await desk.commands.wait(id, waitMs, desk.signal);
  const { status, exitCode = null, stdout = '', stderr = '', reason } = requireTicket(desk, id);
  const ending = {
    ticket: id,
    status,
    exitCode,
    reason: status === 'uncertain' ? UNCERTAIN : reason && headOf(reason, LONGEST_REASON),
  };
  const page = pageOfOutput({ stdout, stderr }, from, roomBeside({ ...ending, note: READ_ON }));
  return { ...ending, ...page, note: page.nextOffset === undefined ? undefined : READ_ON };
}
