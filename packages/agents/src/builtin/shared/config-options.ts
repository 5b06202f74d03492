import {
  RequestError,
  type SessionConfigOption,
  type SetSessionConfigOptionRequest,
} from '@agentclientprotocol/sdk/unstable';
import { own } from '@farero/base';

export interface Setting {
  category: string;
  value: string;
  choices: readonly string[];
  /** Whether a value outside `choices` is accepted. */
  open?: boolean;
}

/** A session's settings, by the id of their config option. */
export interface Settings {
  model: Setting;
  [id: string]: Setting;
}

export function modelSetting(models: readonly string[]): Setting {
  return { category: 'model', value: models[0] ?? '', choices: models };
}

export function toConfigOptions(settings: Settings): SessionConfigOption[] {
  return Object.entries(settings).map(([id, { category, value, choices }]) => ({
    type: 'select',
    id,
    name: id,
    category,
    currentValue: value,
    options: [...new Set([...choices, value])].map((choice) => ({ value: choice, name: choice })),
  }));
}

export function applyOption(settings: Settings, { configId, value }: SetSessionConfigOptionRequest): void {
  const setting = own(settings, configId);
  if (setting === undefined) throw RequestError.invalidParams(undefined, `there is no option ${configId}`);
  if (typeof value !== 'string' || !(setting.open === true || setting.choices.includes(value))) {
    throw RequestError.invalidParams(undefined, `${configId} is one of ${setting.choices.join(', ')}`);
  }
  setting.value = value;
}
