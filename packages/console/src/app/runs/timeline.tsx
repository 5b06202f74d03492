import { elapsed, figure } from '@farero/base';
import { shortName } from '@farero/sdk';
import type { ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import { toneOf } from '../parts/badges.tsx';
import { Card } from '../parts/layout.tsx';
import type { Selection } from './graph.tsx';
import { lanesOf, type Bar } from './lanes.ts';

const TICKS = [0, 0.25, 0.5, 0.75, 1];

export function Timeline({
  run,
  now,
  ...selection
}: { run: RunOutline; now: number } & Selection): ReactNode {
  const start = Date.parse(run.startedAt);
  // A run that has stood still for days would otherwise have its work squeezed into the left edge.
  const end = run.status === 'running' ? now : (run.lastEventAt ?? start);
  const lanes = [
    ...lanesOf(run.tasks, start, end),
    ...run.unusedRoles.map((role): [string, Bar[][]] => [role, [[]]]),
  ];
  return (
    <Card title="Timeline">
      <div className="timeline">
        {lanes.map(([role, rows]) => (
          <div key={role} className="lane" role="group" aria-label={role}>
            <span title={role}>{shortName(role)}</span>
            <div>
              {rows.map((bars, index) => (
                <div key={index} className="track">
                  {bars.map((bar) => (
                    <BarButton key={bar.task.id} bar={bar} {...selection} />
                  ))}
                </div>
              ))}
            </div>
          </div>
        ))}
        <div className="ticks">
          {TICKS.map((part) => (
            <small key={part}>{part === 0 ? '0' : elapsed(part * (end - start))}</small>
          ))}
        </div>
      </div>
    </Card>
  );
}

function BarButton({ bar, selected, onSelect }: { bar: Bar } & Selection): ReactNode {
  const { id, status } = bar.task;
  const name = bar.count === 1 ? id : `${id} and ${figure(bar.count - 1)} more`;
  return (
    <button
      className={`bar ${toneOf(status)}`}
      style={{ left: `${100 * bar.from}%`, width: `${100 * (bar.to - bar.from)}%` }}
      title={`${name}: ${status}`}
      aria-pressed={id === selected}
      // The keyboard reaches every task through the graph, without passing hundreds of bars.
      tabIndex={-1}
      onClick={() => onSelect(id)}
    >
      {bar.to - bar.from > 0.04 && name}
    </button>
  );
}
