import { isAgentFile, shortName } from '@farero/sdk';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useRead, type Output } from '../api.ts';
import { Badge } from '../parts/badges.tsx';
import { PageHead } from '../parts/layout.tsx';
import { Picker, type PickerItem } from '../parts/picker.tsx';
import { Loaded } from '../parts/states.tsx';
import { Binding, Models } from './choices.tsx';
import { Definition } from './definition.tsx';
import { NewRole } from './new-role.tsx';
import { Summary } from './summary.tsx';

export function RolesPage(): ReactNode {
  const { '*': wanted = '' } = useParams();
  const query = useRead('roles', {});
  const roles = query.data ?? [];
  // For a name that is not listed, the engine says why: it may be misspelt, or its package disabled.
  const current = wanted || roles[0]?.selector;
  const selectors = roles.map(({ selector }) => selector);
  const page = (
    <Picker label="Roles" base="/roles" current={current} items={roles.map(itemOf)}>
      {current && <Role key={current} selector={current} selectors={selectors} />}
    </Picker>
  );
  return (
    <>
      <PageHead title="Roles" actions={<NewRole />}>
        Choose models, and bind a package's roles to your own. A choice can narrow a role, and never widen it.
      </PageHead>
      {/* What keeps the list from being read again also fails the role's own read, which shows it. */}
      {query.data ? page : <Loaded query={query}>{() => null}</Loaded>}
    </>
  );
}

function itemOf({ selector, definedAt, works, hasChoices, boundTo }: Output<'roles'>[number]): PickerItem {
  const owner = selector.slice(0, selector.indexOf('/'));
  const note = isAgentFile(selector)
    ? `${owner} agent file`
    : definedAt
      ? 'local role'
      : `${owner}${boundTo ? `, bound to ${boundTo}` : ''}`;
  const isNew = definedAt !== undefined && !hasChoices && !isAgentFile(selector);
  return {
    name: selector,
    title: shortName(selector),
    note,
    badge: !works && <Badge tone="warn">{isNew ? 'no models' : 'unavailable'}</Badge>,
  };
}

function Role({ selector, selectors }: { selector: string; selectors: string[] }): ReactNode {
  const query = useRead('role', { role: selector });
  return (
    <Loaded query={query}>
      {(details) => {
        const { binding, definition } = details;
        const props = { details, isUnread: query.isError };
        return (
          <>
            <Summary details={details} />
            <Models {...props} />
            {binding && <Binding {...props} binding={binding} />}
            {definition && <Definition {...props} definition={definition} selectors={selectors} />}
          </>
        );
      }}
    </Loaded>
  );
}
