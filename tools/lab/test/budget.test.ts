import path from 'node:path';
import { expect, test } from 'vitest';
import { manifest } from '../../../packages/cli/test/scenarios/support/team.ts';
import { isShort } from '../../testing/thorough.ts';
import { VENDORS } from './agents/vendors.ts';
import { setUpBench } from './support/bench.ts';
import { startVendorProxy } from './support/login-proxy.ts';
import { sendJson, startMockModel } from './support/mock-model.ts';

/** Each answer of a mock has 100 input tokens and 10 output tokens. These many of the input are cached. */
const CACHED = { claude: 0, codex: 30, gemini: 40, opencode: 40 };

/** opencode reports a cost by the catalog in its release, which differs from the table for this model. */
const REPORTED_RATES = {
  'opencode/deepseek/deepseek-flash': { input: 0.15, output: 0.6, cachedRead: 0.003 },
};

/** An agent that talks to its vendor's own hosts, which a proxy plays, with a key or with a stored login. */
async function setUp(name, access, answerCommand?) {
  const { agent, key, login } = VENDORS[name];
  const bench = await setUpBench([{ ...agent, pointAt: () => ({ shell: {}, quiet: {} }) }], { add: false });
  if (access === 'login' && login.wire) bench.mocks[name] = await startMockModel(login.wire);
  const mock = bench.mocks[name];
  const handle = (request, response) =>
    request.url.endsWith('/outside') ? answerCommand(response) : mock.handle(request, response);
  const proxy = await startVendorProxy(bench, {
    [key.host]: handle,
    [login.host]: handle,
    [login.issuer]: (_, response) => sendJson(response, 200, login.issue(1)),
  });
  Object.assign(bench.env, proxy.env);
  if (access === 'key') bench.env[key.variable] = 'dummy-key';
  else login.store(bench);
  await bench.ok(['providers', 'add', name]);
  const model = (access === 'login' && login.model) || key.model;
  const roles = { lead: { instructions: 'Lead.', readOnly: true, models: [{ model }] } };
  return { bench, mock, roles, shell: agent.tools.shell, model: `${name}/${model}` };
}

const CASES = [
  ['claude', 'login', 'cost', true],
  ['codex', 'login', 'cost', true],
  ['gemini', 'key', 'cost', true],
  ['opencode', 'key', 'tokens', true],
  ['claude', 'key', 'cost'],
  ['claude', 'key', 'tokens'],
  ['claude', 'login', 'tokens'],
  ['codex', 'key', 'cost'],
  ['codex', 'key', 'tokens'],
  ['codex', 'login', 'tokens'],
  ['gemini', 'key', 'tokens'],
  ['gemini', 'login', 'cost'],
  ['opencode', 'key', 'cost'],
  ['opencode', 'login', 'cost'],
].filter(([, , , isInShortRun]) => isInShortRun || !isShort);

test.each(CASES)(
  '%s with a %s, set on 50 requests, is stopped by the 7th under a limit of %s worth 5, and goes on after a resume',
  async (name, access, limit) => {
    const { bench, mock, roles, shell, model } = await setUp(name, access);
    const { prices, unmetered } = await planOf(bench, roles);
    expect([prices[model].source, unmetered]).toEqual(['table', undefined]);
    const { input, output, cachedRead } = REPORTED_RATES[model] ?? prices[model];
    const cached = name === 'opencode' && access === 'login' ? 0 : CACHED[name];
    const requestCost = ((100 - cached) * input + cached * cachedRead + 10 * output) / 1e6;
    const worth = (requests) =>
      limit === 'cost'
        ? ['--max-cost', (requests * requestCost - 1e-9).toFixed(9)]
        : ['--max-tokens', String(requests * 110)];
    const workUntil = (last) =>
      mock.answerWith((request) =>
        mock.seen.length < last ? request.use(shell(`echo ${mock.seen.length}`)) : request.say('The report.'),
      );

    workUntil(50);
    const { run: paused } = (await bench.start(roles, worth(5)).done()).receipt;
    const made = mock.seen.length;
    expect(paused).toMatchObject({
      status: 'paused',
      reason: { limit: limit === 'cost' ? 'maxCost' : 'maxTokens' },
    });
    expect(made).toBeGreaterThanOrEqual(5);
    expect(made).toBeLessThanOrEqual(7);
    // The request that was under way at the stop may not have been counted.
    const counted = paused.usage.inputTokens / 100;
    expect([made - 1, made]).toContain(counted);

    // The last of three more requests passes the new limit, and its report is kept.
    workUntil(made + 3);
    const { run } = (await bench.drive(['runs', 'resume', 'last', ...worth(counted + 2.5)]).done()).receipt;
    expect(run).toMatchObject({
      status: 'completed',
      report: 'The report.',
      usage: { inputTokens: paused.usage.inputTokens + 300, outputTokens: paused.usage.outputTokens + 30 },
    });
    expect((run.usage.cost - paused.usage.cost) / requestCost).toBeCloseTo(3, 1);
  },
);

/** A command that calls the model with the agent's own stand-in, as a repository's tests might. */
const CALLS = {
  claude: `url="$ANTHROPIC_BASE_URL/v1/outside"; header="x-api-key: $ANTHROPIC_API_KEY"`,
  codex: `url=$(grep -o 'http://127[^"]*/v1' "$CODEX_HOME/config.toml")/outside; header="authorization: Bearer $(cat /proc/*/environ | grep -ao 'farero-stand-in-[0-9a-f]*' | head -1)"`,
};

test.each(Object.keys(CALLS))(
  'what a command of %s spends through the relay counts towards the limit',
  async (name) => {
    let calls = 0;
    const { bench, mock, roles, shell } = await setUp(name, 'key', (response) => {
      calls++;
      sendJson(response, 200, { usage: { input_tokens: 1000, output_tokens: 0 } });
    });
    const command = `${CALLS[name]}; for n in $(seq 200); do curl -sf -d {} -H "$header" "$url" || exit; sleep 0.1; done`;
    mock.answerWith((request) => (mock.seen.length < 2 ? request.use(shell(command)) : request.say('Done.')));
    const { run } = (await bench.start(roles, ['--max-tokens', '5000']).done()).receipt;
    expect(run).toMatchObject({ status: 'paused', reason: { limit: 'maxTokens' } });
    expect([run.usage.inputTokens >= 5000, calls < 50]).toEqual([true, true]);
  },
);

async function planOf(bench, roles) {
  const source = path.dirname(bench.write('../team/plugin.json', manifest(roles)));
  return (await bench.ok(['workflows', 'plan', 'team/go', '--from', source])).plan;
}
