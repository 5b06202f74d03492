import type { WorkflowListing } from '@farero/sdk';
import { keepPreviousData } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import { useAction, useRead } from '../api.ts';
import { Badge } from '../parts/badges.tsx';
import { Checkbox, Form } from '../parts/controls.tsx';
import { Card, PageHead } from '../parts/layout.tsx';
import { Picker } from '../parts/picker.tsx';
import { PlanView } from '../parts/plan-view.tsx';
import { Failure, Loaded, Notice } from '../parts/states.tsx';

const SWITCHES = {
  simulate: 'Simulate, with no model',
  readOnly: 'Make every role read-only',
  worktree: 'Work in a private clone',
};

export function TemplatesPage(): ReactNode {
  const { '*': wanted } = useParams();
  return (
    <>
      <PageHead title="Templates">See who would run on what, then start.</PageHead>
      <Loaded query={useRead('templates', {})}>
        {(templates) => {
          const current = templates.find(({ name }) => !wanted || name === wanted);
          const items = templates.map(({ name, title = name, status }) => {
            const badge = status === 'unavailable' && <Badge tone="warn">unavailable</Badge>;
            return { name, title, note: name, badge };
          });
          return (
            <Picker label="Templates" base="/templates" current={current?.name} items={items}>
              {current && <Template key={current.name} template={current} />}
            </Picker>
          );
        }}
      </Loaded>
    </>
  );
}

function Template({ template }: { template: WorkflowListing }): ReactNode {
  const [switches, setSwitches] = useState({ simulate: false, readOnly: false, worktree: false });
  // Unset until edited, because the page's copy of the template's text has its control characters escaped.
  const [objective, setObjective] = useState<string>();
  const choices = { workflow: template.name, ...switches };
  const planned = useRead('plan', choices, { placeholderData: keepPreviousData });
  const start = useAction('start');
  const navigate = useNavigate();
  const submit = (): void => start.run({ ...choices, objective }, (id) => void navigate(`/runs/${id}`));

  return (
    <>
      <Card title={template.title ?? template.name}>
        <Form className="stack" onSubmit={submit}>
          {template.description && <p className="muted">{template.description}</p>}
          <textarea
            aria-label="Objective"
            placeholder={template.defaultObjective ?? 'What should the team do?'}
            rows={4}
            required={template.defaultObjective === undefined}
            value={objective ?? template.objective ?? ''}
            onChange={({ target: { value } }) =>
              setObjective(value === template.objective ? undefined : value)
            }
          />
          <div className="row wide">
            {(Object.keys(SWITCHES) as (keyof typeof SWITCHES)[]).map((key) => (
              <Checkbox
                key={key}
                label={SWITCHES[key]}
                value={switches[key]}
                onChange={(on) => setSwitches({ ...switches, [key]: on })}
              />
            ))}
            <button className="primary last" disabled={!planned.isSuccess || start.isPending}>
              <Play /> Start
            </button>
          </div>
          <Failure error={start.error} />
        </Form>
      </Card>
      <Loaded query={planned}>
        {({ plan, warnings }) => (
          <>
            {warnings.map((warning) => (
              <Notice key={warning} tone="warn" message={warning} />
            ))}
            <PlanView plan={plan} />
          </>
        )}
      </Loaded>
    </>
  );
}
