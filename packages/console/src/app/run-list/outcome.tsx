import { standingFigure, type RunListing, type Usage, costFigure } from '@farero/sdk';
import type { ReactNode } from 'react';
import { Badge, SEVERITY_TONES, VerdictBadge } from '../parts/badges.tsx';

export function hasOutcome({ standing, verdict, reason }: RunListing): boolean {
  return Boolean(standing ?? verdict ?? reason);
}

/** What came of a run: its findings, the root's verdict, and why it stopped. */
export function Outcome({ run: { standing, verdict, reason } }: { run: RunListing }): ReactNode {
  return (
    <div className="row outcome">
      {standing && (
        <Badge tone={standing.worst ? SEVERITY_TONES[standing.worst] : 'good'}>
          {standingFigure(standing)}
        </Badge>
      )}
      {verdict && <VerdictBadge verdict={verdict} />}
      {reason && reason.code !== 'verdict' && <small title={reason.message}>{reason.message}</small>}
    </div>
  );
}

/** The amount, with what qualifies it below, so that a narrow column never has to cut that off. */
export function Cost({ usage }: { usage: Usage }): ReactNode {
  const [amount, ...notes] = costFigure(usage).split(' ');
  return (
    <span className="cost">
      {amount} <small>{notes.join(' ')}</small>
    </span>
  );
}
