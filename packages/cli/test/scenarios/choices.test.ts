import { expect, test } from 'vitest';
import { installed } from './support/installed.ts';
import { models, PANEL } from './support/team.ts';

test("one command takes a user with none of a package's models to a run", async () => {
  const team = await installed({ stage: { models: ['alpha', 'beta'] } });
  const { exitCode, receipt } = await team.json(['workflows', 'plan', 'team/go']);
  expect(exitCode).toBe(4);
  const [, command] = /farero (roles setup \S+)$/.exec(receipt.error.hint);
  await team.say(command);
  expect(await team.chains()).toEqual(['alpha user', 'alpha user', 'beta user']);
  expect((await team.say(command)).file).toBeUndefined();
});

test("a role's models come from the flag, the project, the user or the package, in that order", async () => {
  const team = await installed();
  await team.say('roles set-model lead m2 m3:high');
  expect((await team.chains())[0]).toBe('m2,m3 user');
  await team.say('roles set-model team/lead m4 --project');
  expect([(await team.chains())[0], (await team.chains('--model', 'lead=m3'))[0]]).toEqual([
    'm4 project',
    'm3 flag',
  ]);
  await team.say('roles reset lead --project');
  await team.say('roles reset lead');
  expect((await team.chains())[0]).toBe('m1 package');
});

test('a role is created, run alone and removed, but not while it is bound', async () => {
  const team = await installed();
  team.write('roles/security.md', 'Think like a thief.');
  await team.say(
    'roles create security --read-only --model m4 --instructions-file roles/security.md --project',
  );
  expect((await team.json('roles create security --project'.split(' '))).receipt.error.code).toBe(
    'role-exists',
  );

  const run = team.drive(['roles', 'run', 'security', 'Look at app.js.']);
  const agent = await run.working('security');
  expect([agent.model, agent.prompt]).toEqual([
    'm4',
    expect.stringMatching(/read-only.*Think like a thief\..*Look at app\.js\.$/s),
  ]);
  await agent.end('Safe.');
  expect((await run.done()).receipt.run).toMatchObject({ workflow: 'security', report: 'Safe.' });

  await team.say('roles bind skeptic security --project');
  expect((await team.json('roles remove security --project'.split(' '))).receipt.error.code).toBe(
    'role-in-use',
  );
  await team.say('roles reset skeptic --project');
  await team.say('roles remove security --project');
  expect(team.read('farero.json')).not.toContain('security');
});

test("a package's role runs alone with its access, and a role outside the run imposes nothing", async () => {
  const team = await installed();
  const { run } = await team.ok([
    'roles',
    'run',
    'team/skeptic',
    'Look.',
    '--model',
    'skeptic=m2',
    '--simulate',
  ]);
  expect(run.plan.roles).toMatchObject([
    { selector: 'team/skeptic', readOnly: true, models: models('m2'), independentFrom: [] },
  ]);
});

test('a conflict that was made by hand is mended by the command that its refusal names', async () => {
  const team = await installed({ settings: { models: { 'team/skeptic': PANEL.reviewer.models } } });
  const { receipt } = await team.json(['workflows', 'plan', 'team/go']);
  await team.say(/farero (roles set-model \S+) MODEL/.exec(receipt.error.hint)[1] + ' m4');
  expect((await team.chains())[2]).toBe('m4 user');
});
