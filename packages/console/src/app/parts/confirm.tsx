import { useRef, type ReactNode } from 'react';

interface Props {
  /** The name of the button, if its children do not say enough. */
  label?: string;
  children: ReactNode;
  disabled: boolean;
  question: string;
  /** What cannot be undone. */
  loss: string;
  /** The words on the button that does it. */
  action: string;
  onConfirm: () => void;
}

/** A button that asks for confirmation. The browser's `dialog` handles Escape and the focus. */
export function Confirm({ label, children, disabled, question, loss, action, onConfirm }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = (): void => dialog.current?.close();
  const confirm = (): void => {
    close();
    onConfirm();
  };
  return (
    <>
      <button
        type="button"
        aria-label={label}
        disabled={disabled}
        onClick={() => dialog.current?.showModal()}
      >
        {children}
      </button>
      <dialog ref={dialog} role="alertdialog" aria-label={question}>
        <h2>{question}</h2>
        <p className="muted">{loss}</p>
        <div className="row">
          {/* This button is first so that it gets the focus, and a stray Enter is harmless. */}
          <button type="button" onClick={close}>
            Keep it
          </button>
          <button type="button" className="danger" onClick={confirm}>
            {action}
          </button>
        </div>
      </dialog>
    </>
  );
}
