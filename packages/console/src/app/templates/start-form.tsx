import { plural } from '@farero/base';
import { shortName } from '@farero/sdk';
import { keepPreviousData } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { PlanOutline } from '../../server/outline.ts';
import { SLOW, useAction, useRead, type Input } from '../api.ts';
import { useOpenStarted } from '../options/open-started.ts';
import { CheckFields, HostFields, LimitFields, ModelFields } from '../options/run-options.tsx';
import { CONTROLS } from '../parts/advice.ts';
import { Button } from '../parts/button.tsx';
import { Checkbox, Form } from '../parts/controls.tsx';
import { useDraft } from '../parts/draft.ts';
import { Card } from '../parts/layout.tsx';
import { PlanView } from '../parts/plan-view.tsx';
import { Failure, Loaded, Warnings } from '../parts/states.tsx';
import { BLANK_DRAFT, choicesOf } from './start-draft.ts';
import { MoreFields, ObjectiveFields, SourceFields, type Template } from './start-fields.tsx';

const SWITCHES = {
  worktree: CONTROLS['--worktree'],
  readOnly: CONTROLS['--read-only'],
  simulate: CONTROLS['--simulate'],
};

export function StartForm({ template }: { template: Template }): ReactNode {
  const [draft, update] = useDraft(`start ${template.name}`, BLANK_DRAFT);
  const choices = choicesOf(draft, template);
  // A plan can fetch a pull request, so none is made of a half-typed number.
  const [beforeTyping, setBeforeTyping] = useState<Input<'plan'>>();
  const planned = useRead('plan', beforeTyping ?? choices, {
    ...SLOW,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: true,
  });
  const isBehind =
    planned.isPlaceholderData || JSON.stringify(beforeTyping ?? choices) !== JSON.stringify(choices);
  const plan = isBehind || planned.isError ? undefined : planned.data?.plan;

  // The switches stay as they are, so that the next run is no less careful than this one.
  const start = useAction('start', () => update({ text: '', isWhole: false, objective: null }));
  const openStarted = useOpenStarted();
  const { text, isWhole, objective } = draft;
  const submit = (): void =>
    start.run({ ...choices, ...(isWhole ? { objective: objective ?? '' } : { text }) }, openStarted);

  const [fields, shared] = [
    { template, draft, update },
    { options: draft, update },
  ];
  const roles = [...template.roles, ...draft.with].map(
    (selector) => planned.data?.plan.roles.find((role) => role.selector === selector) ?? { selector },
  );
  return (
    <>
      <Card title={template.title ?? template.name}>
        <Form
          className="stack"
          ignoresEnter
          onSubmit={submit}
          onFocus={({ target }) =>
            setBeforeTyping(target.matches('textarea, input:not([type=checkbox])') ? choices : undefined)
          }
          onBlur={() => setBeforeTyping(undefined)}
        >
          {template.description && <p className="muted">{template.description}</p>}
          <ObjectiveFields {...fields} />
          <SourceFields {...fields} />
          <div className="row wide">
            {(Object.keys(SWITCHES) as (keyof typeof SWITCHES)[]).map((key) => (
              <Checkbox
                key={key}
                label={SWITCHES[key]}
                value={draft[key]}
                onChange={(isOn) => update({ [key]: isOn })}
              />
            ))}
          </div>
          <div>
            <ModelFields {...shared} roles={roles} />
            <LimitFields {...shared} usual={planned.data?.plan.limits} />
            <CheckFields {...shared} />
            <HostFields {...shared} />
            <MoreFields {...fields} />
          </div>
          <div className="row start">
            <small>{plan && describeWriters(plan)}</small>
            <Button type="submit" className="primary" disabled={start.isPending}>
              <Play /> {start.isPending ? 'Starting…' : 'Start'}
            </Button>
          </div>
          <Failure error={start.error} />
        </Form>
      </Card>
      <div className="stack" aria-busy={isBehind}>
        <Loaded query={planned}>
          {({ plan, warnings }) =>
            planned.isSuccess && (
              <>
                <Warnings of={warnings} />
                <PlanView plan={plan} />
              </>
            )
          }
        </Loaded>
      </div>
    </>
  );
}

function describeWriters(plan: PlanOutline): string {
  const writers = plan.roles.filter(({ readOnly }) => !readOnly).map(({ selector }) => shortName(selector));
  if (writers.length === 0) return 'No role may change a file.';
  const who = writers.length > 2 ? plural(writers.length, 'role') : writers.join(' and ');
  return `${who} may change files ${plan.worktree ? 'in a private clone' : `in your checkout, ${plan.workspace.path}`}.`;
}
