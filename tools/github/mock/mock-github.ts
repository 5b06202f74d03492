// A GitHub on loopback with one repository, for the tests and the soak.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { findOperation, type Operation } from './operations.ts';
import { refuseReview, type NewReview } from './refuse-review.ts';
import { Repository } from './repository.ts';

export const REPOSITORY = 'example/shop';
/** The mock's accounts. `actions` is an app's, and `reader` may not write. */
export const TOKENS = {
  reviewer: 'ghp_dummyReviewer0123456789abcdefghijklmn',
  author: 'ghp_dummyAuthor9876543210zyxwvutsrqponmlk',
  actions: 'ghs_dummyActions5647382910qwertyuiopasdfg',
  reader: 'ghs_dummyReader0192837465mnbvcxzlkjhgfdsa',
};
/** The description covers REST alone. This is the one GraphQL query that the mock takes. */
const VIEWER_QUERY = '{ viewer { databaseId } }';
const MAX_FILES = 3000;

type Account = keyof typeof TOKENS;

export interface Reply {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}

export interface Call {
  /** Such as `pulls/create-review`. */
  operation: string;
  account?: Account;
  url: URL;
  body: unknown;
}

/** Stands between a call and its reply. `proceed` does what GitHub would, and `drop` closes the connection. */
export type Interceptor = (call: Call, proceed: () => Reply) => Reply | 'drop' | Promise<Reply | 'drop'>;

export interface Pull {
  number: number;
  /** Branches of the repository. */
  head: string;
  base: string;
  title: string;
  body: string | null;
  state: 'open' | 'closed' | 'merged';
  /** As it was on opening, since GitHub's is often stale too. */
  baseSha: string;
  /** Each is the request that made it, with its `account`. */
  reviews: Review[];
}

export interface Review extends NewReview {
  account: Account;
  commit_id: string;
  event?: string;
}

/** GitHub's OpenAPI description. Each check gives what is wrong. */
interface Description {
  checkRequest(id: string, pathname: string, query: URLSearchParams, body: unknown): string[];
  checkReply(id: string, status: number, body: unknown): string[];
  /** A reply with every field that the named schema requires. */
  fill(schema: string, fields: object): object;
}

interface Options {
  /** A private repository needs a token for the API, and one as the password or bearer for git. */
  isPrivate?: boolean;
  /** Without it, replies have only the fields that farero reads. */
  description?: Description;
}

export function failure(
  status: number,
  message: string,
  headers?: Record<string, string>,
  errors?: string[],
): Reply {
  return { status, headers, body: { message, documentation_url: 'https://docs.github.com/rest', errors } };
}

export class MockGitHub {
  readonly repository: Repository;
  readonly calls: Call[] = [];
  readonly violations: string[] = [];
  readonly url: string;
  readonly cloneUrl: string;
  /** Points farero at this mock. Add `GH_TOKEN` from `TOKENS` to post. */
  readonly env: { GITHUB_API_URL: string };
  /** Git's too. */
  readonly requests: IncomingMessage[] = [];
  intercept: Interceptor = (_call, proceed) => proceed();
  readonly #pulls = new Map<number, Pull>();
  readonly #merges = new Map<string, string | null>();
  readonly #server: Server;
  readonly #isPrivate: boolean;
  readonly #description: Description | undefined;

  /** `folder` is an empty one, for its repository. */
  static async start(folder: string, options: Options = {}): Promise<MockGitHub> {
    const [repository, server] = [new Repository(folder), createServer()];
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return new MockGitHub(repository, server, options);
  }

  private constructor(repository: Repository, server: Server, { isPrivate = false, description }: Options) {
    this.repository = repository;
    this.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    this.cloneUrl = `${this.url}/${REPOSITORY}.git`;
    this.env = { GITHUB_API_URL: `${this.url}/api/v3` };
    this.#isPrivate = isPrivate;
    this.#description = description;
    this.#server = server.on('request', (request, response) => {
      this.requests.push(request);
      this.#answer(request, response).catch((error: unknown) => {
        if (request.complete) this.violations.push(`The mock failed: ${inspect(error)}`);
        response.destroy();
      });
    });
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  /** Its head follows the branch. Change the result's fields to edit or close it. */
  openPullRequest(given: Partial<Pull> & { head: string }): Pull & { url: string } {
    const { number = this.#pulls.size + 1, base = 'main' } = given;
    const [baseSha, url] = [this.repository.resolve(base) ?? '', `${this.url}/${REPOSITORY}/pull/${number}`];
    const pull = {
      number,
      base,
      baseSha,
      url,
      title: 'A change',
      body: null,
      state: 'open' as const,
      reviews: [],
      ...given,
    };
    this.#pulls.set(number, pull);
    this.#sync(pull);
    return pull;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = '', headers } = request;
    const url = new URL(request.url ?? '', this.url);
    const [scheme = '', given = ''] = headers.authorization?.split(' ') ?? [];
    const token = /^basic$/i.test(scheme) ? atob(given).split(':')[1] : given;
    const account = (Object.keys(TOKENS) as Account[]).find((name) => TOKENS[name] === token);

    const rest = new RegExp(`^/${REPOSITORY}(?:\\.git)?(/.*)`).exec(url.pathname)?.[1];
    if (!url.pathname.startsWith('/api/')) {
      if (rest === undefined) return void response.writeHead(404).end();
      if (this.#isPrivate && !account)
        return void response.writeHead(401, { 'www-authenticate': 'Basic realm="GitHub"' }).end();
      for (const pull of this.#pulls.values()) this.#sync(pull);
      return this.repository.serve(request, response, rest, url.search.slice(1));
    }

    const sent = await text(request);
    const body = sent === '' ? undefined : (JSON.parse(sent) as { query?: string });
    const isViewer = url.pathname === '/api/graphql' && method === 'POST' && body?.query === VIEWER_QUERY;
    const route = url.pathname.replace(/^\/api\/v3/, '');
    const operation = findOperation(method, route);
    if (!operation && !isViewer) this.violations.push(`The mock has no ${method} ${url.pathname}`);
    if (operation && this.#description)
      this.violations.push(...this.#description.checkRequest(operation.id, route, url.searchParams, body));
    if (!headers['user-agent']) this.violations.push('GitHub requires a User-Agent');

    const call = { operation: isViewer ? 'viewer' : (operation?.id ?? 'unknown'), account, url, body };
    this.calls.push(call);
    const reply = await this.intercept(call, () =>
      token && !account ? failure(401, 'Bad credentials') : this.#act(call, operation),
    );
    if (reply === 'drop') return void response.destroy();
    if (operation && this.#description)
      this.violations.push(...this.#description.checkReply(operation.id, reply.status, reply.body));
    response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
    response.end(JSON.stringify(reply.body));
  }

  #act(call: Call, operation?: Operation): Reply {
    const { account, url } = call;
    const needsLogin = ['viewer', 'users/get-authenticated', 'pulls/create-review'].includes(call.operation);
    if (needsLogin && !account) return failure(401, 'Requires authentication');
    if (account && call.operation === 'viewer')
      return ok({ data: { viewer: { databaseId: userOf(account).id } } });
    if (account && call.operation === 'users/get-authenticated')
      return isApp(account) ? NOT_FOR_APPS : ok(this.#fill('public-user', userOf(account)));

    const { repository, pull: number, blob = '' } = operation?.values ?? {};
    if (repository?.toLowerCase() !== REPOSITORY || (this.#isPrivate && !account))
      return failure(404, 'Not Found');
    if (call.operation === 'git/get-blob') {
      const content = this.repository.read(blob).toString('base64').replace(/.{60}/g, '$&\n');
      return ok(this.#fill('blob', { sha: blob, encoding: 'base64', content }));
    }
    const pull = this.#pulls.get(Number(number));
    if (!pull) return failure(404, 'Not Found');
    const { head, merge } = this.#sync(pull);
    switch (call.operation) {
      case 'pulls/get':
        return ok(this.#describePull(pull, head, merge));
      case 'pulls/list-files': {
        const files = this.repository.changes(pull.base, head).slice(0, MAX_FILES);
        return page(
          url,
          files.map((file) => this.#fill('diff-entry', file)),
        );
      }
      case 'pulls/list-reviews':
        return page(
          url,
          pull.reviews.map((review) => this.#describeReview(pull, review)),
        );
      case 'pulls/create-review':
        return account === 'reader' ? NOT_FOR_APPS : this.#createReview(pull, head, call);
      default:
        throw new Error(`It does not have ${call.operation}.`);
    }
  }

  #createReview(pull: Pull, head: string, { account, body }: Call): Reply {
    const review = { commit_id: head, comments: [], ...(body as object), account } as Review;
    const commits = this.repository.git(['rev-list', head, `^${pull.base}`]).split('\n');
    const errors = commits.includes(review.commit_id)
      ? refuseReview(review, this.repository.changes(pull.base, review.commit_id))
      : ['The commit is not part of the pull request'];
    if (errors.length > 0) return failure(422, 'Unprocessable Entity', {}, errors);
    pull.reviews.push(review);
    return ok(this.#describeReview(pull, review));
  }

  /** Brings the pull request's refs up to its branches. If its branch is deleted, it keeps its head. */
  #sync({ number, ...pull }: Pull): { head: string; merge: string | null } {
    const { repository } = this;
    const head = repository.resolve(pull.head) ?? repository.resolve(`refs/pull/${number}/head`) ?? '';
    const base = repository.resolve(pull.base) ?? pull.baseSha;
    const key = `${number} ${base} ${head}`;
    if (!this.#merges.has(key)) this.#merges.set(key, repository.updatePullRefs(number, base, head));
    return { head, merge: this.#merges.get(key) ?? null };
  }

  #describePull(pull: Pull, head: string, merge: string | null): object {
    const { number, title, body, state } = pull;
    const repo = { full_name: REPOSITORY, clone_url: this.cloneUrl, private: this.#isPrivate };
    return this.#fill('pull-request', {
      ...{ number, title, body, merged: state === 'merged', state: state === 'open' ? 'open' : 'closed' },
      html_url: `${this.url}/${REPOSITORY}/pull/${number}`,
      user: userOf('author'),
      merge_commit_sha: merge,
      head: { ref: pull.head, sha: head, repo },
      base: { ref: pull.base, sha: pull.baseSha, repo },
    });
  }

  #describeReview(pull: Pull, review: Review): object {
    const id = pull.reviews.indexOf(review) + 1;
    return this.#fill('pull-request-review', {
      id,
      body: review.body,
      commit_id: review.commit_id,
      state: review.event ? 'COMMENTED' : 'PENDING',
      user: this.#fill('simple-user', userOf(review.account)),
      html_url: `${this.url}/${REPOSITORY}/pull/${pull.number}#pullrequestreview-${id}`,
    });
  }

  #fill(schema: string, fields: object): object {
    return this.#description?.fill(schema, fields) ?? fields;
  }
}

const NOT_FOR_APPS = failure(403, 'Resource not accessible by integration');
const ok = (body: unknown): Reply => ({ status: 200, body });
const isApp = (account: Account): boolean => TOKENS[account].startsWith('ghs_');

function userOf(account: Account): { id: number; login: string; type: string } {
  const id = Object.keys(TOKENS).indexOf(account) + 1;
  return isApp(account)
    ? { id, login: `${account}[bot]`, type: 'Bot' }
    : { id, login: account, type: 'User' };
}

function page(url: URL, items: unknown[]): Reply {
  const size = Math.min(100, Number(url.searchParams.get('per_page') ?? 30));
  const number = Number(url.searchParams.get('page') ?? 1);
  const next = new URL(url);
  next.searchParams.set('page', String(number + 1));
  const headers = number * size < items.length ? { link: `<${next.href}>; rel="next"` } : undefined;
  return { ...ok(items.slice((number - 1) * size, number * size)), headers };
}
