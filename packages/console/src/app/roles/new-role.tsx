import { useState, type ReactNode } from 'react';
import { useAction } from '../api.ts';
import { Checkbox, Form } from '../parts/controls.tsx';
import { Card } from '../parts/layout.tsx';
import { Failure, Saved } from '../parts/states.tsx';

const BLANK = { role: '', instructions: '', readOnly: true };

export function NewRole({ project }: { project: boolean }): ReactNode {
  const [draft, setDraft] = useState(BLANK);
  const create = useAction('createRole');
  const submit = (): void =>
    create.run({ ...draft, instructions: draft.instructions || undefined, project }, () => setDraft(BLANK));
  return (
    <Card title="New local role">
      <Form className="stack" onSubmit={submit}>
        <textarea
          aria-label="Instructions"
          placeholder="What it is told, after the package's own instructions"
          rows={2}
          value={draft.instructions}
          onChange={({ target }) => setDraft({ ...draft, instructions: target.value })}
        />
        <div className="row wide">
          <input
            aria-label="Name"
            placeholder="Name, such as security"
            required
            value={draft.role}
            onChange={({ target }) => setDraft({ ...draft, role: target.value })}
          />
          <Checkbox
            label="Read-only"
            value={draft.readOnly}
            onChange={(readOnly) => setDraft({ ...draft, readOnly })}
          />
          <button className="last" disabled={create.isPending}>
            Create
          </button>
        </div>
        <Failure error={create.error} />
        <Saved file={create.result?.file} />
      </Form>
    </Card>
  );
}
