import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@farero/base';
import { rescueOnlyCopies } from '@farero/sandbox';
import type { Home } from '@farero/store';
import { recordFolder } from '../checkout/checkout-record.ts';
import type { RescuedFiles } from './pruning.ts';

/**
 * Takes out of each run's folder the person's files of which it holds the only copy. `failed` has the runs that must
 * stay, each with a path and the reason.
 */
export async function rescueFiles(
  home: Home,
  runs: Iterable<string>,
): Promise<{ rescued: RescuedFiles[]; failed: Map<string, string> }> {
  const [rescued, failed]: [RescuedFiles[], Map<string, string>] = [[], new Map<string, string>()];
  for (const id of runs) {
    const [record, folder] = [recordFolder(home, id), join(home.rescued, id)];
    if (!existsSync(record)) continue;
    try {
      const files = await rescueOnlyCopies(record, folder);
      if (files.length > 0) rescued.push({ id, folder, files });
    } catch (error) {
      failed.set(id, `${record}. Your files from before the run cannot be copied out: ${messageOf(error)}.`);
    }
  }
  return { rescued, failed };
}
