import { createHash } from 'node:crypto';

/** Gives a whole number from `least` to `most`. */
export type Random = (least: number, most: number) => number;

/** Each run has a stream of its own, so that its draws do not depend on the runs beside it. */
export function seeded(seed: number, run: number): Random {
  let draws = 0;
  return (least, most) => {
    const bits = createHash('sha256').update(`${seed} ${run} ${draws++}`).digest().readUInt32BE();
    return least + (bits % (most - least + 1));
  };
}
