import { plural } from '@farero/base';
import { Play, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunOutline } from '../../server/outline.ts';
import { useAction, useRead } from '../api.ts';
import { useOpenStarted } from '../options/open-started.ts';
import {
  CheckFields,
  HostFields,
  inputOf,
  LimitFields,
  ModelFields,
  NO_OPTIONS,
} from '../options/run-options.tsx';
import { DialogButton, DialogSubmit } from '../parts/confirm.tsx';
import { Form } from '../parts/controls.tsx';
import { useDraft } from '../parts/draft.ts';

const FIX_TEMPLATE = 'change-build/change-build';

interface Props {
  run: RunOutline;
  /** The ids of the findings to fix. With none, it is all that stand. */
  ticked: string[];
}

export function Fix({ run, ticked }: Props): ReactNode {
  const heading = `Fix ${ticked.length > 0 ? ticked.join(', ') : plural(run.findings?.standing ?? 0, 'finding')}`;
  return (
    <DialogButton
      className="primary"
      heading={heading}
      content={(close) => <FixForm run={run} ticked={ticked} close={close} />}
    >
      <Wrench /> Fix {ticked.length > 0 ? `${ticked.length} ticked` : 'all'}
    </DialogButton>
  );
}

function FixForm({ run, ticked, close }: Props & { close: () => void }): ReactNode {
  const [options, update] = useDraft(`fix ${run.id}`, NO_OPTIONS);
  const roles = useRead('templates', {}).data?.find(({ name }) => name === FIX_TEMPLATE)?.roles;
  const fix = useAction('fix');
  const openStarted = useOpenStarted();
  // Until the roles have loaded, no model of the draft may be dropped for naming none of them.
  const input = inputOf(options, roles ?? Object.keys(options.models));
  const shared = { options, update };
  return (
    <Form
      className="stack"
      ignoresEnter
      onSubmit={() => fix.run({ ...input, run: run.id, findings: ticked }, openStarted)}
    >
      <p className="muted">
        A new run has a builder fix them in a private clone, and a reviewer check the fix. Your checkout
        changes only when you apply it.
      </p>
      <div>
        <CheckFields {...shared} />
        <ModelFields {...shared} roles={(roles ?? []).map((selector) => ({ selector }))} />
        <LimitFields {...shared} />
        <HostFields {...shared} refused={run.refusedHosts} />
      </div>
      <DialogSubmit action={fix} close={close}>
        <Play /> {fix.isPending ? 'Starting…' : 'Start'}
      </DialogSubmit>
    </Form>
  );
}
