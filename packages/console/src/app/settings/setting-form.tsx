import type { SettingsKind } from '@farero/sdk';
import { useState, type ReactNode } from 'react';
import { Button } from '../parts/button.tsx';
import { Confirm } from '../parts/confirm.tsx';
import { Form } from '../parts/controls.tsx';
import { Failure, Notice } from '../parts/states.tsx';
import { SaveIn, type Holding } from './places.tsx';
import { useEdit, type Edit, type Editable } from './use-edit.ts';

interface Props<Value> extends Editable<Value> {
  /** What it is called after a verb, as in "Save the models". */
  name: string;
  heading?: ReactNode;
  holdings: Holding[];
  /** Said when no place holds a value that applies. */
  otherwise?: ReactNode;
  /** The files that a value may be saved in, the default first. A key has no choice of place. */
  destinations?: (value: Value) => SettingsKind[];
  /** Why a value cannot be saved, if so. */
  obstacle?: (value: Value) => string | undefined;
  /** The verb and the effect of taking a value out of its place, if that can be done. */
  removal?: { verb: string; effect: string };
  /** What the edit would replace. By default, the text of the holding that applies. */
  replaced?: (value: Value) => string;
  children: (value: Value, onChange: (value: Value) => void) => ReactNode;
}

/** The one way to show and save a role's choice, a value of a package's configuration, or a key. */
export function SettingForm<Value>(props: Props<Value>): ReactNode {
  const { name, heading, holdings, otherwise, removal, action, children } = props;
  const edit = useEdit(props);
  const [picked, setPicked] = useState<SettingsKind>();
  const applying = holdings.find(({ isHidden }) => !isHidden);
  const among = props.destinations?.(edit.value) ?? [];
  const destination = among.find((kind) => kind === picked) ?? among[0] ?? 'user';
  const isCopy = picked === destination && destination !== applying?.kind;
  const obstacle = props.obstacle?.(edit.value);
  const canSave = (edit.isEdited || isCopy) && !edit.isStale && !action.isPending && obstacle === undefined;
  const pick = (kind: SettingsKind): void => {
    setPicked(kind);
    edit.clear();
  };

  return (
    <Form
      className="setting"
      onSubmit={() => canSave && edit.save(destination === 'project', () => setPicked(undefined))}
    >
      <div role="group" aria-label={`Setting: ${name}`} className="stack">
        {heading && <div className="heading">{heading}</div>}
        {children(edit.value, edit.change)}
        {!applying && otherwise && <p className="muted">{otherwise}</p>}
        {holdings.map(({ kind, place, file, text, isHidden }) => (
          <div key={kind} className="holding">
            <p>
              {isHidden ? 'Hidden in' : 'In'} {place}
              {text !== undefined && (isHidden || edit.isEdited) && `: ${text}`} {file && <code>{file}</code>}
            </p>
            {removal && (
              <Confirm
                aria-label={`${removal.verb} ${name} in ${place}`}
                disabled={action.isPending}
                question={`${removal.verb} ${name} in ${place}?`}
                effect={
                  isHidden ? 'It has no effect here, but may have in your other projects.' : removal.effect
                }
                action={removal.verb}
                onConfirm={() => edit.remove(kind === 'project')}
              >
                {removal.verb}…
              </Confirm>
            )}
          </div>
        ))}
        {edit.isStale && (
          <Stale name={name} edit={edit} now={props.replaced?.(edit.value) ?? applying?.text} />
        )}
        <div className="row">
          {among.length > 0 && <SaveIn label={name} among={among} value={destination} onChange={pick} />}
          <Button
            type="submit"
            className={canSave ? 'primary' : ''}
            aria-label={`Save ${name}`}
            disabled={!canSave}
          >
            Save
          </Button>
          {edit.isEdited && !edit.isStale && (
            <Button aria-label={`Discard my edit of ${name}`} onClick={edit.discard}>
              Discard
            </Button>
          )}
          {edit.isEdited && obstacle && <small>{obstacle}</small>}
          <p className="saved" role="status">
            {edit.receipt &&
              `${edit.receipt.isRemoval ? 'Removed from' : 'Saved in'} ${edit.receipt.file ?? 'your keychain'}`}
          </p>
        </div>
        {!edit.isStale && <Failure error={action.error} />}
      </div>
    </Form>
  );
}

function Stale<Value>({ name, edit, now }: { name: string; edit: Edit<Value>; now?: string }): ReactNode {
  return (
    <Notice tone="bad" message="This was changed elsewhere since you began. Your edit is not saved.">
      {now && <pre tabIndex={0}>{`Now: ${now}`}</pre>}
      <div className="row">
        <Button aria-label={`Discard my edit of ${name}`} onClick={edit.discard}>
          Discard my edit
        </Button>
        <Button aria-label={`Keep my edit of ${name}`} onClick={edit.keep}>
          Keep my edit
        </Button>
      </div>
    </Notice>
  );
}
