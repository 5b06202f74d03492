import type { ConfigView } from '@farero/sdk';
import { useState, type ReactNode } from 'react';
import { useAction, useRead } from '../api.ts';
import { LEVELS } from '../format.ts';
import { Form, SaveIn, Select } from '../parts/controls.tsx';
import { Card } from '../parts/layout.tsx';
import { Failure, Loaded, Notice, Saved } from '../parts/states.tsx';

type Field = ConfigView['fields'][number];

export function Configuration({ name }: { name: string }): ReactNode {
  const [project, setProject] = useState(false);
  const query = useRead('config', { name });
  return (
    <Card
      title="Configuration"
      actions={Boolean(query.data?.fields.length) && <SaveIn value={project} onChange={setProject} />}
    >
      <Loaded query={query}>
        {({ fields, problems }) => (
          <>
            {fields.length === 0 && <p className="muted">It has nothing to configure.</p>}
            {problems.map(({ message, fix }) => (
              <Notice key={message} tone="warn" message={message} hint={fix} />
            ))}
            {fields.map((field) => (
              <Setting key={field.name} name={name} field={field} project={project} />
            ))}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Setting({ name, field, project }: { name: string; field: Field; project: boolean }): ReactNode {
  const [typed, setTyped] = useState<string>();
  const configure = useAction('configure');
  const value = typed ?? String(field.value ?? '');
  const showSaved = (): void => setTyped(undefined);
  const choices =
    field.type === 'boolean' ? ['true', 'false'] : field.type === 'string' ? field.enum : undefined;
  const from = field.from === 'default' ? undefined : field.from;
  return (
    <>
      <Form
        className="field"
        onSubmit={() => configure.run({ name, set: { [field.name]: value }, project }, showSaved)}
      >
        <span>
          {field.name}{' '}
          <small>{[field.description, from && `From ${LEVELS[from]}.`].filter(Boolean).join(' ')}</small>
        </span>
        {choices ? (
          <Select<string>
            label={field.name}
            options={Object.fromEntries(choices.map((choice) => [choice, choice]))}
            value={value}
            onChange={setTyped}
          />
        ) : (
          <input aria-label={field.name} value={value} onChange={({ target }) => setTyped(target.value)} />
        )}
        <div className="row">
          <button aria-label={`Save ${field.name}`} disabled={configure.isPending}>
            Save
          </button>
          {from && (
            <button
              type="button"
              aria-label={`Unset ${field.name}`}
              onClick={() =>
                configure.run({ name, unset: [field.name], project: from === 'project' }, showSaved)
              }
            >
              Unset
            </button>
          )}
        </div>
      </Form>
      <Failure error={configure.error} />
      <Saved file={configure.result?.file} />
    </>
  );
}
