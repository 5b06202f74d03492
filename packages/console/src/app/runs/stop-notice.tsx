import { waitsForQuota } from '@farero/sdk';
import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import { useAction } from '../api.ts';
import { Form } from '../parts/controls.tsx';
import { Failure, Notice } from '../parts/states.tsx';

/** For each limit that can pause a run: the unit that the form shows, and its size in stored units. */
const LIMIT_UNITS = {
  maxTasks: ['Tasks', 1],
  maxTokens: ['Tokens', 1],
  maxCost: ['US dollars', 1],
  timeoutMs: ['Minutes', 60_000],
} as const;

type Limit = keyof typeof LIMIT_UNITS;

/** Says why the run has stopped, unless it completed. */
export function StopNotice({ run }: { run: RunOutline }): ReactNode {
  if (run.status === 'interrupted') {
    return (
      <Notice
        tone="bad"
        message="The run's process died."
        hint="No finished work is lost. Resume it to go on."
      />
    );
  }
  if (run.reason === undefined) return null;
  const limit = limitOf(run);
  return (
    <Notice
      tone={run.status === 'failed' ? 'bad' : 'warn'}
      message={run.reason.message}
      hint={waitsForQuota(run) ? 'The run then goes on by itself.' : undefined}
    >
      {limit && <RaiseLimit key={limit} run={run} limit={limit} />}
    </Notice>
  );
}

function RaiseLimit({ run, limit }: { run: RunOutline; limit: Limit }): ReactNode {
  const [unit, size] = LIMIT_UNITS[limit];
  const [amount, setAmount] = useState(String((2 * (run.limits[limit] ?? 0)) / size));
  const resume = useAction('resume');
  return (
    <Form onSubmit={() => resume.run({ run: run.id, limits: { [limit]: Number(amount) * size } })}>
      <label className="row">
        {unit}{' '}
        <input
          type="number"
          step="any"
          required
          value={amount}
          onChange={({ target }) => setAmount(target.value)}
        />
      </label>
      <button className="primary" disabled={resume.isPending}>
        <Play /> Resume with this limit
      </button>
      <Failure error={resume.error} />
    </Form>
  );
}

/** The limit that has paused the run, if one has. */
export function limitOf({ reason, status }: RunOutline): Limit | undefined {
  const limit = reason?.limit;
  return status === 'paused' && limit !== undefined && limit in LIMIT_UNITS ? (limit as Limit) : undefined;
}
