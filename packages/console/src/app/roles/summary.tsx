import { formatModelChoice, isAgentFile } from '@farero/sdk';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Output } from '../api.ts';
import { AccessBadge } from '../parts/badges.tsx';
import { Card, Folded } from '../parts/layout.tsx';
import { PlanFacts } from '../parts/plan-view.tsx';
import { Notice } from '../parts/states.tsx';

/** The other cards show these, with the files that hold them. */
const SHOWN_BELOW = ['Defined in', 'Bound to'];

export function Summary({ details: { role, facts, templates } }: { details: Output<'role'> }): ReactNode {
  const { selector, title = '', description = '', worksThrough } = role;
  const shown = [
    { label: 'Title', value: title, suffix: '' },
    { label: 'About', value: description, suffix: '' },
    ...facts
      .filter(({ label }) => !SHOWN_BELOW.includes(label))
      .map((fact) => (fact.label === 'Models' ? { ...fact, label: 'Alone, it runs on' } : fact)),
  ];
  const problems = worksThrough ? [] : role.problems;
  return (
    <Card title={selector} actions={<AccessBadge readOnly={role.readOnly} />}>
      {problems.map(({ message, hint }) => (
        <Notice key={message} tone="warn" message={message} hint={hint} />
      ))}
      {worksThrough?.map((host) => (
        <p key={host}>
          <Link to={`/roles/${host}`}>{host}</Link> is bound to it, and runs it on that role's models.
        </p>
      ))}
      <PlanFacts facts={shown.filter(({ value, suffix }) => value || suffix)} />
      {isAgentFile(selector) && (
        <p className="muted">farero never changes an agent file. To change this role, edit that file.</p>
      )}
      <Folded title="Instructions" text={role.instructions} />
      {templates
        // A role that cannot run at all stops each of its templates, for the reason above.
        .filter((template) => role.available || 'models' in template)
        .map((template) => (
          <InTemplate key={template.name} template={template} />
        ))}
    </Card>
  );
}

function InTemplate({ template }: { template: Output<'role'>['templates'][number] }): ReactNode {
  const { name } = template;
  if ('reason' in template)
    return <Notice tone="warn" message={`${name} cannot start. ${template.reason}`} hint={template.hint} />;
  return (
    <div className="item lines">
      <p>
        <Link to={`/templates/${name}`}>{name}</Link> runs it on{' '}
        {template.models.map(formatModelChoice).join(', then ')}
      </p>
      {template.skipped.map(({ model, reason }, index) => (
        <small key={index}>{`Skips ${model}: ${reason}`}</small>
      ))}
    </div>
  );
}
