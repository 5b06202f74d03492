import type { Connection } from '../acp/connection.ts';
import { configState, type ConfigOption, type ConfigState } from '../acp/schemas.ts';

const CATEGORIES = { model: 'model', effort: 'thought_level', fast: 'speed' };
/** For an agent that gives its options no category. */
const USUAL_IDS = { model: ['model'], effort: ['effort', 'reasoning_effort'], fast: ['fast', 'fast-mode'] };
export type Setting = keyof typeof CATEGORIES;
export type SettingValue = string | boolean;

/** What a session offers and is set to, as the agent last told it. */
export class SessionConfig {
  readonly #connection: Connection;
  readonly #sessionId: string;
  /** The list of an agent that predates config options. */
  readonly #legacyModels: string[] | undefined;
  #options: ConfigOption[];
  /** Settings that were changed, and that the agent has not reported since. */
  readonly #unconfirmed = new Set<Setting>();

  constructor(connection: Connection, session: ConfigState & { sessionId: string }) {
    this.#connection = connection;
    this.#sessionId = session.sessionId;
    this.#legacyModels = session.models?.availableModels.map(({ modelId }) => modelId);
    this.#options = session.configOptions ?? [];
  }

  /** The values that a setting takes. Effort and fast depend on the current model. */
  choices(setting: Setting): SettingValue[] {
    const option = this.#option(setting);
    if (option === undefined) return (setting === 'model' ? this.#legacyModels : undefined) ?? [];
    if (typeof option.currentValue === 'boolean') return [true, false];
    const entries = option.options ?? [];
    return entries.flatMap((entry) => ('value' in entry ? [entry] : entry.options)).map(({ value }) => value);
  }

  /** An agent may offer fast as a toggle or as a list. */
  fastChoice(fast: boolean): SettingValue | undefined {
    const spellings = fast ? [true, 'true', 'on', 'fast'] : [false, 'false', 'off', 'standard', 'normal'];
    return this.choices('fast').find((choice) => spellings.includes(choice));
  }

  /** Undefined when the agent does not say. */
  current(setting: Setting): SettingValue | undefined {
    const value = this.#unconfirmed.has(setting) ? undefined : this.#option(setting)?.currentValue;
    return typeof value === 'string' || typeof value === 'boolean' ? value : undefined;
  }

  async set(setting: Setting, value: SettingValue): Promise<void> {
    const sessionId = this.#sessionId;
    const configId = this.#option(setting)?.id;
    const typed = typeof value === 'boolean' ? { type: 'boolean' as const, value } : { value };
    this.#unconfirmed.add(setting);
    const answer =
      configId === undefined
        ? this.#connection.request('session/set_model', { sessionId, modelId: String(value) }, configState)
        : this.#connection.request(
            'session/set_config_option',
            { sessionId, configId, ...typed },
            configState,
          );
    this.observe(await answer);
  }

  observe({ configOptions }: ConfigState): void {
    if (!configOptions?.length) return;
    this.#options = configOptions;
    this.#unconfirmed.clear();
  }

  #option(setting: Setting): ConfigOption | undefined {
    // An agent may put a second option, such as its provider, in the same category.
    const inCategory = this.#options.filter(({ category }) => category === CATEGORIES[setting]);
    const candidates = inCategory.length > 0 ? inCategory : this.#options;
    return candidates.find(({ id }) => USUAL_IDS[setting].includes(id)) ?? inCategory[0];
  }
}
