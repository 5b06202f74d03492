import { describeBase, elapsed, plural } from '@farero/base';
import { formatModelChoice, shortName } from '@farero/roles';
import { describeUnmetered, priceFigure, type Plan, type PlanRole } from '@farero/workflows';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { LEVELS } from '../format.ts';
import { AccessBadge, Badge } from './badges.tsx';
import { Card, Facts, Folded } from './layout.tsx';

export function PlanView({ plan }: { plan: Plan }): ReactNode {
  const { workspace, limits, requirements } = plan;
  const bounds = [
    `${plural(limits.maxTasks, 'task')}, ${limits.maxParallel} at a time`,
    limits.maxTokens && plural(limits.maxTokens, 'token'),
    limits.maxCost && `$${limits.maxCost}`,
    limits.timeoutMs && elapsed(limits.timeoutMs),
  ];
  return (
    <>
      <Card title="Roles">
        {plan.roles.map((role, index) => (
          <Role key={role.selector} role={role} isRoot={index === 0} />
        ))}
      </Card>
      {plan.packages.map(({ name, version, revision, source, config, instructions }) => (
        <Card key={name} title={`Package ${name} ${version ?? ''}`}>
          <Facts
            of={{
              Revision: <code>{revision}</code>,
              Source: source,
              Configuration: Object.entries(config)
                .map(([key, value]) => `${key} = ${JSON.stringify(value)}`)
                .join('\n'),
            }}
          />
          <Folded title="Instructions" text={instructions} />
        </Card>
      ))}
      <Card title="Workspace and limits">
        <Facts
          of={{
            Folder: `${workspace.path}${plan.worktree ? ', in a private clone' : ''}`,
            Commit: workspace.commit && (
              <code>{`${workspace.commit.slice(0, 12)} ${workspace.branch ?? ''}`}</code>
            ),
            Base: describeBase(workspace),
            'Not kept': plan.unkept?.join('\n'),
            'Project file': plan.projectFile,
            Limits: bounds.filter(Boolean).join(' · '),
            Spending: describeUnmetered(plan),
            Prices: Object.entries(plan.prices)
              .map(([model, price]) => `${model}: ${priceFigure(price)}`)
              .join('\n'),
            'Required roles': requirements.roles.join(', '),
            Checks: requirements.checks.join('\n'),
            Continues: runLink(plan.continues?.run),
            Repeats: runLink(plan.repeats),
            Agents: plan.simulate && 'Simulated. No model is called.',
            Engine: plan.engineVersion,
          }}
        />
      </Card>
    </>
  );
}

function runLink(run: string | undefined): ReactNode {
  return run && <Link to={`/runs/${run}`}>{run}</Link>;
}

function Role({ role, isRoot }: { role: PlanRole; isRoot: boolean }): ReactNode {
  return (
    <div className="item">
      <div className="row">
        <h3 title={role.selector}>{shortName(role.selector)}</h3>
        {isRoot && <Badge tone="busy">root</Badge>}
        <AccessBadge readOnly={role.readOnly} />
        {role.enforcement === 'os' ? <Badge>sandboxed</Badge> : <Badge tone="warn">no sandbox</Badge>}
      </div>
      <Facts
        of={{
          ...modelFacts(role),
          Servers: role.servers
            ?.map(({ name, withheld }) => (withheld ? `${name}: withheld. ${withheld}` : name))
            .join('\n'),
        }}
      />
      <Folded title="Instructions" text={role.instructions} />
    </div>
  );
}

export function modelFacts(
  role: Pick<PlanRole, 'models' | 'modelsFrom' | 'skipped' | 'boundTo' | 'boundAt' | 'independentFrom'>,
): Record<string, ReactNode> {
  return {
    Models: (
      <>
        {role.models.length === 0 ? (
          'None is available'
        ) : (
          <code>{role.models.map(formatModelChoice).join(' → ')}</code>
        )}
        <span className="muted"> from {LEVELS[role.modelsFrom]}</span>
      </>
    ),
    Skipped: role.skipped.map(({ model, reason }) => `${model}: ${reason}`).join('\n'),
    'Bound to': role.boundTo && role.boundAt && `${role.boundTo}, by ${LEVELS[role.boundAt]}`,
    'Independent of': role.independentFrom.map(shortName).join(', '),
  };
}
