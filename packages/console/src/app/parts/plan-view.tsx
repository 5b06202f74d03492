import { shortName, type PlanFact } from '@farero/sdk';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { PlanOutline } from '../../server/outline.ts';
import { AccessBadge, Badge } from './badges.tsx';
import { Card, Folded } from './layout.tsx';

export function PlanView({ plan }: { plan: PlanOutline }): ReactNode {
  const runLink = (run = ''): ReactNode => <Link to={`/runs/${run}`}>{run}</Link>;
  return (
    <>
      <Card title="Roles">
        {plan.roles.map((role, index) => (
          <Role key={role.selector} role={role} isRoot={index === 0} />
        ))}
      </Card>
      <Card title="Workspace and limits">
        <PlanFacts
          facts={plan.facts}
          replacements={{
            Continues: runLink(plan.continues?.run),
            Fixes: runLink(plan.fixes),
            Repeats: runLink(plan.repeats),
            Agents: 'Simulated. No model is called.',
          }}
        />
        {plan.packages.map(({ name, instructions }) => (
          <Folded key={name} title={`Instructions of ${name}`} text={instructions} />
        ))}
      </Card>
    </>
  );
}

function Role({ role, isRoot }: { role: PlanOutline['roles'][number]; isRoot: boolean }): ReactNode {
  return (
    <div className="item">
      <div className="row">
        <h3 title={role.selector}>{shortName(role.selector)}</h3>
        {isRoot && <Badge tone="busy">root</Badge>}
        <AccessBadge readOnly={role.readOnly} />
        {role.enforcement === 'os' ? <Badge>sandboxed</Badge> : <Badge tone="warn">no sandbox</Badge>}
      </div>
      <PlanFacts facts={role.facts} />
      <Folded title="Instructions" text={role.instructions} />
    </div>
  );
}

interface Props {
  facts: PlanFact[];
  /** What to show in place of a fact's text, by its label. */
  replacements?: Record<string, ReactNode>;
}

export function PlanFacts({ facts, replacements = {} }: Props): ReactNode {
  return (
    <dl className="facts">
      {facts.map(({ label, value, suffix }, index) => (
        <div key={index}>
          <dt>{label}</dt>
          <dd>
            {replacements[label] ?? (
              <>
                {value}
                <span className="muted">{suffix}</span>
              </>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
