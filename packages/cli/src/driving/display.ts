import type { RunEvent } from '@farero/sdk';
import type { Block } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { progressLines } from '../views/progress.ts';
import type { Board } from './board.ts';

/** Where a run's progress goes. It has stderr to itself until it is closed. */
export interface Display {
  /** Takes an event that the board already has. */
  show(event: RunEvent): void;
  /** Prints lines that stay. */
  print(blocks: Block[]): void;
  /** Lends the terminal to a prompt, one at a time. */
  lend<Result>(prompt: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** For logs and pipes: a line for each thing that happens. */
export class PlainLines implements Display {
  readonly #board: Board;

  constructor(board: Board) {
    this.#board = board;
  }

  show(event: RunEvent): void {
    this.print(progressLines(event, this.#board));
  }

  print(blocks: Block[]): void {
    void stderr.print(blocks);
  }

  lend<Result>(prompt: () => Promise<Result>): Promise<Result> {
    return prompt();
  }

  close(): Promise<void> {
    return stderr.flush();
  }
}
