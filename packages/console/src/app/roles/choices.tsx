import { formatModelChoice, isAgentFile, type RoleDescription } from '@farero/sdk';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useAction } from '../api.ts';
import { LEVELS } from '../format.ts';
import { Confirm } from '../parts/confirm.tsx';
import { Form, Select } from '../parts/controls.tsx';
import { Card } from '../parts/layout.tsx';
import { Failure, Saved } from '../parts/states.tsx';

interface Props {
  role: RoleDescription;
  /** The names of the local roles. */
  locals: string[];
  project: boolean;
}

export function Choices({ role, locals, project }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();
  const [local, setLocal] = useState(role.boundTo ?? '');
  const [setModels, bind, reset, remove] = [
    useAction('setModels'),
    useAction('bind'),
    useAction('reset'),
    useAction('removeRole'),
  ];
  const latest = [setModels, bind, reset, remove].find(({ error, result }) => error ?? result);
  const target = { role: role.selector, project };
  const models = typed ?? role.choices.map(formatModelChoice).join(', ');
  const showSaved = (): void => setTyped(undefined);
  const navigate = useNavigate();
  const leave = (): void => void navigate('/roles', { replace: true });
  const { definedAt } = role;
  const isLocal = definedAt !== undefined;

  const undo =
    isLocal && !isAgentFile(role.selector) ? (
      <Confirm
        disabled={remove.isPending}
        question={`Remove the role ${role.selector}?`}
        effect={`Its definition is deleted from ${LEVELS[definedAt]}.`}
        action="Remove the role"
        onConfirm={() => remove.run({ ...target, project: definedAt === 'project' }, leave)}
      >
        Remove the role…
      </Confirm>
    ) : (
      <button onClick={() => reset.run(target, showSaved)}>Reset</button>
    );
  return (
    <Card title="Your choices" actions={undo}>
      <Form
        className="field"
        onSubmit={() =>
          setModels.run({ ...target, models: models.split(/[\s,]+/).filter(Boolean) }, showSaved)
        }
      >
        <span>
          Models <small>In order, such as opus:high, sonnet</small>
        </span>
        <input
          aria-label="Models"
          required
          value={models}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button disabled={setModels.isPending}>Save models</button>
      </Form>
      {!isLocal && (
        <Form className="field" onSubmit={() => bind.run({ ...target, local })}>
          <span>
            Binding <small>Adds a local role's instructions and models</small>
          </span>
          <Select<string>
            label="Local role"
            options={{
              '': locals.length > 0 ? 'Choose a local role' : 'Create a local role first',
              ...Object.fromEntries(locals.map((name) => [name, name])),
            }}
            value={local}
            onChange={setLocal}
          />
          <button disabled={local === '' || bind.isPending}>Bind</button>
        </Form>
      )}
      <Failure error={latest?.error} />
      <Saved file={latest?.result?.file} />
    </Card>
  );
}
