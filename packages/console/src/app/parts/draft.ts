// Drafts are kept for this tab alone. What `localStorage` holds would be open to whichever server has this port next.
import { useState } from 'react';

/** State that outlasts leaving the page and reloading it. */
export function useDraft<Draft extends object>(
  key: string,
  blank: Draft,
): [Draft, (change: Partial<Draft>) => void] {
  const [draft, setDraft] = useState<Draft>(() => ({ ...blank, ...readDraft<Draft>(key) }));
  const update = (change: Partial<Draft>): void => {
    setDraft((before) => ({ ...before, ...change }));
    writeDraft(key, { ...readDraft<Draft>(key), ...change });
  };
  return [draft, update];
}

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- Each caller knows what it wrote.
export function readDraft<Draft>(key: string): Draft | undefined {
  return (JSON.parse(sessionStorage.getItem(key) ?? 'null') as Draft | null) ?? undefined;
}

/** Drops the drafts of a thing that is gone, so that another of its name does not inherit them. */
export function dropDrafts(keyStart: string): void {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(keyStart)) sessionStorage.removeItem(key);
}

export function writeDraft(key: string, draft: unknown): void {
  try {
    sessionStorage.setItem(key, JSON.stringify(draft ?? null));
  } catch {
    // The browser keeps only a few megabytes. A longer text stays for as long as its form is shown.
  }
}
