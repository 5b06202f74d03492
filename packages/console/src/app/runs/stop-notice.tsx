import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import type { Action } from '../api.ts';
import { when } from '../format.ts';
import { showLimit, type Limit, type TypedLimits } from '../options/limits.ts';
import { HostFields, inputOf, LimitField, NO_OPTIONS, type RunOptions } from '../options/run-options.tsx';
import { rewordFailure } from '../parts/advice.ts';
import { Button } from '../parts/button.tsx';
import { Form } from '../parts/controls.tsx';
import { Notice } from '../parts/states.tsx';
import { needsChoices } from './steering.tsx';

interface Props {
  run: RunOutline;
  resume: Action<'resume'>;
}

/** Says why the run stands still, unless it has completed or has a question open. */
export function StopNotice({ run, resume }: Props): ReactNode {
  const { status, reason } = run;
  const isStopped = status === 'paused' || status === 'interrupted';
  const form = isStopped && needsChoices(run) && (
    <ResumeForm key={run.lastEventAt} run={run} resume={resume} />
  );
  if (status === 'interrupted') {
    return (
      <Notice
        tone="bad"
        message="The run's process died."
        hint="No finished work is lost. Resume it to go on."
      >
        {form}
      </Notice>
    );
  }
  if (reason === undefined) return null;
  return (
    <Notice
      tone={status === 'failed' ? 'bad' : 'warn'}
      message={rewordFailure(reason.message)}
      hint={adviceOn(run)}
    >
      {form}
    </Notice>
  );
}

function adviceOn({ status, reason }: RunOutline): string | undefined {
  const time = reason?.until === undefined ? undefined : when(new Date(reason.until).toISOString());
  if (status === 'waiting') return `It waits for a model, and goes on by itself${time ? ` at ${time}` : ''}.`;
  if (status !== 'paused' || reason?.code !== 'no-model') return undefined;
  return `Resume it ${time ? `after ${time}` : 'later'}, or follow it up now on another model.`;
}

function ResumeForm({ run, resume }: Props): ReactNode {
  const suggested = Object.entries(run.suggestedLimits ?? {}) as [Limit, number][];
  const limits: TypedLimits = Object.fromEntries(
    suggested.map(([limit, value]) => [limit, showLimit(limit, value)]),
  );
  const [options, setOptions] = useState({ ...NO_OPTIONS, limits });
  const update = (change: Partial<RunOptions>): void => setOptions({ ...options, ...change });
  return (
    <Form className="stack" onSubmit={() => resume.run({ ...inputOf(options, []), run: run.id })}>
      {run.refusedHosts.length > 0 && (
        <HostFields options={options} update={update} refused={run.refusedHosts} />
      )}
      <div className="row bottom">
        {suggested.map(([limit]) => (
          <LimitField
            key={limit}
            limit={limit}
            required
            value={options.limits[limit] ?? ''}
            onChange={(text) => update({ limits: { ...options.limits, [limit]: text } })}
          />
        ))}
        <Button type="submit" className="primary" disabled={resume.isPending}>
          <Play /> {suggested.length > 0 ? 'Resume with this limit' : 'Resume'}
        </Button>
      </div>
    </Form>
  );
}
