import type { PermissionRequest } from '@farero/agents';
import { nameText } from '@farero/store';

/** What agents say about a command or an edit, or number it by. It differs when they make the same call again. */
const ASIDES = ['description', 'justification', 'reason', 'call_id', 'turn_id', 'approval_id'];

/** The same whenever an agent calls the same tool with the same arguments. */
export function digestOf(request: PermissionRequest): string {
  const { tool, title, kind, paths, input } = request;
  const isCommand = kind === 'execute' && commandOf(request) !== undefined;
  // For any other tool, such as `update_issue`, a description or a reason is an argument like the rest.
  const asides = isCommand || paths.length > 0 ? ASIDES : [];
  const fields = fieldsOf(input);
  const substance = fields.filter(([key]) => !asides.includes(key)).sort(([a], [b]) => (a < b ? -1 : 1));
  // A command's title is often the command, or the model's words about it. A tool's name is one word.
  const isProse = isCommand && (/\s/.test(title) || fields.some(([, value]) => value === title));
  const names = [tool, isProse ? undefined : title].filter(Boolean);
  const what = substance.length > 0 ? substance : input;
  return nameText(JSON.stringify([kind, paths, what, ...names])).ref.digest;
}

/**
 * The same for each request about one call in progress. An agent may ask for a folder and then for the command, with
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
