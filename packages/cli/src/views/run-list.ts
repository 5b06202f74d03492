import path from 'node:path';
import { elapsed } from '@farero/base';
import { costFigure, labelWords, tokenFigure, type RunListing } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import { dim, line, table } from '../output/blocks.ts';
import { emptyList } from './next-steps.ts';
import { localTime, statusWord } from './words.ts';

export function noRuns(filters: object): Outcome {
  return Object.values(filters).some((value) => value !== undefined)
    ? emptyList('No run matches. See them all', 'runs list')
    : emptyList('No runs yet. Try one', 'demo');
}

export function runList(runs: RunListing[], { more, sort }: { more: boolean; sort?: string }): Outcome {
  const [title, figure] = sort === 'tokens' ? ['TOKENS', tokenFigure] : ['COST', costFigure];
  const nameOf = shortNames(runs.map((run) => run.repository));
  const rows = runs.map((run) => [
    run.id,
    statusWord(run.status),
    run.workflow,
    nameOf(run.repository),
    localTime(run.startedAt).slice(0, -':00'.length),
    timeTaken(run) ?? '',
    figure(run.usage),
    [labelTag(run), dim(run.title)],
  ]);
  const head = ['RUN', 'STATUS', 'WORKFLOW', 'REPOSITORY', 'STARTED', 'TOOK', title, 'OBJECTIVE'];
  const advice = `There are more than these ${runs.length}. Raise --limit, or narrow the list with --since or --search.`;
  return { stdout: [table(rows, { head, clip: true })], stderr: more ? [line(dim(advice))] : [] };
}

/** Names a folder by as few of its last steps as tell it from the others. Whole paths would crowd out the objective. */
function shortNames(folders: string[]): (folder: string) => string {
  const distinct = [...new Set(folders)];
  const names = new Map(
    distinct.map((folder) => {
      const steps = folder.split(path.sep);
      const endings = steps.map((_, index) => steps.slice(-index - 1).join(path.sep));
      const isShared = (ending: string): boolean =>
        distinct.some((other) => other !== folder && other.endsWith(path.sep + ending));
      return [folder, endings.find((ending) => !isShared(ending))];
    }),
  );
  return (folder) => names.get(folder) ?? folder;
}

/** Not a column, which one long label would widen for every run. */
function labelTag({ labels }: RunListing): string {
  const words = labelWords(labels);
  return words === '' ? '' : `[${words}] `;
}

export function timeTaken({
  startedAt,
  endedAt,
}: Partial<Pick<RunListing, 'startedAt' | 'endedAt'>>): string | undefined {
  return startedAt && endedAt ? elapsed(Date.parse(endedAt) - Date.parse(startedAt)) : undefined;
}
