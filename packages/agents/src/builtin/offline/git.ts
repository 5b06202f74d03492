import { execFile } from 'node:child_process';

export class GitError extends Error {
  override readonly name = 'GitError';
}

/** Runs git and gives its output. Exit code 1 is how several commands say "no" or "they differ". */
export function git(cwd: string, args: string[]): Promise<Buffer> {
  const options = {
    cwd,
    // In English, since "not a git repository" has no exit code of its own.
    env: { ...process.env, LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0' },
    encoding: 'buffer',
    maxBuffer: Infinity,
  } as const;
  return new Promise((resolve, reject) => {
    execFile('git', ['-c', 'core.fsmonitor=false', ...args], options, (error, stdout, stderr) => {
      if (error === null || (error.code === 1 && (stdout.length > 0 || stderr.length === 0))) resolve(stdout);
      else reject(new GitError(`git failed: ${stderr.toString().trim() || error.message}`));
    });
  });
}

/** For a command that prints one value. */
export async function gitLine(cwd: string, args: string[]): Promise<string> {
  return (await git(cwd, args)).toString().replace(/\n$/, '');
}
