// The real git repository behind the mock of GitHub.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';

/** By path. `null` deletes a file. */
export type Files = Record<string, string | Buffer | null>;

/** A changed file, in the words of GitHub's list of files. */
interface ChangedFile {
  status?: string;
  sha?: string;
  filename: string;
  previous_filename?: string;
  patch?: string;
}

const STATUSES: Record<string, string> = {
  A: 'added',
  D: 'removed',
  M: 'modified',
  R: 'renamed',
  T: 'changed',
};
/** GitHub leaves out the patch of a large file. Its own threshold is not published. */
const MAX_PATCH_LENGTH = 100_000;

export class Repository {
  readonly bare: string;
  /** Where `commit` makes its commits. */
  readonly work: string;
  readonly #folder: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(folder: string) {
    this.bare = path.join(folder, 'served.git');
    this.work = path.join(folder, 'work');
    this.#folder = folder;
    this.#env = {
      PATH: process.env.PATH,
      HOME: folder,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_LITERAL_PATHSPECS: '1',
      GIT_AUTHOR_NAME: 'Test',
      GIT_AUTHOR_EMAIL: 'test@example.com',
      GIT_COMMITTER_NAME: 'Test',
      GIT_COMMITTER_EMAIL: 'test@example.com',
    };
    this.git(['init', '--quiet', '--bare', '--initial-branch=main', this.bare], this.#folder);
    this.git(['init', '--quiet', '--initial-branch=main', this.work], this.#folder);
    this.git(['config', 'uploadpack.allowAnySHA1InWant', 'true']);
    this.git(['config', 'http.receivepack', 'true']);
  }

  /** Runs git, by default in the served repository. */
  git(args: string[], cwd = this.bare): string {
    const options = { cwd, env: this.#env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity } as const;
    return execFileSync('git', args, options).replace(/\n$/, '');
  }

  /** Commits to a branch, which starts from `main` if it is new. With `from`, it is a force push on top of that. */
  commit(branch: string, files: Files, { from }: { from?: string } = {}): string {
    const parent = this.resolve(from ?? branch) ?? this.resolve('main');
    if (parent !== undefined) {
      this.git(['fetch', '--quiet', this.bare, parent], this.work);
      this.git(['checkout', '--quiet', '--detach', parent], this.work);
    }
    for (const [name, content] of Object.entries(files)) {
      const file = path.join(this.work, name);
      mkdirSync(path.dirname(file), { recursive: true });
      if (content === null) rmSync(file);
      else writeFileSync(file, content);
    }
    this.git(['add', '--all', '--force'], this.work);
    this.git(['commit', '--quiet', '--allow-empty', '--message', `Change ${branch}`], this.work);
    this.git(['push', '--quiet', '--force', this.bare, `HEAD:refs/heads/${branch}`], this.work);
    return this.git(['rev-parse', 'HEAD'], this.work);
  }

  read(blob: string): Buffer {
    return execFileSync('git', ['cat-file', 'blob', blob], {
      cwd: this.bare,
      env: this.#env,
      maxBuffer: Infinity,
    });
  }

  resolve(revision: string): string | undefined {
    try {
      return this.git(['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
    } catch {
      return undefined;
    }
  }

  /** Points `refs/pull/N/head` at the head, and `refs/pull/N/merge` at its merge into the base if that is clean. */
  updatePullRefs(number: number, base: string, head: string): string | null {
    this.git(['update-ref', `refs/pull/${number}/head`, head]);
    try {
      const tree = this.git(['merge-tree', '--write-tree', base, head]);
      const merge = this.git([
        'commit-tree',
        tree,
        '-p',
        base,
        '-p',
        head,
        '-m',
        `Merge ${head} into ${base}`,
      ]);
      this.git(['update-ref', `refs/pull/${number}/merge`, merge]);
      return merge;
    } catch {
      return null;
    }
  }

  /** What `head` changes since it left `base`. */
  changes(base: string, head: string): ChangedFile[] {
    const diff = ['diff', '--find-renames', `${base}...${head}`];
    const fields = this.git([...diff, '--raw', '--no-abbrev', '-z'])
      .split('\0')
      .slice(0, -1);
    const sections = this.git(diff)
      .split(/^diff --git .*\n/m)
      .slice(1);
    return sections.map((section) => {
      const [, , before, after, letters = ''] = fields.shift()?.split(' ') ?? [];
      const status = STATUSES[letters.charAt(0)];
      const previous = status === 'renamed' ? { previous_filename: fields.shift() } : {};
      const patch = /^@@ .*/ms.exec(section)?.[0].replace(/\n$/, '');
      return {
        status,
        sha: status === 'removed' ? before : after,
        ...previous,
        filename: fields.shift() ?? '',
        ...(patch !== undefined && patch.length <= MAX_PATCH_LENGTH && { patch }),
      };
    });
  }

  /** Answers a request of git's smart HTTP protocol. `rest` is its path below the repository. */
  async serve(
    request: IncomingMessage,
    response: ServerResponse,
    rest: string,
    query: string,
  ): Promise<void> {
    const env = {
      ...this.#env,
      GIT_PROJECT_ROOT: this.#folder,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: `/served.git${rest}`,
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      GIT_PROTOCOL: request.headers['git-protocol'] as string,
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin).on('error', () => undefined);
    const output = await buffer(backend.stdout);
    const end = output.indexOf('\r\n\r\n');
    const lines = output.subarray(0, end).toString().split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(
      lines.map((line) => line.split(': ') as [string, string]),
    );
    response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
  }
}
