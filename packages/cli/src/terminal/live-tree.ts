import type { RunEvent } from '@farero/sdk';
import { createLogUpdate } from 'log-update';
import type { RunProgress } from '../driving/run-progress.ts';
import type { Display } from '../driving/display.ts';
import { blank, type Block } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { layOut } from '../output/lay-out.ts';
import { render } from '../output/render.ts';
import { liveRows } from '../views/live-rows.ts';
import { progressLines } from '../views/progress.ts';

const FRAME_MS = 100;

/** A tree of tasks, redrawn in place at a steady rate however fast events come. */
export class LiveTree implements Display {
  readonly #progress: RunProgress;
  /** It hides the cursor while it draws, and restores it however the process exits. */
  readonly #region = createLogUpdate(stderr.stream);
  #timer?: NodeJS.Timeout;
  #frame = 0;
  #prompts: Promise<unknown> = Promise.resolve();
  /** Present while a prompt has the terminal: the lines to print after it. */
  #held?: Block[];

  constructor(progress: RunProgress) {
    this.#progress = progress;
  }

  show(event: RunEvent): void {
    // These are printed as lines too, since the tree shows only the present state.
    if (['attempt.failed', 'violation.recorded', 'run.waiting'].includes(event.type)) {
      this.print(progressLines(event, this.#progress));
    }
    this.#timer ??= setInterval(() => this.#draw(this.#frame++), FRAME_MS).unref();
  }

  print(blocks: Block[]): void {
    if (this.#held) this.#held.push(...blocks);
    else if (blocks.length > 0) this.#printAboveTree(blocks);
  }

  whilePrompting<Result>(prompt: () => Promise<Result>): Promise<Result> {
    const result = this.#prompts.then(async () => {
      this.#printAboveTree([]);
      const held: Block[] = (this.#held = []);
      try {
        return await prompt();
      } finally {
        this.#held = undefined;
        this.print([blank, ...held]);
      }
    });
    this.#prompts = result.catch(() => undefined);
    return result;
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#prompts;
    if (this.#timer) this.#printAboveTree([...this.#rows(undefined), blank]);
  }

  #draw(frame: number): void {
    if (this.#held || stderr.isClosed) return;
    this.#region(render(this.#rows(frame), stderr.surface, layOut).join('\n'));
  }

  /** Prints where the tree was. The next frame draws it again below. */
  #printAboveTree(blocks: Block[]): void {
    if (stderr.isClosed) return;
    this.#region.clear();
    this.#region.done();
    if (blocks.length > 0) stderr.stream.write(`${render(blocks, stderr.surface, layOut).join('\n')}\n`);
  }

  #rows(frame: number | undefined): Block[] {
    // What scrolls off the top cannot be redrawn, and the cursor needs a line too.
    const height = Math.max(2, stderr.stream.rows - 2);
    return liveRows(this.#progress, { height, width: stderr.stream.columns, frame, now: Date.now() });
  }
}
