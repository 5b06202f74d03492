import { openDatabase, readEvents } from '@farero/store';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FakeAgents } from '../support/fake-agents.ts';
import { models, RUN, startRun } from '../support/test-run.ts';

const TEAM = {
  lead: { instructions: 'Lead.', models: models('m1') },
  reviewer: { instructions: 'Review.', readOnly: true, concurrent: true, models: models('m2') },
};

/** Reads the types of the run's events through a connection of its own, which sees only what is committed. */
function storedTypes({ home }) {
  const database = openDatabase(home);
  onTestFinished(() => database.close());
  return () => readEvents(database, RUN).map(({ type }) => type);
}

async function startWithMember(options) {
  const run = await startRun({ roles: TEAM, ...options });
  const lead = await run.agents.turnOf('lead');
  await lead.call('delegate_task', { role: 'reviewer', prompt: 'Look.' });
  return { run, lead, member: await run.agents.turnOf('reviewer') };
}

/** Each agent's usage becomes an input when the clock moves, so both come in one moment. */
function spend({ run, lead, member }) {
  for (const { options } of [lead, member]) options.onUsage({ inputTokens: 10, outputTokens: 1 });
  run.clock.advance(100);
}

test('what one moment decides is one commit, and is not announced before it is stored', async () => {
  const team = await startWithMember();
  const { run } = team;
  const [stored, before] = [storedTypes(run.engine), run.events.length];
  const write = vi.spyOn(run.engine.database, 'write');
  spend(team);
  expect([stored().length, run.events.length]).toEqual([before, before]);

  await run.event('usage.recorded');
  expect(stored().slice(before)).toEqual(['usage.recorded', 'usage.recorded']);
  expect(write).toHaveBeenCalledTimes(1);
});

test('a decision with effects stores the earlier ones of its moment before it acts', async () => {
  const team = await startWithMember({ limits: { maxTokens: 20 } });
  const stored = storedTypes(team.run.engine);
  let whenStopped;
  team.member.options.signal.addEventListener('abort', () => (whenStopped = stored()));
  spend(team);
  expect(whenStopped.filter((type) => /^(usage|run.paused)/.test(type))).toEqual([
    'usage.recorded',
    'usage.recorded',
    'run.paused',
  ]);
});

test('a session is stored before its agent gets a prompt', async () => {
  const agents = new FakeAgents();
  let lastAtPrompt;
  const run = await startRun({
    async openConversation(options) {
      const conversation = await agents.openConversation(options);
      const prompt = (text) => {
        lastAtPrompt = stored().at(-1);
        return conversation.prompt(text);
      };
      return { ...conversation, prompt };
    },
  });
  const stored = storedTypes(run.engine);
  await agents.turnOf('lead');
  expect(lastAtPrompt).toBe('attempt.connected');
});

test('the usage of agents that a pause stops is stored before the owner lets go', async () => {
  const { run, member } = await startWithMember({ limits: { timeoutMs: 50 } });
  member.options.onUsage({ inputTokens: 10, outputTokens: 1 });
  run.clock.advance(50);
  expect(await run.stopped).toMatchObject({ status: 'paused', usage: { inputTokens: 10 } });
});
