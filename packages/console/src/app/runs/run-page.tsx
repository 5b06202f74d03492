import { indentedJson } from '@farero/base';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { call, useRead, type Output } from '../api.ts';
import { Labels, StatusBadge } from '../parts/badges.tsx';
import { Tabs } from '../parts/controls.tsx';
import { Card, Facts, Folded, PageHead } from '../parts/layout.tsx';
import { PlanView } from '../parts/plan-view.tsx';
import { Loaded } from '../parts/states.tsx';
import { useAddressState } from '../parts/address-state.ts';
import { Graph } from './graph.tsx';
import { Questions } from './questions.tsx';
import { Steering } from './steering.tsx';
import { StopNotice } from './stop-notice.tsx';
import { TaskPanel } from './task-panel.tsx';
import { Timeline } from './timeline.tsx';
import { totalsOf } from './totals.ts';
import { Verification } from './verification.tsx';

type Run = NonNullable<Output<'run'>>;

const VIEWS = { activity: 'Activity', plan: 'Pinned plan', verify: 'Verify' };

export function RunPage(): ReactNode {
  const { run = '' } = useParams();
  const client = useQueryClient();
  const query = useQuery({
    queryKey: ['run', run],
    queryFn: async ({ queryKey }) => {
      const known = client.getQueryData<Run>(queryKey);
      return (await call('run', { run, known: known?.version })) ?? known;
    },
    refetchInterval: ({ state }) => (state.data?.endedAt === undefined ? 1000 : false),
  });
  // Reading `dataUpdatedAt` redraws the clocks after every poll, even if the run is unchanged.
  return (
    <Loaded query={query}>
      {(data) => data && <RunBody key={data.id} run={data} now={query.dataUpdatedAt} />}
    </Loaded>
  );
}

function RunBody({ run, now }: { run: Run; now: number }): ReactNode {
  const [{ view: wanted = '', task = 't1' }, update] = useAddressState();
  const view = Object.hasOwn(VIEWS, wanted) ? wanted : 'activity';
  const select = (id: string): void => update({ task: id });
  return (
    <>
      <PageHead title={run.title} actions={<Steering run={run} />}>
        <StatusBadge status={run.status} /> <code>{run.id}</code> {run.workflow}{' '}
        <Labels labels={run.labels} />
        {run.continuedBy && <Link to={`/runs/${run.continuedBy}`}>Continued by {run.continuedBy}</Link>}
      </PageHead>
      <StopNotice run={run} />
      <Questions run={run} />
      <Facts className="totals" of={totalsOf(run)} />
      <Tabs<string> label="View" options={VIEWS} value={view} onChange={(next) => update({ view: next })} />
      {view === 'plan' && <PinnedPlan run={run.id} />}
      {view === 'verify' && <Verification run={run.id} />}
      {view === 'activity' && (
        <>
          <Timeline run={run} now={now} selected={task} onSelect={select} />
          <div className="halves">
            <div className="stack">
              <Graph tasks={run.tasks} selected={task} onSelect={select} />
              <Card title="Summary">
                <ul className="summary">
                  {run.summary.map((line, index) => (
                    <li key={index}>{line}</li>
                  ))}
                </ul>
                <Folded title="Submitted result" text={indentedJson(run.result)} />
              </Card>
            </div>
            <TaskPanel key={task} run={run} task={task} />
          </div>
        </>
      )}
    </>
  );
}

function PinnedPlan({ run }: { run: string }): ReactNode {
  return (
    <Loaded query={useRead('pinnedPlan', { run }, { staleTime: Infinity })}>
      {(plan) => (
        <>
          <Card title="Objective">
            <p className="lines">{plan.objective}</p>
          </Card>
          <PlanView plan={plan} />
        </>
      )}
    </Loaded>
  );
}
