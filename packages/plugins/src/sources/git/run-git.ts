import { FareroError, withoutSecrets } from '@farero/base';
import { withEnginePath } from '@farero/sandbox';
import { execa } from 'execa';

const TIMEOUT_MS = 10 * 60_000;
/** Set when farero is called from a git hook. They would turn git to the caller's repository. */
const OF_A_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|SHALLOW_FILE|GRAFT_FILE|QUARANTINE_PATH|DEFAULT_HASH|.*OBJECT_DIRECTOR.*)$/;
const QUIET = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'gc.auto=0', 'maintenance.auto=false'];

/** A private, bare repository for the objects of one on GitHub. */
export interface Repository {
  /** `OWNER/REPO`. */
  name: string;
  folder: string;
}

/** Runs git with the user's settings, for their credentials, proxy and `insteadOf` rules. */
export function gitOnline(repository: Repository, args: string[]): Promise<string> {
  const env = inherited(OF_A_REPOSITORY);
  if (process.stdin.isTTY && process.stderr.isTTY) return run(repository, args, { env });
  const noPrompts = { GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never', SSH_ASKPASS_REQUIRE: 'never' };
  // In a session of its own, where ssh finds no terminal to ask on.
  return run(repository, args, { env: { ...env, ...noPrompts }, detached: true });
}

/** Runs git with none of the user's settings, so that no filter exists and no transport is allowed. */
export function gitOffline(repository: Repository, args: string[], input?: string): Promise<string> {
  const env = {
    ...inherited(/^GIT_(?!EXEC_PATH$)/),
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_ALLOW_PROTOCOL: '',
  };
  return run(repository, args, { env, input });
}

function inherited(unwanted: RegExp): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(withEnginePath(process.env)).filter(([name]) => !unwanted.test(name)),
  );
}

async function run(
  { name, folder }: Repository,
  args: string[],
  { env, detached = false, input = '' }: { env: NodeJS.ProcessEnv; detached?: boolean; input?: string },
): Promise<string> {
  const settings = QUIET.flatMap((setting) => ['-c', setting]);
  const result = await execa('git', [`--git-dir=${folder}`, ...settings, ...args], {
    cwd: folder,
    env,
    extendEnv: false,
    detached,
    input,
    timeout: TIMEOUT_MS,
    reject: false,
  });
  if (!result.failed) return result.stdout;
  if (result.code === 'ENOENT') {
    throw new FareroError('failed', 'git-missing', `Fetching ${name} needs git, which was not found.`, {
      hint: 'Install git, or put it on the PATH.',
    });
  }
  const said = result.stderr.trim().split('\n').slice(0, 3).join(' ');
  const complaint = result.timedOut
    ? 'it did not finish'
    : said || (result.originalMessage ?? 'it was stopped');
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
