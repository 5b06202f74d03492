import { isAbsolute } from 'node:path';
import { memoize } from '@farero/base';
import type { Confinement } from '../confinement/confinement.ts';
import { systemFolders } from '../confinement/system-folders.ts';
import { isInAny, realPathOf, statsOf } from '../paths.ts';
import { findEngineProgram } from '../process/engine-path.ts';
import type { Environment } from '../process/environment.ts';
import { findToolchains } from '../toolchains/find-toolchains.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import type { Git } from './git.ts';
import {
  includedFiles,
  isOfRepository,
  personalFiles,
  readAllSettings,
  type GitSetting,
} from './settings.ts';

const filesByEnvironment = new WeakMap<Environment, Promise<string[]>>();

/**
 * Confines the engine's git, for reading files that an agent could have changed. It has no network, and besides `paths`
 * it sees only its installation and the person's git settings. `known` are git's settings in any folder, if at hand.
 */
export async function confineGit(
  paths: Pick<Confinement, 'readable' | 'writable'>,
  env: Environment,
  known?: GitSetting[],
): Promise<Confinement> {
  const files = await memoize(filesByEnvironment, env, () => findFilesOfGit(env, known));
  return { readable: [...paths.readable, ...files], writable: paths.writable, hidden: [] };
}

/** The engine's git at the top of a workspace. With `sandboxed` it can read the workspace, and write nothing. */
export async function readOnlyGit(workspace: Workspace, env: Environment, sandboxed: boolean): Promise<Git> {
  const cwd = topOf(workspace);
  const paths = { readable: [cwd, ...workspace.gitDirs], writable: [] };
  return { cwd, env, confinement: sandboxed ? await confineGit(paths, env) : undefined };
}

export function withReadable(git: Git, paths: string[]): Git {
  const { confinement } = git;
  return confinement
    ? { ...git, confinement: { ...confinement, readable: [...confinement.readable, ...paths] } }
    : git;
}

async function findFilesOfGit(env: Environment, known: GitSetting[] | undefined): Promise<string[]> {
  const settings = known?.filter((one) => !isOfRepository(one)) ?? (await readAllSettings({ cwd: '/', env }));
  const program = findEngineProgram('git', env) ?? '';
  const isOfSystem = [program, realPathOf(program) ?? ''].every((path) => isInAny(systemFolders(), path));
  return [
    ...new Set(settings.flatMap(({ file }) => file ?? [])),
    ...includedFiles(settings, env),
    ...Object.values(personalFiles(settings, env)),
    ...(isOfSystem ? [] : findToolchains(env).readable),
  ];
}

export function filterCommandsIn(settings: GitSetting[]): GitSetting[] {
  return settings.filter(({ key }) => /^filter\..*\.(clean|smudge|process)$/s.test(key));
}

/**
 * Lets a confined git run these filter commands, by showing it the person's toolchains and the files that they name.
 */
export function withFilterPrograms(git: Git, commands: GitSetting[]): Git {
  if (git.confinement === undefined || commands.length === 0) return git;
  const named = commands
    .flatMap(({ value }) => value.match(/"[^"]*"|'[^']*'|\S+/g) ?? [])
    .map((word) => word.replace(/^["']|["']$/g, ''))
    .filter((word) => isAbsolute(word) && statsOf(word)?.isDirectory() === false);
  return withReadable(git, [...findToolchains(git.env).readable, ...named]);
}
