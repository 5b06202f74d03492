import { deleteUnneededRevisions, findProjectFile, rememberProject, type Engine } from '@farero/store';

/**
 * Deletes the revisions that nothing needs, and gives their digests. It is safe beside any other command.
 * The project that it is called in keeps its pinned revisions, now and in later sweeps from elsewhere.
 */
export async function sweepRevisions({ home, database, cwd }: Engine): Promise<string[]> {
  const file = await findProjectFile(cwd);
  if (file !== undefined) rememberProject(database, file);
  return deleteUnneededRevisions(home, database);
}
