import type { Confinement } from '../confinement/confinement.ts';
import type { Command } from '../process/resolve-program.ts';
import { startProcess, type RunningProcess } from '../process/start-process.ts';
import { confine } from './confine.ts';
import type { SandboxPolicy } from './policy.ts';
import type { Scratch } from './scratch.ts';
import { unshareDependencies } from './unshare-files.ts';
import { workspaceInside } from './workspace-view.ts';

export interface ConfinedProcess extends RunningProcess {
  confinement?: Confinement;
}

/**
 * Starts an agent, a check, a package's program or the browser: under a policy, or with none unconfined. `command` is
 * as it would run outside a sandbox. `scratch` is closed when the process ends, and `stop` waits for that.
 */
export async function startConfined(
  policy: SandboxPolicy | undefined,
  scratch: Scratch,
  command: Command,
  onConfined?: (confinement: Confinement) => void,
): Promise<ConfinedProcess> {
  try {
    const view = policy?.view;
    const isInPlace = view?.access === 'write' && !view.workspace.private;
    const unshared = policy && isInPlace ? unshareDependencies(view.workspace, policy.user) : undefined;
    // It is awaited below, and may fail before that.
    unshared?.catch(() => undefined);
    const { env, confinement } = policy
      ? await confine(policy, command.env, scratch)
      : { env: { TMPDIR: await scratch.addShortFolder(), ...command.env } };
    if (confinement) onConfined?.(confinement);
    const cwd =
      command.cwd === view?.workspace.path ? workspaceInside(view, scratch.folder).path : command.cwd;
    await unshared;
    const running = await startProcess({ ...command, cwd, env, confinement });
    const cleared = running.exited.then(() => scratch.close());
    return { ...running, confinement, stop: () => running.stop().then(() => cleared) };
  } catch (error) {
    await scratch.close();
    throw error;
  }
}
