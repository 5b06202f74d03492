import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Empty } from './states.tsx';

interface Choosing<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

type Among<Value extends string> = Choosing<Value> & { options: Partial<Record<Value, string>> };

export function Select<Value extends string>({ label, value, options, onChange }: Among<Value>): ReactNode {
  return (
    <select aria-label={label} value={value} onChange={({ target }) => onChange(target.value as Value)}>
      {/* The browser would show the first option in place of a value that is not among them. */}
      {!Object.hasOwn(options, value) && <option value={value}>{value}</option>}
      {(Object.keys(options) as Value[]).map((key) => (
        <option key={key} value={key}>
          {options[key]}
        </option>
      ))}
    </select>
  );
}

export function Tabs<Value extends string>({ label, value, options, onChange }: Among<Value>): ReactNode {
  return (
    <div className="tabs" role="group" aria-label={label}>
      {(Object.keys(options) as Value[]).map((key) => (
        <button key={key} aria-pressed={key === value} onClick={() => onChange(key)}>
          {options[key]}
        </button>
      ))}
    </div>
  );
}

export function Checkbox({ label, value, onChange }: Choosing<boolean>): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" checked={value} onChange={({ target }) => onChange(target.checked)} /> {label}
    </label>
  );
}

/** True is the project file. */
export function SaveIn({ value, onChange }: Omit<Choosing<boolean>, 'label'>): ReactNode {
  const options = { user: 'Save in your settings', project: 'Save in the project file' };
  return (
    <Select
      label="Where to save"
      options={options}
      value={value ? 'project' : 'user'}
      onChange={(file) => onChange(file === 'project')}
    />
  );
}

/** Pages count from 0. */
export function Pager({ label, value, more, onChange }: Choosing<number> & { more: boolean }): ReactNode {
  if (value === 0 && !more) return null;
  return (
    <div className="row pager">
      <button aria-label="Previous page" disabled={value === 0} onClick={() => onChange(value - 1)}>
        <ChevronLeft />
      </button>
      <span className="muted">{label}</span>
      <button aria-label="Next page" disabled={!more} onClick={() => onChange(value + 1)}>
        <ChevronRight />
      </button>
    </div>
  );
}

export function Form({
  className = 'row',
  onSubmit,
  children,
}: {
  className?: string;
  onSubmit: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

interface PickerProps {
  label: string;
  /** The path that an item's name is added to. */
  base: string;
  /** Undefined if the address names none of the items. */
  current: string | undefined;
  items: { name: string; title: string; note: string; badge?: ReactNode }[];
  children: ReactNode;
}

/** A list beside the details of its current item. */
export function Picker({ label, base, current, items, children }: PickerProps): ReactNode {
  return (
    <div className="picker">
      <nav className="card" aria-label={label}>
        {items.map(({ name, title, note, badge }) => (
          <Link key={name} to={`${base}/${name}`} aria-current={name === current}>
            <strong>{title}</strong>
            {badge}
            <small>{note}</small>
          </Link>
        ))}
      </nav>
      <div className="stack">
        {current === undefined ? (
          <Empty title="Nothing has that name">Choose from the list.</Empty>
        ) : (
          children
        )}
      </div>
    </div>
  );
}
