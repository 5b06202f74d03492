import { raisedByWords, stands, type FindingView } from '@farero/sdk';
import type { ReactNode, Ref } from 'react';
import { Badge, SEVERITY_TONES } from '../parts/badges.tsx';

interface Props {
  finding: FindingView;
  /** Put before its title, and after it. */
  control?: ReactNode;
  place?: ReactNode;
  ref?: Ref<HTMLElement>;
}

/** Agents wrote all of its texts, so they are shown as they are. */
export function Finding({ finding, control, place, ref }: Props): ReactNode {
  const { id, severity, status, title, detail, suggestion, reason } = finding;
  const tone = stands(finding) ? SEVERITY_TONES[severity] : 'plain';
  return (
    <article ref={ref} className={`finding ${tone}`} aria-label={`Finding ${id}`} tabIndex={-1}>
      <div className="row">
        {control}
        <Badge tone={tone}>{severity}</Badge>
        <h3>{title}</h3>
        <Badge tone={status === 'fixed' ? 'good' : 'plain'}>{status}</Badge>
      </div>
      {place}
      <p className="lines">{detail}</p>
      {suggestion !== undefined && (
        <div>
          <small>Suggested in place of these lines</small>
          <pre tabIndex={0}>{suggestion}</pre>
        </div>
      )}
      {reason && <p className="lines muted">The root's reason: {reason}</p>}
      <small>
        {id}, raised by {raisedByWords(finding)}
      </small>
    </article>
  );
}
