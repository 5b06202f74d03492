import { nameSome, plural } from '@farero/base';
import { leftByUndo, undoSteps } from '@farero/sdk';
import { GitMerge, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import { SLOW, useAction, useRead, type Output } from '../api.ts';
import { Button } from '../parts/button.tsx';
import { Confirm, DialogActions, DialogButton } from '../parts/confirm.tsx';
import { Card, Folded } from '../parts/layout.tsx';
import { Failure, Loaded, Notice, Warnings } from '../parts/states.tsx';

type State = Output<'workState'>;

/** Where the run's work is, with Apply and Undo. */
export function Work({ run }: { run: RunOutline }): ReactNode {
  const { data: state, error } = useRead('workState', { run: run.id });
  const [apply, undo] = [useAction('apply'), useAction('undo')];
  // The engine refuses both while a process owns the run.
  if (state === undefined || run.status === 'running') return <Failure error={error} />;
  const { checkout, canApply, canUndo, branches } = state;
  if (!canApply && !canUndo && !undo.result && run.unsaved.length === 0) return null;

  const disabled = apply.isPending || undo.isPending;
  const began = run.plan.workspace.branch;
  const actions = (
    <div className="row">
      {(canApply || branches.length > 0) && (
        <Confirm
          className={canApply ? 'primary' : undefined}
          disabled={disabled}
          isDestructive={false}
          question={`Apply the work of run ${run.id}?`}
          effect={`It is merged into the files of ${checkout}, on whichever branch is checked out there.${began ? ` The run began on ${began}.` : ''} Your own edits stay, nothing is staged, and Undo takes it back.`}
          action="Apply the work"
          onConfirm={() => {
            undo.reset();
            apply.run({ run: run.id });
          }}
        >
          <GitMerge /> Apply
        </Confirm>
      )}
      {canUndo && (
        <DialogButton
          disabled={disabled}
          heading={`Take back what run ${run.id} changed?`}
          dialogRole="alertdialog"
          content={(close) => (
            <UndoQuestion
              run={run.id}
              state={state}
              close={close}
              onConfirm={() => {
                close();
                apply.reset();
                undo.run({ run: run.id });
              }}
            />
          )}
        >
          <Undo2 /> Undo
        </DialogButton>
      )}
    </div>
  );
  return (
    <Card title="Your checkout" actions={actions}>
      <p className="lines" role="status">
        {disabled
          ? 'Changing the files…'
          : apply.result?.files.length === 0 && !canUndo
            ? ''
            : describeState(state)}
      </p>
      {branches.length > 0 && (
        <p className="muted">
          It is also on {branches.length > 1 ? 'the branches' : 'the branch'}{' '}
          <code className="copyable">{branches.join(' ')}</code>
        </p>
      )}
      {run.unsaved.map(({ task, path, reason }) => (
        <Notice key={task} tone="warn" message={`Work of ${task} is left in ${path}. ${reason}`} />
      ))}
      <Failure error={apply.error ?? undo.error} />
      {/* A result is dropped once another tab or a terminal has reversed it. */}
      {apply.result && (canUndo || apply.result.files.length === 0) && <Applied applied={apply.result} />}
      {undo.result && !canUndo && <Undone undone={undo.result} />}
    </Card>
  );
}

function describeState({ checkout, canApply, canUndo, unfinished, conflicts, appliedWith }: State): string {
  if (unfinished === 'round') return `The run works in ${checkout} itself, and stopped in the middle.`;
  if (unfinished)
    return `${unfinished === 'apply' ? 'Apply' : 'Undo'} has not finished in ${checkout}. If it was cut short, do it again.`;
  if (!canUndo && appliedWith.length > 0)
    return `Run ${nameSome(appliedWith)}, which shares its clone, has been applied to ${checkout}. Apply adds whatever is missing.`;
  if (!canUndo) return `The work has not been applied to ${checkout}, or has been taken back.`;
  return `${canApply ? 'Part of the' : 'The'} work has been put in ${checkout}.${conflicts.length > 0 ? ` It met conflicts in ${nameSome(conflicts)}.` : ''}`;
}

function Applied({ applied: { files, conflicts, warnings } }: { applied: Output<'apply'> }): ReactNode {
  return (
    <>
      {conflicts.length > 0 ? (
        <Notice
          tone="bad"
          message={`The work conflicts with yours in ${nameSome(conflicts)}.`}
          hint="Settle the marked lines. A file with none is as you had it. Or take it all back with Undo."
        />
      ) : (
        <Notice
          tone="good"
          message={
            files.length > 0
              ? `Applied ${plural(files.length, 'file')}.`
              : 'The checkout had the work already.'
          }
        />
      )}
      <Warnings of={warnings} />
    </>
  );
}

function Undone({ undone }: { undone: Output<'undo'> }): ReactNode {
  return (
    <Notice tone="good" message={`Took back ${plural(undone.files.length, 'file')}.`}>
      <Folded title="Left as it is" text={listStaying(undone)} />
    </Notice>
  );
}

interface QuestionProps {
  run: string;
  state: State;
  close: () => void;
  onConfirm: () => void;
}

function UndoQuestion({ run, state: { checkout, unfinished }, close, onConfirm }: QuestionProps): ReactNode {
  // Planning would first finish what was cut short, and nothing may change before the person agrees.
  const query = useRead(
    'undoPlan',
    { run },
    { ...SLOW, enabled: !unfinished, staleTime: 'static', gcTime: 0 },
  );
  return (
    <>
      <p className="muted">
        It changes files in {checkout}. Your later edits stay, and Apply puts the work back.
      </p>
      {!unfinished && (
        <Loaded query={query}>
          {(planned) => (
            <>
              <pre tabIndex={0}>{listUndoing(planned)}</pre>
              <Folded title="Left as it is" text={listStaying(planned)} />
            </>
          )}
        </Loaded>
      )}
      <DialogActions close={close}>
        <Button className="danger" disabled={!unfinished && !query.isSuccess} onClick={onConfirm}>
          Take it back
        </Button>
      </DialogActions>
    </>
  );
}

function listUndoing(undone: Output<'undo'>): string {
  return (
    undoSteps(undone)
      .map((step) => step.join(' '))
      .join('\n') || 'Nothing is left to take back.'
  );
}

function listStaying(undone: Output<'undo'>): string {
  return leftByUndo(undone)
    .map(({ subject, reason }) => `${subject}: ${reason}`)
    .join('\n');
}
