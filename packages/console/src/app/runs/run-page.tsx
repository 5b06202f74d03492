import { figure } from '@farero/base';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { call, SLOW, useRead, type Output } from '../api.ts';
import { Changes } from '../changes/changes.tsx';
import { Findings } from '../findings/findings.tsx';
import { useStartWarnings } from '../options/open-started.ts';
import { useAddressState } from '../parts/address-state.ts';
import { Labels, StatusBadge, VerdictBadge } from '../parts/badges.tsx';
import { Tabs } from '../parts/controls.tsx';
import { Card, Facts, PageHead } from '../parts/layout.tsx';
import { PlanView } from '../parts/plan-view.tsx';
import { Loaded, Warnings } from '../parts/states.tsx';
import { Activity } from './activity.tsx';
import { RelatedRuns } from './next-run.tsx';
import { OpenQuestions } from './questions.tsx';
import { useSteering } from './steering.tsx';
import { StopNotice } from './stop-notice.tsx';
import { totalsOf } from './totals.ts';
import { Verification } from './verification.tsx';

type Run = NonNullable<Output<'run'>>;

export function RunPage(): ReactNode {
  const { run = '' } = useParams();
  const client = useQueryClient();
  const query = useQuery({
    queryKey: ['run', run],
    queryFn: async ({ queryKey }) => {
      const known = client.getQueryData<Run>(queryKey);
      return (await call('run', { run, known: known?.version })) ?? known;
    },
    // A run that has ended can still be followed up, or pruned.
    refetchInterval: 1000,
  });
  // Reading `dataUpdatedAt` redraws the clocks after every poll, even if the run is unchanged.
  return (
    <Loaded query={query}>
      {(data) => data && <RunBody key={data.id} run={data} now={query.dataUpdatedAt} />}
    </Loaded>
  );
}

function viewsOf({ findings, plan }: Run): Record<string, string> {
  return {
    activity: 'Activity',
    ...(findings && {
      findings: `Findings${findings.standing > 0 ? ` (${figure(findings.standing)})` : ''}`,
    }),
    ...((findings ?? plan.hasWriter) && { changes: 'Changes' }),
    plan: 'Pinned plan',
    verify: 'Verify',
  };
}

function RunBody({ run, now }: { run: Run; now: number }): ReactNode {
  const [{ view: wanted = '' }, update] = useAddressState();
  const views = viewsOf(run);
  const view = Object.hasOwn(views, wanted) ? wanted : 'activity';
  const { buttons, notices, resume } = useSteering(run);
  return (
    <>
      <PageHead title={run.title} actions={buttons}>
        <StatusBadge status={run.status} /> <code>{run.id}</code> {run.workflow} <code>{run.repository}</code>
        {run.context && <span>{run.context}</span>}
        {run.verdict && <VerdictBadge verdict={run.verdict} />}
        <Labels labels={run.labels} />
        <RelatedRuns run={run} />
      </PageHead>
      <div className="stack">
        {notices}
        <Warnings of={useStartWarnings()} />
        <StopNotice run={run} resume={resume} />
        <OpenQuestions run={run} />
        <Facts className="totals" of={totalsOf(run)} />
      </div>
      <Tabs<string>
        label="View"
        options={views}
        value={view}
        onChange={(next) => update({ view: next, finding: undefined })}
      />
      {view === 'activity' && <Activity run={run} now={now} />}
      {view === 'findings' && <Findings run={run} />}
      {view === 'changes' && <Changes run={run} />}
      {view === 'plan' && <PinnedPlan run={run.id} />}
      {view === 'verify' && <Verification run={run.id} />}
    </>
  );
}

function PinnedPlan({ run }: { run: string }): ReactNode {
  return (
    <Loaded query={useRead('pinnedPlan', { run }, { ...SLOW, staleTime: 'static' })}>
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
