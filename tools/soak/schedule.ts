import type { Kill, Phase } from './aim.ts';
import type { Story } from './trial.ts';

/** More kills in one phase of a story would mostly repeat each other. */
const MAX_TRIES = 5;
/** How often a story is played for phases that have had no kill, or with no kill landing at all, before giving up. */
const MAX_MISSES = 5;

export interface Turn {
  /** Counts from 1. */
  number: number;
  /** How often the story has been played before. */
  round: number;
  story: Story;
  tries: Phase[];
}

/** Shares the kills out among the stories, which take turns. A kill that misses its phase is made up for later. */
export class Schedule {
  readonly kills: Kill[] = [];
  readonly #stories: Story[];
  readonly #wanted: number;
  readonly #phases: Phase[];
  readonly #playing = new Set<Turn>();
  readonly #rounds = new Map<Story, number>();
  #turns = 0;
  #extraTurns = 0;
  #missesInRow = 0;

  constructor(stories: Story[], wanted: number) {
    this.#stories = stories;
    this.#wanted = wanted;
    this.#phases = stories.flatMap(({ phases }) => phases);
  }

  /** Undefined if there is nothing to play, unless a story that is being played misses. */
  next(): Turn | undefined {
    const reserved = [...this.#playing].flatMap(({ tries }) => tries);
    const left = this.#wanted - this.kills.length - reserved.length;
    const story = this.#stories[this.#turns % this.#stories.length];
    if (story && left > 0 && this.#missesInRow < MAX_MISSES * this.#stories.length) {
      const each = Math.min(MAX_TRIES, Math.floor(this.#wanted / this.#phases.length) || 1);
      return this.#begin(
        story,
        Array.from({ length: each }, () => story.phases)
          .flat()
          .slice(0, left),
      );
    }
    const phase = this.#emptyPhases().find((one) => !reserved.includes(one));
    const again = this.#stories.find(({ phases }) => phase && phases.includes(phase));
    return phase && again && this.#extraTurns++ < MAX_MISSES ? this.#begin(again, [phase, phase]) : undefined;
  }

  end(turn: Turn, kills: Kill[]): void {
    this.#playing.delete(turn);
    this.kills.push(...kills);
    this.#missesInRow = kills.length === 0 ? this.#missesInRow + 1 : 0;
  }

  /** A soak proves nothing of a phase in which no kill landed. */
  check(): string[] {
    const faults = this.#emptyPhases().map((phase) => `No kill landed in the phase ${phase}.`);
    const { length } = this.kills;
    return length < this.#wanted ? [...faults, `Only ${length} of ${this.#wanted} kills landed.`] : faults;
  }

  #begin(story: Story, tries: Phase[]): Turn {
    const turn = { number: ++this.#turns, round: this.#rounds.get(story) ?? 0, story, tries };
    this.#rounds.set(story, turn.round + 1);
    this.#playing.add(turn);
    return turn;
  }

  /** None, if the soak is too short to aim at each. */
  #emptyPhases(): Phase[] {
    if (this.#wanted < this.#phases.length) return [];
    return [...new Set(this.#phases)].filter((phase) => !this.kills.some((kill) => kill.phase === phase));
  }
}
