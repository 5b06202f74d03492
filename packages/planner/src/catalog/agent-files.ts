import { isAgentFile } from '@farero/roles';
import type { CommittedFiles } from '@farero/sandbox';
import { loadAgentFiles, withAgentFiles, type Home, type Settings } from '@farero/store';
import { listSelectors, roleContext } from '../roles/role-context.ts';

/** Where a run's agent files come from: the folder that it starts in, as it is on disk or in a commit. */
export interface ProjectPlace {
  home: Home;
  folder: string;
  commit?: CommittedFiles;
}

/** The settings with the agent files that are among `names`. If there are none, no folder is even listed. */
export async function addAgentFiles(
  settings: Settings,
  place: ProjectPlace,
  names: readonly string[],
): Promise<Settings> {
  const selectors = names.filter(isAgentFile);
  if (selectors.length === 0) return settings;
  const { home, folder, commit } = place;
  const added = withAgentFiles(settings, await loadAgentFiles(home, folder, { selectors, commit }));
  const defined = new Set(listSelectors(roleContext([], [], added)));
  // With all of them, the refusal can suggest one.
  return selectors.every((selector) => defined.has(selector)) ? added : addAllAgentFiles(settings, place);
}

export async function addAllAgentFiles(
  settings: Settings,
  { home, folder, commit }: ProjectPlace,
): Promise<Settings> {
  return withAgentFiles(settings, await loadAgentFiles(home, folder, { commit }));
}
