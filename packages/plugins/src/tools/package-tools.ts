import { ENGINE_TOOLS } from '@farero/agents';
import { headOf, roomBeside } from '@farero/base';
import type { Desk } from '../commands/package-tool-context.ts';
import { prepareTicket, requireTicket, startTicket } from '../commands/tickets.ts';
import { pageOfOutput } from './command-output.ts';
import { define } from './definition.ts';
import { inParts } from './in-parts.ts';

/** Below the shortest tool-call timeout among the agents, which is 60 s. */
const RUN_WAIT_MS = 45_000;
/** Skills tell agents to poll, and each call costs a model's turn. */
const STATUS_WAIT_MS = 10_000;

const LONGEST_REASON = 2000;

const UNCERTAIN =
  'The process that ran it died, so it may have done any part of its work. It will not run again. ' +
  'Check what it did before you prepare it with intent "new".';

const READ_ON = 'There is more output. Call plugin_status with nextOffset as offset.';

export const pluginGuide = inParts(
  define({
    ...ENGINE_TOOLS.plugin_guide,
    run: (desk: Desk, request) => desk.guide(request),
  }),
);

const pluginPrepare = define({
  ...ENGINE_TOOLS.plugin_prepare,
  run: async (desk: Desk, request) => {
    const { id, status } = await prepareTicket(desk, request);
    return { ticket: id, status };
  },
});

const pluginRun = define({
  ...ENGINE_TOOLS.plugin_run,
  run: async (desk: Desk, { ticket: id }) => {
    await startTicket(desk, id);
    return report(desk, id, RUN_WAIT_MS);
  },
});

const pluginStatus = define({
  ...ENGINE_TOOLS.plugin_status,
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
