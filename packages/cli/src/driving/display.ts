import type { RunEvent } from '@farero/sdk';
import type { Block } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { progressLines } from '../views/progress.ts';
import type { RunProgress } from './run-progress.ts';

/** Where a run's progress goes. It has stderr to itself until it is closed. */
export interface Display {
  /** Takes an event that `RunProgress` has already applied. */
  show(event: RunEvent): void;
  /** Prints lines that stay. */
  print(blocks: Block[]): void;
  /** Gives the terminal to one prompt at a time. */
  whilePrompting<Result>(prompt: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** For logs and pipes: a line for each thing that happens. */
export class PlainLines implements Display {
  readonly #progress: RunProgress;

  constructor(progress: RunProgress) {
    this.#progress = progress;
  }

  show(event: RunEvent): void {
    this.print(progressLines(event, this.#progress));
  }

  print(blocks: Block[]): void {
    void stderr.print(blocks);
  }

  whilePrompting<Result>(prompt: () => Promise<Result>): Promise<Result> {
    return prompt();
  }

  close(): Promise<void> {
    return stderr.flush();
  }
}
