import { join } from 'node:path';
import { FareroError, withoutSecrets } from '@farero/base';
import { execGitWithLogin } from '../git/exec-git.ts';
import { gitFoldersOf, workTreeAround } from '../git/git-folders.ts';
import { askGit, gitErrorOf, gitLines, gitValue, querySettings, tryGit, type Git } from '../git/git.ts';
import { futurePathOf, textOf } from '../paths.ts';
import { findBase } from '../workspace/base.ts';
import { contains, lastOnMainLine } from '../workspace/nearest-base.ts';

/** Commits are asked for by id. These flags keep the person's settings from making git write any ref beside them. */
const FETCH = [
  ...['fetch', '--quiet', '--refmap=', '--no-write-fetch-head', '--no-tags', '--no-prune', '--no-prune-tags'],
  ...['--no-recurse-submodules', '--no-auto-gc'],
];
/** Most changes began a few commits ago, and a whole history may be very large. */
const DEEPENINGS = ['--deepen=200', '--unshallow'];

/** Brings commits into the person's repository, with their own credentials and settings. It changes no ref and no file. */
export class CommitFetcher {
  readonly #git: Git;

  /** Undefined if `folder` is in no repository. */
  static around(folder: string): CommitFetcher | undefined {
    const root = workTreeAround(futurePathOf(folder));
    return root === undefined ? undefined : new CommitFetcher(root);
  }

  private constructor(root: string) {
    this.#git = { cwd: root, env: process.env };
  }

  async resolve(ref: string): Promise<string | undefined> {
    return (await findBase(this.#git, ref))?.commit;
  }

  /** An interrupted fetch can leave a commit without its files or parents, which does not count. */
  async has(commit: string): Promise<boolean> {
    const args = ['rev-list', '--quiet', '--objects', commit, '--not', '--all', '--'];
    return (await tryGit(this.#git, args)).code === 0;
  }

  contains(tip: string, commit: string): Promise<boolean> {
    return contains(this.#git, tip, commit);
  }

  /** The commit of each of `refs` that the remote has. `remote` is a name or an address. */
  async readTips(remote: string, refs: string[]): Promise<Map<string, string>> {
    const listing = await this.#online(remote, ['ls-remote', '--', remote, ...refs]);
    return new Map([...listing.matchAll(/^([\da-f]+)\t(.+)$/gm)].map(([, id = '', ref = '']) => [ref, id]));
  }

  /** Contacts the remote only if one of the commits is missing. */
  async fetch(remote: string, commits: string[]): Promise<void> {
    const present = await Promise.all(commits.map((commit) => this.has(commit)));
    const missing = commits.filter((_, at) => !present[at]);
    if (missing.length > 0) await this.#online(remote, [...FETCH, '--', remote, ...missing]);
  }

  /** Deepens a shallow clone until it has all the history in which `head` and `base` differ. */
  async deepen(remote: string, head: string, base: string): Promise<void> {
    for (const flag of DEEPENINGS) {
      const ends = this.#shallowEnds();
      const differing =
        ends.size === 0 ? [] : await gitLines(this.#git, ['rev-list', `${head}...${base}`, '--']);
      if (!differing.some((commit) => ends.has(commit))) return;
      await this.#online(remote, [...FETCH, flag, '--', remote, head]);
    }
  }

  /** Where the change that ends at `head` began, even if `tip` has merged it. After a fast-forward that is `head`. */
  async findStart(head: string, tip: string): Promise<string | undefined> {
    return (await this.contains(tip, head))
      ? lastOnMainLine(this.#git, tip, head)
      : askGit(this.#git, ['merge-base', head, tip]);
  }

  /** Whether the commit shares history with one of the person's refs. A shallow clone cannot tell, and says yes. */
  async isRelated(commit: string): Promise<boolean> {
    if (this.#shallowEnds().size > 0) return true;
    const count = (...more: string[]): Promise<string> =>
      gitValue(this.#git, ['rev-list', '--count', commit, ...more, '--']);
    return (await count()) !== (await count('--not', '--all'));
  }

  /** A partial clone gets a commit's files on demand, which the engine's git and agents cannot do. This gets them now. */
  async fetchFiles(refs: (string | undefined)[]): Promise<void> {
    const promisors = await querySettings(this.#git, '^(remote\\..*\\.promisor|extensions\\.partialclone)$');
    if (promisors.length === 0) return;
    let before = await gitValue(this.#git, ['hash-object', '-t', 'tree', '/dev/null']);
    for (const ref of refs) {
      const commit = ref === undefined ? undefined : await this.resolve(ref);
      if (commit === undefined) continue;
      // To count lines, git fetches all the files that differ in one request.
      await this.#online('the remote of this partial clone', [
        'diff-tree',
        '-r',
        '--shortstat',
        before,
        commit,
        '--',
      ]);
      before = commit;
    }
  }

  #shallowEnds(): Set<string> {
    const { cwd } = this.#git;
    return new Set(
      textOf(join(gitFoldersOf(cwd)?.common ?? cwd, 'shallow'))
        .split('\n')
        .filter(Boolean),
    );
  }

  async #online(remote: string, args: string[]): Promise<string> {
    const result = await execGitWithLogin(args, this.#git);
    if (result.code === 0) return result.stdout;
    const message = withoutSecrets(`Git cannot fetch from ${remote}: ${gitErrorOf(result)}`);
    throw new FareroError('unavailable', 'fetch-failed', message, {
      hint: "Check that git fetch works here, since git uses your own credentials and not the API's token. In CI, check out the whole history.",
    });
  }
}
