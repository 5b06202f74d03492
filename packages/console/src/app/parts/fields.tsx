import { useId, useState, type ComponentProps, type ReactNode } from 'react';
import { Badge } from './badges.tsx';
import { Select, type OptionProps } from './controls.tsx';

interface Props extends Pick<
  ComponentProps<'input'>,
  'placeholder' | 'required' | 'inputMode' | 'pattern' | 'title'
> {
  label: string;
  help?: string;
  value: string;
  /** Makes it a box of several lines. */
  rows?: number;
  onChange: (value: string) => void;
}

/** A text box below its label. */
export function TextField({ label, help, rows, onChange, ...rest }: Props): ReactNode {
  const id = useId();
  const control = {
    ...rest,
    id,
    'aria-describedby': help && `${id}-help`,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  return (
    <div className="labelled">
      <label htmlFor={id}>{label}</label>
      {rows === undefined ? <input {...control} /> : <textarea {...control} rows={rows} />}
      {help && <small id={`${id}-help`}>{help}</small>}
    </div>
  );
}

/** A list to choose from, below its label. */
export function SelectField<Value extends string>(props: OptionProps<Value>): ReactNode {
  return (
    <Labelled label={props.label}>
      <Select {...props} />
    </Labelled>
  );
}

/** A title above a control that has an accessible name of its own. */
export function Labelled({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="labelled">
      <span>{label}</span>
      {children}
    </div>
  );
}

/** A part of a form that is folded away unless something in it is set, so that no choice is hidden. */
export function Section({
  title,
  isSet,
  children,
}: {
  title: string;
  isSet: boolean;
  children: ReactNode;
}): ReactNode {
  const [startsOpen] = useState(isSet);
  return (
    <details
      className="section"
      open={startsOpen}
      onInvalidCapture={({ currentTarget }) => (currentTarget.open = true)}
    >
      <summary>
        {title} {isSet && <Badge tone="busy">set</Badge>}
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}
