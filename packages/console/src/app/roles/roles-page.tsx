import { isAgentFile, shortName, type RoleDescription } from '@farero/sdk';
import { useState, type ReactNode } from 'react';
import { useParams } from 'react-router';
import { useRead, type Output } from '../api.ts';
import { LEVELS } from '../format.ts';
import { AccessBadge, Badge } from '../parts/badges.tsx';
import { SaveIn } from '../parts/controls.tsx';
import { Card, Facts, Folded, PageHead } from '../parts/layout.tsx';
import { Picker, type PickerItem } from '../parts/picker.tsx';
import { PlanFacts } from '../parts/plan-view.tsx';
import { Loaded, Notice } from '../parts/states.tsx';
import { Choices } from './choices.tsx';
import { NewRole } from './new-role.tsx';

export function RolesPage(): ReactNode {
  const { '*': wanted } = useParams();
  const [project, setProject] = useState(false);
  return (
    <>
      <PageHead title="Roles" actions={<SaveIn value={project} onChange={setProject} />}>
        Choose models, and bind a package's roles to your own. A choice can narrow a role, and never widen it.
      </PageHead>
      <Loaded query={useRead('roles', {})}>
        {(roles) => {
          const current = roles.find(({ selector }) => !wanted || selector === wanted);
          const locals = roles
            .filter(({ definedAt }) => definedAt !== undefined)
            .map(({ selector }) => selector);
          return (
            <Picker label="Roles" base="/roles" current={current?.selector} items={roles.map(itemOf)}>
              {current && <Role role={current} />}
              {current && <Choices key={current.selector} role={current} locals={locals} project={project} />}
              <NewRole project={project} />
            </Picker>
          );
        }}
      </Loaded>
    </>
  );
}

function itemOf({ selector, definedAt, available, boundTo }: RoleDescription): PickerItem {
  const note =
    definedAt && !isAgentFile(selector)
      ? 'local role'
      : `${selector.slice(0, selector.indexOf('/'))}${boundTo ? `, bound to ${boundTo}` : ''}`;
  return {
    name: selector,
    title: shortName(selector),
    note,
    badge: !available && <Badge tone="warn">unavailable</Badge>,
  };
}

function Role({ role }: { role: Output<'roles'>[number] }): ReactNode {
  const { boundTo = '', boundAt } = role;
  // A conflict between two roles shows only when a template brings them together.
  const templates = useRead('templates', {}).data ?? [];
  const blocked = role.available
    ? templates.filter(({ roles, reason }) => reason && roles.includes(role.selector))
    : [];
  return (
    <Card title={role.selector} actions={<AccessBadge readOnly={role.readOnly} />}>
      {role.problems.map(({ message, hint }) => (
        <Notice key={message} tone="warn" message={message} hint={hint} />
      ))}
      {blocked.map(({ name, reason = '', hint }) => (
        <Notice key={name} tone="warn" message={`${name} cannot start. ${reason}`} hint={hint} />
      ))}
      <Facts of={{ About: role.description }} />
      <PlanFacts
        facts={role.facts}
        replacements={{ 'Bound to': boundAt && `${boundTo}, by ${LEVELS[boundAt]}` }}
      />
      <Folded title="Instructions" text={role.instructions} />
    </Card>
  );
}
