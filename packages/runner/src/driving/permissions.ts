import { lstatSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { PermissionRequest } from '@farero/agents';
import { isWithin, type Workspace } from '@farero/sandbox';
import type { PlanRole } from '@farero/workflows';
import type { Host } from './host.ts';

const READS = ['read', 'search'];
const EDITS = ['edit', 'delete', 'move'];

export async function decidePermission(
  host: Host,
  role: PlanRole,
  workspace: Workspace,
  request: PermissionRequest,
  signal: AbortSignal,
): Promise<boolean> {
  // The sandbox is the guard, whatever the agent is allowed to try.
  if (role.enforcement === 'os') return true;
  const staysInside =
    request.paths.length > 0 && request.paths.every((file) => isWorkFile(host, workspace, file));
  if (request.kind === 'think' || (READS.includes(request.kind) && staysInside)) return true;
  if (role.readOnly) return false;
  if (host.run.plan.allowAll || (EDITS.includes(request.kind) && staysInside)) return true;
  return (await host.options.permit?.({ ...request, role: role.selector }, signal)) ?? false;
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
