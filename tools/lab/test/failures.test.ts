import { expect, test } from 'vitest';
import { isShort, thoroughTest } from '../../testing/thorough.ts';
import { claude } from './agents/claude.ts';
import { codex } from './agents/codex.ts';
import { gemini } from './agents/gemini.ts';
import { opencode } from './agents/opencode.ts';
import { RESPONSES, subscribe } from './agents/responses.ts';
import { setUpBench } from './support/bench.ts';
import { converse } from './support/conversation.ts';

const HOUR_MS = 3_600_000;
const inHours = (hours) => Date.now() + hours * HOUR_MS;

/** Gives a function that has the agent take a turn, in which its vendor answers every request with `send`. */
async function setUpFailing(agent, { prepare, env } = {}) {
  let [send, requests] = [undefined, 0];
  // opencode answers a full context with a request for a summary, which is an aside.
  const aside = agent === opencode ? (request, response) => send(response, request) : agent.wire.aside;
  const bench = await setUpBench([{ ...agent, wire: { ...agent.wire, aside } }], { add: false });
  prepare?.(bench);
  void (async () => {
    for (; ; requests++) (await bench.mocks[agent.name].next('lead')).respond(send);
  })();
  let conversation = await converse(bench, agent, { env });
  return async (response) => {
    [send, requests] = [response, 0];
    const outcome = await conversation.turn();
    if (requests > 0) return outcome;
    // The failure before this one ended the process, or left it unwilling to ask again.
    await conversation.close();
    conversation = await converse(bench, agent, { env });
    return conversation.turn();
  };
}

/** The wait is counted from some moment since `start`, and Codex rounds it up to the minute. */
function expectWait({ retryAfterMs }, resetAt, start) {
  expect(retryAfterMs).toBeGreaterThanOrEqual(resetAt - Date.now());
  expect(retryAfterMs).toBeLessThanOrEqual(resetAt - start + 61_000);
}

async function expectLimit(fail, usageLimit, hours) {
  const [start, resetAt] = [Date.now(), inHours(hours)];
  const { failure } = await fail(usageLimit(resetAt));
  expect(failure.kind).toBe('rate-limit');
  expectWait(failure, resetAt, start);
}

async function expectKinds(fail, responses, kinds) {
  const seen = {};
  for (const name of Object.keys(kinds)) seen[name] = (await fail(responses[name])).failure?.kind;
  expect(seen).toEqual(kinds);
}

const COMMON = {
  noCredit: 'spend-limit',
  refusal: 'refusal',
  cutOff: 'cut-off',
  contextFull: 'context-full',
};

test("Claude's failures have their kinds and waits", async () => {
  const responses = RESPONSES.claude;
  const fail = await setUpFailing(claude);
  const [start, day] = [Date.now(), new Date(inHours(72)).toISOString().slice(0, 10)];
  const { failure } = await fail(responses.spendLimit(day));
  expect(failure.kind).toBe('spend-limit');
  expectWait(failure, Date.parse(day), start);
  await expectKinds(fail, responses, { lowCredit: 'spend-limit', ...COMMON });

  const failSubscriber = await setUpFailing(claude, { prepare: subscribe });
  await expectLimit(failSubscriber, responses.usageLimit, 2);
  await expectLimit(failSubscriber, (resetAt) => responses.usageLimit(resetAt, 'seven_day'), 100);
});

test("Codex's failures have their kinds and waits, in a time zone of its own", async () => {
  const responses = RESPONSES.codex;
  const fail = await setUpFailing(codex, { env: { TZ: 'Asia/Kolkata' } });
  for (const hours of [0.05, 100]) await expectLimit(fail, responses.usageLimit, hours);
  await expectKinds(fail, responses, { noQuota: 'spend-limit', filtered: 'refusal', ...COMMON });
  expect(await fail(responses.servedBy('gpt-5.2'))).toMatchObject({
    failure: { kind: 'model-mismatch' },
    confirmedModel: 'gpt-5.2',
  });
});

test("Gemini's failures have their kinds and waits", async () => {
  const responses = RESPONSES.gemini;
  const fail = await setUpFailing(gemini);
  const accidents = { malformed: 'outage', brokenOff: 'outage', empty: 'outage' };
  await expectKinds(fail, responses, { ...accidents, ...COMMON, spendLimit: 'spend-limit' });
  await expectLimit(fail, responses.usageLimit, 2.051);
});

test("opencode's failures have their kinds and waits", async () => {
  const responses = RESPONSES.opencode;
  const fail = await setUpFailing(opencode);
  await expectKinds(fail, responses, COMMON);
  await expectLimit(fail, responses.usageLimit, 2);
  if (isShort) return;
  await expectLimit(fail, responses.chatGptLimit, 100);
  await expectKinds(fail, responses, { noQuota: 'spend-limit' });
});

thoroughTest.each([claude, codex, gemini, opencode])(
  "in a run, $name's usage limit is on record with its wait",
  async (agent) => {
    const bench = await setUpBench([agent], { add: false });
    if (agent === claude) subscribe(bench);
    await bench.ok(['providers', 'add', agent.name]);
    const run = bench.start({
      lead: { instructions: 'Lead.', models: agent.models.map(({ choice }) => choice) },
    });
    const request = await run.next('lead');
    const [start, resetAt] = [Date.now(), inHours(2)];
    request.respond(RESPONSES[agent.name].usageLimit(resetAt));
    (await run.next('lead')).say('From the fallback.');
    const [{ error }] = (await run.done()).receipt.run.tasks[0].attempts;
    expect(error.kind).toBe('rate-limit');
    expectWait(error, resetAt, start);
  },
);

thoroughTest(
  'in the sandbox, a malformed reply of Gemini is asked for again, and its commands see no preload',
  async () => {
    const bench = await setUpBench([gemini]);
    const run = bench.start({ lead: { instructions: 'Lead.', models: [gemini.models[0].choice] } }, [
      'Count the lines.',
    ]);
    (await run.next('lead')).respond(RESPONSES.gemini.malformed);
    const again = await run.next('lead');
    expect(again.latest).toContain('Count the lines.');
    const ran = await run.use(again, gemini.tools.shell('echo "options=$NODE_OPTIONS."'));
    expect(ran.latest).toContain('options=.');
    ran.say('Two lines.');
    const { report, tasks } = (await run.done()).receipt.run;
    expect([report, tasks[0].attempts[0].error.kind]).toEqual(['Two lines.', 'outage']);
  },
);
