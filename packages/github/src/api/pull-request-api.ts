import { engineVersion, FareroError, hasCode, type Validator } from '@farero/base';
import type { PullRequest } from '@farero/workflows';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import type { GitHubContext } from '../locate/host.ts';
import type { PullRequestAddress } from '../locate/locate-pull-request.ts';
import type { Token } from '../locate/token.ts';
import { explainError } from './explain-error.ts';
import { fetchFrom } from './fetch-from.ts';
import type { ChangedFile, Review } from './replies.schema.ts';
import {
  validateBlob,
  validateFile,
  validatePull,
  validateReview,
  validateUser,
  validateViewer,
} from './replies.validators.ts';

/** A pull request as GitHub has it now. */
export interface PullRequestState {
  pullRequest: PullRequest;
  state: 'open' | 'closed' | 'merged';
  /** Its author chose `ref`, which may be a fork's. The commit is at `refs/pull/N/head` of `cloneUrl`. */
  head: { sha: string; ref: string };
  /** `sha` can be behind the branch. */
  base: { sha: string; ref: string };
  /** The repository that it would be merged into. */
  cloneUrl: string;
}

export interface ReviewComment {
  path: string;
  body: string;
  side: 'LEFT' | 'RIGHT';
  line: number;
  start_side?: 'LEFT' | 'RIGHT';
  start_line?: number;
}

export interface NewReview {
  commit_id: string;
  body: string;
  comments: ReviewComment[];
}

const Client = Octokit.plugin(paginateRest);
const PULL = '/repos/{owner}/{repo}/pulls/{pull_number}';
const PAGE_SIZE = 100;

/** The requests that farero makes about one pull request. Each failure is a `FareroError`. */
export class PullRequestApi {
  readonly #client: InstanceType<typeof Client>;
  readonly #address: PullRequestAddress;
  readonly #token: Token | undefined;
  readonly #signal: AbortSignal | undefined;

  static async open(
    address: PullRequestAddress,
    token: Token | undefined,
    context: GitHubContext,
  ): Promise<PullRequestApi> {
    const client = new Client({
      auth: token?.value,
      baseUrl: address.host.api,
      userAgent: `farero/${engineVersion}`,
      request: { fetch: await fetchFrom(address.host, context) },
    });
    return new PullRequestApi(client, address, token, context.signal);
  }

  private constructor(
    client: InstanceType<typeof Client>,
    address: PullRequestAddress,
    token?: Token,
    signal?: AbortSignal,
  ) {
    this.#client = client;
    this.#address = address;
    this.#token = token;
    this.#signal = signal;
  }

  async read(): Promise<PullRequestState> {
    const pull = await this.#one(this.#client.request(`GET ${PULL}`, this.#parameters), validatePull);
    const { html_url: url, number, title, body, head, base } = pull;
    return {
      pullRequest: { url, repository: base.repo.full_name, number, title, body: body ?? '' },
      state: pull.merged ? 'merged' : pull.state,
      head: { sha: head.sha, ref: head.ref },
      base: { sha: base.sha, ref: base.ref },
      cloneUrl: base.repo.clone_url,
    };
  }

  /** The id of the account that the token acts as. An app's token, as in Actions, may ask only through GraphQL. */
  async readAccount(): Promise<number> {
    try {
      return (await this.#one(this.#client.request('GET /user'), validateUser)).id;
    } catch (error) {
      if (!hasCode(error, 'github-forbidden')) throw error;
      const url = `${this.#address.host.api.replace(/\/v3$/, '')}/graphql`;
      const asked = this.#client.request({ method: 'POST', url, query: '{ viewer { databaseId } }' });
      return (await this.#one(asked, validateViewer)).data.viewer.databaseId;
    }
  }

  /** GitHub lists the first 3,000. */
  listFiles(): Promise<ChangedFile[]> {
    return this.#list(`GET ${PULL}/files`, validateFile);
  }

  /** A file's text, by the id of its git object. */
  async readFile(sha: string): Promise<string> {
    const { owner, repo } = this.#parameters;
    const asked = this.#client.request('GET /repos/{owner}/{repo}/git/blobs/{file_sha}', {
      owner,
      repo,
      file_sha: sha,
    });
    return new TextDecoder().decode(Buffer.from((await this.#one(asked, validateBlob)).content, 'base64'));
  }

  listReviews(): Promise<Review[]> {
    return this.#list(`GET ${PULL}/reviews`, validateReview);
  }

  createReview(review: NewReview): Promise<Review> {
    const parameters = { ...this.#parameters, ...review, event: 'COMMENT' as const };
    return this.#one(this.#client.request(`POST ${PULL}/reviews`, parameters), validateReview);
  }

  get #parameters(): { owner: string; repo: string; pull_number: number } {
    const [owner = '', repo = ''] = this.#address.repository.split('/');
    return { owner, repo, pull_number: this.#address.number };
  }

  async #one<T>(request: Promise<{ data: unknown }>, validate: Validator<T>): Promise<T> {
    return this.#checked((await this.#explained(request)).data, validate);
  }

  async #list<T>(route: string, validate: Validator<T>): Promise<T[]> {
    const items = await this.#explained(
      this.#client.paginate(route, { ...this.#parameters, per_page: PAGE_SIZE }),
    );
    return items.map((item) => this.#checked(item, validate));
  }

  async #explained<T>(request: Promise<T>): Promise<T> {
    try {
      return await request;
    } catch (error) {
      this.#signal?.throwIfAborted();
      throw explainError(error, this.#address, this.#token);
    }
  }

  #checked<T>(value: unknown, validate: Validator<T>): T {
    if (validate(value)) return value;
    throw new FareroError(
      'unavailable',
      'github-unavailable',
      `The reply of ${this.#address.host.api} is not one of GitHub's.`,
      {
        hint: 'Check GITHUB_API_URL and any proxy, and try again.',
      },
    );
  }
}
