import type { Hit } from './checks/hit.ts';

interface Version {
  text: string;
  hits: Hit[];
}

interface Placed {
  hit: Hit;
  /** The hit alone, and the hit with the lines around it. */
  bare: string;
  inContext: string;
}

/** The hits in `after` that have no counterpart in `before`. */
export function newHits(before: Version, after: Version): Hit[] {
  // Pair hits with the same surrounding lines first, so that among identical hits the new one is left.
  const [old, current] = [place(before), place(after)];
  const [gone, appeared] = [unpaired(old, current, 'inContext'), unpaired(current, old, 'inContext')];
  return unpaired(appeared, gone, 'bare').map(({ hit }) => hit);
}

function place({ text, hits }: Version): Placed[] {
  // Cut short, so that many hits on one minified line do not each hold a copy of it.
  const lines = text.split('\n').map((line) => line.slice(0, 200));
  return hits.map((hit) => {
    const bare = `${hit.rule} ${hit.text}`;
    return {
      hit,
      bare,
      inContext: [bare, ...lines.slice(Math.max(0, hit.line - 2), hit.line + 1)].join('\n'),
    };
  });
}

function unpaired(items: Placed[], partners: Placed[], key: 'bare' | 'inContext'): Placed[] {
  const free = new Map<string, number>();
  for (const partner of partners) free.set(partner[key], (free.get(partner[key]) ?? 0) + 1);
  return items.filter((item) => {
    const count = free.get(item[key]) ?? 0;
    free.set(item[key], count - 1);
    return count <= 0;
  });
}
