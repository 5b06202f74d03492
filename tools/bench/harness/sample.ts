/** Takes one sample from each sampler in turn, round after round, so that a slow spell of the machine falls on all alike. */
export async function sampleInTurns<Name extends string, Sample>(
  rounds: number,
  samplers: Record<Name, () => Promise<Sample> | Sample>,
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(samplers) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, [] as Sample[]])) as Record<Name, Sample[]>;
  for (let round = 0; round < rounds; round++) {
    for (const name of names) samples[name].push(await samplers[name]());
  }
  return samples;
}

export function medianOf<Key extends string>(samples: Record<Key, number>[], key: Key): number {
  const sorted = samples.map((sample) => sample[key]).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}
