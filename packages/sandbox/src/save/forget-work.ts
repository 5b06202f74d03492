import { gitLines, runGit } from '../git/git.ts';

/**
 * Deletes the refs under `refs/farero/` of each branch that starts with one of `prefixes` and is gone.
 * Those of a branch that is still there stay: its work is what lies between them. No branch is touched.
 */
export async function forgetWork(root: string, prefixes: string[]): Promise<void> {
  if (prefixes.length === 0) return;
  const git = { cwd: root, env: process.env };
  const patterns = prefixes.flatMap((prefix) => [`refs/heads/${prefix}*`, `refs/farero/${prefix}*/*`]);
  const refs = new Set(await gitLines(git, ['for-each-ref', '--format=%(refname)', ...patterns]));
  const commands = [...refs].flatMap((ref) => {
    const branch = /^refs\/farero\/(.+)\/(from|to|since|tip-\w+)$/.exec(ref)?.[1];
    return branch === undefined || refs.has(`refs/heads/${branch}`) ? [] : `delete ${ref}\0\0`;
  });
  if (commands.length === 0) return;
  await runGit(git, ['update-ref', '--no-deref', '-z', '--stdin'], { input: commands.join('') });
}
