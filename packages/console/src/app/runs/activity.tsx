import { indentedJson } from '@farero/base';
import type { ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import { useAddressState } from '../parts/address-state.ts';
import { Badge, StatusBadge } from '../parts/badges.tsx';
import { Card, Folded } from '../parts/layout.tsx';
import { Graph } from './graph.tsx';
import { PastQuestions } from './questions.tsx';
import { TaskPanel } from './task-panel.tsx';
import { describeWait } from './task-wait.ts';
import { Timeline } from './timeline.tsx';

const CHECK_TONES = { passed: 'good', failed: 'bad', 'not-run': 'plain' } as const;

export function Activity({ run, now }: { run: RunOutline & { version: string }; now: number }): ReactNode {
  const [{ task = 't1' }, update] = useAddressState();
  const select = (id: string): void => update({ task: id });
  return (
    <>
      <Timeline run={run} now={now} selected={task} onSelect={select} />
      <div className="halves">
        <div className="stack">
          <Graph tasks={run.tasks} selected={task} onSelect={select} />
          <Checks run={run} />
          <RefusedHosts hosts={run.refusedHosts} />
          <PastQuestions run={run} />
          <Card title="Summary">
            <ul className="summary">
              {run.summary.map((line, index) => (
                <li key={index}>{line}</li>
              ))}
            </ul>
            <Folded title="Submitted result" text={indentedJson(run.result)} />
          </Card>
        </div>
        <TaskPanel key={task} run={run} task={task} wait={describeWait(run, task)} />
      </div>
    </>
  );
}

function Checks({ run: { checks, checkRound } }: { run: RunOutline }): ReactNode {
  if (checks.length === 0) return null;
  const { isRunning, failedOutput } = checkRound;
  return (
    <Card title="Checks" actions={isRunning && <StatusBadge status="running" />}>
      {checks.map(({ command, status, ending }, index) => (
        <div key={index} className="item">
          <div className="row">
            <code>{command}</code>
            {!isRunning && <Badge tone={CHECK_TONES[status]}>{status.replace('-', ' ')}</Badge>}
            {!isRunning && <small>{ending}</small>}
          </div>
          {!isRunning && status === 'failed' && <Folded title="The end of its output" text={failedOutput} />}
        </div>
      ))}
    </Card>
  );
}

function RefusedHosts({ hosts }: { hosts: string[] }): ReactNode {
  if (hosts.length === 0) return null;
  return (
    <Card title="Refused hosts">
      <ul className="summary">
        {hosts.map((host) => (
          <li key={host}>
            <code>{host}</code>
          </li>
        ))}
      </ul>
      <small>
        The sandbox kept agents from these. You can allow one when you resume, follow up or run again.
      </small>
    </Card>
  );
}
