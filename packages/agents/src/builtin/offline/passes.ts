import { addedLines } from './added-lines.ts';
import { findConflictMarkers } from './checks/conflict-markers.ts';
import type { Hit } from './checks/hit.ts';
import { findDebugCode } from './checks/javascript.ts';
import { findJsonError } from './checks/json.ts';
import { findPrivateKeys } from './checks/private-keys.ts';
import { newHits } from './new-hits.ts';

export interface Pass {
  title: string;
  scan(path: string, text: string): Hit[];
  /** Keeps the hits that the change introduced. */
  keepNew(hits: Hit[], file: { path: string; before: string; after: string }): Hit[] | Promise<Hit[]>;
}

export const PASSES = {
  /** Goes by the diff, so it also flags an old defect on a line that was moved or edited. */
  reviewer: {
    title: 'Check the lines that the diff adds',
    scan: scanLines,
    async keepNew(hits, { before, after }) {
      const added = await addedLines(before, after);
      return hits.filter((hit) => linesOf(hit).some((line) => added.has(line)));
    },
  },
  /** Ignores the diff, so it also sees what a removed line broke or uncovered. */
  skeptic: {
    title: 'Compare each changed file, whole, before and after',
    scan: scanWhole,
    keepNew: (hits, { path, before, after }) =>
      newHits({ text: before, hits: scanWhole(path, before) }, { text: after, hits }),
  },
} satisfies Record<string, Pass>;

export type PassName = keyof typeof PASSES;

function scanLines(path: string, text: string): Hit[] {
  return [...findPrivateKeys(text), ...findConflictMarkers(text), ...findDebugCode(path, text)];
}

function scanWhole(path: string, text: string): Hit[] {
  return [...scanLines(path, text), ...findJsonError(path, text)];
}

function linesOf({ line, lastLine }: Hit): number[] {
  return Array.from({ length: lastLine - line + 1 }, (_, index) => line + index);
}
