import { FareroError, isWithin } from '@farero/base';
import type { Site } from '@farero/plugins';
import { inspectWorkspace, probeSandbox, realPathOf } from '@farero/sandbox';
import { loadSettings } from '@farero/store';
import type { Engine } from '../engine.ts';
import { sandboxMode, writableFolders } from '../planning/access.ts';

/** Where a command runs that a person calls for. No agent is being confined, so the sandbox is `auto` by default. */
export async function ownSite({ home, cwd }: Engine, warn: (text: string) => void): Promise<Site> {
  const settings = await loadSettings(home, cwd);
  const [sandboxed, { workspace }] = await Promise.all([
    isSandboxed(sandboxMode(settings, undefined, true), warn),
    inspectWorkspace(cwd, {}),
  ]);
  if (isWithin(realPathOf(home.folder) ?? home.folder, workspace.path)) {
    const message = `${workspace.path} is in farero's home folder, which commands may not see.`;
    throw new FareroError('refused', 'workspace-in-home', message, { hint: 'Work in another folder.' });
  }
  return { workspace, sandboxed, writable: writableFolders(settings) };
}

async function isSandboxed(mode: string, warn: (text: string) => void): Promise<boolean> {
  if (mode === 'off') return false;
  const sandbox = await probeSandbox();
  if (sandbox.available) return true;
  if (mode === 'required') {
    const message = `The settings require a sandbox, and there is no working one. ${sandbox.reason}`;
    throw new FareroError('refused', 'no-sandbox', message, { hint: sandbox.fix });
  }
  warn(`There is no working sandbox, so the command can read and change all that you can. ${sandbox.fix}`);
  return false;
}
