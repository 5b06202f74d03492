import type { SettingsKind } from '@farero/sdk';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useAction } from '../api.ts';
import { DialogButton, DialogSubmit } from '../parts/confirm.tsx';
import { Checkbox, Form } from '../parts/controls.tsx';
import { dropDrafts } from '../parts/draft.ts';
import { TextField } from '../parts/fields.tsx';
import { SaveIn } from '../settings/places.tsx';

const BLANK = { role: '', instructions: '', readOnly: true };

/** The draft is kept outside the dialog, so that Escape does not lose it. */
export function NewRole(): ReactNode {
  const [draft, setDraft] = useState(BLANK);
  const [destination, setDestination] = useState<SettingsKind>('user');
  const create = useAction('createRole');
  const navigate = useNavigate();
  const submit = (close: () => void): void => {
    const role = draft.role.trim();
    const instructions = draft.instructions || undefined;
    create.run({ ...draft, role, instructions, project: destination === 'project' }, () => {
      dropDrafts(`role ${role} `);
      close();
      setDraft(BLANK);
      void navigate(`/roles/${role}`);
    });
  };
  return (
    <DialogButton
      heading="New local role"
      content={(close) => (
        <Form className="stack" onSubmit={() => submit(close)}>
          <TextField
            label="Name"
            placeholder="Such as security"
            required
            value={draft.role}
            onChange={(role) => setDraft({ ...draft, role })}
          />
          <TextField
            label="Instructions"
            help="What it is told, after the instructions of a package's role that is bound to it."
            rows={4}
            value={draft.instructions}
            onChange={(instructions) => setDraft({ ...draft, instructions })}
          />
          <div className="row wide">
            <Checkbox
              label="Read-only"
              value={draft.readOnly}
              onChange={(readOnly) => setDraft({ ...draft, readOnly })}
            />
            <SaveIn
              label="the role"
              among={['user', 'project']}
              value={destination}
              onChange={setDestination}
            />
          </div>
          <DialogSubmit action={create} close={close}>
            Create
          </DialogSubmit>
        </Form>
      )}
    >
      <Plus /> New local role…
    </DialogButton>
  );
}
