import { addsContextSize, confirmsModel } from '@farero/roles';
import { AgentError } from '../agent-error.ts';
import type { ConversationOptions } from '../conversation.ts';
import { excerpt } from '../excerpt.ts';
import { findIndependenceProblem } from './check-independence.ts';
import type { SessionConfig, Setting, SettingValue } from './session-config.ts';

/** Selects the model first, because the choices of effort and fast depend on it. */
export async function selectModel(config: SessionConfig, options: ConversationOptions): Promise<void> {
  const { provider, model, effort, fast } = options.model;
  const warn = (text: string): void => options.onEntry({ type: 'warning', text });
  if (config.choices('model').length > 0)
    await choose(config, 'model', findOfferedId(config, model) ?? model, `the model ${model}`);
  else
    warn(
      `Provider ${provider} offers no choice of model. It runs what its command makes it run, which may not be ${model}.`,
    );
  checkModel(config, options);

  if (effort !== undefined) {
    // Only a model listed in the settings gets here, because planning does not know its efforts.
    if (config.choices('effort').length === 0)
      warn(`${provider}/${model} has no effort to set, so it runs without ${effort}.`);
    else await choose(config, 'effort', effort, `${model} with effort ${effort}`);
  } else if (config.choices('effort').includes('default') && config.current('effort') !== 'default') {
    // opencode starts a model on the first of its efforts, which is the lowest.
    await choose(config, 'effort', 'default', `${model} with its default effort`);
  }
  const speed = fast === undefined ? undefined : config.fastChoice(fast);
  if (speed !== undefined) await choose(config, 'fast', speed, `${model} with fast ${fast ? 'on' : 'off'}`);
  else if (fast) throw unknownModel(`The agent does not offer ${model} with fast on.`);
  checkModel(config, options);
}

/** The agent's id for a model: the same one, or else the one with a context size. */
export function findOfferedId(config: SessionConfig, model: string): string | undefined {
  const ids = config.choices('model').map(String);
  const id = config.idOfModel(model);
  return ids.includes(id) ? id : ids.find((offered) => addsContextSize(offered, id));
}

/** Fails if the agent says that it runs another model, or may run that of a role which must be independent. */
export function checkModel(
  config: SessionConfig,
  { model: wanted, independence }: ConversationOptions,
): void {
  const reported = reportedModel(config);
  if (reported !== null && !confirmsModel(config.idOfModel(wanted.model), reported)) {
    const message = `The agent was asked for ${wanted.model}, but reports ${excerpt(reported, 200)}.`;
    throw new AgentError({ kind: 'model-mismatch', message }, reported);
  }
  if (independence === undefined) return;
  const hasChoice = config.choices('model').length > 0;
  const message = findIndependenceProblem({ provider: wanted.provider, reported, hasChoice }, independence);
  if (message !== undefined) throw new AgentError({ kind: 'model-mismatch', message }, reported ?? undefined);
}

export function reportedModel(config: SessionConfig): string | null {
  const current = config.current('model');
  return typeof current === 'string' && current !== '' ? current : null;
}

async function choose(
  config: SessionConfig,
  setting: Setting,
  value: SettingValue,
  what: string,
): Promise<void> {
  const choices = config.choices(setting);
  if (!choices.includes(value)) {
    const offer = choices.length === 0 ? '' : ` It offers: ${excerpt(choices.join(', '), 500)}.`;
    throw unknownModel(`The agent does not offer ${what}.${offer}`);
  }
  try {
    await config.set(setting, value);
  } catch (error) {
    if (!(error instanceof AgentError && error.failure.kind === 'rejected')) throw error;
    throw unknownModel(`The agent refused ${what}. ${error.message}`, error.details);
  }
  // The agent may report a model by an alias, so `checkModel` checks that setting.
  if (setting !== 'model' && (config.current(setting) ?? value) !== value) {
    throw unknownModel(`The agent did not switch to ${what}.`);
  }
}

function unknownModel(message: string, details?: string): AgentError {
  return new AgentError({ kind: 'unknown-model', message, details });
}
