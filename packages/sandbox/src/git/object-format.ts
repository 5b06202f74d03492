import { runGit, type Git } from './git.ts';

/** The hash of the repository that `id` comes from. */
export function formatOfId(id: string): string {
  return id.length === 64 ? 'sha256' : 'sha1';
}

/** The hash that a repository uses. Any id from it spares a process. */
export async function objectFormatOf(git: Git, id: string | undefined): Promise<string> {
  return id === undefined
    ? (await runGit(git, ['rev-parse', '--show-object-format'])).trim()
    : formatOfId(id);
}
