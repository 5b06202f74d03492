import { EventEmitter, once } from 'node:events';
import { mkdirSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listen } from '../../../../../tools/testing/listen.ts';
import { createSealedMachine, describeEachSetup, shellSteps } from '../support/sealed.ts';
import { testSandboxed } from '../support/team.ts';

describeEachSetup((setup) => {
  test("a passed key is masked, the proxy's password stays outside, and the record is closed to others", async () => {
    const machine = await createSealedMachine(setup);
    mkdirSync(machine.home, { mode: 0o755 });
    machine.saveSettings({ passEnv: ['GH_PAT'] });
    const env = { GH_PAT: 'dummy-pat-0123456789', HTTPS_PROXY: 'http://me:dummy-password@127.0.0.1:9' };
    const run = await machine.as('reader', 'echo "$GH_PAT ${#GH_PAT}"; env | grep -c dummy-pass', [], {
      env,
    });
    expect(run.report).toBe('[GH_PAT] 20\n0\n');
    expect(
      await machine.sh(
        `grep -rl dummy-pat '${machine.home}' --include='farero.db*' --include=run.log || true`,
      ),
    ).toBe('');
    expect(statSync(machine.home).mode & 0o077).toBe(0);
  });

  test('a package that only shares a name gets no key, and one with an ignored file is not packed', async () => {
    const command = {
      runtime: 'node',
      entry: './key.mjs',
      readOnly: true,
      stdin: { credentials: ['token'] },
    };
    const machine = await createSealedMachine(setup, {
      credentials: { token: {} },
      commands: { key: command },
    });
    const code = `import fs from 'node:fs'; console.log(Object.keys(JSON.parse(fs.readFileSync(0)).credentials).length);`;
    machine.write('../team/key.mjs', code);
    await machine.sh(`cp -r ../team ../genuine`);
    await machine.json(['plugins', 'install', '../genuine', '--yes']);
    await machine.json(['plugins', 'keys', 'set', 'team', 'token'], { input: 'dummy-key-12345' });
    expect((await machine.run(['plugins', 'run', 'team', 'key'])).stdout).toBe('1\n');

    machine.write('../team/key.mjs', `${code} // Changed.`);
    const reader = [
      { call: 'plugin_guide', arguments: { plugin: 'team' } },
      { call: 'plugin_prepare', arguments: { handle: '{{result.handle}}', command: 'key' } },
      { call: 'plugin_run', arguments: { ticket: '{{result.ticket}}' } },
      { say: '{{result.stdout}}' },
    ];
    expect((await machine.json(machine.startArguments('reader', { reader }))).receipt.run.report).toBe('0\n');

    await machine.sh('cd ../team; git init -q; echo .env >.gitignore; echo KEY=1 >.env');
    const { receipt } = await machine.json(['plugins', 'pack', machine.source, '--out', '../team.tgz']);
    expect(receipt.error.message).toContain('.env');
  });

  test('when farero is killed, the temporary files of its agents go', async () => {
    const machine = await createSealedMachine(setup);
    const calls = new EventEmitter();
    const working = once(calls, 'call');
    const { url } = await listen(() => calls.emit('call'));
    const locked = 'mkdir -p $TMPDIR/locked/in ~/.cache/uv/in; chmod 0 $TMPDIR/locked ~/.cache/uv/in';
    const reader = shellSteps(`${locked}; touch built; node -e "fetch('${url}')"`);
    const farero = machine.run(
      machine.startArguments('reader', { reader }, ['--allow-host', new URL(url).host]),
    );
    await working;
    const folder = path.join(machine.home, 'runs', readdirSync(path.join(machine.home, 'runs'))[0], 't1');
    const scratch = () => readdirSync(folder).filter((name) => name.startsWith('scratch'));
    expect(scratch()).toEqual(['scratch']);
    farero.kill('SIGKILL');
    await expect.poll(scratch).toEqual([]);
  });
});

testSandboxed(
  'a check that spells out a known key is refused, since it would be stored and shown',
  async () => {
    const machine = await createSealedMachine();
    machine.saveSettings({ passEnv: ['GH_PAT'] });
    const env = { GH_PAT: 'dummy-pat-0123456789' };
    const start = (check) =>
      machine.json(machine.startArguments('writer', { writer: [{ say: 'Done.' }] }, ['--check', check]), {
        env,
      });
    expect((await start(`test -n ${env.GH_PAT}`)).receipt.error).toMatchObject({
      code: 'bad-value',
      message: expect.stringMatching(/test -n \[GH_PAT\]$/),
    });
    expect((await start('test -n "$GH_PAT"')).exitCode).toBe(0);
  },
);
