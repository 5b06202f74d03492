import { waitsForQuota } from '@farero/sdk';
import { Ban, Download, MessageSquare, Pause, Play } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import { useAction, type Action } from '../api.ts';
import { Button } from '../parts/button.tsx';
import { Confirm, DialogButton, DialogSubmit } from '../parts/confirm.tsx';
import { Form } from '../parts/controls.tsx';
import { useDraft } from '../parts/draft.ts';
import { TextField } from '../parts/fields.tsx';
import { Failure, Notice, Warnings } from '../parts/states.tsx';
import { FollowUp, Rerun } from './next-run.tsx';

export interface Steering {
  buttons: ReactNode;
  /** What came of them. */
  notices: ReactNode;
  resume: Action<'resume'>;
}

/** The controls at the head of a run's page. */
export function useSteering(run: RunOutline): Steering {
  const { id, status, endedAt, plan } = run;
  const [stop, resume] = [useAction('stop'), useAction('resume')];
  const [isSent, setSent] = useState(false);
  const isBusy = stop.isPending || resume.isPending;
  const isStopped = status === 'paused' || status === 'interrupted';
  // What an action said of the run no longer holds once that has moved on.
  useEffect(() => {
    if (!isBusy) for (const action of [stop, resume]) action.reset();
  }, [status]);
  const buttons = (
    <>
      {(status === 'running' || waitsForQuota(run)) && (
        <Button disabled={isBusy} onClick={() => stop.run({ run: id, how: 'pause' })}>
          <Pause /> Pause
        </Button>
      )}
      {isStopped && !needsChoices(run) && (
        <Button className="primary" disabled={isBusy} onClick={() => resume.run({ run: id })}>
          <Play /> Resume
        </Button>
      )}
      {endedAt === undefined && (
        <>
          <DialogButton
            heading="Send a message"
            content={(close) => <Message run={id} close={close} onSent={() => setSent(true)} />}
          >
            <MessageSquare /> Send a message
          </DialogButton>
          <Confirm
            disabled={isBusy}
            question={`Cancel run ${id}?`}
            effect="A cancelled run cannot be resumed."
            action="Cancel the run"
            onConfirm={() => stop.run({ run: id, how: 'cancel' })}
          >
            <Ban /> Cancel
          </Confirm>
        </>
      )}
      {/* Only the workers of a run on Temporal have its conversations and files. */}
      {plan.engine === undefined && (
        <>
          {(isStopped || endedAt !== undefined) && <FollowUp run={run} />}
          {endedAt !== undefined && plan.continues === undefined && <Rerun run={run} />}
        </>
      )}
      <a className="button" href={`export/${id}`} download>
        <Download /> Export
      </a>
    </>
  );
  const notices = (
    <>
      <Failure error={stop.error} />
      <Failure error={resume.error} />
      <Warnings of={resume.result?.warnings} />
      {isSent && endedAt === undefined && (
        <Notice tone="good" message="Your message was sent. The root role gets it with its next turn." />
      )}
    </>
  );
  return { buttons, notices, resume };
}

/** Whether resuming calls for a form: a limit has paused the run, or it was refused a host. */
export function needsChoices({ reason, refusedHosts }: RunOutline): boolean {
  return reason?.limit !== undefined || refusedHosts.length > 0;
}

function Message({ run, close, onSent }: { run: string; close: () => void; onSent: () => void }): ReactNode {
  const [{ text }, update] = useDraft(`message ${run}`, { text: '' });
  const send = useAction('send', () => {
    update({ text: '' });
    onSent();
  });
  return (
    <Form className="stack" onSubmit={() => send.run({ run, text }, close)}>
      <TextField
        label="Message to the root role"
        required
        rows={3}
        value={text}
        onChange={(typed) => update({ text: typed })}
      />
      <DialogSubmit action={send} close={close}>
        Send
      </DialogSubmit>
    </Form>
  );
}
