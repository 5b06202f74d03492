import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useAction, type Input, type Output } from '../api.ts';
import { LEVELS } from '../format.ts';
import { Confirm } from '../parts/confirm.tsx';
import { Checkbox, toggled } from '../parts/controls.tsx';
import { dropDrafts } from '../parts/draft.ts';
import { SelectField, TextField } from '../parts/fields.tsx';
import { Card } from '../parts/layout.tsx';
import { Failure } from '../parts/states.tsx';
import { holdingsOf } from '../settings/places.tsx';
import { SettingForm } from '../settings/setting-form.tsx';
import type { RoleProps } from './choices.tsx';

/** Holds only the fields that were touched, so that no other is written. */
type Patch = Input<'changeDefinition'>['value'];

const LABELS: Record<keyof Patch, string> = {
  title: 'Title',
  description: 'Description',
  instructions: 'Instructions',
  readOnly: 'Read-only',
  delegation: 'Delegates',
  concurrent: 'Several tasks at a time',
  independentFrom: 'Independent of',
};

interface Props extends RoleProps {
  definition: NonNullable<Output<'role'>['definition']>;
  /** Every role that there is. */
  selectors: string[];
}

export function Definition({ details: { role, files }, definition, selectors, isUnread }: Props): ReactNode {
  const action = useAction('changeDefinition');
  const remove = useAction('removeRole', () => dropDrafts(`role ${role.selector} `));
  const navigate = useNavigate();
  const { holder = 'user' } = definition;
  const { requires, instructionsFile, ...saved } = definition[holder] ?? {};
  const current: Required<Patch> = {
    ...{ title: '', description: '', instructions: '', readOnly: false, delegation: null, concurrent: null },
    ...saved,
    independentFrom: requires?.independentFrom ?? [],
  };
  const others = new Set([
    ...current.independentFrom,
    ...selectors.filter((other) => other !== role.selector),
  ]);
  const hidesAnother = holder === 'project' && definition.user !== undefined;
  const leave = (): void => void (hidesAnother || navigate('/roles', { replace: true }));
  const removal = (
    <Confirm
      disabled={remove.isPending}
      question={`Remove the role ${role.selector}?`}
      effect={`Its definition and its models are deleted from ${LEVELS[holder]}.`}
      action="Remove the role"
      onConfirm={() => remove.run({ role: role.selector, project: holder === 'project' }, leave)}
    >
      Remove the role…
    </Confirm>
  );
  return (
    <Card title="Definition" actions={removal}>
      <Failure error={remove.error} />
      <SettingForm<Patch>
        name="the definition"
        draftKey={`role ${role.selector} definition`}
        stored={{}}
        version={definition.version}
        isUnread={isUnread}
        holdings={holdingsOf(definition, files, () => '').map((holding) => ({
          ...holding,
          text: holding.isHidden ? 'another role of this name' : undefined,
        }))}
        destinations={() => [holder]}
        replaced={(patch) =>
          (Object.keys(patch) as (keyof Patch)[])
            .map((key) => `\n${LABELS[key]}: ${String(current[key] ?? 'not set')}`)
            .join('')
        }
        action={action}
        send={({ value = {}, ...change }, onDone) =>
          action.run({ role: role.selector, value, ...change }, onDone)
        }
      >
        {(patch, onChange) => (
          <Fields
            values={{ ...current, ...patch }}
            instructionsFile={instructionsFile}
            others={[...others]}
            onChange={(more) => onChange({ ...patch, ...more })}
          />
        )}
      </SettingForm>
    </Card>
  );
}

interface FieldsProps {
  values: Required<Patch>;
  instructionsFile: string | undefined;
  others: string[];
  onChange: (patch: Patch) => void;
}

function Fields({ values, instructionsFile, others, onChange }: FieldsProps): ReactNode {
  const textBox = (key: 'title' | 'description' | 'instructions'): ReactNode => (
    <TextField
      label={LABELS[key]}
      // A box of one line would drop the line breaks.
      rows={key === 'title' && !values.title.includes('\n') ? undefined : 2}
      value={values[key]}
      onChange={(text) => onChange({ [key]: text })}
    />
  );
  const yesOrNo = (key: 'delegation' | 'concurrent', unset: string): ReactNode => (
    <SelectField<string>
      label={LABELS[key]}
      options={{ null: unset, true: 'Yes', false: 'No' }}
      value={String(values[key])}
      onChange={(text) => onChange({ [key]: text === 'null' ? null : text === 'true' })}
    />
  );
  const rivals = values.independentFrom;
  return (
    <>
      {textBox('title')}
      {textBox('description')}
      {instructionsFile === undefined ? (
        textBox('instructions')
      ) : (
        <p className="lines">
          Its instructions are read from <code>{instructionsFile}</code>. To change them, edit that file.
        </p>
      )}
      <Checkbox
        label={LABELS.readOnly}
        value={values.readOnly}
        onChange={(readOnly) => onChange({ readOnly })}
      />
      <div className="row wide">
        {yesOrNo('delegation', 'Only as the root')}
        {yesOrNo('concurrent', 'Only if its package role may')}
      </div>
      <fieldset className="rivals">
        <legend>
          {LABELS.independentFrom} <small>It shares no model with these in a run.</small>
        </legend>
        <div>
          {others.map((other) => (
            <Checkbox
              key={other}
              label={other}
              value={rivals.includes(other)}
              onChange={(isOn) => onChange({ independentFrom: toggled(rivals, other, isOn) })}
            />
          ))}
        </div>
      </fieldset>
    </>
  );
}
