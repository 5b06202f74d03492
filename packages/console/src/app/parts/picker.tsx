import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Empty } from './states.tsx';

export interface PickerItem {
  name: string;
  title: string;
  note: string;
  badge?: ReactNode;
}

interface PickerProps {
  label: string;
  /** The path that an item's name is added to. */
  base: string;
  /** Undefined if the address names none of the items. */
  current: string | undefined;
  items: PickerItem[];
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
