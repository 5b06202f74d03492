// The runs that can be made from one, and the links between them.
import { CornerDownRight, Play, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { RunOutline } from '../../server/outline.ts';
import { useAction } from '../api.ts';
import { useOpenStarted } from '../options/open-started.ts';
import { HostFields, inputOf, LimitFields, ModelFields, NO_OPTIONS } from '../options/run-options.tsx';
import { DialogButton, DialogSubmit } from '../parts/confirm.tsx';
import { Form } from '../parts/controls.tsx';
import { useDraft } from '../parts/draft.ts';
import { TextField } from '../parts/fields.tsx';

export function FollowUp({ run }: { run: RunOutline }): ReactNode {
  return (
    <DialogButton
      // Not removed, since its own dialog has to outlast the start in order to open the new run.
      hidden={run.continuedBy !== undefined}
      heading={`Follow up run ${run.id}`}
      content={(close) => <NextRun kind="followUp" run={run} close={close} />}
    >
      <CornerDownRight /> Follow up
    </DialogButton>
  );
}

export function Rerun({ run }: { run: RunOutline }): ReactNode {
  return (
    <DialogButton
      heading={`Repeat run ${run.id}`}
      content={(close) => <NextRun kind="rerun" run={run} close={close} />}
    >
      <RotateCw /> Run again
    </DialogButton>
  );
}

function NextRun({
  kind,
  run,
  close,
}: {
  kind: 'followUp' | 'rerun';
  run: RunOutline;
  close: () => void;
}): ReactNode {
  const { id, plan } = run;
  const [options, update] = useDraft(`${kind} ${id}`, { ...NO_OPTIONS, text: '' });
  const start = useAction(kind, () => update({ text: '' }));
  const openStarted = useOpenStarted();
  const input = inputOf(
    options,
    plan.roles.map(({ selector }) => selector),
  );
  const writing = plan.hasWriter && !plan.worktree ? ' It may change files in your checkout.' : '';
  return (
    <Form
      className="stack"
      ignoresEnter
      onSubmit={() => start.run({ ...input, run: id, text: options.text }, openStarted)}
    >
      {kind === 'rerun' ? (
        <p className="muted">
          A new run starts with the same plan and objective, and none of the conversations.{writing}
        </p>
      ) : (
        <TextField
          label="What should the team do next?"
          help={`A new run goes on with this one's conversation and files.${run.endedAt ? '' : ' This one is cancelled.'}${writing}`}
          required
          rows={3}
          value={options.text}
          onChange={(text) => update({ text })}
        />
      )}
      <div>
        <ModelFields options={options} update={update} roles={plan.roles} />
        <LimitFields options={options} update={update} usual={run.limits} />
        <HostFields options={options} update={update} refused={run.refusedHosts} />
      </div>
      <DialogSubmit action={start} close={close}>
        <Play /> {start.isPending ? 'Starting…' : 'Start'}
      </DialogSubmit>
    </Form>
  );
}

export function RelatedRuns({
  run: { plan, continuedBy, repeatedBy, fixedBy },
}: {
  run: RunOutline;
}): ReactNode {
  // A fix that shares a run's clone also continues it.
  const related = {
    'Follows up': plan.fixes === undefined ? [plan.continues?.run] : [],
    Fixes: [plan.fixes],
    Repeats: [plan.repeats],
    'Continued by': fixedBy.includes(continuedBy ?? '') ? [] : [continuedBy],
    'Fix in': fixedBy,
    'Repeated by': repeatedBy,
  };
  return Object.entries(related).flatMap(([words, ids]) =>
    ids.map(
      (id) =>
        id && (
          <Link key={words + id} to={`/runs/${id}`}>
            {words} {id}
          </Link>
        ),
    ),
  );
}
