import { figure, shortNames } from '@farero/base';
import type { RunListing } from '@farero/sdk';
import { keepPreviousData } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRead } from '../api.ts';
import { duration, tokens, when } from '../format.ts';
import { useAddressState } from '../parts/address-state.ts';
import { Labels, StatusBadge } from '../parts/badges.tsx';
import { Pager } from '../parts/controls.tsx';
import { PageHead, Table } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Filters, useRunQuery } from './filters.tsx';
import { Cost, hasOutcome, Outcome } from './outcome.tsx';
import { TickedRuns, useTicks, type Ticks } from './ticks.tsx';

const HEAD = ['', 'Run', 'Status', 'Started', 'Time', 'Tokens', 'Cost'];

export function RunsPage(): ReactNode {
  const query = useRunQuery();
  const [filters, update] = useAddressState();
  const listing = useRead('runs', query, {
    placeholderData: keepPreviousData,
    // The clocks of running runs move on, even if the answer is the same.
    notifyOnChangeProps: 'all',
  });
  const ticks = useTicks();
  const isFiltered = Object.keys(filters).length > 0;

  const start = (
    <Link className="button primary" to="/templates">
      <Play /> Start a run
    </Link>
  );
  return (
    <>
      <PageHead title="Runs" actions={start}>
        Everything that has run from this home folder.
      </PageHead>
      <Filters workflows={listing.data?.workflows ?? []} />
      {(ticks.runs.length > 0 || listing.data?.workflows.length !== 0) && <TickedRuns {...ticks} />}
      {listing.isError && isFiltered && <Link to="/runs">Clear the filters</Link>}
      <Loaded query={listing}>
        {({ runs, more }) => (
          <>
            <div className="card runs" aria-busy={listing.isPlaceholderData}>
              {runs.length > 0 ? <RunTable runs={runs} ticks={ticks} /> : <NoRuns isFiltered={isFiltered} />}
            </div>
            <Pager
              label={`Page ${figure(query.page + 1)}`}
              value={query.page}
              more={more}
              onChange={(page) => update({ page: page === 0 ? undefined : String(page) })}
            />
          </>
        )}
      </Loaded>
    </>
  );
}

function RunTable({ runs, ticks }: { runs: RunListing[]; ticks: Ticks }): ReactNode {
  const nameOf = shortNames(runs.map(({ repository }) => repository));
  const rowOf = (run: RunListing): ReactNode[] => [
    <input
      type="checkbox"
      aria-label={`Select run ${run.id}`}
      checked={ticks.runs.some(({ id }) => id === run.id)}
      onChange={() => ticks.toggle(run)}
    />,
    <>
      <Link className="title" to={run.id} title={run.title}>
        {run.title}
      </Link>
      <small className="row about">
        <strong title={run.repository}>{nameOf(run.repository)}</strong>
        {run.context && <span title={run.context}>{run.context}</span>}
        <span>{run.workflow}</span>
        <code>{run.id}</code>
        <Labels labels={run.labels} />
      </small>
      {hasOutcome(run) && <Outcome run={run} />}
    </>,
    <StatusBadge status={run.status} />,
    when(run.startedAt),
    duration(run),
    tokens(run.usage),
    <Cost usage={run.usage} />,
  ];
  return <Table head={HEAD} rows={runs.map(rowOf)} keys={runs.map(({ id }) => id)} />;
}

function NoRuns({ isFiltered }: { isFiltered: boolean }): ReactNode {
  return isFiltered ? (
    <Empty title="No run matches">
      <Link to="/runs">Clear the filters</Link> to see them all.
    </Empty>
  ) : (
    <Empty title="No runs yet">
      <Link to="/templates">Start a template</Link>, or try <code>farero demo</code>, which needs no model.
    </Empty>
  );
}
