import type { Connection } from '../acp/connection.ts';
import { configState, type Choice, type ConfigOption, type ConfigState } from '../acp/schemas.ts';
import { modelIdsOf } from './model-ids.ts';

const CATEGORIES = { model: 'model', effort: 'thought_level', fast: 'speed', mode: 'mode' };
/** For an agent that gives its options no category. */
const USUAL_IDS = {
  model: ['model'],
  effort: ['effort', 'reasoning_effort'],
  fast: ['fast', 'fast-mode'],
  mode: ['mode'],
};
export type Setting = keyof typeof CATEGORIES;
export type SettingValue = string | boolean;

/** What a session offers and is set to, as the agent last told it. */
export class SessionConfig {
  readonly #connection: Connection;
  readonly #sessionId: string;
  /** The lists of an agent that predates config options. */
  readonly #legacy: Partial<Record<Setting, Choice[]>>;
  readonly #legacyMode: string | null | undefined;
  #options: ConfigOption[];
  /** Settings that were changed, and that the agent has not reported since. */
  readonly #unconfirmed = new Set<Setting>();

  constructor(connection: Connection, session: ConfigState & { sessionId: string }) {
    this.#connection = connection;
    this.#sessionId = session.sessionId;
    this.#legacy = {
      model: session.models?.availableModels.map(({ modelId, name }) => ({ value: modelId, name })),
      mode: session.modes?.availableModes.map(({ id }) => ({ value: id })),
    };
    this.#legacyMode = session.modes?.currentModeId;
    this.#options = session.configOptions ?? [];
  }

  /** The values that a setting takes. Effort and fast depend on the current model. */
  choices(setting: Setting): SettingValue[] {
    if (setting === 'model') return [...this.#modelIds().values()];
    if (typeof this.#option(setting)?.currentValue === 'boolean') return [true, false];
    return this.#entries(setting).map(({ value }) => value);
  }

  /** The id under which `choices` lists a model that may be given by the agent's own value. */
  idOfModel(value: string): string {
    return this.#modelIds().get(value) ?? value;
  }

  /** An agent may offer fast as a toggle or as a list. */
  fastChoice(fast: boolean): SettingValue | undefined {
    const spellings = fast ? [true, 'true', 'on', 'fast'] : [false, 'false', 'off', 'standard', 'normal'];
    return this.choices('fast').find((choice) => spellings.includes(choice));
  }

  /** Undefined when the agent does not say. */
  current(setting: Setting): SettingValue | undefined {
    if (this.#unconfirmed.has(setting)) return undefined;
    const value = this.#option(setting)?.currentValue ?? (setting === 'mode' ? this.#legacyMode : undefined);
    if (setting === 'model' && typeof value === 'string') return this.idOfModel(value);
    return typeof value === 'string' || typeof value === 'boolean' ? value : undefined;
  }

  async set(setting: Setting, choice: SettingValue): Promise<void> {
    const named = setting === 'model' ? [...this.#modelIds()].find(([, id]) => id === choice) : undefined;
    this.#unconfirmed.add(setting);
    this.observe(await this.#send(setting, named?.[0] ?? choice));
  }

  observe({ configOptions }: ConfigState): void {
    if (!configOptions?.length) return;
    this.#options = configOptions;
    this.#unconfirmed.clear();
  }

  #send(setting: Setting, value: SettingValue): Promise<ConfigState> {
    const [connection, sessionId] = [this.#connection, this.#sessionId];
    const configId = this.#option(setting)?.id;
    if (configId !== undefined) {
      const typed = typeof value === 'boolean' ? { type: 'boolean' as const, value } : { value };
      return connection.request('session/set_config_option', { sessionId, configId, ...typed }, configState);
    }
    return setting === 'mode'
      ? connection.request('session/set_mode', { sessionId, modeId: String(value) }, configState)
      : connection.request('session/set_model', { sessionId, modelId: String(value) }, configState);
  }

  #entries(setting: Setting): Choice[] {
    const option = this.#option(setting);
    if (option === undefined) return this.#legacy[setting] ?? [];
    return (option.options ?? []).flatMap((entry) => ('value' in entry ? [entry] : entry.options));
  }

  #modelIds(): Map<string, string> {
    return modelIdsOf(this.#entries('model'));
  }

  #option(setting: Setting): ConfigOption | undefined {
    // An agent may put a second option, such as its provider, in the same category.
    const inCategory = this.#options.filter(({ category }) => category === CATEGORIES[setting]);
    const candidates = inCategory.length > 0 ? inCategory : this.#options;
    return candidates.find(({ id }) => USUAL_IDS[setting].includes(id)) ?? inCategory[0];
  }
}
