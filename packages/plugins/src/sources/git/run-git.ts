import { FareroError, withoutSecrets } from '@farero/base';
import { execGit, execGitWithLogin, hasGit, type RunResult } from '@farero/sandbox';

/** Bounds the file listing of an untrusted repository, which is held in memory. */
const MAX_OUTPUT_BYTES = 100_000_000;
const NO_MAINTENANCE = ['-c', 'gc.auto=0', '-c', 'maintenance.auto=false'];

/** A private, bare repository for the objects of one on GitHub. */
export interface Repository {
  /** `OWNER/REPO`. */
  name: string;
  folder: string;
}

/** Runs git with the user's settings, for their credentials, proxy and `insteadOf` rules. */
export function gitOnline(repository: Repository, args: string[]): Promise<string> {
  const options = { cwd: repository.folder, env: process.env };
  return run(repository, args, (all) => execGitWithLogin(all, options));
}

/** Runs git with none of the user's settings, so that no filter exists and no transport is allowed. */
export function gitOffline(repository: Repository, args: string[], input?: string): Promise<string> {
  const env = {
    ...environmentWithout(/^GIT_(?!EXEC_PATH$)/),
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_ALLOW_PROTOCOL: '',
  };
  const options = {
    cwd: repository.folder,
    env,
    input,
    maxOutputBytes: MAX_OUTPUT_BYTES,
    stopAtOutputLimit: true,
  };
  return run(repository, args, (all) => execGit(all, options));
}

function environmentWithout(unwanted: RegExp): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !unwanted.test(name)));
}

async function run(
  { name, folder }: Repository,
  args: string[],
  exec: (args: string[]) => Promise<RunResult>,
): Promise<string> {
  if (!hasGit(process.env)) {
    throw new FareroError('failed', 'git-missing', `Fetching ${name} needs git, which was not found.`, {
      hint: 'Install git, or put it on the PATH.',
    });
  }
  const { code, stdout, stderr, truncated, timedOut } = await exec([
    `--git-dir=${folder}`,
    ...NO_MAINTENANCE,
    ...args,
  ]);
  if (code === 0 && !truncated && !timedOut) return stdout.replace(/\n$/, '');
  const said = stderr.trim().split('\n').slice(0, 3).join(' ');
  const complaint = timedOut
    ? 'it did not finish'
    : said || (truncated ? 'maxBuffer exceeded' : 'it was stopped');
  // An `insteadOf` rule often puts a token in the address.
  throw new FareroError(
    'failed',
    'fetch-failed',
    `git could not fetch ${name}: ${withoutSecrets(complaint)}`,
    {
      hint: `Check the name and the commit, and that this works: git ls-remote https://github.com/${name}`,
    },
  );
}
