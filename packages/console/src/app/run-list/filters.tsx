import { useEffect, useRef, type ReactNode } from 'react';
import type { Input } from '../api.ts';
import { Select } from '../parts/controls.tsx';
import { useAddressState } from '../parts/address-state.ts';

type Query = Input<'runs'>;

const LABEL = /^([^=]+)=(.*)$/;
const STATUSES: Record<NonNullable<Query['status']> | '', string> = {
  '': 'Any status',
  running: 'Running',
  waiting: 'Waiting',
  paused: 'Paused',
  interrupted: 'Interrupted',
  completed: 'Completed',
  failed: 'Failed',
  cancelled: 'Cancelled',
};
const AGES = { '': 'Any time', '1d': 'Last day', '7d': 'Last 7 days', '30d': 'Last 30 days' };
export const REPOSITORIES = { '': 'All repositories', yes: 'This repository' };
const ENGINES = { '': 'Any engine', local: 'Local', temporal: 'Temporal' };
const SORTS = {
  '': 'Newest first',
  oldest: 'Oldest first',
  cost: 'Highest cost',
  tokens: 'Most tokens',
  duration: 'Longest',
};

export function useRunQuery(): Query {
  const [{ label = '', page = '', here, ...given }] = useAddressState();
  const [, key, value = ''] = LABEL.exec(label.trim()) ?? [];
  // The server checks whatever was typed into the address.
  return {
    ...given,
    here: here !== undefined,
    labels: key === undefined ? undefined : { [key]: value },
    page: /^\d{1,9}$/.test(page) ? Number(page) : 0,
  };
}

export function Filters({ workflows }: { workflows: string[] }): ReactNode {
  const [values, update] = useAddressState();
  const field = (key: string): { value: string; onChange: (value: string) => void } => ({
    value: values[key] ?? '',
    onChange: (value) => update({ [key]: value, page: undefined }),
  });
  const text = (key: string): React.ComponentProps<'input'> => ({
    value: field(key).value,
    onChange: ({ target }) => update({ [key]: target.value, page: undefined }, key),
  });

  const label = field('label').value.trim();
  const templates = { '': 'Any template', ...Object.fromEntries(workflows.map((name) => [name, name])) };

  const search = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target as Element).matches('select, input:not([type=checkbox])'))
        return;
      event.preventDefault();
      search.current?.focus();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);

  return (
    <div className="row filters" role="search">
      <input
        ref={search}
        type="search"
        aria-label="Search"
        placeholder="Search words, failures and ids ( / )"
        {...text('search')}
      />
      <input aria-label="Label" placeholder="Label: key=value" {...text('label')} />
      <Select<string> label="Repository" options={REPOSITORIES} {...field('here')} />
      <Select<string> label="Template" options={templates} {...field('workflow')} />
      <Select<string> label="Status" options={STATUSES} {...field('status')} />
      <Started />
      <Select<string> label="Engine" options={ENGINES} {...field('engine')} />
      <Select<string> label="Order" options={SORTS} {...field('sort')} />
      {label !== '' && !LABEL.test(label) && (
        <small role="status">The label filters nothing until it is written as key=value.</small>
      )}
    </div>
  );
}

/** A link from the totals can give dates, which are then one more choice. */
function Started(): ReactNode {
  const [{ since = '', until }, update] = useAddressState();
  const isListed = until === undefined && Object.hasOwn(AGES, since);
  const dates = [since && `From ${since}`, until && `before ${until}`].filter(Boolean).join(', ');
  return (
    <Select<string>
      label="Started"
      options={isListed ? AGES : { dates, ...AGES }}
      value={isListed ? since : 'dates'}
      onChange={(age) => update({ since: age, until: undefined, page: undefined })}
    />
  );
}
