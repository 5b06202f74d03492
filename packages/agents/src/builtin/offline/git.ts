import { execGit } from '@farero/sandbox';

/** Runs git and returns its output. With `latin1` each character is one byte, so no byte is lost. */
export async function git(cwd: string, args: string[], encoding?: 'latin1'): Promise<string> {
  // In English, since "not a git repository" has no exit code of its own.
  const env = { ...process.env, LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0' };
  const { code, signal, stdout, stderr } = await execGit(args, { cwd, env, encoding });
  // Exit code 1 is how several commands say "no" or "they differ".
  if (code === 0 || (code === 1 && (stdout !== '' || stderr === ''))) return stdout;
  throw new Error(`git failed: ${stderr.trim() || `it ended with ${String(signal ?? code)}`}`);
}
