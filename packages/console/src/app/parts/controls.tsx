import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from './button.tsx';

interface ControlProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

export type OptionProps<Value extends string> = ControlProps<Value> & {
  options: Partial<Record<Value, string>>;
};

export function Select<Value extends string>({
  label,
  value,
  options,
  onChange,
}: OptionProps<Value>): ReactNode {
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

export function Tabs<Value extends string>({
  label,
  value,
  options,
  onChange,
}: OptionProps<Value>): ReactNode {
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

export function Checkbox({ label, value, onChange }: ControlProps<boolean>): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" checked={value} onChange={({ target }) => onChange(target.checked)} /> {label}
    </label>
  );
}

/** The list after the box for `item` was ticked or cleared. */
export function toggled(list: readonly string[], item: string, isOn: boolean): string[] {
  return isOn ? [...list, item] : list.filter((other) => other !== item);
}

/** Pages count from 0. */
export function Pager({ label, value, more, onChange }: ControlProps<number> & { more: boolean }): ReactNode {
  if (value === 0 && !more) return null;
  return (
    <PagerButtons value={value} more={more} onChange={onChange}>
      <span className="muted">{label}</span>
    </PagerButtons>
  );
}

/** A pager for a known number of pages, any of which can be chosen. `label` says what they are pages of. */
export function Pages({
  label,
  value,
  count,
  onChange,
}: ControlProps<number> & { count: number }): ReactNode {
  if (count < 2) return null;
  const names = Array.from({ length: count }, (_, page) => [page, `Page ${page + 1} of ${count}`] as const);
  return (
    <PagerButtons label={label} value={value} more={value + 1 < count} onChange={onChange}>
      <Select<string>
        label={`Page of ${label}`}
        options={Object.fromEntries(names)}
        value={String(value)}
        onChange={(page) => onChange(Number(page))}
      />
    </PagerButtons>
  );
}

type PagerProps = Omit<ControlProps<number>, 'label'> & {
  label?: string;
  more: boolean;
  children: ReactNode;
};

function PagerButtons({ label, value, more, onChange, children }: PagerProps): ReactNode {
  const of = label === undefined ? '' : ` of ${label}`;
  return (
    <div className="row pager">
      <Button
        repeats
        aria-label={`Previous page${of}`}
        disabled={value === 0}
        onClick={() => onChange(value - 1)}
      >
        <ChevronLeft />
      </Button>
      {children}
      <Button repeats aria-label={`Next page${of}`} disabled={!more} onClick={() => onChange(value + 1)}>
        <ChevronRight />
      </Button>
    </div>
  );
}

interface FormProps extends Omit<ComponentProps<'form'>, 'onSubmit'> {
  onSubmit: () => void;
  /** For a form that starts a run: Enter in a text box is too easy a way to spend money. */
  ignoresEnter?: boolean;
}

export function Form({ className = 'row', onSubmit, ignoresEnter, ...rest }: FormProps): ReactNode {
  return (
    <form
      {...rest}
      className={className}
      onKeyDown={(event) => {
        if (ignoresEnter && event.key === 'Enter' && event.target instanceof HTMLInputElement)
          event.preventDefault();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    />
  );
}
