import { FareroError } from '@farero/base';
import type { Command } from '@farero/manifest';
import {
  holdsUserHome,
  inspectWorkspace,
  keepOutOfEngineHome,
  keepOutOfOtherRepositories,
  keepOutOfUserHome,
  probeSandbox,
  UserEnvironment,
  type SandboxPolicy,
} from '@farero/sandbox';
import { grantsOf, loadSettings, sandboxMode, type Engine } from '@farero/store';
import type { CommandEnvironment } from './launch.ts';

/** The environment of a command that the user, or their own chat, asks for outside any run. */
export async function userCommandEnvironment(
  { home, cwd }: Engine,
  command: Command,
  warn: (text: string) => void,
): Promise<CommandEnvironment> {
  const settings = await loadSettings(home, cwd);
  const [sandboxed, { workspace }] = await Promise.all([
    shouldSandbox(sandboxMode(settings, undefined, false), warn),
    inspectWorkspace(cwd, {}),
  ]);
  keepOutOfEngineHome(home, workspace);
  if (!sandboxed) return { workspace };
  // A chat is often started in the home folder, and most commands need no workspace.
  if (command.workspace === 'required') keepOutOfUserHome(workspace);
  const policy: SandboxPolicy = {
    ...grantsOf(settings.user),
    user: new UserEnvironment(workspace.path),
    view: holdsUserHome(workspace) ? undefined : { workspace, access: 'write' },
    hidden: [home.folder],
    network: { hosts: [] },
  };
  if (policy.view) await keepOutOfOtherRepositories(workspace, policy);
  return { workspace, policy };
}

async function shouldSandbox(mode: string, warn: (text: string) => void): Promise<boolean> {
  if (mode === 'off') return false;
  const sandbox = await probeSandbox();
  if (sandbox.available) return true;
  if (mode === 'required') {
    throw new FareroError('refused', 'no-sandbox', `There is no working sandbox. ${sandbox.reason}`, {
      hint: `${sandbox.fix} Or let commands read and change all that you can, with "sandbox": "auto" in your settings.`,
    });
  }
  warn(`There is no working sandbox, so the command can read and change all that you can. ${sandbox.fix}`);
  return false;
}
