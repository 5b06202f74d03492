import type { ComponentProps, ReactNode } from 'react';

interface Props extends ComponentProps<'button'> {
  /** Each click of a fast series counts, as on a pager. Otherwise a double click is one click. */
  repeats?: boolean;
}

/** Unlike a disabled `button`, a disabled `Button` keeps the focus. */
export function Button({ disabled, repeats, onClick, type = 'button', ...rest }: Props): ReactNode {
  return (
    <button
      {...rest}
      type={type}
      aria-disabled={disabled}
      onClick={(event) => {
        if (disabled || (event.detail > 1 && !repeats)) event.preventDefault();
        else onClick?.(event);
      }}
    />
  );
}
