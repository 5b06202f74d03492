import type { Confinement } from '../confinement/confinement.ts';
import { systemFolders } from '../confinement/system-folders.ts';
import { isInAny, realPathOf } from '../paths.ts';
import { findEngineProgram } from '../process/engine-path.ts';
import type { Environment } from '../process/environment.ts';
import { findToolchains } from '../toolchains/find-toolchains.ts';
import {
  includedFiles,
  isOfRepository,
  personalFiles,
  readAllSettings,
  type GitSetting,
} from './settings.ts';

const filesByEnvironment = new WeakMap<Environment, Promise<string[]>>();

/**
 * Confines the engine's own git, where it reads files that an agent has had. It has no network, and beside `paths`
 * it sees only its installation and the person's git settings. No agent's program runs there. `known` are the settings
 * of any folder, and spare a process.
 */
export async function confineGit(
  paths: Pick<Confinement, 'readable' | 'writable'>,
  env: Environment,
  known?: GitSetting[],
): Promise<Confinement> {
  const files = filesByEnvironment.get(env) ?? findFilesOfGit(env, known);
  filesByEnvironment.set(env, files);
  return { readable: [...paths.readable, ...(await files)], writable: paths.writable, hidden: [] };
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
