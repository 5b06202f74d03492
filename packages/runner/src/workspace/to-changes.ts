import type { Changes } from '@farero/workflows';

const MAX_FILES_NAMED = 1000;

/** The journal names the first files, and counts them all. */
export function toChanges(files: string[]): Changes {
  return { files: files.slice(0, MAX_FILES_NAMED), count: files.length };
}
