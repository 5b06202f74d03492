import { knownAgentOf } from '@farero/agents';
import { own } from '@farero/base';
import { DEFAULT_LIMITS, type Limits, type Plan } from '@farero/workflows';
import type { Kit } from '../driving/kit.ts';

/** Warns about the roles whose spending a cost limit that somebody chose may not see. */
export function warnOfUnseenCost(
  { roles, prices }: Plan,
  { providers }: Kit,
  { maxCost }: Partial<Limits>,
  warn: ((text: string) => void) | undefined,
): void {
  if (maxCost === undefined || maxCost === DEFAULT_LIMITS.maxCost) return;
  const unseen = roles.flatMap(({ selector, models }) => {
    const names = models.flatMap(({ provider: name, model }) => {
      // The built-in agents are not among the providers, and cost nothing.
      const provider = providers.get(name);
      const isSeen = !provider || knownAgentOf(provider)?.reportsCost || own(prices, `${name}/${model}`);
      return isSeen ? [] : `${name}/${model}`;
    });
    return names.length === 0 ? [] : `${selector} (${[...new Set(names)].join(', ')})`;
  });
  if (unseen.length === 0) return;
  warn?.(
    `The cost limit of $${maxCost} may not see the spending of ${unseen.join(', ')}: ` +
      'those agents are not known to report a cost. Add "prices" to your settings, or set --max-tokens.',
  );
}
