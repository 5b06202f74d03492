import { findHits, type Hit } from './hit.ts';

// Git writes seven signs, or eight when a rename is involved. A row of `=` alone proves nothing: it underlines headings.
export const CONFLICT_MARKER = /^(?:<{7,8}|>{7,8})(?:[ \t].*)?$/gm;

/** One hit for each conflict, and one for each marker that has lost its partner. */
export function findConflictMarkers(text: string): Hit[] {
  return findHits('conflict-marker', text, CONFLICT_MARKER).filter(
    (marker, index, markers) => opens(marker) || !opens(markers[index - 1]),
  );
}

function opens(marker: Hit | undefined): boolean {
  return marker?.text.startsWith('<') === true;
}
