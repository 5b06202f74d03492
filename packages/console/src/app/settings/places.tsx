import type { Setting, SettingsKind } from '@farero/sdk';
import type { ReactNode } from 'react';
import { LEVELS } from '../format.ts';
import { CONTROLS } from '../parts/advice.ts';
import { Select } from '../parts/controls.tsx';

export type Files = Record<SettingsKind, string>;

/** A place that holds a value for a setting. */
export interface Holding {
  kind: SettingsKind;
  /** Such as "your settings". */
  place: string;
  file?: string;
  /** The value in words. A key has none. */
  text?: string;
  isHidden?: boolean;
}

export function holdingsOf<Value>(
  setting: Setting<Value>,
  files: Files,
  toText: (value: Value) => string,
): Holding[] {
  return (['project', 'user'] as const).flatMap((kind) => {
    const value = setting[kind];
    if (value === undefined) return [];
    return {
      kind,
      place: LEVELS[kind],
      file: files[kind],
      text: toText(value),
      isHidden: kind !== setting.holder,
    };
  });
}

/** The files in which a new value would take effect. The first is the default: the one that holds the value now. */
export function destinationsOf({ projectDecides }: Setting<unknown>): SettingsKind[] {
  return projectDecides ? ['project'] : ['user', 'project'];
}

const SAVE_IN = { user: 'Save in your settings', project: CONTROLS['--project'] };

interface SaveInProps {
  label: string;
  among: SettingsKind[];
  value: SettingsKind;
  onChange: (value: SettingsKind) => void;
}

export function SaveIn({ label, among, value, onChange }: SaveInProps): ReactNode {
  const options = Object.fromEntries(among.map((kind) => [kind, SAVE_IN[kind]]));
  return <Select label={`Where to save ${label}`} options={options} value={value} onChange={onChange} />;
}
