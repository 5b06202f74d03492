import type { Kill, Phase } from './aim.ts';

/** How many kills landed in each phase, and at which moments. */
export function describeKills(kills: Kill[], phases: Phase[]): string[] {
  return [
    `Kills that landed: ${kills.length}`,
    ...[...new Set(phases)].map((phase) => {
      const moments = kills.filter((kill) => kill.phase === phase).map(({ moment }) => moment);
      return `  ${phase.padEnd(10)}${String(moments.length).padStart(5)}  ${tally(moments)}`;
    }),
  ];
}

function tally(names: string[]): string {
  return [...new Set(names)]
    .sort()
    .map((name) => `${name} ${names.filter((other) => other === name).length}`)
    .join(', ');
}
