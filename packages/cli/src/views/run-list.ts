import { elapsed, shortNames } from '@farero/base';
import { costFigure, labelWords, standingFigure, tokenFigure, type RunListing } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import { bold, dim, line, table, type Text } from '../output/blocks.ts';
import { emptyList } from './next-steps.ts';
import { localTime, statusWord } from './words.ts';

export function noRuns(filters: object): Outcome {
  return Object.values(filters).some((value) => value !== undefined)
    ? emptyList('No run matches. See them all', 'runs list')
    : emptyList('No runs yet. Try one', 'demo');
}

interface ListOptions {
  more: boolean;
  sort?: string;
  isTerminal: boolean;
}

/** A run is one row in a pipe, for `grep`. No window is that wide, so on a terminal its facts go below its title. */
export function runList(runs: RunListing[], { more, sort, isTerminal }: ListOptions): Outcome {
  const [amount, figure] = sort === 'tokens' ? ['TOKENS', tokenFigure] : ['COST', costFigure];
  const nameOf = shortNames(runs.map((run) => run.repository));
  const startOf = (run: RunListing): string => localTime(run.startedAt).slice(0, -':00'.length);

  const rowOf = (run: RunListing): Text[] => [
    run.id,
    statusWord(run.status),
    run.workflow,
    nameOf(run.repository),
    startOf(run),
    timeTaken(run) ?? '',
    figure(run.usage),
    [labelTag(run), joined(run.title, run.context, outcomeWords(run))],
  ];
  const linesOf = (run: RunListing): Text[][] => {
    const used = figure(run.usage);
    const spent = used === 'unknown' ? `${amount.toLowerCase()} unknown` : used;
    // The figures come before what may be cut at the window's edge, since half of a cost would mislead.
    const facts = joined(spent, timeTaken(run), startOf(run), nameOf(run.repository), run.workflow);
    const about = joined(outcomeWords(run), run.context, labelWords(run.labels));
    return [[run.id, bold(run.title)], [statusWord(run.status), dim(facts)], ...(about ? [['', about]] : [])];
  };

  const head = ['RUN', 'STATUS', 'WORKFLOW', 'REPOSITORY', 'STARTED', 'TOOK', amount, 'TITLE'];
  const list = isTerminal ? table(runs.flatMap(linesOf), { clip: true }) : table(runs.map(rowOf), { head });
  const advice = `There are more than these ${runs.length}. Raise --limit, or narrow the list with --since or --search.`;
  return { stdout: [list], stderr: more ? [line(dim(advice))] : [] };
}

function outcomeWords({ standing, verdict, reason }: RunListing): string {
  return joined(
    standing && standingFigure(standing),
    verdict && `verdict: ${verdict}`,
    reason?.code === 'verdict' ? undefined : reason?.message.replace(/\s+/g, ' '),
  );
}

function joined(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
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
