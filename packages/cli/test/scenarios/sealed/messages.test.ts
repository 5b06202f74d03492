import { existsSync } from 'node:fs';
import { findProgram } from '@farero/sandbox';
import { describe, expect, test } from 'vitest';
import { listen } from '../../../../../tools/testing/listen.ts';
import { hasSandbox } from '../../../../../tools/testing/sandbox.ts';
import { createSealedMachine, shellSteps } from '../support/sealed.ts';

/** A shell line that gets `url` through the proxy, and fails unless that answers 200. */
const getByProxy = (url) =>
  `node -e "require('http').get({ port: new URL(process.env.HTTP_PROXY).port, path: '${url}' }, (r) => process.exit(+(r.statusCode !== 200)))"`;

const errorOf = async (machine, args, options?) => {
  const { exitCode, receipt } = await machine.json(args, options);
  return { exitCode, ...receipt.error };
};

describe.runIf(hasSandbox && process.platform === 'linux')('what a person is told', () => {
  test('a set-up that fails after a refusal names the host and the flag, which then lets it pass', async () => {
    const machine = await createSealedMachine();
    const { url } = await listen((_request, response) => response.end());
    const { host } = new URL(url);
    const args = machine.startArguments('writer', { writer: [{ say: 'Done.' }] }, [
      '--worktree',
      '--setup',
      getByProxy(url),
    ]);
    const { stderr } = await machine.run(args);
    expect(stderr).toContain(
      `The sandbox refused ${host}. To allow that, pass --allow-host ${host}, or add "${host}" to "hosts"`,
    );
    expect(stderr).toContain(
      `Refused hosts: ${host}. To allow one, start or resume with --allow-host ${host}`,
    );

    const { run } = (await machine.json(['runs', 'rerun', 'last', '--allow-host', host])).receipt;
    expect(run).toMatchObject({ status: 'completed', refusedHosts: [], plan: { allowHosts: [host] } });
  });

  test('a host that a resume allows stays allowed, also for a follow-up', async () => {
    const machine = await createSealedMachine();
    const { url } = await listen((_request, response) => response.end());
    const get = shellSteps(`${getByProxy(url)}; echo $?`);
    const reader = [
      { call: 'ask_user', arguments: { question: 'Go?' } },
      { wait: 'prompt' },
      ...get,
      { wait: 'prompt' },
      ...get,
    ];
    await machine.json(machine.startArguments('reader', { reader }));
    await machine.json(['runs', 'resume', 'last', '--allow-host', new URL(url).host]);
    expect((await machine.json(['runs', 'answer', 'last', 'q1', 'Yes.'])).receipt.run.report).toBe('0\n');
    expect((await machine.json(['runs', 'continue', 'last', 'Again.'])).receipt.run.report).toBe('0\n');
  });

  test('a check that misses a folder names it and the setting, which then lets it pass', async () => {
    const machine = await createSealedMachine();
    const [data, out] = [machine.write('../test data/rows', ''), machine.write('../out/log', '')];
    const args = (check) =>
      machine.startArguments('writer', { writer: [{ say: 'Done.' }] }, ['--check', check]);
    const read = `node -e "fs.readFileSync('${data}')"`;
    expect((await machine.run(args(read))).stderr).toContain(
      `add "${data}" to "readable" in your settings.json`,
    );
    machine.saveSettings({ readable: [data, `${machine.root}/out`, '~/typo'] });
    const { stderr } = await machine.run(args(`${read} && echo >${out}`));
    expect(stderr).toContain(`add "${machine.root}/out" to "writable" in your settings.json`);
    expect(stderr).toContain(
      `${machine.inHome('typo')} does not exist. Correct or remove it under "readable"`,
    );
    machine.saveSettings({ readable: [data], writable: [`${machine.root}/out`] });
    expect((await machine.run(args(`${read} && echo >${out}`))).exitCode).toBe(0);
    expect((await machine.as('reader', `echo x >${out}; cat ${out}`)).report).not.toContain('x\n');
    expect(machine.read(out)).toBe('\n');
  });

  test('an agent that cannot reach its local server is told of --host, and gets it, its base URL and its folder', async () => {
    const machine = await createSealedMachine();
    const [first, second, third] = [
      await listen((_, answer) => answer.end()),
      await listen((_, answer) => answer.end()),
      await listen((_, answer) => answer.end()),
    ];
    const code = `await fetch('${first.url}'); await fetch(process.env.MY_BASE_URL); await fetch('${third.url}');
      (await import('node:fs')).writeFileSync('${machine.inHome('.mine/state')}', ''); console.error('All reached.');`;
    const add = (...flags) => [
      'providers',
      'add',
      'mine',
      ...['--pass-env', 'MY_BASE_URL', '--pass-env', 'OLLAMA_HOST'],
      ...flags,
      '--',
      'node',
      machine.write('../agent/main.mjs', code),
    ];
    const options = { env: { MY_BASE_URL: `${second.url}/v1`, OLLAMA_HOST: new URL(third.url).host } };
    const host = `localhost:${new URL(first.url).port}`;
    expect((await errorOf(machine, add(), options)).message).toContain(`pass --host ${host}, or add`);
    const { message } = await errorOf(machine, add('--host', host, '--writable', '~/.mine'), options);
    expect([message.includes('All reached.'), existsSync(machine.inHome('.mine/state'))]).toEqual([
      true,
      true,
    ]);
  });

  test('a check that misses an ignored file names it and .worktreeinclude, which then lets it pass', async () => {
    const machine = await createSealedMachine();
    machine.write('.env', '');
    const args = machine.startArguments('reader', { reader: [{ say: 'Done.' }] }, ['--check', 'cat .env']);
    expect((await machine.run(args)).stderr).toMatch(
      /\.env is not in this run's copy.*list it in \.worktreeinclude/,
    );
    machine.write('.worktreeinclude', '.env\n');
    expect((await machine.run(args)).exitCode).toBe(0);
  });

  test('the plan and the preamble show what was granted', async () => {
    const machine = await createSealedMachine();
    machine.write('../docs/page', '');
    machine.saveSettings({
      readable: [`${machine.root}/docs`],
      writable: ['~/out'],
      hosts: ['*.example.test'],
      passEnv: ['STAGE'],
    });
    const flags = ['--allow-host', 'localhost:3000'];
    const [, , ...planned] = machine.startArguments('writer', {}, flags);
    const { stdout } = await machine.run(['workflows', 'plan', ...planned]);
    expect(stdout).toMatch(
      /Readable +\S+\/docs\n +Writable +\S+\/out\n +Hosts +\*\.example\.test, localhost:3000 \(this run\)\n +Variables +STAGE\n/,
    );

    const told = async (role) =>
      (await machine.json(machine.startArguments(role, { [role]: [{ say: '{{prompt}}' }] }, flags))).receipt
        .run.report;
    const [writer, reader] = [await told('writer'), await told('reader')];
    expect(writer).toContain('reach only: package registries, *.example.test, localhost:3000.');
    expect(writer).toContain(`also change ${machine.inHome('out')}`);
    expect(reader).toMatch(
      /you can build and run tests.*also read \S+docs\..*reach only: \*\.example\.test/s,
    );
    expect(reader).not.toContain('also change');
  });

  test('"*" opens the network, and a readable home folder is shown', async () => {
    const machine = await createSealedMachine();
    const { url } = await listen((_request, response) => response.end('open'));
    machine.write(machine.inHome('notes'), 'shown\n');
    machine.saveSettings({ hosts: ['*'], readable: ['~'] });
    const script = `node -e "fetch('${url}').then((r) => r.text()).then(console.log)"; cat ~/notes; ls '${machine.home}'`;
    expect((await machine.as('reader', script)).report).toBe('open\nshown\nrevisions\nruns\n');
  });

  test.each([
    ['https://me:secret@api.example.test/v1', 'cannot be a URL', 'Write only its host: api.example.test'],
    ['localhost', 'every service on this machine', 'localhost:3000'],
    ['example.test:99999', 'is not a host', 'HOST:PORT'],
    ['api.*.test', 'is not a host', 'HOST:PORT'],
  ])('the host %s is refused with its line', async (entry, cause, fix) => {
    const machine = await createSealedMachine();
    const start = machine.startArguments('reader', {});
    const problem = { message: expect.stringContaining(cause), hint: expect.stringContaining(fix) };
    expect(await errorOf(machine, [...start, '--allow-host', entry])).toMatchObject({
      exitCode: 2,
      ...problem,
    });
    machine.saveSettings({ hosts: ['fine.example.test', entry] });
    const error = await errorOf(machine, start);
    expect(error).toMatchObject({ exitCode: 4, ...problem });
    expect(error.message).toContain('settings.json:4: ');
    expect(error.message).not.toContain('secret');
  });

  test.each(['readable', 'hosts', 'passEnv'])('a project file cannot set %s', async (key) => {
    const machine = await createSealedMachine();
    machine.write('farero.json', { [key]: [] });
    expect((await errorOf(machine, machine.startArguments('reader', {}))).message).toContain(
      'A project file cannot',
    );
  });

  test('a workspace that is the home folder, holds it or shares its repository is refused', async () => {
    const machine = await createSealedMachine();
    await machine.sh('git init -q ~; mkdir ~/project');
    for (const cwd of [machine.env.HOME, machine.root, machine.inHome('project')]) {
      const error = await errorOf(machine, machine.startArguments('reader', {}), { cwd });
      expect(error).toMatchObject({ exitCode: 4, code: 'workspace-holds-home' });
    }
  });

  test('a writer is refused where hooks lie behind a link that it could replace', async () => {
    const machine = await createSealedMachine();
    await machine.sh('mkdir scripts; ln -s scripts hooks; git config core.hooksPath hooks');
    expect(await errorOf(machine, machine.startArguments('writer', {}))).toMatchObject({
      code: 'hooks-exposed',
      message: expect.stringMatching(/runs code from \S+\/hooks/),
      hint: expect.stringContaining('--worktree'),
    });
    expect((await machine.as('writer', 'echo Done.', ['--worktree'])).status).toBe('completed');
  });

  test('git before 2.31 is refused by a start and by doctor', async () => {
    const machine = await createSealedMachine();
    machine.program(
      'git',
      `[ "$1" = --version ] && echo 'git version 2.30.9' || exec ${findProgram('git', process.env)} "$@"`,
    );
    expect(await errorOf(machine, machine.startArguments('reader', {}))).toMatchObject({
      code: 'git-too-old',
    });
    const { checks } = (await machine.json(['doctor'])).receipt;
    expect(checks.find(({ name }) => name === 'git')).toMatchObject({
      status: 'problem',
      fix: expect.stringContaining('2.31'),
    });
  });

  test.each([
    ['s/^--unshare-net$/--unshare-uts/', 'connect to a service of this machine'],
    ['s/^--ro-bind$/--bind/', 'write to a read-only file'],
    ['s|/shown$||', 'read a file that it was not given'],
  ])('a sandbox that %s has weakened fails closed', async (edit, escape) => {
    const machine = await createSealedMachine();
    const bwrap = `exec ${findProgram('bwrap', process.env)} "$@"`;
    machine.program('bwrap', `sed -z '${edit}' <&4 >$0.options; ${bwrap} 4<$0.options`);
    const error = await errorOf(machine, machine.startArguments('reader', {}));
    expect(error).toMatchObject({ code: 'no-sandbox', message: expect.stringContaining(`could ${escape}.`) });
    const { checks } = (await machine.json(['doctor'])).receipt;
    expect(checks.find(({ name }) => name === 'sandbox')).toMatchObject({
      status: 'problem',
      detail: expect.stringContaining(escape),
    });
  });
});
