import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Diagnostic } from '@farero/base';

/** The lines of each file that a diagnostic points into. An archive's files are not at hand, and have none. */
export async function readSources(
  folder: string,
  diagnostics: readonly Diagnostic[],
): Promise<Map<string, string[]>> {
  const sources = new Map<string, string[]>();
  for (const { file, line } of diagnostics) {
    if (line === undefined || sources.has(file)) continue;
    const bytes = await readFile(path.join(folder, file)).catch(() => undefined);
    sources.set(file, bytes ? new TextDecoder().decode(bytes).split(/\r?\n/) : []);
  }
  return sources;
}
