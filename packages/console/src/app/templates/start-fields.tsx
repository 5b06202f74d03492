import { shortName } from '@farero/sdk';
import { useState, type ReactNode } from 'react';
import { useRead, type Output } from '../api.ts';
import { CONTROLS } from '../parts/advice.ts';
import { Button } from '../parts/button.tsx';
import { Checkbox, Select, toggled } from '../parts/controls.tsx';
import { Labelled, Section, SelectField, TextField } from '../parts/fields.tsx';
import { Folded } from '../parts/layout.tsx';
import type { StartDraft } from './start-draft.ts';

export type Template = Output<'templates'>[number];

interface Props {
  template: Template;
  draft: StartDraft;
  update: (change: Partial<StartDraft>) => void;
}

const SOURCES = { checkout: 'The checkout as it is', head: 'A branch or commit', pr: 'A pull request' };
const SEVERITIES = {
  '': 'No finding',
  critical: 'Critical',
  high: 'High or worse',
  medium: 'Medium or worse',
  low: 'Any finding',
};
const SANDBOXES = { '': 'As the settings say', required: 'Required', auto: 'If there is one', off: 'Off' };

export function ObjectiveFields({ template, draft: { text, isWhole, objective }, update }: Props): ReactNode {
  const { objective: usual, defaultObjective, placeholders } = template;
  const [placeholder] = placeholders;
  return (
    <>
      {!isWhole ? (
        <TextField
          label="What should the team do?"
          help={
            usual &&
            (placeholder
              ? `It takes the place of ${placeholder}.`
              : "It is added to the template's objective.")
          }
          placeholder={defaultObjective}
          required={placeholder !== undefined || !(usual ?? defaultObjective)}
          rows={3}
          value={text}
          onChange={(typed) => update({ text: typed })}
        />
      ) : (
        <TextField
          label="Objective"
          required
          rows={6}
          value={objective ?? ''}
          onChange={(typed) => update({ objective: typed })}
        />
      )}
      {!isWhole && <Folded title="The template's objective" text={usual} />}
      {usual && (
        <Checkbox
          label="Edit the whole objective"
          value={isWhole}
          onChange={(isOn) =>
            update({ isWhole: isOn, objective: objective ?? [usual, text].filter(Boolean).join('\n\n') })
          }
        />
      )}
    </>
  );
}

export function SourceFields({ draft, update }: Props): ReactNode {
  const { source, base } = draft;
  return (
    <div className="columns">
      <SelectField
        label="Work on"
        options={SOURCES}
        value={source}
        onChange={(next) => update({ source: next })}
      />
      {source !== 'checkout' && (
        <TextField
          label={CONTROLS[`--${source}`]}
          placeholder={source === 'pr' ? 'Its number or address' : undefined}
          required
          pattern=".*\S.*"
          value={draft[source]}
          onChange={(typed) => update({ [source]: typed })}
        />
      )}
      {source !== 'pr' && (
        <TextField
          label={CONTROLS['--base']}
          placeholder="Detected"
          value={base}
          onChange={(typed) => update({ base: typed })}
        />
      )}
    </div>
  );
}

export function MoreFields({ template, draft, update }: Props): ReactNode {
  const { findings, unattended, failOn, sandbox, labels, requireRoles } = draft;
  const isSet = [findings, unattended, failOn, sandbox, labels, requireRoles.length, draft.with.length].some(
    Boolean,
  );
  const others = (useRead('roles', {}, { refetchInterval: false }).data ?? [])
    .map(({ selector }) => selector)
    .filter((selector) => !template.roles.includes(selector) && !draft.with.includes(selector));
  const [picked, setPicked] = useState('');
  const toggle = (key: 'with' | 'requireRoles', role: string) => (isOn: boolean) =>
    update({ [key]: toggled(draft[key], role, isOn) });
  return (
    <Section title="More" isSet={isSet}>
      <div className="columns">
        <SelectField
          label={CONTROLS['--fail-on']}
          options={SEVERITIES}
          value={failOn}
          onChange={(next) => update({ failOn: next })}
        />
        <SelectField
          label={CONTROLS['--sandbox']}
          options={SANDBOXES}
          value={sandbox}
          onChange={(next) => update({ sandbox: next })}
        />
        <Labelled label={CONTROLS['--with']}>
          <div className="row start">
            <Select<string>
              label={CONTROLS['--with']}
              options={{ '': 'Choose one', ...Object.fromEntries(others.map((role) => [role, role])) }}
              value={others.includes(picked) ? picked : ''}
              onChange={setPicked}
            />
            <Button disabled={!others.includes(picked)} onClick={() => toggle('with', picked)(true)}>
              Add
            </Button>
          </div>
        </Labelled>
      </div>
      <div className="row wide">
        {draft.with.map((role) => (
          <Checkbox key={role} label={`With ${role}`} value onChange={toggle('with', role)} />
        ))}
        {[...template.roles.slice(1), ...draft.with].map((role) => (
          <Checkbox
            key={`required ${role}`}
            label={`${CONTROLS['--require-role']}: ${shortName(role)}`}
            value={requireRoles.includes(role)}
            onChange={toggle('requireRoles', role)}
          />
        ))}
        <Checkbox
          label={CONTROLS['--findings']}
          value={findings}
          onChange={(isOn) => update({ findings: isOn })}
        />
        <Checkbox
          label={CONTROLS['--unattended']}
          value={unattended}
          onChange={(isOn) => update({ unattended: isOn })}
        />
      </div>
      <TextField
        label={CONTROLS['--label']}
        help="To find and total runs by, each as KEY=VALUE on a line."
        rows={1}
        value={labels}
        onChange={(typed) => update({ labels: typed })}
      />
    </Section>
  );
}
