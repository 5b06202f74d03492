import { open } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { killAt } from '../operations/support.ts';
import { createMachine, EXAMPLE } from '../support/farero.ts';
import { endHolds, PLAN, refusal, START, storedDigests, storedFile } from '../support/lifecycle.ts';
import { writeTeam } from '../support/team.ts';

const INSTALL = ['plugins', 'install', 'team', '--yes'];
const UPDATE = ['plugins', 'update', 'team', '--yes'];
const ROLLBACK = ['plugins', 'rollback', 'team'];
const REMOVE = ['plugins', 'remove', 'team', '--yes'];

async function installed() {
  const machine = createMachine();
  writeTeam(machine);
  return { machine, digest: (await machine.ok(INSTALL)).digest };
}

test('what was inspected is installed by its digest, whatever became of the source', async () => {
  const machine = createMachine();
  const source = writeTeam(machine);
  const { digest, ...receipt } = await machine.ok(['plugins', 'inspect', 'team']);
  expect(receipt).toMatchObject({ name: 'team', version: '1.0.0', diagnostics: [] });
  expect(receipt.components).toContainEqual({ kind: 'role', name: 'lead', status: 'available' });
  expect((await machine.ok(['plugins', 'list'])).plugins).toEqual([]);

  writeTeam(machine, { version: '2.0.0' });
  expect(await refusal(machine, ['plugins', 'install', digest])).toMatchObject({ code: 'approval-needed' });
  expect(await machine.ok(['plugins', 'install', digest, '--yes'])).toMatchObject({
    version: '1.0.0',
    source,
  });
  expect(await machine.ok(['plugins', 'inspect', 'team'])).toMatchObject({ digest });
  expect((await machine.ok(['plugins', 'inspect', './team'])).review.changes).toMatchObject({
    from: { digest },
    files: { changed: ['plugin.json'] },
  });
});

test('a terminal gets a bounded list of files, and the receipt all of them', async () => {
  const machine = createMachine();
  writeTeam(machine);
  for (let number = 100; number < 160; number++) machine.write(`team/notes/${number}.md`, '12345');
  const { stdout } = await machine.run(['plugins', 'inspect', 'team']);
  expect(stdout).toMatch(/61 files \(1\.\d+ kB\)/);
  expect(stdout).toMatch(/5 B +notes\/139\.md\n +and 21 more files/);
  expect((await machine.ok(['plugins', 'inspect', 'team'])).review.contents).toHaveLength(61);
});

test('the review of an update ends with the access that it widens', async () => {
  const { machine } = await installed();
  writeTeam(machine, { extension: { roles: { lead: { delegation: true }, helper: {} } } });
  machine.write('team/mcp.json', {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json',
    mcpServers: { notes: { type: 'stdio', command: 'node', env: { NODE_OPTIONS: '-r \u001b[2Jx' } } },
  });
  const { stderr, exitCode } = await machine.run(['plugins', 'update', 'team']);
  expect(exitCode).toBe(4);
  expect(stderr).toMatch(/1 changed, 1 added, 0 removed\n +changed +plugin.json\n +added +mcp.json/);
  expect(stderr).toMatch(/Wider access\n +MCP server +notes +is new\n +role +helper +is no longer read-only/);
  expect(stderr).toContain('NODE_OPTIONS=-r');
  expect(stderr).not.toContain('\u001b');
});

test('rollback swaps two revisions, unless the earlier conflicts with a choice or was altered', async () => {
  const { machine, digest } = await installed();
  expect(await refusal(machine, ROLLBACK)).toMatchObject({ exitCode: 4, code: 'no-previous-revision' });
  writeTeam(machine, { extension: { roles: { lead: { delegation: true }, helper: {}, extra: {} } } });
  const next = (await machine.ok(UPDATE)).digest;
  await machine.ok(ROLLBACK);
  expect((await machine.ok(PLAN)).plan.revision).toBe(digest);
  expect(await machine.ok(ROLLBACK)).toMatchObject({ digest: next });

  machine.write('../home/settings.json', { models: { 'team/extra': [{ model: 'opus' }] } });
  await machine.ok(['plugins', 'disable', 'team']);
  expect(await refusal(machine, ROLLBACK)).toMatchObject({
    code: 'update-conflict',
    message: expect.stringMatching(/not rolled back.*team\/extra/s),
  });
  machine.write('../home/settings.json', {});
  machine.write(storedFile(machine, digest, 'planted.md'), 'Planted.');
  expect(await refusal(machine, ROLLBACK)).toMatchObject({ code: 'revision-damaged' });
  expect((await machine.ok(['plugins', 'list'])).plugins).toMatchObject([{ digest: next }]);
});

test('a disabled package starts nothing and says why, also after an update', async () => {
  const { machine } = await installed();
  await machine.ok(START);
  expect(await machine.ok(['plugins', 'disable', 'team'])).toMatchObject({ enabled: false, changed: true });
  writeTeam(machine, { version: '2.0.0' });
  expect((await machine.run(UPDATE)).stderr).toContain('team is disabled');

  const hint = 'Enable it: farero plugins enable team';
  for (const args of [
    START,
    ['roles', 'run', 'team/lead', 'Go'],
    ['roles', 'show', 'team/lead'],
    ['runs', 'continue', 'last', 'Go'],
  ])
    expect(await refusal(machine, args), args.join(' ')).toMatchObject({ exitCode: 4, hint });
  expect((await machine.ok(['workflows', 'list'])).workflows[0]).toMatchObject({
    status: 'unavailable',
    hint,
  });
  expect((await machine.run(['plugins', 'list'])).stdout).toContain('disabled');
  expect((await machine.ok(['plugins', 'config', 'team', '--set', 'depth=3'])).config).toEqual({ depth: 3 });
  expect((await machine.ok(['runs', 'list'])).runs).toHaveLength(1);

  await machine.ok(['plugins', 'enable', 'team']);
  expect((await machine.ok(START)).run.status).toBe('completed');
  expect(await refusal(machine, ['plugins', 'disable', 'taem'])).toMatchObject({
    hint: 'Did you mean team?',
  });
});

test('remove asks first, and deletes every revision but that of a run, which still resumes', async () => {
  const { machine, digest } = await installed();
  expect((await machine.json([...START, '--max-tasks', '1'])).receipt.run.status).toBe('paused');
  writeTeam(machine, { version: '2.0.0' });
  await machine.ok(UPDATE);
  expect(await refusal(machine, REMOVE.slice(0, -1))).toMatchObject({ exitCode: 4, code: 'approval-needed' });
  expect(storedDigests(machine).size).toBe(2);

  await machine.ok(REMOVE);
  expect(storedDigests(machine)).toEqual(new Set([digest]));
  expect((await machine.ok(['plugins', 'list'])).plugins).toEqual([]);
  expect(await refusal(machine, REMOVE)).toMatchObject({ exitCode: 2, code: 'unknown-package' });
  expect((await machine.ok(['runs', 'resume', 'last', '--max-tasks', '5'])).run.status).toBe('completed');
});

test('a removal that is killed at any point, then repeated, leaves nothing', async () => {
  const remove = [...REMOVE, '--operation', 'once'];
  let point = 1;
  for (; ; point++) {
    const { machine } = await installed();
    if (!(await killAt(machine, point, remove))) break;
    expect(await machine.ok(remove)).toMatchObject({ name: 'team' });
    expect(storedDigests(machine).size).toBe(0);
  }
  expect(point).toBeGreaterThan(3);
}, 240_000);

test('revisions that were only looked at, or replaced twice, go once their hold is over', async () => {
  const { machine, digest } = await installed();
  const kept = [];
  for (const version of ['2.0.0', '3.0.0']) {
    writeTeam(machine, { version });
    kept.push((await machine.ok(UPDATE)).digest);
  }
  const seen = (await machine.ok(['plugins', 'inspect', EXAMPLE])).digest;
  expect(storedDigests(machine)).toEqual(new Set([digest, seen, ...kept]));

  endHolds(machine);
  await machine.ok(UPDATE);
  expect(storedDigests(machine)).toEqual(new Set(kept));
  expect(await refusal(machine, ['plugins', 'install', seen, '--yes'])).toMatchObject({
    code: 'unknown-revision',
    hint: expect.stringContaining('plugins inspect SOURCE'),
  });
});

test('a start that loses the race with a removal is refused, and leaves no run', async () => {
  const { machine } = await installed();
  const fifo = `${machine.root}/gate`;
  await machine.launch('mkfifo', [fifo]);
  // The start looks at the workspace after it has opened the package. This git holds it there, once.
  const git = machine.write(
    '../bin/git',
    `#!/bin/sh\nif mkdir ${machine.root}/met 2>/dev/null; then cat ${fifo}; fi\nexec /usr/bin/env PATH=${machine.env.PATH} git "$@"\n`,
  );
  await machine.launch('chmod', ['+x', git]);
  const start = refusal(machine, START, { env: { PATH: `${machine.root}/bin:${machine.env.PATH}` } });
  const gate = await open(fifo, 'w');
  await machine.ok(REMOVE);
  await gate.close();

  expect(await start).toMatchObject({ exitCode: 4, code: 'revision-removed' });
  expect((await machine.ok(['runs', 'list'])).runs).toEqual([]);
});
