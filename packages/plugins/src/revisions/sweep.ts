import { deleteUnneededRevisions, findProjectFile, rememberProject } from '@farero/store';
import type { PluginContext } from '../context.ts';

/**
 * Deletes the revisions that nothing needs, and gives their digests. It is safe beside any other command.
 * The project that it is called in keeps its pinned revisions, now and in later sweeps from elsewhere.
 */
export async function sweepRevisions({ home, database, cwd }: PluginContext): Promise<string[]> {
  const file = await findProjectFile(cwd);
  if (file !== undefined) rememberProject(database, file);
  return deleteUnneededRevisions(home, database);
}
