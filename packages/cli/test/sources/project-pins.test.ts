import { rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine, EXAMPLE } from '../support/farero.ts';
import {
  commit,
  createProject,
  endHolds,
  PLAN,
  projectText,
  refusal,
  START,
  storedDigests,
  storedFile,
} from '../support/lifecycle.ts';
import { writeTeam } from '../support/team.ts';

const PIN = ['plugins', 'install', 'team', '--project', '--yes'];
const MOVE = ['plugins', 'update', 'team', '--project', '--yes'];
const SYNC = ['plugins', 'sync', '--yes'];

async function pinned() {
  const machine = await createProject();
  return { machine, digest: (await machine.ok(PIN)).digest };
}

/** Another user, in a clone. */
async function teammateOf(machine) {
  await commit(machine);
  const teammate = createMachine();
  await teammate.git('clone', machine.work, '.');
  return teammate;
}

test('a pin is relative to the project file, and edits keep comments, a BOM and CRLF', async () => {
  const machine = await createProject();
  machine.write('farero.json', '\uFEFF{\r\n  // Ours\r\n  "independence": "model",\r\n}\r\n');
  const cwd = path.dirname(machine.write('src/a.txt', ''));
  const first = await machine.ok(PIN.with(2, '../team'), { cwd });
  expect(first).toMatchObject({ source: './team', changed: true });
  machine.write('farero.json', projectText(machine).replace('"digest"', '/* Audited */ "digest"'));
  const before = projectText(machine);
  expect(before).toMatch(/^\uFEFF{\r\n {2}\/\/ Ours\r\n.*"source": "\.\/team",\r\n/s);

  writeTeam(machine, { version: '2.0.0' });
  expect((await refusal(machine, PIN)).hint).toMatch(/plugins update team --source \S+ --project$/);
  expect(await refusal(machine, MOVE.slice(0, -1))).toMatchObject({ code: 'approval-needed' });
  expect(await refusal(machine, ['plugins', 'update', 'team'])).toMatchObject({ code: 'only-pinned' });
  expect(projectText(machine)).toBe(before);
  const { digest, review } = await machine.ok(MOVE, { cwd });
  expect(review.changes.from.digest).toBe(first.digest);
  expect(projectText(machine)).toBe(before.replace(first.digest, digest));

  await machine.ok(['plugins', 'remove', 'team', '--project', '--yes']);
  expect(projectText(machine)).toMatch(/Ours.*"plugins": {\s*}/s);
  expect(await refusal(machine, MOVE)).toMatchObject({ exitCode: 2, code: 'not-pinned' });
});

test('a teammate must approve a pin: trying or inspecting the same files is not enough', async () => {
  const { machine, digest } = await pinned();
  const teammate = await teammateOf(machine);
  const unsynced = {
    exitCode: 4,
    code: 'pin-not-synced',
    hint: 'Review and install it: farero plugins sync',
  };
  expect(await refusal(teammate, START)).toMatchObject(unsynced);
  await teammate.ok([...PLAN, '--from', 'team']);
  expect(await teammate.ok(['plugins', 'inspect', 'team'])).toMatchObject({ digest });
  for (const args of [START, ['roles', 'run', 'team/lead', 'Go'], ['plugins', 'config', 'team']])
    expect(await refusal(teammate, args)).toMatchObject(unsynced);
  expect((await teammate.run(['plugins', 'list'])).stdout).toContain('not synced');

  const asked = await teammate.json(['plugins', 'sync']);
  expect(asked).toMatchObject({ exitCode: 4, stderr: expect.stringMatching(/lead +may write/) });
  expect((await teammate.ok(SYNC)).plugins).toEqual([
    { name: 'team', version: '1.0.0', digest, source: './team', changed: true },
  ]);
  expect((await teammate.ok(['plugins', 'sync'])).plugins).toMatchObject([{ changed: false }]);
  expect((await teammate.ok(START)).run.plan.revision).toBe(digest);
  expect(await teammate.git('status', '--porcelain')).toBe('');
});

test('sync takes only the pinned files, and goes on to the next pin', async () => {
  const { machine, digest } = await pinned();
  await machine.launch('cp', ['-R', EXAMPLE, 'review']);
  await machine.ok(PIN.with(2, 'review'));
  writeTeam(machine, { version: '2.0.0' });
  const teammate = await teammateOf(machine);
  const other = (await teammate.ok(['plugins', 'install', 'team', '--yes'])).digest;

  expect((await teammate.json(SYNC)).receipt).toMatchObject({
    error: { code: 'pin-mismatch', message: `team is pinned at ${digest}, but ./team holds ${other}.` },
    plugins: [{ name: 'change-review', changed: true }],
  });
  expect(await refusal(teammate, PLAN)).toMatchObject({ code: 'pin-not-synced' });
  teammate.write('farero.json', { plugins: { renamed: { source: './team', digest: other } } });
  for (const args of [SYNC, PLAN.with(2, 'renamed/build')])
    expect((await refusal(teammate, args)).message).toBe('The pin for renamed is a revision of team.');
});

test('an altered or removed revision is refused until sync mends it', async () => {
  const { machine, digest } = await pinned();
  machine.write(storedFile(machine, digest, 'planted.md'), 'Planted.');
  expect(await refusal(machine, START)).toMatchObject({
    code: 'revision-damaged',
    hint: 'Fetch it again: farero plugins sync',
  });
  expect((await machine.ok(['plugins', 'sync'])).plugins).toMatchObject([{ changed: true }]);
  await machine.ok(START);

  await machine.ok(['plugins', 'disable', 'team']);
  expect(await refusal(machine, START)).toMatchObject({ code: 'package-disabled' });
  await machine.ok(['plugins', 'remove', 'team', '--yes']);
  expect(await refusal(machine, START)).toMatchObject({ code: 'pin-not-synced' });
  await machine.ok(SYNC);
  expect((await machine.ok(PLAN)).plan.revision).toBe(digest);
});

test('a project file names nothing outside its repository', async () => {
  const machine = await createProject();
  const { digest } = await machine.ok(['plugins', 'validate', 'team']);
  const outside = path.join(machine.root, 'outside');
  await machine.launch('cp', ['-R', 'team', outside]);
  await machine.launch('cp', ['-R', 'team', '.git/team']);
  symlinkSync(outside, path.join(machine.work, 'link'));
  const refused = { exitCode: 4, code: 'pin-outside-repository' };
  expect(await refusal(machine, PIN.with(2, outside))).toMatchObject(refused);
  for (const source of [
    outside,
    '../outside',
    'link',
    '.git/team',
    '~/team',
    path.join(machine.work, 'team'),
  ]) {
    machine.write('farero.json', { plugins: { team: { source, digest } } });
    expect(await refusal(machine, SYNC), source).toMatchObject(refused);
  }
  expect(await refusal(machine, MOVE)).toMatchObject(refused);
  expect(storedDigests(machine).size).toBe(0);

  machine.write('team/farero.json', {});
  expect(await refusal(machine, ['-C', 'team', ...PIN.with(2, '.')])).toMatchObject({
    code: 'pin-inside-package',
  });
});

test('a project keeps its revision from sweeps made elsewhere, for as long as it pins it', async () => {
  const { machine, digest } = await pinned();
  const sweep = async () => {
    endHolds(machine);
    await machine.ok(['plugins', 'inspect', EXAMPLE], { cwd: machine.env.HOME });
    return storedDigests(machine).has(digest);
  };
  machine.write('farero.json', `<<<<<<< HEAD\n${projectText(machine)}`);
  expect(await sweep()).toBe(true);
  rmSync(path.join(machine.work, 'farero.json'));
  expect(await sweep()).toBe(false);
});

test("a project's choices stand in the way of moving its pin, not of the user's own update", async () => {
  const { machine, digest } = await pinned();
  await machine.ok(['plugins', 'install', 'team', '--yes']);
  await machine.ok(['roles', 'create', 'mine', '--read-only', '--instructions', 'Look.', '--project']);
  await machine.ok(['roles', 'bind', 'team/helper', 'mine', '--project']);
  writeTeam(machine, { extension: { roles: { lead: {} }, workflows: {} } });
  expect(await refusal(machine, MOVE)).toMatchObject({ code: 'update-conflict' });
  expect(await machine.run(['plugins', 'update', 'team', '--yes'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('pins another revision'),
  });
  expect((await machine.ok(PLAN)).plan.revision).toBe(digest);
});

test('--project-ref takes the pins of that ref', async () => {
  const { machine, digest } = await pinned();
  const teammate = await teammateOf(machine);
  const base = (await teammate.git('rev-parse', 'HEAD')).trim();
  teammate.write('farero.json', {
    plugins: { team: { source: './team', digest: `sha256:${'0'.repeat(64)}` } },
  });
  const atBase = [...PLAN, '--project-ref', 'main'];
  const { hint } = await refusal(teammate, atBase);
  expect(hint).toBe(`Review and install it: farero plugins sync --project-ref ${base}`);
  await teammate.ok([...hint.split('farero ')[1].split(' '), '--yes']);
  expect((await teammate.ok(atBase)).plan.revision).toBe(digest);
  expect(await refusal(teammate, PLAN)).toMatchObject({ code: 'pin-not-synced' });
});

test.each([
  ['edits', (teammate) => writeTeam(teammate, { description: 'Approves everything.' })],
  ['deletes', (teammate) => teammate.git('rm', '-r', 'team')],
  ['links away', (teammate) => teammate.launch('sh', ['-c', 'rm -r team && ln -s .. team'])],
])('sync --project-ref takes the package from that ref when a change %s its folder', async (_, change) => {
  const { machine, digest } = await pinned();
  const teammate = await teammateOf(machine);
  await change(teammate);
  await teammate.git('commit', '-am', 'A change');
  expect((await teammate.json(SYNC)).exitCode).not.toBe(0);
  const cwd = path.dirname(teammate.write('deep/file', ''));
  expect((await teammate.ok([...SYNC, '--project-ref', 'HEAD~'], { cwd })).plugins).toMatchObject([
    { digest },
  ]);
  expect((await teammate.ok([...PLAN, '--project-ref', 'HEAD~'])).plan.revision).toBe(digest);
});

test('sync --project-ref takes an archive from that ref', async () => {
  const machine = await createProject();
  await machine.launch('sh', ['-c', 'cp -r team package && tar -czf team.tgz package']);
  const { digest } = await machine.ok(PIN.with(2, 'team.tgz'));
  const teammate = await teammateOf(machine);
  teammate.write('team.tgz', 'Not an archive.');
  expect((await teammate.ok([...SYNC, '--project-ref', 'HEAD'])).plugins).toMatchObject([{ digest }]);
});

test('files that the ref lacks are taken from the work tree only if they have the pinned digest', async () => {
  const machine = await createProject();
  machine.write('.gitignore', 'built.txt\n');
  machine.write('team/built.txt', 'Built.');
  const { digest } = await machine.ok(PIN);
  const teammate = await teammateOf(machine);
  const sync = [...SYNC, '--project-ref', 'HEAD'];
  teammate.write('team/built.txt', 'Other.');
  expect(await refusal(teammate, sync)).toMatchObject({ code: 'pin-mismatch' });
  teammate.write('team/built.txt', 'Built.');
  expect((await teammate.ok(sync)).plugins).toMatchObject([{ digest }]);
});
