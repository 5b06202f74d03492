import type { PermissionRequest } from '@farero/agents';
import { hashText } from '@farero/store';

/** Fields in which agents explain or number a command or an edit. They differ when the same call is made again. */
const INCIDENTAL_FIELDS = ['description', 'justification', 'reason', 'call_id', 'turn_id', 'approval_id'];

/** A digest that is the same whenever an agent calls the same tool with the same arguments. */
export function digestOfCall(request: PermissionRequest): string {
  const { tool, title, kind, paths, input } = request;
  const isCommand = kind === 'execute' && commandOf(request) !== undefined;
  // For any other tool, such as `update_issue`, a description or a reason is an argument like the rest.
  const ignored = isCommand || paths.length > 0 ? INCIDENTAL_FIELDS : [];
  const fields = fieldsOf(input);
  const substance = fields.filter(([key]) => !ignored.includes(key)).sort(([a], [b]) => (a < b ? -1 : 1));
  // A command's title is often the command, or the model's words about it. A tool's name is one word.
  const isProse = isCommand && (/\s/.test(title) || fields.some(([, value]) => value === title));
  const names = [tool, isProse ? undefined : title].filter(Boolean);
  const what = substance.length > 0 ? substance : input;
  return hashText(JSON.stringify([kind, paths, what, ...names])).ref.digest;
}

/**
 * A key that is the same for each request about one call in progress. An agent may ask for a folder and then for the command, with
 * other input each time. `callId` is not enough, since some agents give every call the same id.
 */
export function keyOfOpenCall(request: PermissionRequest, callId: string): string {
  const { tool, title, paths, input } = request;
  return JSON.stringify([
    callId,
    tool,
    title,
    paths,
    commandOf(request) ?? (paths.length > 0 ? null : input),
  ]);
}

function commandOf({ input }: PermissionRequest): unknown {
  return fieldsOf(input).find(([key]) => key === 'command' || key === 'cmd')?.[1];
}

function fieldsOf(input: unknown): [string, unknown][] {
  return typeof input === 'object' && input !== null ? Object.entries(input) : [];
}
