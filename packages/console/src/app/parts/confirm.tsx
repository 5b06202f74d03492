import { useLayoutEffect, useRef, useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from './button.tsx';
import { Failure } from './states.tsx';

type ButtonProps = Omit<ComponentProps<typeof Button>, 'content'>;

interface DialogButtonProps extends ButtonProps {
  heading: string;
  dialogRole?: 'dialog' | 'alertdialog';
  /** Rendered only while the dialog is open, so that it reads and starts afresh each time. */
  content: (close: () => void) => ReactNode;
}

/** A button that opens a dialog. The browser's `dialog` handles Escape and the focus. */
export function DialogButton({ heading, dialogRole, content, ...button }: DialogButtonProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(() => {
    if (isOpen) dialog.current?.showModal();
  }, [isOpen]);
  // The `close` event comes a moment late, after a quick second press of the button.
  const close = (): void => {
    dialog.current?.close();
    setOpen(false);
  };
  return (
    <>
      <Button {...button} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      {isOpen && (
        <dialog ref={dialog} role={dialogRole} aria-label={heading} onCancel={close}>
          <div className="stack">
            <h2>{heading}</h2>
            {content(close)}
          </div>
        </dialog>
      )}
    </>
  );
}

/** The last row of a dialog. "Go back" is first, so that it gets the focus and a stray Enter is harmless. */
export function DialogActions({ close, children }: { close: () => void; children: ReactNode }): ReactNode {
  return (
    <div className="row actions">
      <Button onClick={close}>Go back</Button>
      {children}
    </div>
  );
}

interface SubmitProps {
  action: { isPending: boolean } & ComponentProps<typeof Failure>;
  close: () => void;
  /** The words on the button. */
  children: ReactNode;
}

/** The end of a dialog's form: why the last try failed, and the buttons. */
export function DialogSubmit({ action: { error, isPending }, close, children }: SubmitProps): ReactNode {
  return (
    <>
      <Failure error={error} />
      <DialogActions close={close}>
        <Button type="submit" className="primary" disabled={isPending}>
          {children}
        </Button>
      </DialogActions>
    </>
  );
}

interface Request {
  /** What will happen, and what cannot be undone. */
  effect: ReactNode;
  /** The words on the button that does it. */
  action: string;
  isDestructive?: boolean;
  onConfirm: () => void;
}

/** A button that asks before it acts. */
export function Confirm(props: ButtonProps & Request & { question: string }): ReactNode {
  const { question, effect, action, isDestructive, onConfirm, ...button } = props;
  const request = { effect, action, isDestructive, onConfirm };
  return (
    <DialogButton
      {...button}
      heading={question}
      dialogRole="alertdialog"
      content={(close) => <Question request={request} close={close} />}
    />
  );
}

function Question({ request, close }: { request: Request; close: () => void }): ReactNode {
  // The page behind goes on reading the store, but a person agrees to what they were first shown.
  const [{ effect, action, isDestructive = true, onConfirm }] = useState(request);
  const confirm = (): void => {
    close();
    onConfirm();
  };
  return (
    <>
      <div className="muted">{effect}</div>
      <DialogActions close={close}>
        <Button className={isDestructive ? 'danger' : 'primary'} onClick={confirm}>
          {action}
        </Button>
      </DialogActions>
    </>
  );
}
