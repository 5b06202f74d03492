// Takes the samples of `real-agents`, where there is only loopback, and writes them to FARERO_BENCH_SAMPLES.
import { cpSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { KNOWN_AGENTS } from '../../../packages/agents/src/index.ts';
import { Secrets } from '../../../packages/agents/src/keys/secrets.ts';
import { labFolder, labNode } from '../../lab/folders.ts';
import { claude } from '../../lab/test/agents/claude.ts';
import { codex } from '../../lab/test/agents/codex.ts';
import { setUpBench } from '../../lab/test/support/bench.ts';
import { openBareSession, type BareStart } from '../agents/bare-session.mjs';
import { commandOf } from '../agents/team.ts';
import { sampleInTurns } from '../harness/sample.ts';

type Agent = typeof claude | typeof codex;
type Bench = Awaited<ReturnType<typeof setUpBench>>;

const ROUNDS = 11;
const REPORT = 'My part is done.';

test.each([claude, codex])('$name', async (agent) => {
  const bench = await setUpBench([agent], { add: false });
  addProviders(bench, agent);
  const sides = {
    ours: () => timeDelegation(bench, agent),
    plain: () => timeBareStart(bench, agent, plainStart(bench, agent)),
    sameSettings: async () => timeBareStart(bench, agent, await withProfile(bench, agent)),
  };
  // The first round reads the programs from disk, and farero asks the agent for its models.
  await sampleInTurns(1, sides);
  const samples = await sampleInTurns(ROUNDS, sides);
  writeFileSync(path.join(process.env.FARERO_BENCH_SAMPLES, `${agent.name}.json`), JSON.stringify(samples));
});

function addProviders(bench: Bench, { name }: Agent): void {
  const file = path.join(bench.home, 'settings.json');
  const scripted = { command: commandOf('delegating-agent.mjs'), models: [{ id: 'script', maker: 'acme' }] };
  bench.write(file, { providers: { [name]: JSON.parse(bench.read(file)).providers[name], scripted } });
}

async function timeDelegation(bench: Bench, agent: Agent): Promise<{ ms: number }> {
  const requestedAt = answerFirstRequest(bench, agent);
  const run = bench.start({
    lead: { instructions: 'Lead.', models: [{ model: 'script' }] },
    member: { instructions: 'Do your part.', readOnly: true, models: [{ model: modelOf(agent) }] },
  });
  const { receipt } = await run.done();
  expect(receipt.run?.tasks, JSON.stringify(receipt)).toMatchObject([
    { status: 'completed' },
    { status: 'completed' },
  ]);
  expect(receipt.run.plan.roles).toMatchObject([{ enforcement: 'os' }, { enforcement: 'os' }]);
  return { ms: (await requestedAt) - Number(receipt.run.report) };
}

async function timeBareStart(bench: Bench, agent: Agent, start: BareStart): Promise<{ ms: number }> {
  const requestedAt = answerFirstRequest(bench, agent);
  const spawnedAt = Date.now();
  const session = await openBareSession(start);
  expect(await session.prompt('Do your part.')).toContain(REPORT);
  await session.stop();
  await expect.poll(bench.processes, { timeout: 60_000 }).toEqual([]);
  return { ms: (await requestedAt) - spawnedAt };
}

/** Resolves with the time at which the mock has read the next request of a main conversation. */
function answerFirstRequest(bench: Bench, agent: Agent): Promise<number> {
  return new Promise((resolve, reject) => {
    bench.mocks[agent.name].answerWith((request) => {
      if (request.model === agent.models[0].sent.model) resolve(Date.now());
      else reject(new Error(`${agent.name} asked for the model ${request.model}.`));
      request.say(REPORT);
    });
  });
}

/** The agent's own defaults in a new HOME, as a member has. Only the model is chosen, and telemetry is off. */
function plainStart(bench: Bench, agent: Agent): BareStart {
  const machine = {
    ...bench,
    env: { PATH: bench.env.PATH, HOME: mkdtempSync(path.join(bench.root, 'user-')) },
  };
  const { shell, quiet } = agent.pointAt(bench.mocks[agent.name].url, machine);
  const env = { ...machine.env, ...shell, ...quiet, ...chooseModel(agent) };
  const { node, command } = KNOWN_AGENTS[agent.name];
  // The Node that farero chooses for it.
  const runtime =
    Number.parseInt(process.versions.node) >= node ? process.execPath : path.join(labNode, 'bin/node');
  return { command: [runtime, path.join(labFolder, 'node_modules/.bin', command[0])], cwd: bench.work, env };
}

/** The same with the settings of farero's profile, and still with no sandbox, key relay or tool server. */
async function withProfile(bench: Bench, agent: Agent): Promise<BareStart> {
  const { command, cwd, env } = plainStart(bench, agent);
  const [stateDir, scratchDir] = ['state-', 'scratch-'].map((name) =>
    mkdtempSync(path.join(bench.root, name)),
  );
  const profile = await KNOWN_AGENTS[agent.name].loadProfile();
  const launch = { command, cwd, filesAt: cwd, stateDir, scratchDir, env, sandboxed: false };
  const setup = await profile({ ...launch, secrets: new Secrets(), onExit: () => undefined });
  // farero gives these two only in a sandbox. The cache is copied, since a bare agent could add to it.
  const caches = path.join(bench.home, 'compile-cache');
  const confined = {
    INITIAL_AGENT_MODE: 'agent-full-access',
    NODE_COMPILE_CACHE: path.join(scratchDir, 'cache'),
  };
  cpSync(path.join(caches, readdirSync(caches)[0]), confined.NODE_COMPILE_CACHE, { recursive: true });
  return {
    command,
    cwd: setup.sessionCwd ?? cwd,
    env: { ...env, ...setup.env, ...confined },
    sessionMeta: setup.sessionMeta,
  };
}

/** By a variable, so that a bare start needs no request for it. */
function chooseModel(agent: Agent): Record<string, string> {
  const model = modelOf(agent);
  return agent === claude ? { ANTHROPIC_MODEL: model } : { CODEX_CONFIG: JSON.stringify({ model }) };
}

function modelOf({ models }: Agent): string {
  return models[0].choice.model;
}
