// What a run looked at, as far as the person's repository can still tell.
import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { RunView } from '@farero/history';
import { execGit, hasGit } from '@farero/sandbox';
import { hasWriter, type Plan } from '@farero/workflows';
import type { GitHubContext } from '../locate/host.ts';

/** Whether agents were given a commit, and so nothing uncommitted. */
export function isOfCommit({ workspace, engine }: Plan): boolean {
  return workspace.head !== undefined || engine === 'temporal';
}

/** Whether the run's commit merges `head` into another, as the checkout of a pull request does in CI. */
export async function isMergeOf({ plan }: RunView, head: string, context: GitHubContext): Promise<boolean> {
  // A shallow clone hides a commit's parents from every other command.
  const commit = await askGit(plan, ['cat-file', 'commit', plan.workspace.commit ?? ''], context);
  return [...(commit?.split('\n\n')[0] ?? '').matchAll(/^parent (\w+)$/gm)][1]?.[1] === head;
}

/** Whether agents are certain to have seen `file` as the git object `blob`. */
export async function wasReviewedAs(
  { plan, startedAt }: RunView,
  file: string,
  blob: string,
  context: GitHubContext,
): Promise<boolean> {
  const { root = '', commit = '' } = plan.workspace;
  // A writer may have changed it, and a follow-up has findings from an earlier time.
  if (hasWriter(plan) || (plan.continues && !isOfCommit(plan))) return false;
  if (isOfCommit(plan))
    return (await askGit(plan, ['rev-parse', '--verify', `${commit}:${file}`], context)) === blob;
  const stats = await stat(path.join(root, file)).catch(() => undefined);
  if (!stats?.isFile() || stats.ctimeMs >= Date.parse(startedAt)) return false;
  return (await askGit(plan, ['hash-object', '--no-filters', '--', file], context)) === blob;
}

async function askGit(
  { workspace: { root } }: Plan,
  args: string[],
  { env, signal }: GitHubContext,
): Promise<string | undefined> {
  if (root === undefined || !hasGit(env)) return undefined;
  const { code, stdout } = await execGit(['-C', root, ...args], { cwd: '/', env, signal });
  return code === 0 ? stdout.trim() : undefined;
}
