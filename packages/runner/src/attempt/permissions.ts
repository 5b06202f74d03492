import { lstatSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { PermissionRequest } from '@farero/agents';
import { isWithin } from '@farero/base';
import type { Workspace } from '@farero/sandbox';
import { hashText } from '@farero/store';
import { findTask, type Caller, type PlanRole } from '@farero/workflows';
import type { HostPort } from '../host/host-port.ts';
import { digestOfCall, keyOfOpenCall } from './identify-call.ts';

const READS = ['read', 'search'];
const EDITS = ['edit', 'delete', 'move'];

type Port = Pick<HostPort, 'engine' | 'run' | 'options' | 'masker' | 'request'>;

/** Decides the permission requests of one attempt. */
export class Permissions {
  readonly #host: Port;
  readonly #caller: Caller;
  readonly #role: PlanRole;
  readonly #signal: AbortSignal;
  /** An agent may ask about one call several times, as for its folder and then for its command. */
  readonly #approved = new Set<string>();

  constructor(host: Port, caller: Caller, role: PlanRole, signal: AbortSignal) {
    this.#host = host;
    this.#caller = caller;
    this.#role = role;
    this.#signal = signal;
  }

  async decide(request: PermissionRequest, callId: string, workspace: Workspace): Promise<boolean> {
    const { enforcement, readOnly } = this.#role;
    const { allowAll, unattended } = this.#host.run.plan;
    // The sandbox enforces the role's access, so the agent may try anything. But a read-only role's edit would seem to
    // work, in a layer that is thrown away, and the agent would report a change that nobody gets.
    if (enforcement === 'os')
      return !(readOnly && EDITS.includes(request.kind) && mayTouch(workspace, request));
    const staysInside =
      request.paths.length > 0 &&
      !request.mayLackPaths &&
      request.paths.every((file) => isWorkFile(this.#host, workspace, file));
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
    const call = digestOfCall(request);
    const shown = masker.maskJson(request);
    const task = findTask(run.state, this.#caller.task);
    // A call that was put to the person as a question is settled by that answer, even if there is a terminal now.
    const wasAsked = task?.grants.includes(call) || task?.questions.some((id) => task.requests[id] === call);
    if (options.permit === undefined || wasAsked) return askAsQuestion(this.#host, this.#caller, shown, call);
    return options.permit({ ...shown, role: this.#role.selector }, this.#signal);
  }
}

/** Only a plain yes approves, since a longer answer may hold a condition. */
export function isApproval(answer: string): boolean {
  return /^(y|yes|allow|approve)[.!]?$/i.test(answer.trim());
}

/** Grants a call that the person has approved. Any other is rejected for now, and becomes a question to them. */
async function askAsQuestion(
  host: Port,
  caller: Caller,
  { title, kind, paths, input }: PermissionRequest,
  call: string,
): Promise<boolean> {
  const details = [...paths, ...(input === undefined ? [] : [JSON.stringify(input)])];
  const text = hashText(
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

/** Whether a call names a file of the workspace's repository, or may touch a file that it does not name. */
function mayTouch(workspace: Workspace, { paths, mayLackPaths }: PermissionRequest): boolean {
  if (mayLackPaths || paths.length === 0) return true;
  const folders = [workspace.root ?? workspace.path, ...workspace.gitDirs];
  return paths
    .flatMap((file) => [file, resolveLinks(file)])
    .some((file) => file === undefined || folders.some((folder) => isWithin(folder, file)));
}

/** Whether a file, with links followed, is in the working folder and belongs neither to git nor to the engine. */
function isWorkFile({ engine }: Port, workspace: Workspace, file: string): boolean {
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
