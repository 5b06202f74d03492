import { byPath, isFileChange, type Change } from '../entries.ts';
import { toText } from '../../raw-paths.ts';

export interface ChangedFile {
  /** From the top of the checkout. */
  path: string;
  change: 'added' | 'modified' | 'deleted';
  ignored?: true;
}

export function listChanges(changes: Change[]): ChangedFile[] {
  return changes.filter(isFileChange).sort(byPath).map(describeChange);
}

export function describeChange({ path, before, after, ignored }: Change): ChangedFile {
  const change =
    before?.digest === undefined ? 'added' : after?.digest === undefined ? 'deleted' : 'modified';
  return { path: toText(path), change, ...(ignored && { ignored }) };
}
