import { FareroError } from '@farero/base';
import { explainRefusal, inParts, invokeTool, listingOf, toolError } from '@farero/plugins';
import type { CallToolResult, Tool as Listing } from '@modelcontextprotocol/server';
import { cancelTask, delegateTask, listRoles, readReport } from './delegation-tools.ts';
import { reportFinding, settleFinding } from './finding-tools.ts';
import { listDelegations } from './list-delegations.ts';
import { PACKAGE_TOOLS_OF_TASK } from './package-tools.ts';
import { askUser, submitResult } from './root-tools.ts';
import type { Call, Tool } from './tool.ts';

const TOOLS = [
  inParts(listRoles),
  delegateTask,
  listDelegations,
  readReport,
  cancelTask,
  askUser,
  submitResult,
  reportFinding,
  settleFinding,
  ...PACKAGE_TOOLS_OF_TASK,
];

export function listTools(call: Call): Listing[] {
  call.caller.contact.onListed();
  return toolsOf(call).map(listingOf);
}

export async function callTool(call: Call, name: string, input: unknown): Promise<CallToolResult> {
  const { host, caller } = call;
  try {
    // The input is masked first, since briefs, questions, results and commands' inputs are all stored.
    const masked = host.masker.maskJson(input);
    return await caller.watchdog.suspendDuring(() =>
      invokeTool(toolsOf(call), { ...call, unmasked: input }, name, masked),
    );
  } catch (error) {
    const isStoreFault = error instanceof FareroError && error.status === 'unavailable';
    const text = isStoreFault ? undefined : explainRefusal(error);
    if (text === undefined && !call.signal.aborted) host.abandon(error);
    host.log.warn({ task: caller.task, tool: name, refusal: text }, 'tool refused');
    return toolError(text ?? 'The call was cut short.');
  }
}

function toolsOf({ host, caller }: Call): Tool[] {
  return TOOLS.filter((tool) => tool.offeredTo(host.run.plan, caller.role, host.resources));
}
