import { ENGINE_TOOLS } from '@farero/agents';
import { headOf, roomBeside } from '@farero/base';
import type { PackageToolContext } from '../commands/package-tool-context.ts';
import { prepareTicket, requireTicket, startTicket } from '../commands/tickets.ts';
import { pageOfOutput } from './command-output.ts';
import { defineTool } from './definition.ts';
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
  defineTool({
    ...ENGINE_TOOLS.plugin_guide,
    run: (context: PackageToolContext, request) => context.guide(request),
  }),
);

const pluginPrepare = defineTool({
  ...ENGINE_TOOLS.plugin_prepare,
  run: async (context: PackageToolContext, request) => {
    const { id, status } = await prepareTicket(context, request);
    return { ticket: id, status };
  },
});

const pluginRun = defineTool({
  ...ENGINE_TOOLS.plugin_run,
  run: async (context: PackageToolContext, { ticket: id }) => {
    await startTicket(context, id);
    return report(context, id, RUN_WAIT_MS);
  },
});

const pluginStatus = defineTool({
  ...ENGINE_TOOLS.plugin_status,
  run: (context: PackageToolContext, { ticket: id, offset: from }) =>
    report(context, id, STATUS_WAIT_MS, from),
});

export const COMMAND_TOOLS = [pluginPrepare, pluginRun, pluginStatus];

async function report(context: PackageToolContext, id: string, waitMs: number, from = 0): Promise<object> {
  await context.commands.wait(id, waitMs, context.signal);
  const { status, exitCode = null, stdout = '', stderr = '', reason } = requireTicket(context, id);
  const ending = {
    ticket: id,
    status,
    exitCode,
    reason: status === 'uncertain' ? UNCERTAIN : reason && headOf(reason, LONGEST_REASON),
  };
  const page = pageOfOutput({ stdout, stderr }, from, roomBeside({ ...ending, note: READ_ON }));
  return { ...ending, ...page, note: page.nextOffset === undefined ? undefined : READ_ON };
}
