import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { collect, createTeam, manifest, models, PANEL } from '../scenarios/support/team.ts';

const PRELOAD = new URL('../scenarios/support/kill-after-commit.mjs', import.meta.url);
const AUTH_REQUIRED = -32000;
const ROLES = { ...PANEL, reviewer: { ...PANEL.reviewer, models: models('m2', 'm4') } };

/** A team that plays itself, with one fallback. `turns` counts the prompts that each task's agents have had. */
async function createAutomaticTeam() {
  const team = await createTeam({ roles: ROLES });
  const turns = { t1: 0, t2: 0, t3: 0 };

  async function play(agent) {
    // It knows only what this process has been told.
    for (let told = ''; ;) {
      told += `${await agent.turn()}\n`;
      turns[agent.task] += 1;
      if (agent.role === 'lead') await lead(agent, told);
      else if (agent.model === 'm2') await agent.fail(AUTH_REQUIRED);
      else {
        const usage = { inputTokens: 100, outputTokens: 10, totalTokens: 110 };
        await agent.end(`Finding of ${agent.role}.`, { usage });
      }
    }
  }
  for (const role of Object.keys(ROLES)) {
    void (async () => {
      for (;;) {
        const agent = await team.stage.agent(role);
        // A tool call fails when the owner is killed. Any other failure then shows as a crashed agent.
        play(agent).catch(() => agent.order('exit', 1));
      }
    })();
  }
  return { ...team, turns };
}

async function lead(agent, told) {
  if (!/\bt3\b/.test(told) && !agent.hasDelegated) {
    agent.hasDelegated = true;
    for (const role of ['reviewer', 'skeptic']) await agent.delegate(role);
  }
  await agent.end((told.match(/Finding of \w+\./g) ?? ['Waiting.']).sort().join(' '));
}

const resultOf = ({ status, report, usage, changes, tasks }) => ({
  status,
  report,
  changes,
  tokens: [usage.inputTokens, usage.outputTokens],
  tasks: tasks.map(({ id, role, status, prompt, report, attempts }) => {
    return { id, role, status, prompt, report, model: attempts.at(-1).model };
  }),
});

test('a run whose owner is killed after every kind of event ends as an undisturbed one does', async () => {
  const calm = await createAutomaticTeam();
  const expected = (await calm.start().done()).receipt.run;
  expect(expected.report).toBe('Finding of reviewer. Finding of skeptic.');
  const { events } = await calm.ok(['runs', 'events', 'last']);

  const team = await createAutomaticTeam();
  const file = team.write('../killed-after', '');
  const env = { NODE_OPTIONS: `--import=${PRELOAD}`, KILLED_AFTER: file };
  const killedAfter = () => readFileSync(file, 'utf8').split('\n');
  const turnsWhenFinished = {};
  let owner = team.start([], { env });
  let id;
  while ((await owner.ended).signal === 'SIGKILL') {
    for (const task of Object.keys(team.turns))
      if (killedAfter().includes(`task.completed ${task}`)) turnsWhenFinished[task] ??= team.turns[task];
    id ??= (await team.show()).id;
    // By id alone: not even from the run's folder.
    owner = team.drive(['runs', 'resume', id], { env, cwd: team.root });
  }

  const { exitCode, receipt } = await owner.done();
  expect([exitCode, receipt.error]).toEqual([0, undefined]);
  expect(resultOf(receipt.run)).toEqual(resultOf(expected));
  expect(team.turns).toEqual(turnsWhenFinished);
  const kinds = events.map(({ type, task }) => [type, task].join(' ').trim());
  expect(killedAfter()).toEqual(expect.arrayContaining([...kinds, 'delegation.repeated t1']));
  expect(killedAfter().filter((kind) => kind === 'run.resumed')).toHaveLength(3);
});

/** Kills the owner in the lead's first turn, once the reviewer has reported. */
async function interrupt(team, run) {
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  await (await run.working('reviewer')).end('Line 2 is odd.');
  await collect(lead, 1);
  run.kill('SIGKILL');
  await Promise.all([run.ended, lead.gone]);
  return team.show();
}

/** Plays the rest of an interrupted run, and gives its skeptic. */
async function finish(team, run, lead) {
  expect(lead.prompt).toMatch(/Review the change\..*Line 2 is odd\./s);
  expect([await lead.delegate('reviewer'), await lead.delegate('skeptic')]).toEqual(['t2', 't3']);
  const skeptic = await run.working('skeptic');
  await skeptic.end('It is not.');
  await collect(lead, 2);
  await lead.end('Done.');
  expect(await run.done()).toMatchObject({
    exitCode: 0,
    receipt: {
      run: { tasks: [{ report: 'Done.' }, { report: 'Line 2 is odd.' }, { report: 'It is not.' }] },
    },
  });
  expect(team.stage.agents.filter(({ task }) => task === 't2')).toHaveLength(1);
  return skeptic;
}

const SKILL = (text) => `---\nname: doubt\ndescription: How to doubt.\n---\n${text}\n`;

test.each([
  [
    'its package has been updated',
    async (team) => {
      await team.ok(['plugins', 'install', team.source, '--yes']);
      const cut = await interrupt(team, team.drive(['workflows', 'start', 'team/go']));
      const skeptic = { ...PANEL.skeptic, instructions: 'Believe it.', models: models('m4') };
      team.write('../team/plugin.json', manifest({ ...PANEL, skeptic }, { version: '2.0.0' }));
      team.write('../team/skills/doubt/SKILL.md', SKILL('The new way.'));
      expect(await team.ok(['plugins', 'update', 'team', '--yes'])).toMatchObject({ changed: true });
      return cut;
    },
  ],
  [
    'the folder that it was started from has been deleted',
    async (team) => {
      const cut = await interrupt(team, team.start());
      rmSync(team.source, { recursive: true });
      return cut;
    },
  ],
])('a run resumes on its own revision after %s', async (_, interruptAndChange) => {
  const team = await createTeam();
  team.write('../team/skills/doubt/SKILL.md', SKILL('The old way.'));
  const { id } = await interruptAndChange(team);

  const run = team.drive(['runs', 'resume', id]);
  const lead = await run.working('lead');
  const page = await lead.call('plugin_guide', { plugin: 'team', skill: 'doubt' });
  expect(JSON.stringify(page)).toContain('The old way.');
  const skeptic = await finish(team, run, lead);
  expect([skeptic.model, skeptic.prompt]).toEqual(['m3', expect.stringContaining('Doubt it.')]);
});

test('an agent whose conversation is gone starts a new one, and is told everything again', async () => {
  const team = await createTeam({ stage: { manner: () => ({ forgets: true }) } });
  const { id } = await interrupt(team, team.start());
  const run = team.drive(['runs', 'resume', id]);
  const forgetful = await run.agent('lead');
  const lead = await run.working('lead');
  expect(forgetful.received.map(({ method }) => method)).toContain('session/load');
  expect([lead.loaded, lead.prompt]).toEqual([false, expect.stringContaining('Lead the review.')]);
  await finish(team, run, lead);
});

test('of two resumes at once, one wins and the other is refused', async () => {
  const team = await createTeam();
  const { id } = await interrupt(team, team.start());
  const rivals = [0, 1].map(() => team.drive(['runs', 'resume', id]));
  const loser = await Promise.race(rivals.map((rival, index) => rival.ended.then(() => index)));
  expect(await rivals[loser].done()).toMatchObject({
    exitCode: 4,
    receipt: { error: { code: 'run-owned' } },
  });

  const winner = rivals[1 - loser];
  await finish(team, winner, await winner.working('lead'));
  const { events } = await team.ok(['runs', 'events', id]);
  expect(events.filter(({ type }) => type === 'run.resumed')).toHaveLength(1);
});

test("a read-only role's copy that a killed owner left goes when the run ends", async () => {
  const team = await createTeam({ roles: { lead: { readOnly: true, models: models('m1') } } });
  const run = team.start(['--sandbox', 'off']);
  const lead = await run.working('lead');
  run.kill('SIGKILL');
  await Promise.all([run.ended, lead.gone]);
  const { id } = await team.show();
  const copies = () =>
    readdirSync(path.join(team.home, 'runs', id, 't1')).filter((name) => /clone|snapshots/.test(name));
  expect(copies()).toHaveLength(2);

  await team.ok(['runs', 'cancel', id]);

  expect(copies()).toEqual([]);
});
