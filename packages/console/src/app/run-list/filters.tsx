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
const ENGINES = { '': 'Any engine', local: 'Local', temporal: 'Temporal' };
const SORTS = {
  '': 'Newest first',
  oldest: 'Oldest first',
  cost: 'Highest cost',
  tokens: 'Most tokens',
  duration: 'Longest',
};

export function useRunQuery(): Query {
  const [{ label = '', page = '', ...given }] = useAddressState();
  const [, key, value = ''] = LABEL.exec(label.trim()) ?? [];
  // The server checks whatever was typed into the address.
  return {
    ...given,
    labels: key === undefined ? undefined : { [key]: value },
    page: /^\d{1,9}$/.test(page) ? Number(page) : 0,
  };
}

export function Filters(): ReactNode {
  const [values, update] = useAddressState();
  const field = (key: string): { value: string; onChange: (value: string) => void } => ({
    value: values[key] ?? '',
    onChange: (value) => update({ [key]: value, page: undefined }),
  });
  const text = (key: string): React.ComponentProps<'input'> => ({
    value: field(key).value,
    onChange: ({ target }) => field(key).onChange(target.value),
  });

  const label = field('label').value.trim();

  const search = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target instanceof HTMLInputElement && event.target.type !== 'checkbox'))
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
        placeholder="Search objectives and reports ( / )"
        {...text('search')}
      />
      <input aria-label="Template or package" placeholder="package/template" {...text('workflow')} />
      <input aria-label="Label" placeholder="Label: key=value" {...text('label')} />
      <Select<string> label="Status" options={STATUSES} {...field('status')} />
      <Select<string> label="Started" options={AGES} {...field('since')} />
      <Select<string> label="Engine" options={ENGINES} {...field('engine')} />
      <Select<string> label="Order" options={SORTS} {...field('sort')} />
      {label !== '' && !LABEL.test(label) && (
        <small role="status">The label filters nothing until it is written as key=value.</small>
      )}
    </div>
  );
}
