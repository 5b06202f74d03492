import { disarmRepositories } from '../checkout/nested/disarm.ts';
import { withTemporaryAccess } from '../checkout/permissions.ts';
import { FILTER_SETTINGS } from '../clone/clone-repository.ts';
import { readAllSettings } from '../git/settings.ts';
import { toText } from '../raw-paths.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';

/**
 * Makes a kept clone safe for the person's own git: its agents could write its settings and hooks. The person's filters
 * stay, for a follow-up. Gives the paths that were set aside.
 */
export async function disarmClone(top: string, repository: Workspace, madeAt: number): Promise<string[]> {
  const { env } = process;
  const own = await readAllSettings({ cwd: topOf(repository), env });
  const settings = own.filter(({ key }) => FILTER_SETTINGS.test(key));
  const area = { folder: '', skipped: [], gitDirs: [], settings, after: madeAt };
  const disabled = await withTemporaryAccess(top, (permissions) =>
    disarmRepositories({ cwd: top, env }, area, permissions),
  );
  return disabled.map(toText);
}
