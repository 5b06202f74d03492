// Over ACP, opencode gives the tokens of only a turn's last request. The plugin in reports.ts passes on each step.
import * as z from 'zod';
import type { Metering } from '../../usage/metering.ts';

const count = z.number().nonnegative();
const step = z.object({
  reason: z.string().optional(),
  cost: count.catch(0),
  tokens: z.object({
    input: count,
    output: count,
    reasoning: count,
    cache: z.object({ read: count, write: count }),
  }),
});

export const OPENCODE_METERING: Metering = {
  waitsForTools: true,
  onNotification(method, params) {
    const data = method === '_farero/step' ? step.safeParse(params).data : undefined;
    if (data === undefined) return [];
    const { input, output, reasoning, cache } = data.tokens;
    const tokens = {
      freshInput: input,
      cachedRead: cache.read,
      cachedWrite: cache.write,
      output: output + reasoning,
    };
    return [{ tokens, cost: data.cost, isLast: data.reason === 'stop' }];
  },
};
