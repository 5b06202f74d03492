import type { SavedSetting, SettingChange } from '@farero/sdk';
import { useEffect, useState } from 'react';
import { readDraft, writeDraft } from '../parts/draft.ts';

/** How a form reaches its setting. */
export interface Editable<Value> {
  /** What the controls show while nothing is edited. */
  stored: Value;
  version: string;
  /** Keeps an edit for when the person comes back to the page. A key's form has none, since its value is secret. */
  draftKey?: string;
  /** The last read failed, so `stored` may be out of date. */
  isUnread: boolean;
  action: { isPending: boolean; error: Error | null; reset: () => void };
  send: (change: SettingChange<Value>, onDone: (saved: SavedSetting) => void) => void;
}

export interface Edit<Value> {
  value: Value;
  isEdited: boolean;
  /** The setting has changed elsewhere since the edit began. */
  isStale: boolean;
  /** The last change, while the store still holds it and nothing has been edited since. */
  receipt: (SavedSetting & { isRemoval: boolean }) | undefined;
  change: (value: Value) => void;
  discard: () => void;
  /** Lets the edit replace what is stored now. */
  keep: () => void;
  /** Forgets the receipt and the error. */
  clear: () => void;
  save: (project: boolean, onDone: () => void) => void;
  remove: (project: boolean) => void;
}

/** An edit of one setting. It is kept apart from what is polled, with the version that it began from. */
export function useEdit<Value>(editable: Editable<Value>): Edit<Value> {
  const { stored, version, draftKey, isUnread, action, send } = editable;
  const [draft, setDraft] = useState(() =>
    draftKey ? readDraft<{ value: Value; seen: string }>(draftKey) : undefined,
  );
  useEffect(() => {
    if (draftKey) writeDraft(draftKey, draft);
  }, [draftKey, draft]);
  const [receipt, setReceipt] = useState<Edit<Value>['receipt']>();
  const { value, seen } = draft ?? { value: stored, seen: version };
  const clear = (): void => {
    setReceipt(undefined);
    if (!action.isPending) action.reset();
  };
  return {
    value,
    isEdited: draft !== undefined,
    isStale: seen !== version && !action.isPending,
    receipt: draft === undefined && !isUnread && receipt?.version === version ? receipt : undefined,
    clear,
    change: (next) => {
      setDraft({ value: next, seen });
      clear();
    },
    discard: () => {
      setDraft(undefined);
      clear();
    },
    keep: () => {
      setDraft({ value, seen: version });
      clear();
    },
    save: (project, onDone) =>
      send({ value, project, seen }, (saved) => {
        // What was typed while it was being saved is a new edit.
        setDraft((now) => (now === undefined || now === draft ? undefined : { ...now, seen: saved.version }));
        setReceipt({ ...saved, isRemoval: false });
        // The action would go on holding its input, which may be a key.
        action.reset();
        onDone();
      }),
    remove: (project) =>
      send({ project, seen: version }, (saved) => {
        setDraft((now) => (now?.seen === version ? { ...now, seen: saved.version } : now));
        setReceipt({ ...saved, isRemoval: true });
      }),
  };
}
