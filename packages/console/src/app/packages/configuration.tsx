import type { ReactNode } from 'react';
import { useAction, useRead, type Output } from '../api.ts';
import { Select } from '../parts/controls.tsx';
import { Card } from '../parts/layout.tsx';
import { Loaded, Notice } from '../parts/states.tsx';
import { destinationsOf, holdingsOf, type Files } from '../settings/places.tsx';
import { SettingForm } from '../settings/setting-form.tsx';

export function Configuration({ name }: { name: string }): ReactNode {
  const query = useRead('config', { name });
  return (
    <Card title="Configuration">
      <Loaded query={query}>
        {({ files, values, problems }) => (
          <>
            {values.length === 0 && <p className="muted">It has nothing to configure.</p>}
            {problems.map(({ message, fix }) => (
              <Notice key={message} tone="warn" message={message} hint={fix} />
            ))}
            {values.map((entry) => (
              <Value key={entry.key} name={name} entry={entry} files={files} isUnread={query.isError} />
            ))}
          </>
        )}
      </Loaded>
    </Card>
  );
}

interface ValueProps {
  name: string;
  entry: Output<'config'>['values'][number];
  files: Files;
  isUnread: boolean;
}

function Value({ name, entry: { key, field, setting }, files, isUnread }: ValueProps): ReactNode {
  const action = useAction('changeConfig');
  const stored = String(setting.project ?? setting.user ?? field?.default ?? '');
  const choices = field?.type === 'boolean' ? ['true', 'false'] : field?.type === 'string' && field.enum;
  return (
    <SettingForm
      name={key}
      draftKey={`config ${name} ${key}`}
      heading={
        <>
          <h3>{key}</h3> <small>{field ? field.description : 'The package has no such field.'}</small>
        </>
      }
      stored={stored}
      version={setting.version}
      isUnread={isUnread}
      holdings={holdingsOf(setting, files, String)}
      otherwise={
        field?.default === undefined ? 'Not set.' : `The package's default is ${String(field.default)}.`
      }
      destinations={() => destinationsOf(setting)}
      removal={{
        verb: 'Unset',
        effect: "The other file's value applies then, or else the package's default.",
      }}
      action={action}
      send={(change, onDone) => action.run({ name, key, ...change }, onDone)}
    >
      {(value, onChange) => {
        if (choices) {
          const options = Object.fromEntries(choices.map((choice) => [choice, choice]));
          return <Select<string> label={key} options={options} value={value} onChange={onChange} />;
        }
        // An `input` would drop the line breaks.
        const Box = (stored + value).includes('\n') ? 'textarea' : 'input';
        return <Box aria-label={key} value={value} onChange={({ target }) => onChange(target.value)} />;
      }}
    </SettingForm>
  );
}
