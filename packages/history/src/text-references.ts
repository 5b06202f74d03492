import type { TextRef } from '@farero/workflows';

/** The texts that an event refers to. They are found by shape, so a new kind of event needs no change here. */
export function* referencesOf(holder: object): Generator<[field: string, ref: TextRef]> {
  for (const [field, value] of Object.entries(holder) as [string, unknown][]) {
    if (typeof value !== 'object' || value === null) continue;
    if ('digest' in value && 'length' in value) yield [field, value as TextRef];
    else yield* referencesOf(value);
  }
}
