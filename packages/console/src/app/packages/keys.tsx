import type { KeyStatus } from '@farero/sdk';
import { useState, type ReactNode } from 'react';
import { useAction, useRead } from '../api.ts';
import { Badge } from '../parts/badges.tsx';
import { Confirm } from '../parts/confirm.tsx';
import { Form } from '../parts/controls.tsx';
import { Card } from '../parts/layout.tsx';
import { Failure, Loaded } from '../parts/states.tsx';

export function Keys({ name }: { name: string }): ReactNode {
  return (
    <Card title="Keys">
      <Loaded query={useRead('keys', { name })}>
        {(keys) => (
          <>
            <p className="muted">
              {keys.length > 0
                ? 'A saved key reaches only the commands and MCP servers that ask for it. It cannot be read back.'
                : 'It asks for no key.'}
            </p>
            {keys.map((status) => (
              <Key key={status.key} name={name} status={status} />
            ))}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Key({
  name,
  status: { key, description, required, set, store },
}: {
  name: string;
  status: KeyStatus;
}): ReactNode {
  const [value, setValue] = useState('');
  const [save, unset] = [useAction('setKey'), useAction('unsetKey')];
  const forget = (): void => {
    setValue('');
    save.reset();
  };
  const place =
    store === 'file'
      ? 'Kept in a file that only you can read. It is not encrypted.'
      : store && 'Kept in your keychain.';
  return (
    <>
      <Form className="field" onSubmit={() => save.run({ name, key, value }, forget)}>
        <span>
          {key}{' '}
          <Badge tone={set ? 'good' : required ? 'warn' : 'plain'}>
            {set ? 'set' : required ? 'required' : 'optional'}
          </Badge>
          <small>{[description, place].filter(Boolean).join(' ')}</small>
        </span>
        <input
          type="password"
          autoComplete="off"
          aria-label={`Value of ${key}`}
          placeholder={set ? 'Paste a new value to replace it' : 'Paste the value'}
          required
          value={value}
          onChange={({ target }) => setValue(target.value)}
        />
        <div className="row">
          <button aria-label={`Save ${key}`} disabled={save.isPending}>
            Save
          </button>
          {set && (
            <Confirm
              aria-label={`Remove ${key}`}
              disabled={unset.isPending}
              question={`Remove the key ${key} of ${name}?`}
              effect="To set it again, you will need its value from elsewhere."
              action="Remove the key"
              onConfirm={() => unset.run({ name, key })}
            >
              Remove
            </Confirm>
          )}
        </div>
      </Form>
      <Failure error={save.error ?? unset.error} />
    </>
  );
}
