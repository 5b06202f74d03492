import { costFigure, formatModelChoice, shortName, type AttemptView } from '@farero/sdk';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { RunOutline, TaskDetail } from '../../server/outline.ts';
import { call, useRead } from '../api.ts';
import { tokens } from '../format.ts';
import { rewordFailure } from '../parts/advice.ts';
import { StatusBadge } from '../parts/badges.tsx';
import { Tabs } from '../parts/controls.tsx';
import { Card, Facts } from '../parts/layout.tsx';
import { Loaded, Notice } from '../parts/states.tsx';
import { Transcript } from './transcript.tsx';

const PARTS = { report: 'Report', transcript: 'Transcript', brief: 'Brief', attempts: 'Attempts' };

interface Props {
  run: RunOutline & { version: string };
  task: string;
  /** What it is waiting for, if it is. */
  wait: string | undefined;
}

export function TaskPanel({ run, task, wait }: Props): ReactNode {
  const [chosen, choose] = useState<keyof typeof PARTS>();
  const query = useQuery({
    queryKey: ['task', run.version, task],
    queryFn: () => call('task', { run: run.id, task }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {(detail) => {
        const part = chosen ?? (detail.reportHtml === undefined ? 'transcript' : 'report');
        return (
          <Card
            title={`Task ${task}: ${shortName(detail.role)}`}
            actions={<Tabs label="Part" options={PARTS} value={part} onChange={choose} />}
          >
            {detail.error && <Notice tone="bad" message={rewordFailure(detail.error.message)} />}
            {wait && <p className="muted">{wait}</p>}
            {part === 'report' && <Report task={detail} />}
            {part === 'transcript' && (
              <Transcript
                run={run.id}
                task={task}
                isLive={detail.endedAt === undefined}
                isOnTemporal={run.plan.engine === 'temporal'}
              />
            )}
            {part === 'brief' && <p className="lines">{detail.prompt}</p>}
            {part === 'attempts' &&
              detail.attempts.map((attempt, index) => <Attempt key={index} attempt={attempt} />)}
          </Card>
        );
      }}
    </Loaded>
  );
}

export function FinalReport({ run }: { run: string }): ReactNode {
  return <Loaded query={useRead('task', { run, task: 't1' })}>{(task) => <Report task={task} />}</Loaded>;
}

function Report({ task: { reportHtml, endedAt } }: { task: TaskDetail }): ReactNode {
  if (reportHtml === undefined)
    return <p className="muted">{endedAt ? 'It gave no report.' : 'It has not reported yet.'}</p>;
  // The server's renderer lets no markup, image or script link through.
  return <div className="report" dangerouslySetInnerHTML={{ __html: reportHtml }} />;
}

function Attempt({ attempt }: { attempt: AttemptView }): ReactNode {
  const { outcome, confirmedModel, enforcement, usage, error } = attempt;
  return (
    <div className="item">
      <div className="row">
        <code>{formatModelChoice(attempt)}</code> <StatusBadge status={outcome} />
      </div>
      <Facts
        of={{
          'Confirmed model': confirmedModel ?? 'The agent did not say',
          'Access level': enforcement,
          Tokens: tokens(usage),
          Cost: costFigure(usage),
          Failure: error && `${error.kind}: ${rewordFailure(error.message)}`,
        }}
      />
    </div>
  );
}
