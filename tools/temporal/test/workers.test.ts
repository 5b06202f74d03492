import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam, manifest, PANEL } from '../../../packages/cli/test/scenarios/support/team.ts';
import { filesHolding } from '../../../packages/cli/test/support/commands.ts';
import { startConsole } from '../../../packages/cli/test/support/console.ts';
import { createUpstream } from '../../../packages/cli/test/support/sources.ts';
import { connect, createCluster, freePort, publish } from './cluster.ts';

const RUNS = Number(process.env.FARERO_TEST_RUNS ?? 4);

test('a review goes to the worker that has its provider, read-only holds there, and any machine can follow it', async () => {
  const cluster = await createCluster();
  const commit = await (
    await createUpstream(cluster, 'acme/team')
  ).commit({ 'plugin.json': manifest(PANEL) });
  await cluster.ok(['plugins', 'install', `github:acme/team@${commit}`, '--yes']);
  const bare = await cluster.addWorker({ settings: { providers: {} } });
  const run = cluster.drive(['workflows', 'start', 'team/go', '--engine', 'temporal', '--label', 'pr=7']);
  await bare.says(/left to other workers: The run needs provider stage/);
  writeFileSync(path.join(bare.home, 'settings.json'), '{');
  await bare.says(/left to other workers: .*settings\.json/);
  const { provider } = cluster.stage;
  const keyed = { ...provider, env: { ...provider.env, API_KEY: 'sk-MARKED-on-the-worker' } };
  const worker = await cluster.addWorker({ settings: { providers: { stage: keyed } } });

  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  expect((await reviewer.sh('pwd')).stdout).toContain(worker.home);
  expect((await reviewer.sh('git diff "$FARERO_BASE" -- app.js')).stdout).toContain('+two');
  expect((await reviewer.sh('echo x >> app.js && touch new')).ok).toBe(true);
  await reviewer.sh('git tag planted');
  expect(lead.cwd).toBe(reviewer.cwd);
  expect(await lead.sh('git status --porcelain && git tag --list')).toMatchObject({ ok: true, stdout: '' });

  const other = cluster.addMachine();
  const [{ id, ...listed }] = (await other.ok(['runs', 'list', '--engine', 'temporal'])).runs;
  expect(listed).toMatchObject({ status: 'running', labels: { pr: '7' }, taskCount: 2 });
  const following = other.run(['--json', 'runs', 'events', id, '--follow']);
  const { url } = await startConsole(other);
  const ask = async (name, input) =>
    (await (await fetch(`${url}api/${name}`, { method: 'POST', body: JSON.stringify(input) })).json()).result;
  await reviewer.end('A defect.');
  await lead.call('list_delegations', { wait: true });
  await lead.call('ask_user', { question: 'Report it?' });
  await lead.end('Waiting.');
  expect((await run.done()).exitCode).toBe(6);
  expect((await following).stdout).toContain('"run.waiting"');

  expect((await ask('run', { run: id })).questions).toMatchObject([{ text: 'Report it?' }]);
  await ask('answer', { run: id, question: 'q1', text: 'Yes.' });
  await (await cluster.working('lead')).end('One defect.');
  expect((await other.ok(['runs', 'wait', id])).run.report).toBe('One defect.');
  expect((await other.json(['runs', 'continue', id, 'More.'])).receipt.error.code).toBe('local-only');
  expect(await cluster.remote('branch', '--list', 'farero/*')).toBe('');

  await worker.says(/has left, completed/);
  const history = await cluster.temporal(`workflow show --output json --workflow-id farero-${id}`);
  const payloads = [...history.matchAll(/"data": "(.*)"/g)].map(([, data]) => atob(data)).join();
  expect(payloads).toContain('A defect.');
  expect([payloads.includes('MARKED'), filesHolding(other.home, 'MARKED')]).toEqual([false, []]);
});

test(
  `${RUNS} runs that are started at once all complete, on both workers`,
  { timeout: 30_000 * RUNS + 60_000 },
  async () => {
    const cluster = await createCluster();
    const ids = [];
    for (let begun = 0; begun < RUNS; begun += 4) {
      const starts = Array.from({ length: Math.min(4, RUNS - begun) }, () =>
        cluster.start(['--simulate', '--detach']).done(),
      );
      for (const { receipt, stderr } of await Promise.all(starts)) {
        expect(stderr).toContain('No worker is connected');
        ids.push(receipt.run.id);
      }
    }

    const began = performance.now();
    const flags = ['--max-runs', String(Math.min(4, RUNS / 4))];
    const workers = await Promise.all([cluster.addWorker({ flags }), cluster.addWorker({ flags })]);
    await Promise.all(
      ids.map((id) => Promise.race(workers.map(({ hasSaid }) => hasSaid(`${id} has left, completed`)))),
    );
    const seconds = (performance.now() - began) / 1000;

    const { runs } = await cluster.ok(['runs', 'list', '--limit', '1000']);
    expect(runs.map(({ status, taskCount }) => [status, taskCount])).toEqual(ids.map(() => ['completed', 3]));
    const shares = workers.map(
      ({ home }) => ids.filter((id) => existsSync(path.join(home, 'runs', id))).length,
    );
    expect([Math.min(...shares) > 0, shares[0] + shares[1]]).toEqual([true, RUNS]);
    console.log(`${RUNS} runs took ${seconds.toFixed(0)} s, shared ${shares.join(' and ')}.`);
  },
);

test('a worker has the packages that come with farero', async () => {
  const cluster = await createCluster();
  await cluster.addWorker();
  const { run } = await cluster.ok(['review', '--simulate', '--engine', 'temporal']);
  expect(run).toMatchObject({ status: 'completed', plan: { packages: [{ source: 'bundled' }] } });
});

test('a worker gets an added package, and the rules and skills of a base that has moved on', async () => {
  const cluster = await createCluster();
  const skill = (name) => `---\nname: ${name}\ndescription: A skill.\n---\nSteps to ${name}.`;
  const kit = { 'plugin.json': manifest(PANEL, { name: 'kit' }), 'skills/count/SKILL.md': skill('count') };
  const commit = await (await createUpstream(cluster, 'acme/kit')).commit(kit);
  await cluster.ok(['plugins', 'install', `github:acme/kit@${commit}`, '--yes']);
  await cluster.git('switch', 'main');
  cluster.write('AGENTS.md', 'Use tabs.');
  cluster.write('.agents/skills/release/SKILL.md', skill('release'));
  await cluster.git('add', '.');
  await cluster.git('commit', '-m', 'Add rules');
  await cluster.git('push', 'origin', 'main');
  await cluster.git('switch', 'change');
  await cluster.addWorker();

  const lead = await cluster.start(['--plugin', 'kit', '--project-ref', 'main']).working('lead');
  expect(lead.prompt).toContain('Use tabs.');
  for (const [plugin, name] of Object.entries({ kit: 'count', '.repository': 'release' }))
    expect((await lead.call('plugin_guide', { plugin, skill: name })).instructions).toBe(skill(name));
  expect((await lead.sh(`${lead.prompt.match(/`(git show \w+:)PATH`/)[1]}AGENTS.md`)).stdout).toBe(
    'Use tabs.',
  );
});

test('what workers could not get is refused with the fix, and an unreachable server exits 5', async () => {
  const team = await createTeam();
  const refusal = async (source = 'team') => {
    const { exitCode, receipt } = await team.json([
      'workflows',
      'start',
      'team/go',
      '--from',
      source,
      '--engine',
      'temporal',
    ]);
    return [exitCode, receipt.error.code];
  };
  const file = team.write('team/plugin.json', readFileSync(path.join(team.source, 'plugin.json'), 'utf8'));
  expect(await refusal()).toEqual([4, 'uncommitted-changes']);
  await team.git('add', file);
  await team.git('commit', '-m', 'Add the package');
  expect(await refusal()).toEqual([4, 'not-pushed']);
  await publish(team);
  expect(await refusal(team.source)).toEqual([4, 'source-not-shared']);
  expect(await refusal()).toEqual([4, 'temporal-not-set-up']);
  connect(team, await freePort());
  const others = ['runs list --engine temporal', 'worker'].map(
    async (words) => (await team.json(words.split(' '))).exitCode,
  );
  expect(await Promise.all([refusal(), ...others])).toEqual([[5, 'temporal-unavailable'], 5, 5]);
  await team.git('remote', 'set-url', 'origin', path.join(team.root, 'remote.git'));
  expect(await refusal()).toEqual([4, 'remote-not-shared']);
  expect((await team.ok(['runs', 'list'])).runs).toEqual([]);
});
