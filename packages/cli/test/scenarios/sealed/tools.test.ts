import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NOTES, shipServers } from '../support/servers.ts';
import { createSealedMachine, describeEachSetup, shellSteps } from '../support/sealed.ts';

const CACHES = [
  '.npm/_cacache',
  '.cache/uv',
  '.cache/go-build',
  'go/pkg/mod',
  '.cargo/registry',
  '.m2/repository',
];
const inEach = (command) => `for cache in ${CACHES.join(' ')}; do (cd ~/$cache && ${command}) || exit; done`;

describeEachSetup((setup) => {
  test("caches are warm, a writer's downloads reach the run's later tasks, and the person's never change", async () => {
    const machine = await createSealedMachine(setup);
    for (const cache of CACHES) machine.write(machine.inHome(`${cache}/old`), 'genuine\n');
    const before = await machine.digest(machine.env.HOME);
    const writer = [
      { run: ['sh', '-c', inEach('grep genuine old && echo poisoned >old && echo fetched >new')] },
      { call: 'delegate_task', arguments: { role: 'member', prompt: 'Go.' } },
      { wait: 'reports' },
      { say: 'Done.' },
    ];
    const member = shellSteps(inEach('cat new && echo spoilt >new'));
    const flags = [
      '--worktree',
      '--setup',
      inEach('touch set-up'),
      '--check',
      inEach('grep fetched new && ls set-up'),
    ];
    const { run } = (
      await machine.json(machine.startArguments('writer-and-member', { writer, member }, flags))
    ).receipt;
    expect([run.status, run.tasks[1].report]).toEqual(['completed', 'fetched\n'.repeat(CACHES.length)]);
    expect(await machine.digest(machine.env.HOME)).toBe(before);
  });

  test('npm ci works on a new machine, and so does a writable folder that is not there yet', async () => {
    const machine = await createSealedMachine(setup);
    machine.write('../package/package.json', { name: 'dep', version: '1.0.0' });
    machine.write('package.json', { dependencies: { dep: 'file:dep.tgz' } });
    const offline = '--offline --no-audit --no-fund --no-update-notifier';
    await machine.sh(`tar czf dep.tgz -C .. package; npm install ${offline} --cache ../elsewhere; git add .`);
    machine.saveSettings({ writable: ['~/new/folder'] });
    const flags = ['--worktree', '--setup', `npm ci ${offline}`];
    const run = await machine.as('writer', 'ls node_modules; echo kept >~/new/folder/file', flags);
    expect([run.report, machine.read(machine.inHome('new/folder/file'))]).toEqual(['dep\n', 'kept\n']);
    expect(existsSync(machine.inHome('.npm'))).toBe(false);
  });

  test("the person's programs run with their variables, and a check gets what passEnv names", async () => {
    const machine = await createSealedMachine(setup);
    machine.write('../rustup/toolchains/stable/version', 'cargo 9\n');
    machine.program(
      'cargo',
      'cat "$RUSTUP_HOME/toolchains/stable/version" && mkdir -p ~/.cache/tool ~/.local/share/tool',
    );
    machine.saveSettings({ passEnv: ['STAGE'] });
    const env = { RUSTUP_HOME: `${machine.root}/rustup`, STAGE: 'test', OTHER: 'other' };
    const run = await machine.as(
      'reader',
      'cargo && echo "$STAGE$OTHER"',
      ['--check', 'cargo && test "$STAGE$OTHER" = test'],
      { env },
    );
    expect(run).toMatchObject({ status: 'completed', report: 'cargo 9\ntest\n' });
  });

  test('an agent keeps its state under HOME for a follow-up, and its temporary files go with its process', async () => {
    const machine = await createSealedMachine(setup);
    const script = 'echo $HOME; cat ~/.agent/state $TMPDIR/file ~/.cache/file 2>/dev/null; mkdir -p ~/.agent';
    const steps = shellSteps(
      `${script}; echo kept >~/.agent/state; echo left | tee $TMPDIR/file >~/.cache/file`,
    );
    const roles = { reader: [...steps, { wait: 'prompt' }, ...steps] };
    const first = (await machine.json(machine.startArguments('reader', roles))).receipt.run;
    const second = (await machine.json(['runs', 'continue', 'last', 'Again.'])).receipt.run;
    expect([first.report, second.report]).toEqual([`${machine.env.HOME}\n`, `${machine.env.HOME}\nkept\n`]);
    expect(existsSync(machine.inHome('.agent'))).toBe(false);
    expect(await machine.sh(`grep -rlx left '${machine.home}' || true`)).toBe('');
  });

  test("a package's MCP server starts through a launcher that writes under HOME", async () => {
    const machine = await createSealedMachine(setup);
    machine.program(
      'launcher',
      'mkdir -p ~/.local/share/uv/tools/notes "$XDG_CACHE_HOME/uv" && exec node "$1"',
    );
    await shipServers(machine, { notes: { ...NOTES, command: 'launcher' } });
    const writer = [{ call: 'notes__add', arguments: { text: 'first' } }, { say: '{{result}}' }];
    const { receipt } = await machine.json(machine.startArguments('writer', { writer }));
    expect(receipt.run.report).toContain('Call 1: first');
    expect(existsSync(machine.inHome('.local'))).toBe(false);
  });
});
