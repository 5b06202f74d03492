import { lstatSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { PermissionRequest } from '@farero/agents';
import { isWithin } from '@farero/base';
import type { Workspace } from '@farero/sandbox';
import { nameText } from '@farero/store';
import { findTask, type Caller, type PlanRole } from '@farero/workflows';
import type { Host } from '../host/host.ts';
import { digestOf, keyOfOpenCall } from './identify-call.ts';

const READS = ['read', 'search'];
const EDITS = ['edit', 'delete', 'move'];

/** Decides the permission requests of one attempt. */
export class Permissions {
  readonly #host: Host;
  readonly #caller: Caller;
  readonly #role: PlanRole;
  readonly #signal: AbortSignal;
  /** An agent may ask about one call several times, as for its folder and then for its command. */
  readonly #approved = new Set<string>();

  constructor(host: Host, caller: Caller, role: PlanRole, signal: AbortSignal) {
    this.#host = host;
    this.#caller = caller;
    this.#role = role;
    this.#signal = signal;
  }

  async decide(request: PermissionRequest, callId: string, workspace: Workspace): Promise<boolean> {
    const { enforcement, readOnly } = this.#role;
    const { allowAll, unattended } = this.#host.run.plan;
    // The sandbox is the guard, whatever the agent is allowed to try.
    if (enforcement === 'os') return true;
    const staysInside =
      request.paths.length > 0 && request.paths.every((file) => isWorkFile(this.#host, workspace, file));
    if (request.kind === 'think' || (READS.includes(request.kind) && staysInside)) return true;
    if (readOnly) return false;
    if (allowAll || (EDITS.includes(request.kind) && staysInside)) return true;
    if (unattended) return false;

    const call = keyOfOpenCall(request, callId);
    if (!this.#approved.has(call) && (await this.#askPerson(request))) this.#approved.add(call);
    return this.#approved.has(call);
  }

  #askPerson(request: PermissionRequest): Promise<boolean> {
    const { masker, options, run } = this.#host;
    const call = digestOf(request);
    const shown = masker.maskJson(request);
    const task = findTask(run.state, this.#caller.task);
    // A call that was put to the person as a question is settled by that answer, also on a terminal.
    const wasAsked = task?.grants.includes(call) || task?.questions.some((id) => task.requests[id] === call);
    if (options.permit === undefined || wasAsked) return askLater(this.#host, this.#caller, shown, call);
    return options.permit({ ...shown, role: this.#role.selector }, this.#signal);
  }
}

/** Anything more than a plain yes may be a condition, and so refuses. */
export function isApproval(answer: string): boolean {
  return /^(y|yes|allow|approve)[.!]?$/i.test(answer.trim());
}

/** Grants the call if the person has approved it. Otherwise it is rejected for now, and put to them. */
async function askLater(
  host: Host,
  caller: Caller,
  { title, kind, paths, input }: PermissionRequest,
  call: string,
): Promise<boolean> {
  const details = [...paths, ...(input === undefined ? [] : [JSON.stringify(input)])];
  const text = nameText(
    [
      `Allow this call (${kind})? Answer yes to allow it once; any other answer refuses it.`,
      title,
      ...details,
    ].join('\n'),
  );
  return (
    (await host.request({ type: 'permission', ...caller, call, text: text.ref }, [text])).granted === true
  );
}

/** In the working folder, wherever links lead, and neither git's nor the engine's own. */
function isWorkFile({ engine }: Host, workspace: Workspace, file: string): boolean {
  const real = resolveLinks(path.resolve(workspace.path, file));
  if (real === undefined || file.split(path.sep).includes('..')) return false;
  if (!isWithin(workspace.path, real) || real.toLowerCase().split(path.sep).includes('.git')) return false;
  const protectedFolders = [...workspace.gitDirs, realpathSync(engine.home.folder)];
  return !protectedFolders.some((folder) => isWithin(folder, real) && !isWithin(folder, workspace.path));
}

/** Where a file is or would be created. Undefined for a broken link or a path that cannot be followed. */
function resolveLinks(file: string): string | undefined {
  try {
    if (lstatSync(file, { throwIfNoEntry: false }) !== undefined) return realpathSync(file);
    const folder = resolveLinks(path.dirname(file));
    return folder && path.join(folder, path.basename(file));
  } catch {
    return undefined;
  }
}
