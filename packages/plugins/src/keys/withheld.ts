import { shellWord } from '@farero/base';
import { keysOfPackage } from '@farero/manifest';
import { findKey, listKeyOwners, type Engine } from '@farero/store';
import { isOwnerOfPackage } from '../data/data-owner.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';

/** Why a revision has no value for a key, as the end of a sentence, and the next step. */
export function explainMissingKey(pinned: PinnedPackage, key: string): { cause: string; fix: string } {
  const { name, source, owner, approvedSource } = pinned;
  const set = `in a terminal, never in a chat: farero plugins keys set ${name} ${key}`;
  if (approvedSource === undefined) {
    const given = shellWord(source);
    return {
      cause: `is withheld: you have not approved these files of ${name}, from ${source}.`,
      fix: `Approve them with farero plugins install ${given}, or if ${name} is installed with farero plugins update ${name} --source ${given}. If the key is then missing, set it ${set}`,
    };
  }
  if (owner === name) return { cause: 'is not set.', fix: `Set it ${set}` };
  return {
    cause: `is not set for ${name} from ${approvedSource}. A key that was set for another source is withheld.`,
    fix: `Set it where this revision is installed or pinned, ${set}`,
  };
}

/** Warns of each key that a revision lacks but that is set for a package of the same name from another source. */
export function withheldKeyWarnings(engine: Engine, pinned: PinnedPackage): string[] {
  const isSet = (owner: string, key: string): boolean => findKey(engine, owner, key) !== undefined;
  const namesakes = (): string[] => listKeyOwners(engine).filter((it) => isOwnerOfPackage(it, pinned.name));
  return Object.keys(keysOfPackage(pinned.package))
    .filter((key) => !isSet(pinned.owner, key) && namesakes().some((owner) => isSet(owner, key)))
    .map((key) => {
      const { cause, fix } = explainMissingKey(pinned, key);
      return `The key ${key} of ${pinned.name} ${cause} ${fix}`;
    });
}
