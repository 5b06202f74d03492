import { environmentOf, type Provider, type TranscriptEntry } from '@farero/agents';

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i;
/** A shorter value is a switch or a count, and would be found in any text. */
const SHORTEST_SECRET = 8;

export type Mask = (text: string) => string;

const NO_MASK: Mask = (text) => text;

/** Hides a provider's keys in what its agent says about itself: errors often quote them, and records last. */
export function maskFor(provider: Provider | undefined): Mask {
  const secrets = Object.entries(provider ? environmentOf(provider) : {}).filter(
    ([name, value]) => SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET,
  );
  if (secrets.length === 0) return NO_MASK;
  return (text) => secrets.reduce((masked, [name, value]) => masked.replaceAll(value, `[${name}]`), text);
}

export function maskEntry(entry: TranscriptEntry, mask: Mask): TranscriptEntry {
  if (mask === NO_MASK) return entry;
  const fields = Object.entries(entry).map(([name, value]) => [
    name,
    typeof value === 'string' ? mask(value) : value,
  ]);
  return Object.fromEntries(fields) as TranscriptEntry;
}
