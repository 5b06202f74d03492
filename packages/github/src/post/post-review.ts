import { setTimeout as delay } from 'node:timers/promises';
import { FareroError, hasCode, Masker } from '@farero/base';
import type { RunView } from '@farero/history';
import type { Home } from '@farero/store';
import { stands } from '@farero/workflows';
import type { GitHubContext } from '../locate/host.ts';
import { composeReview, type FindingsPosted } from '../review/compose-review.ts';
import { readMarkers, type EarlierReview } from '../review/marker.ts';
import { placeFindings } from '../review/place-findings.ts';
import { isMergeOf } from '../review/reviewed-version.ts';
import { sortOutRepeats } from '../review/sort-out-repeats.ts';
import { requireOpen, type Destination } from './destination.ts';
import { PostingTurn } from './posting-turn.ts';

/** GitHub cuts a request off after 10 seconds, and may still finish the work. */
const SETTLE_MS = 30_000;
const POLL_MS = 2000;
/** After this many pushes while it is posting, the review does without comments. */
const MAX_HEADS = 3;

export interface Posted {
  /** The run. */
  id: string;
  /** The addresses of both. */
  pullRequest: string;
  review: string;
  /** Absent if the run's review was there already, so that nothing was posted. */
  findings?: FindingsPosted;
}

export interface PostContext extends GitHubContext {
  home: Home;
  warn: (warning: string) => void;
  /** How long a review that got no answer may take to appear. */
  settleMs?: number;
}

/** Posts an ended run's findings as one review, unless the pull request has that run's review. */
export async function postReview(
  run: RunView,
  destination: Destination,
  context: PostContext,
): Promise<Posted> {
  const { url } = destination.found.pullRequest;
  const turn = await PostingTurn.take(context.home, url, run.id, context.signal);
  try {
    return { id: run.id, pullRequest: url, ...(await new Posting(run, destination, turn, context).post()) };
  } finally {
    turn.release();
  }
}

class Posting {
  readonly #run: RunView;
  readonly #destination: Destination;
  readonly #turn: PostingTurn;
  readonly #context: PostContext;

  constructor(run: RunView, destination: Destination, turn: PostingTurn, context: PostContext) {
    // The run's own masker cannot know a token that gh holds, or one that was set later.
    const masker = new Masker();
    masker.add('token', destination.token.value);
    this.#run = { ...run, findings: masker.maskJson(run.findings) };
    this.#destination = destination;
    this.#turn = turn;
    this.#context = context;
  }

  async post(): Promise<Pick<Posted, 'review' | 'findings'>> {
    const [run, { api }, context] = [this.#run, this.#destination, this.#context];
    const earlier = await this.#readSettled();
    const own = this.#ownAmong(earlier);
    if (own !== undefined) return { review: own };
    const sorted = sortOutRepeats(
      run.findings.filter(stands),
      earlier.flatMap(({ marks }) => marks),
    );

    let found = this.#destination.found;
    let withComments = true;
    for (let tries = 1; ; tries++) {
      const { sha } = found.head;
      withComments &&= tries <= MAX_HEADS;
      const placements = await placeFindings(run, withComments ? sorted.fresh : [], api, context);
      // GitHub lists the files of whichever commit is the head at that moment.
      found = await api.read();
      requireOpen(found);
      if (withComments && found.head.sha !== sha) continue;

      const head = { sha: found.head.sha, isMerged: await isMergeOf(run, found.head.sha, context) };
      const { review, findings } = composeReview(run, head, sorted, placements);
      try {
        this.#turn.noteSent();
        const { html_url: url } = await api.createReview(review);
        this.#turn.noteAnswered();
        return { review: url, findings };
      } catch (error) {
        const stored = await this.#findAfterFailure(error);
        if (stored !== undefined) return { review: stored, findings };
        if (!hasCode(error, 'github-rejected') || !withComments) throw error;
        found = await api.read();
        if (found.head.sha !== head.sha) continue;
        if (review.comments.length === 0) throw error;
        // GitHub refuses a whole review for one comment, and does not say which.
        context.warn(`${error.message} So all findings go in the review's body.`);
        withComments = false;
      }
    }
  }

  /** The address of the run's review, if GitHub stored it although the request failed. */
  async #findAfterFailure(error: unknown): Promise<string | undefined> {
    if (!(error instanceof FareroError)) return undefined;
    if (error.code !== 'github-unavailable') this.#turn.noteAnswered();
    if (!hasCode(error, 'github-unavailable', 'github-rejected')) return undefined;
    try {
      return this.#ownAmong(await this.#readSettled());
    } catch (cause) {
      if (error.code !== 'github-unavailable') throw cause;
      throw new FareroError(
        'uncertain',
        'post-uncertain',
        `${error.message} It may have stored the review.`,
        {
          hint: 'A repeat looks for the review first, and never posts it twice.',
          cause,
        },
      );
    }
  }

  /** The account's reviews, once any that was sent with no answer has appeared or can no longer appear. */
  async #readSettled(): Promise<EarlierReview[]> {
    const { api, account } = this.#destination;
    const { settleMs = SETTLE_MS, signal, warn } = this.#context;
    const deadline = performance.now() + settleMs - Math.max(0, this.#turn.unansweredForMs() ?? settleMs);
    for (let polls = 0; ; polls++) {
      const left = deadline - performance.now();
      const earlier = readMarkers(await api.listReviews(), account);
      if (left <= 0 || this.#ownAmong(earlier) !== undefined) {
        this.#turn.noteAnswered();
        return earlier;
      }
      if (polls === 0) warn('A review was sent and got no answer. Waiting to see whether GitHub stored it.');
      await delay(Math.min(left, POLL_MS), undefined, { signal });
    }
  }

  #ownAmong(reviews: EarlierReview[]): string | undefined {
    return reviews.find(({ run }) => run === this.#run.id)?.url;
  }
}
