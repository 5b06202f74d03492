import { rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { FareroError } from '@farero/base';
import { hashText, tryLock, type Home, type Lock } from '@farero/store';

const LOCK_TIMEOUT_MS = 5 * 60_000;
const LOCK_POLL_MS = 250;

/** The right to post to one pull request from this home folder. The system frees it if the process dies. */
export class PostingTurn {
  readonly #lock: Lock;
  readonly #sentFile: string;

  static async take(home: Home, url: string, run: string, signal?: AbortSignal): Promise<PostingTurn> {
    const stem = path.join(home.scratch, `post-${hashText(url).ref.digest}`);
    for (const deadline = performance.now() + LOCK_TIMEOUT_MS; performance.now() < deadline;) {
      const lock = tryLock(`${stem}.lock`);
      if (lock !== undefined) return new PostingTurn(lock, `${stem}-${run}.sent`);
      await delay(LOCK_POLL_MS, undefined, { signal });
    }
    throw new FareroError('refused', 'post-running', `Another process is still posting to ${url}.`, {
      hint: 'Wait for it, or stop it.',
    });
  }

  private constructor(lock: Lock, sentFile: string) {
    this.#lock = lock;
    this.#sentFile = sentFile;
  }

  /** How long ago the run's review was sent, if it got no answer. The process that sent it may have died. */
  unansweredForMs(): number | undefined {
    const sent = statSync(this.#sentFile, { throwIfNoEntry: false });
    return sent && Date.now() - sent.mtimeMs;
  }

  noteSent(): void {
    writeFileSync(this.#sentFile, new Date().toISOString());
  }

  noteAnswered(): void {
    rmSync(this.#sentFile, { force: true });
  }

  release(): void {
    this.#lock.release();
  }
}
