import { formatModelChoice, type RoleDescription, type Setting } from '@farero/sdk';
import type { ReactNode } from 'react';
import { useAction, type Output } from '../api.ts';
import { LEVELS } from '../format.ts';
import { Select } from '../parts/controls.tsx';
import { Card } from '../parts/layout.tsx';
import { ModelPicker } from '../parts/model-picker.tsx';
import { destinationsOf, holdingsOf } from '../settings/places.tsx';
import { SettingForm } from '../settings/setting-form.tsx';

export interface RoleProps {
  details: Output<'role'>;
  isUnread: boolean;
}

export function Models({ details: { role, models, files }, isUnread }: RoleProps): ReactNode {
  const action = useAction('changeModels');
  return (
    <Card title="Models">
      <SettingForm
        name="the models"
        draftKey={`role ${role.selector} models`}
        stored={(models.holder && models[models.holder]) ?? []}
        version={models.version}
        isUnread={isUnread}
        holdings={holdingsOf(models, files, (list) => list.join(', '))}
        otherwise={inheritedWords(role)}
        destinations={() => destinationsOf(models)}
        obstacle={(list) =>
          list.length === 0 ? 'A list needs a model. To have no list, use Reset.' : undefined
        }
        removal={{
          verb: 'Reset',
          effect: 'This list is deleted, and the next in line applies. Any binding stays.',
        }}
        action={action}
        send={(change, onDone) => action.run({ role: role.selector, ...change }, onDone)}
      >
        {(value, onChange) => (
          <ModelPicker label="Models" value={value} onChange={onChange} emptyText="No list of its own." />
        )}
      </SettingForm>
    </Card>
  );
}

function inheritedWords({ choices, modelsFrom, boundTo = '' }: RoleDescription): string | undefined {
  if (choices.length === 0) return undefined;
  // A settings file gives models to a role that has no list of its own only through its binding.
  const source =
    modelsFrom === 'user' || modelsFrom === 'project' ? `the bound role ${boundTo}` : LEVELS[modelsFrom];
  return `From ${source}: ${choices.map(formatModelChoice).join(', ')}`;
}

export function Binding({ details, binding, isUnread }: RoleProps & { binding: Setting<string> }): ReactNode {
  const { role, locals, files } = details;
  const action = useAction('changeBinding');
  const { boundTo } = role;
  const names = [...new Set([...locals.project, ...locals.user])];
  return (
    <Card title="Binding">
      <SettingForm
        name="the binding"
        draftKey={`role ${role.selector} binding`}
        heading={
          <small>
            Adds the instructions and models of a local role or an agent file.
            {boundTo && ` ${boundTo} is ${locals.project.includes(boundTo) ? "the project's" : 'your own'}.`}
          </small>
        }
        stored={binding.project ?? binding.user ?? ''}
        version={binding.version}
        isUnread={isUnread}
        holdings={holdingsOf(binding, files, String)}
        destinations={(local) => {
          // A project's role hides yours of its name, so only the project file can bind that name.
          const kind = locals.project.includes(local) ? 'project' : 'user';
          // If no file will do, the engine says why.
          return destinationsOf(binding).includes(kind) && local !== '' ? [kind] : destinationsOf(binding);
        }}
        obstacle={(local) => (local === '' ? 'Choose a local role.' : undefined)}
        removal={{
          verb: 'Remove',
          effect: `${role.narrowed ? `${role.selector} may then write, since only the binding makes it read-only. ` : ''}The local role stays, and so does this role's own list of models.`,
        }}
        action={action}
        send={(change, onDone) => action.run({ role: role.selector, ...change }, onDone)}
      >
        {(value, onChange) => (
          <Select<string>
            label="Local role"
            options={{
              ...(binding.holder === undefined && {
                '': names.length > 0 ? 'Not bound' : 'Create a local role first',
              }),
              ...Object.fromEntries(names.map((name) => [name, name])),
            }}
            value={value}
            onChange={onChange}
          />
        )}
      </SettingForm>
    </Card>
  );
}
