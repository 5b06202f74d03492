import { isAbsolute, join } from 'node:path';
import { isWithin } from '@farero/base';
import { gitFoldersOf } from '../git/git-folders.ts';
import { listIgnored, listSubmodules } from '../git/list-files.ts';
import {
  futurePathOf,
  isInAny,
  isLinkedIn,
  isRealFolder,
  leadsToFile,
  locationOf,
  realPathOf,
  stepsTo,
} from '../paths.ts';
import { hasMounts } from '../platform.ts';
import { CERTIFICATE_VARIABLES, pickVariables, type Environment } from '../process/environment.ts';
import { nodeFolders, programFolders } from '../toolchains/program-folders.ts';
import type { Toolchains } from '../toolchains/toolchains.ts';
import { isRebuilt, toolFolderAt } from '../workspace/tool-folders.ts';
import { topOf } from '../workspace/workspace.ts';
import type { Files } from './git-view.ts';
import type { SandboxPolicy } from './policy.ts';
import type { UserEnvironment } from './user-environment.ts';

/** The person's toolchains and certificates. Those in the workspace are left to its view, which may be writable. */
export function toolchainFiles(
  { view }: SandboxPolicy,
  { readable, checkouts }: Toolchains,
  env: Environment,
): Partial<Files> {
  const certificates = Object.values(pickVariables(env, CERTIFICATE_VARIABLES)).filter((path) =>
    isAbsolute(path),
  );
  const isOutside = (path: string): boolean => !view || !isWithin(topOf(view.workspace), futurePathOf(path));
  return {
    readable: [...readable, ...certificates].filter(
      (path) => isOutside(path) && !isLinkedIn(checkouts, path),
    ),
  };
}

/**
 * The files that the process's own programs need. A program in the checkout is not followed, since its link or its `#!`
 * line could lead anywhere. `viewed` are the files of the workspace's view.
 */
export async function programFiles(
  policy: SandboxPolicy,
  viewed: Files | undefined,
): Promise<Partial<Files>> {
  const { user, programs = [] } = policy;
  const elsewhere = programs.filter((word) => !leadsIntoCheckout(policy, word));
  const inCheckout = programs.filter((word) => !elsewhere.includes(word) && leadsToFile(word));
  const parts = viewsCheckout(policy) ? [] : inCheckout.flatMap((word) => partToShow(policy, word));
  const readable = [
    // The engine's Node opens the sandbox's ports.
    ...nodeFolders(),
    ...programFolders(elsewhere, user.env, (path) => isInCheckout(policy, path)),
    ...parts,
  ];
  // A program that runs from a repository needs neither its history nor the logins in its settings.
  const gitDirs = readable.map((path) => join(futurePathOf(path), '.git')).filter(isRealFolder);
  const ignored = parts.some((part) => part === user.checkout) ? await ignoredBeside(inCheckout, user) : [];
  // Hiding would win over what the person has listed, and over the view.
  const listed = [...policy.readable, ...policy.writable].map(futurePathOf);
  const inView = [...(viewed?.readable ?? []), ...(viewed?.mounts ?? []).map(({ path }) => path)];
  return {
    readable,
    hidden: [...gitDirs, ...ignored].filter((path) => !isInAny(listed, path) && !inView.includes(path)),
  };
}

/** The checkout's ignored paths, which may hold secrets, less what tools keep there and the folders of `programs`. */
async function ignoredBeside(programs: string[], { checkout, env }: UserEnvironment): Promise<string[]> {
  const ignoredIn = async (cwd: string): Promise<string[]> => {
    if (gitFoldersOf(cwd) === undefined) return [];
    const [ignored, submodules] = await Promise.all([
      listIgnored({ cwd, env }),
      listSubmodules({ cwd, env }),
    ]);
    const nested = await Promise.all(submodules.map(({ path }) => ignoredIn(join(cwd, path))));
    return [...ignored.map((name) => join(cwd, name)), ...nested.flat()];
  };
  // A link's target is not among them, since a writer could make a program a link to a secret.
  const needed = programs.map(locationOf);
  return (checkout === undefined ? [] : await ignoredIn(checkout)).filter(
    (path) =>
      // Hiding a link would hide its target.
      realPathOf(path) === path &&
      toolFolderAt(path) === undefined &&
      !isRebuilt(path, { ignored: true }) &&
      !needed.some((step) => isWithin(path, step)),
  );
}

/** Whether a word of a command is a path that leads into the checkout, or through it. */
export function leadsIntoCheckout(policy: SandboxPolicy, word: string): boolean {
  return isAbsolute(word) && stepsTo(word).some((step) => isInCheckout(policy, step));
}

/** The engine's home, with its adapters, may lie in the checkout, and is hidden there. */
function isInCheckout({ user: { checkout }, hidden }: SandboxPolicy, path: string): boolean {
  return checkout !== undefined && isWithin(checkout, path) && !isInAny(hidden.map(futurePathOf), path);
}

/** The checkout, or only its `node_modules` if that is enough. Not for a clone: a writer could make that a link. */
function partToShow({ user: { checkout }, view }: SandboxPolicy, file: string): string[] {
  if (checkout === undefined) return [];
  const modules = join(checkout, 'node_modules');
  const steps = stepsTo(file).filter((step) => isWithin(checkout, step));
  const isDependency = isRealFolder(modules) && steps.every((step) => isWithin(modules, step));
  return [isDependency && !view?.workspace.private ? modules : checkout];
}

/** Whether the view is at the checkout's own path. A clone is not, nor is a copy or a layer without mounts. */
function viewsCheckout({ view }: SandboxPolicy): boolean {
  if (view === undefined || view.workspace.private) return false;
  return hasMounts() || (view.frozen === undefined && view.access !== 'layer');
}
