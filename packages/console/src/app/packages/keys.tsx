import type { ReactNode } from 'react';
import { useAction, useRead, type Output } from '../api.ts';
import { Badge } from '../parts/badges.tsx';
import { Card } from '../parts/layout.tsx';
import { Loaded } from '../parts/states.tsx';
import { SettingForm } from '../settings/setting-form.tsx';

export function Keys({ name }: { name: string }): ReactNode {
  const query = useRead('keys', { name });
  return (
    <Card title="Keys">
      <Loaded query={query}>
        {(keys) => (
          <>
            <p className="muted">
              {keys.length > 0
                ? 'A saved key reaches only the commands and MCP servers that ask for it. It cannot be read back.'
                : 'It asks for no key.'}
            </p>
            {keys.map((status) => (
              <Key key={status.key} name={name} status={status} isUnread={query.isError} />
            ))}
          </>
        )}
      </Loaded>
    </Card>
  );
}

interface KeyProps {
  name: string;
  status: Output<'keys'>[number];
  isUnread: boolean;
}

function Key({ name, status, isUnread }: KeyProps): ReactNode {
  const { key, description, required, set, file, version } = status;
  const action = useAction('changeKey');
  return (
    <SettingForm
      name={key}
      heading={
        <>
          <h3>{key}</h3>
          <Badge tone={set ? 'good' : required ? 'warn' : 'plain'}>
            {set ? 'set' : required ? 'required' : 'optional'}
          </Badge>
          <small>{description}</small>
        </>
      }
      stored=""
      version={version}
      isUnread={isUnread}
      holdings={set ? [{ kind: 'user', place: file ? 'an unencrypted file' : 'your keychain', file }] : []}
      removal={{ verb: 'Remove', effect: 'To set it again, you will need its value from elsewhere.' }}
      action={action}
      send={({ value, seen }, onDone) => action.run({ name, key, value, seen }, onDone)}
    >
      {(value, onChange) => (
        // A password box would turn the line breaks of a key, such as a PEM file's, into spaces.
        <textarea
          className="secret"
          rows={1}
          spellCheck={false}
          autoComplete="off"
          aria-label={`Value of ${key}`}
          placeholder={set ? 'Paste a new value to replace it' : 'Paste the value'}
          value={value}
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </SettingForm>
  );
}
