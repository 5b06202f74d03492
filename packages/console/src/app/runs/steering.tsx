import { waitsForQuota } from '@farero/sdk';
import { Ban, Download, Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import { useAction } from '../api.ts';
import { Confirm } from '../parts/confirm.tsx';
import { Failure } from '../parts/states.tsx';
import { limitOf } from './stop-notice.tsx';

export function Steering({ run }: { run: RunOutline }): ReactNode {
  const { id, status, endedAt } = run;
  const [stop, resume] = [useAction('stop'), useAction('resume')];
  const isBusy = stop.isPending || resume.isPending;
  return (
    <>
      <Failure error={stop.error ?? resume.error} />
      {(status === 'running' || waitsForQuota(run)) && (
        <button disabled={isBusy} onClick={() => stop.run({ run: id, how: 'pause' })}>
          <Pause /> Pause
        </button>
      )}
      {(status === 'paused' || status === 'interrupted') && limitOf(run) === undefined && (
        <button className="primary" disabled={isBusy} onClick={() => resume.run({ run: id, limits: {} })}>
          <Play /> Resume
        </button>
      )}
      {endedAt === undefined && (
        <Confirm
          disabled={isBusy}
          question={`Cancel run ${id}?`}
          effect="A cancelled run cannot be resumed."
          action="Cancel the run"
          onConfirm={() => stop.run({ run: id, how: 'cancel' })}
        >
          <Ban /> Cancel
        </Confirm>
      )}
      <a className="button" href={`export/${id}`}>
        <Download /> Export
      </a>
    </>
  );
}
