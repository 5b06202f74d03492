import { figure } from '@farero/base';
import { costFigure, type RunListing } from '@farero/sdk';
import { keepPreviousData } from '@tanstack/react-query';
import { Columns2, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { useRead } from '../api.ts';
import { duration, tokens, when } from '../format.ts';
import { Labels, StatusBadge } from '../parts/badges.tsx';
import { Pager } from '../parts/controls.tsx';
import { PageHead, Table } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { useAddressState } from '../parts/address-state.ts';
import { Filters, useRunQuery } from './filters.tsx';

const HEAD = ['', 'Objective', 'Status', 'Started', 'Time', 'Tasks', 'Tokens', 'Cost'];

export function RunsPage(): ReactNode {
  const query = useRunQuery();
  const [filters, update] = useAddressState();
  const listing = useRead('runs', query, {
    refetchInterval: 2000,
    placeholderData: keepPreviousData,
    // The clocks of running runs move on, even if the answer is the same.
    notifyOnChangeProps: 'all',
  });
  const [ticked, setTicked] = useState<RunListing[]>([]);
  const navigate = useNavigate();
  const isFiltered = Object.keys(filters).length > 0;

  const rowOf = (run: RunListing): ReactNode[] => {
    const others = ticked.filter(({ id }) => id !== run.id);
    const isTicked = others.length < ticked.length;
    const toggle = (): void => setTicked(isTicked ? others : [...others, run].slice(-2));
    return [
      <input type="checkbox" aria-label={`Select run ${run.id}`} checked={isTicked} onChange={toggle} />,
      ...cellsOf(run),
    ];
  };
  const compare = (): void => {
    const ids = ticked.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt)).map(({ id }) => id);
    void navigate(ids.join('/against/'));
  };

  const actions = (
    <>
      <button disabled={ticked.length < 2} title="Tick two runs" onClick={compare}>
        <Columns2 /> Compare
      </button>
      <Link className="button primary" to="/templates">
        <Play /> Start a run
      </Link>
    </>
  );
  return (
    <>
      <PageHead title="Runs" actions={actions}>
        Everything that has run from this home folder. Tick two to compare them.
      </PageHead>
      <Filters />
      {listing.isError && isFiltered && <Link to="/runs">Clear the filters</Link>}
      <Loaded query={listing}>
        {({ runs, more }) => (
          <>
            <div className="card runs" aria-busy={listing.isPlaceholderData}>
              {runs.length > 0 ? (
                <Table head={HEAD} rows={runs.map(rowOf)} />
              ) : (
                <NoRuns isFiltered={isFiltered} />
              )}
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

function cellsOf(run: RunListing): ReactNode[] {
  return [
    <>
      <Link className="title" to={run.id} title={run.title}>
        {run.title}
      </Link>
      <small className="row">
        <code>{run.id}</code> {run.workflow} <Labels labels={run.labels} />
      </small>
    </>,
    <StatusBadge status={run.status} />,
    when(run.startedAt),
    duration(run),
    figure(run.taskCount),
    tokens(run.usage),
    costFigure(run.usage),
  ];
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
