import { useState } from 'react';

/**
 * State that outlasts leaving the page and reloading it. It is kept for this tab alone: what `localStorage` holds
 * would be open to whichever server has this port next.
 */
export function useDraft<Draft extends object>(
  key: string,
  blank: Draft,
): [Draft, (change: Partial<Draft>) => void] {
  const [draft, setDraft] = useState<Draft>(() => ({ ...blank, ...readDraft(key) }));
  const update = (change: Partial<Draft>): void => {
    setDraft((before) => ({ ...before, ...change }));
    try {
      sessionStorage.setItem(key, JSON.stringify({ ...readDraft(key), ...change }));
    } catch {
      // The browser keeps only a few megabytes. A longer text stays for as long as its form is shown.
    }
  };
  return [draft, update];
}

function readDraft(key: string): object {
  return JSON.parse(sessionStorage.getItem(key) ?? '{}') as object;
}
