import { elapsed, figure, plural } from '@farero/base';
import { costFigure, type RunTotals } from '@farero/sdk';
import { keepPreviousData } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { useRead, type Input } from '../api.ts';
import { tokens } from '../format.ts';
import { useAddressState } from '../parts/address-state.ts';
import { Pager, Select, Tabs } from '../parts/controls.tsx';
import { Card, PageHead, Table } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { REPOSITORIES } from '../run-list/filters.tsx';
import { Cost } from '../run-list/outcome.tsx';
import { Chart } from './chart.tsx';
import { chartedGroups, listAddress, type Totals } from './groups.ts';
import { COST, OUTCOMES } from './measures.ts';

const GROUPINGS = { day: 'By day', template: 'By template', model: 'By model' };
const GROUP_NAMES = { day: 'Day', template: 'Template', model: 'Model' };
const PERIODS = {
  7: 'Last 7 days',
  30: 'Last 30 days',
  90: 'Last 90 days',
  365: 'Last 365 days',
  all: 'All time',
};
const ROWS_PER_PAGE = 50;
const MAX_COLUMNS_IN_HALF = 31;
const MIN_POLL_MS = 2000;
/** While a run goes on, every poll adds up the store again. That may take a tenth of the time. */
const REST_FACTOR = 9;

export function TotalsPage(): ReactNode {
  const [{ by = 'day', days = '30', here = '' }, update] = useAddressState();
  // The server checks whatever was typed into the address.
  const query = { by, days: days === 'all' ? undefined : Number(days), here: here !== '' } as Input<'totals'>;
  const read = useRead('totals', query, {
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => Math.max(MIN_POLL_MS, REST_FACTOR * (state.data?.tookMs ?? 0)),
  });
  return (
    <>
      <PageHead title="Totals">What runs cost and how they ended, by the day on which they started.</PageHead>
      <div className="row">
        <Tabs<string>
          label="Grouping"
          options={GROUPINGS}
          value={by}
          onChange={(value) => update({ by: value })}
        />
        <Select<string>
          label="Period"
          options={PERIODS}
          value={days}
          onChange={(value) => update({ days: value })}
        />
        <Select<string>
          label="Repository"
          options={REPOSITORIES}
          value={here}
          onChange={(value) => update({ here: value })}
        />
        {read.isSuccess && !read.isPlaceholderData && (
          <small className="last">As of {new Date(read.dataUpdatedAt).toLocaleTimeString()}</small>
        )}
      </div>
      <Loaded query={read}>
        {(totals) => (
          <div className="stack totals-page" aria-busy={read.isPlaceholderData}>
            {totals.total.runs === 0 ? (
              <Empty title="No runs in this period">
                Choose a longer one, or <Link to="/templates">start a template</Link>.
              </Empty>
            ) : (
              <>
                <Figures total={totals.total} />
                <Charts totals={totals} />
                <Groups key={[totals.by, totals.since, totals.here].join()} totals={totals} />
              </>
            )}
          </div>
        )}
      </Loaded>
    </>
  );
}

function Figures({ total }: { total: RunTotals }): ReactNode {
  const { runs, usage, unpricedTasks, tasks, durationMs } = total;
  const unpriced = unpricedTasks > 0 && `The cost of ${plural(unpricedTasks, 'task')} is unknown`;
  const figures: [string, ReactNode, ReactNode][] = [
    ['Runs', figure(runs), OUTCOMES.describe(total)],
    ['Cost', <Cost usage={usage} />, unpriced],
    ['Tokens', tokens(usage), `In ${plural(tasks, 'task')}`],
    ['Time', durationMs === null ? '–' : elapsed(durationMs), 'Of the runs that have ended'],
  ];
  return (
    <section aria-label="In all">
      <dl className="figures">
        {figures.map(([name, amount, note]) => (
          <div key={name} className="card">
            <dt className="muted">{name}</dt>
            <dd className="amount">{amount}</dd>
            <dd>
              <small>{note}</small>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function Charts({ totals }: { totals: Totals }): ReactNode {
  const { by } = totals;
  const { shown, note } = chartedGroups(totals);
  const chart = { groups: shown, isByDay: by === 'day' };
  return (
    <>
      <div className={shown.length > MAX_COLUMNS_IN_HALF ? 'stack' : 'halves even'}>
        <Chart title={`Cost by ${by}`} measure={COST} {...chart} />
        <Chart
          title={`${by === 'model' ? 'Task outcomes' : 'Outcomes'} by ${by}`}
          measure={OUTCOMES}
          {...chart}
        />
      </div>
      {note && <small>{note}</small>}
    </>
  );
}

function Groups({ totals }: { totals: Totals }): ReactNode {
  const { by, groups } = totals;
  const [page, setPage] = useState(0);
  const shown = groups.slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE);
  const keys = shown.map(({ key }) => key ?? '');
  const rows = shown.map((group) => {
    const address = listAddress(totals, group.key ?? '');
    return [
      address === undefined ? group.key : <Link to={address}>{group.key}</Link>,
      OUTCOMES.describe(group),
      figure(group.runs),
      figure(group.tasks),
      tokens(group.usage),
      costFigure(group.usage),
    ];
  });
  const head = [
    GROUP_NAMES[by],
    by === 'model' ? 'Task outcomes' : 'Outcomes',
    'Runs',
    'Tasks',
    'Tokens',
    'Cost',
  ];
  return (
    <Card title={`Figures by ${by}`}>
      {by === 'model' && (
        <small>A run counts for each model that it used, and so does a task that fell back.</small>
      )}
      <Table head={head} rows={rows} keys={keys} />
      <Pager
        label={`Page ${page + 1}`}
        value={page}
        more={groups.length > (page + 1) * ROWS_PER_PAGE}
        onChange={setPage}
      />
    </Card>
  );
}
