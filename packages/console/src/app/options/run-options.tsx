// The choices that a start, a follow-up, a rerun and a fix share.
import { formatModelChoice, shortName, type Limits, type Plan } from '@farero/sdk';
import type { ReactNode } from 'react';
import type { Input } from '../api.ts';
import { CONTROLS } from '../parts/advice.ts';
import { Checkbox, toggled } from '../parts/controls.tsx';
import { Labelled, Section, TextField } from '../parts/fields.tsx';
import { ModelPicker } from '../parts/model-picker.tsx';
import { isTime, LIMIT_LABELS, limitsOf, showLimit, type Limit, type TypedLimits } from './limits.ts';

export interface RunOptions {
  /** By selector. */
  models: Record<string, string[]>;
  limits: TypedLimits;
  /** These three are as typed. */
  hosts: string;
  checks: string;
  setup: string;
}

export const NO_OPTIONS: RunOptions = { models: {}, limits: {}, hosts: '', checks: '', setup: '' };

interface Props {
  options: RunOptions;
  update: (change: Partial<RunOptions>) => void;
}

/** Leaves out what is not set, so that the settings or the earlier run decide it. */
export function inputOf(options: RunOptions, roles: string[]): Omit<Input<'fix'>, 'run' | 'findings'> {
  const models = Object.entries(options.models).filter(
    ([role, list]) => roles.includes(role) && list.length > 0,
  );
  return {
    models: models.length > 0 ? Object.fromEntries(models) : undefined,
    limits: limitsOf(options.limits),
    allowHosts: listOf(options.hosts, /[\s,]+/),
    checks: listOf(options.checks, '\n'),
    setup: options.setup.trim() || undefined,
  };
}

export function listOf(text: string, separator: string | RegExp): string[] | undefined {
  const items = text.split(separator).flatMap((item) => item.trim() || []);
  return items.length > 0 ? items : undefined;
}

type Role = Pick<Plan['roles'][number], 'selector'> & Partial<Pick<Plan['roles'][number], 'models'>>;

export function ModelFields({ roles, options: { models }, update }: Props & { roles: Role[] }): ReactNode {
  return (
    <Section title={CONTROLS['--model']} isSet={roles.some(({ selector }) => models[selector]?.length)}>
      <div className="columns wide">
        {roles.map(({ selector, models: usual }) => (
          <Labelled key={selector} label={shortName(selector)}>
            <ModelPicker
              label={selector}
              value={models[selector] ?? []}
              onChange={(list) => update({ models: { ...models, [selector]: list } })}
              emptyText={usual?.map(formatModelChoice).join(' → ') ?? 'Its usual models'}
            />
          </Labelled>
        ))}
      </div>
    </Section>
  );
}

/** `usual` are the limits that apply where a box is left empty. */
export function LimitFields({ usual, options: { limits }, update }: Props & { usual?: Limits }): ReactNode {
  return (
    <Section title="Limits" isSet={Object.values(limits).some(Boolean)}>
      <div className="columns">
        {(Object.keys(LIMIT_LABELS) as Limit[]).map((limit) => (
          <LimitField
            key={limit}
            limit={limit}
            placeholder={usual?.[limit] === undefined ? undefined : showLimit(limit, usual[limit])}
            value={limits[limit] ?? ''}
            onChange={(text) => update({ limits: { ...limits, [limit]: text } })}
          />
        ))}
      </div>
    </Section>
  );
}

interface LimitProps {
  limit: Limit;
  value: string;
  placeholder?: string;
  required?: boolean;
  onChange: (text: string) => void;
}

/** Not a number box, which would read 1,50 as 150. */
export function LimitField({ limit, ...rest }: LimitProps): ReactNode {
  const isCount = limit !== 'maxCost' && !isTime(limit);
  const aboveZero = limit === 'maxWaitMs' ? '' : '(?=.*[1-9])';
  return (
    <TextField
      {...rest}
      label={LIMIT_LABELS[limit]}
      inputMode="decimal"
      pattern={aboveZero + (isCount ? ' *[0-9]+ *' : ' *[0-9]*[.]?[0-9]+ *')}
      title={isCount ? 'A whole number above zero, with no commas' : 'A number such as 2.5, with no commas'}
    />
  );
}

export function CheckFields({ options: { checks, setup }, update }: Props): ReactNode {
  return (
    <Section title="Checks and set-up" isSet={checks + setup !== ''}>
      <TextField
        label={CONTROLS['--check']}
        help="Commands that must pass at the end, one to a line."
        rows={2}
        value={checks}
        onChange={(text) => update({ checks: text })}
      />
      <TextField
        label={CONTROLS['--setup']}
        help="It prepares each private clone, as npm ci does."
        value={setup}
        onChange={(text) => update({ setup: text })}
      />
    </Section>
  );
}

/** `refused` are the hosts that an earlier run was refused. None is allowed until the person ticks it. */
export function HostFields({
  refused = [],
  options: { hosts },
  update,
}: Props & { refused?: string[] }): ReactNode {
  const allowed = listOf(hosts, /[\s,]+/) ?? [];
  return (
    <Section title="Network" isSet={hosts !== ''}>
      {refused.map((host) => (
        <Checkbox
          key={host}
          label={`Allow ${host}, which was refused`}
          value={allowed.includes(host)}
          onChange={(isOn) => update({ hosts: toggled(allowed, host, isOn).join(' ') })}
        />
      ))}
      <TextField
        label={CONTROLS['--allow-host']}
        help="More hosts that this run may reach, each as HOST, *.HOST or HOST:PORT."
        value={hosts}
        onChange={(text) => update({ hosts: text })}
      />
    </Section>
  );
}
