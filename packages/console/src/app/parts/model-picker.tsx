import { formatModelChoice, matchChoice, type ModelOnOffer } from '@farero/sdk';
import { ArrowDown, ArrowUp, Plus, X } from 'lucide-react';
import { useLayoutEffect, useMemo, useRef, type ReactNode } from 'react';
import { SLOW, useRead } from '../api.ts';
import { Button } from './button.tsx';
import { Select } from './controls.tsx';
import { Failure } from './states.tsx';

interface Props {
  /** Part of each control's accessible name, so that a page can have several pickers. */
  label: string;
  /** Choices such as `claude/opus:high`, the first choice first. */
  value: string[];
  onChange: (value: string[]) => void;
  emptyText: string;
}

const nameOf = ({ provider, id }: ModelOnOffer): string => `${provider}/${id}`;

/** An ordered list of models, each picked from those on offer. */
export function ModelPicker({ label, value, onChange, emptyText }: Props): ReactNode {
  const { data: models, error } = useRead('models', {}, { ...SLOW, refetchOnWindowFocus: true });
  const matches = useMemo(() => value.map((text) => matchChoice(text, models ?? [])), [value, models]);
  const next = models?.find((model) => !matches.some(({ offered }) => offered === model)) ?? models?.[0];

  // Rows are keyed by their place, so the focus has to be sent after a choice that moves.
  const root = useRef<HTMLDivElement>(null);
  const toFocus = useRef<string>(undefined);
  useLayoutEffect(() => {
    if (toFocus.current) root.current?.querySelector<HTMLElement>(toFocus.current)?.focus();
    toFocus.current = undefined;
  }, [value]);
  const change = (list: string[], selector: string): void => {
    toFocus.current = selector;
    onChange(list);
  };

  return (
    <div ref={root} className="model-picker" role="group" aria-label={label}>
      {value.length === 0 && <p className="muted">{emptyText}</p>}
      <ol>
        {matches.map((match, index) => {
          const place = `${label}, choice ${index + 1}`;
          const mover = (way: 'up' | 'down', to: number, icon: ReactNode): ReactNode => (
            <Button
              className={way}
              aria-label={`Move ${way}: ${place}`}
              disabled={value[to] === undefined}
              onClick={() =>
                change(
                  value.toSpliced(index, 1).toSpliced(to, 0, value[index] ?? ''),
                  `li:nth-child(${to + 1}) .${way}`,
                )
              }
            >
              {icon}
            </Button>
          );
          return (
            <li key={index} className="row">
              <Choice
                place={place}
                match={match}
                models={models ?? []}
                onChange={(text) => onChange(value.with(index, text))}
              />
              <span className="row">
                {mover('up', index - 1, <ArrowUp />)}
                {mover('down', index + 1, <ArrowDown />)}
                <Button
                  aria-label={`Remove: ${place}`}
                  onClick={() => change(value.toSpliced(index, 1), '.add')}
                >
                  <X />
                </Button>
              </span>
              {models && match.obstacle && (
                <small className="obstacle">Not on offer: {match.obstacle}.</small>
              )}
            </li>
          );
        })}
      </ol>
      <div className="row">
        <Button
          className="add"
          aria-label={`Add a model: ${label}`}
          disabled={next === undefined}
          onClick={() => next && change([...value, nameOf(next)], 'li:last-child select')}
        >
          <Plus /> Add a model
        </Button>
        {models?.length === 0 && (
          <small>
            No model is on offer. To see why: <code>farero doctor</code>
          </small>
        )}
      </div>
      <Failure error={error} />
    </div>
  );
}

interface ChoiceProps {
  place: string;
  match: ReturnType<typeof matchChoice>;
  models: ModelOnOffer[];
  onChange: (text: string) => void;
}

function Choice({ place, match: { choice, offered }, models, onChange }: ChoiceProps): ReactNode {
  const { model, effort = '', fast = false } = choice;
  const names = Object.fromEntries(models.map((other) => [nameOf(other), nameOf(other)]));
  const isShortName = offered !== undefined && nameOf(offered) !== model;
  const efforts = offered?.efforts ?? [];
  const pick = (name: string): void => {
    const picked = models.find((other) => nameOf(other) === name);
    const kept = picked?.efforts.includes(effort) ? effort : undefined;
    onChange(formatModelChoice({ model: name, effort: kept, fast: fast && picked?.fast }));
  };
  return (
    <>
      <Select<string>
        label={`Model: ${place}`}
        options={isShortName ? { [model]: `${model} (${nameOf(offered)})`, ...names } : names}
        value={model}
        onChange={pick}
      />
      {(efforts.length > 0 || effort !== '') && (
        <Select<string>
          label={`Effort: ${place}`}
          options={{ '': 'No effort set', ...Object.fromEntries(efforts.map((name) => [name, name])) }}
          value={effort}
          onChange={(name) => onChange(formatModelChoice({ ...choice, effort: name }))}
        />
      )}
      {(offered?.fast === true || fast) && (
        <label className="row">
          <input
            type="checkbox"
            aria-label={`Fast: ${place}`}
            checked={fast}
            onChange={({ target }) => onChange(formatModelChoice({ ...choice, fast: target.checked }))}
          />
          Fast
        </label>
      )}
    </>
  );
}
