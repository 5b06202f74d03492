// Takes the place of the ACP conversation in the benchmark's bundle. It records what a real one would.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Conversation, ConversationOptions } from '@farero/agents';
import { ROOT_TASK } from '@farero/workflows';
import { SavedTurns } from '../../../packages/agents/src/builtin/shared/saved-turns.ts';
import type { InProcessEndpoint } from './tool-server.ts';

const LAP = 2000;

/** What the lead is to do, and how far it has got. */
export const lead = {
  count: 0,
  members: [] as string[],
  /** Called in the turn that brings the last report. */
  onLastReport: (): void => undefined,
  delegated: 0,
  began: NaN,
  /** The time at the start, and after each `LAP` delegations. */
  laps: [] as number[],
  ended: NaN,
};

export const promptOf = (part: number): string => `Look at part ${part}.`;
export const reportOn = (prompt: string): string => `Done: ${prompt}`;

export async function openConversation(options: ConversationOptions): Promise<Conversation> {
  const session = randomUUID();
  const isLead = options.env?.FARERO_TASK === ROOT_TASK;
  // So that the `simulate` agent can take up the session when the run is resumed.
  if (isLead) await new SavedTurns(options.stateDir).create(session);
  return {
    session,
    resumed: false,
    confirmedModel: options.model.model,
    prompt: async (text) => {
      options.onEntry({ type: 'prompt', text });
      // No agent answers within the tick of its prompt, and the engine's timers must get their turn.
      await setImmediate();
      const message = isLead ? await leadTurn(options, text) : reportOn(text);
      options.onActivity();
      options.onEntry({ type: 'message', text: message });
      return { message, unfinished: false };
    },
    close: () => Promise.resolve(),
  };
}

/** Reads the last report, delegates once, and ends its turn to be woken. */
async function leadTurn({ tools, onEntry }: ConversationOptions, news: string): Promise<string> {
  if (lead.delegated % LAP === 0) lead.laps.push(performance.now());
  if (lead.delegated === 0) lead.began = performance.now();
  else assert.ok(news.includes(reportOn(promptOf(lead.delegated))), news);
  if (lead.delegated === lead.count) {
    lead.ended = performance.now();
    lead.onLastReport();
    return 'Every part is done.';
  }
  lead.delegated += 1;
  const input = {
    role: lead.members[lead.delegated % lead.members.length],
    prompt: promptOf(lead.delegated),
  };
  const { isError, structuredContent, content } = await (tools as InProcessEndpoint).call(
    'delegate_task',
    input,
  );
  if (isError) throw new Error(JSON.stringify(content));
  onEntry({
    type: 'tool',
    title: 'delegate_task',
    kind: 'other',
    status: 'completed',
    input: JSON.stringify(input),
    output: JSON.stringify(structuredContent),
  });
  return 'Waiting for the report.';
}
