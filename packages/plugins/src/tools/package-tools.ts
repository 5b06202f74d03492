import { ENGINE_TOOLS } from '@farero/agents';
import { headOf, pageWithin, roomBeside } from '@farero/base';
import type { PackageToolContext } from '../commands/package-tool-context.ts';
import { prepareTicket, requireTicket, startTicket } from '../commands/tickets.ts';
import { defineTool, ToolRefusal } from './definition.ts';
import { inParts } from './json-paging.ts';

/** Below the shortest tool-call timeout among the agents, which is 60 s. */
const RUN_WAIT_MS = 45_000;
/** A status call waits, because agents poll and each call costs a model's turn. */
const STATUS_WAIT_MS = 10_000;

const MAX_REASON_LENGTH = 2000;

const UNCERTAIN_REASON =
  'The process that ran it died, so it may have done any part of its work. It will not run again. ' +
  'Check what it did before you prepare it with intent "new".';

const MORE_OUTPUT_NOTE = 'There is more output. Call plugin_status with nextOffset as offset.';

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
    return reportStatus(context, id, RUN_WAIT_MS);
  },
});

const pluginStatus = defineTool({
  ...ENGINE_TOOLS.plugin_status,
  run: (context: PackageToolContext, { ticket: id, offset: from }) =>
    reportStatus(context, id, STATUS_WAIT_MS, from),
});

export const COMMAND_TOOLS = [pluginPrepare, pluginRun, pluginStatus];

async function reportStatus(
  context: PackageToolContext,
  id: string,
  waitMs: number,
  from = 0,
): Promise<object> {
  await context.commands.wait(id, waitMs, context.signal);
  const { status, exitCode = null, stdout = '', stderr = '', reason } = requireTicket(context, id);
  const ending = {
    ticket: id,
    status,
    exitCode,
    reason: status === 'uncertain' ? UNCERTAIN_REASON : reason && headOf(reason, MAX_REASON_LENGTH),
  };
  const page = pageOfOutput({ stdout, stderr }, from, roomBeside({ ...ending, note: MORE_OUTPUT_NOTE }));
  return { ...ending, ...page, note: page.nextOffset === undefined ? undefined : MORE_OUTPUT_NOTE };
}

interface Output {
  stdout: string;
  stderr: string;
}

/**
 * A page of a command's output, within `maxBytes`. Offsets count through stderr and then stdout, so that the reason for
 * a failure is on the first page.
 */
function pageOfOutput(
  { stdout, stderr }: Output,
  from: number,
  maxBytes: number,
): Output & { nextOffset?: number } {
  const whole = stderr + stdout;
  if (from > whole.length) throw new ToolRefusal(`The offset must be from 0 to ${whole.length}.`);
  const { text, offset, nextOffset } = pageWithin(whole, from, maxBytes, maxBytes);
  const border = Math.max(0, stderr.length - offset);
  return { stdout: text.slice(border), stderr: text.slice(0, border), nextOffset };
}
