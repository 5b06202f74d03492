/** In the order in which they are shown. */
export const SECTIONS = [
  'revision',
  'configuration',
  'objective',
  'roles',
  'models',
  'settings',
  'outcome',
  'usage',
] as const;

/** Something that is true of one run. Runs are compared by the facts of the same section and subject. */
export interface Fact {
  section: (typeof SECTIONS)[number];
  subject: string;
  value: string | undefined;
  /** Compared line by line, however short it is. */
  isText?: true;
}

export type Value = string | number | boolean | undefined;

/** A fact for each entry of `values`, whose subject is `prefix` and the key. */
export function factsOf(section: Fact['section'], values: Record<string, Value>, prefix = ''): Fact[] {
  return Object.entries(values).map(([key, value]) => ({
    section,
    subject: prefix + key,
    value: value?.toString(),
  }));
}

export function listOf(items: string[] | undefined, separator = ', '): string | undefined {
  return items?.length ? items.join(separator) : undefined;
}
