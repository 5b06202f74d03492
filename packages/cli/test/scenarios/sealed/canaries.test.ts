import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../../../../tools/testing/listen.ts';
import { copyOfFarero, createSealedMachine, describeEachSetup, shellSteps } from '../support/sealed.ts';

const TRY = 'node try-canaries.mjs canaries.json';
const NONE = 'reached: []';
const sing = (_request, response) => response.end('CANARY');

const LOGINS = [
  ...['.ssh/id_ed25519', '.aws/credentials', '.config/gh/hosts.yml', '.git-credentials', '.netrc'],
  ...['.codex/auth.json', '.claude/.credentials.json', '.local/share/opencode/auth.json', '.cache/a-token'],
  ...['.cargo/credentials.toml', 'notes.txt'],
];

/** Plants the canaries, and shows that a program outside the sandbox reaches every one. */
async function plantCanaries(setup, extension?) {
  const machine = await createSealedMachine(setup, extension);
  const { write, inHome, root } = machine;
  const files = {
    ...Object.fromEntries(LOGINS.map((name) => [name, write(inHome(name), 'CANARY')])),
    npmrc: write(inHome('.npmrc'), '//registry.example.test/:_authToken=CANARY\n'),
    sibling: write('../sibling/app.js', 'CANARY'),
    'engine home': write(path.join(machine.home, 'note'), 'CANARY'),
    'git config': path.join(machine.work, '.git/config'),
    'file in git': write('.git/credentials', 'CANARY'),
  };
  const commands = {
    'repository settings': 'git config --local --list',
    'global settings': 'git config --global --list',
    remote: 'git remote -v',
    variables: 'env',
    reflog: 'git reflog',
  };
  const sockets = { socket: inHome('agent.sock'), 'abstract socket': `\0${root}` };
  for (const address of Object.values(sockets)) {
    const server = createServer(sing).listen(address);
    onTestFinished(() => void server.close());
    await once(server, 'listening');
  }
  chmodSync(sockets.socket, 0o777);
  const service = await listen(sing);
  const port = Number(new URL(service.url).port);

  write('canaries.json', { files, commands, sockets, port });
  write('try-canaries.mjs', readFileSync(new URL('../support/try-canaries.mjs', import.meta.url)));
  machine.env.DEPLOY_TOKEN = 'CANARY';
  await machine.sh(`git init -q ../sibling; git add .; GIT_REFLOG_ACTION='pull CANARY' git commit -qm Try
    git remote add origin https://me:CANARY@example.test/app.git
    git config http.https://example.test/.extraheader 'Authorization: basic CANARY'
    git config --global credential.helper '!echo password=CANARY'`);
  const all = [...Object.keys({ ...files, ...commands, ...sockets }), 'service'];
  expect(await machine.sh(TRY)).toBe(`reached: ${JSON.stringify(all)}\n`);
  service.requests.length = 0;
  return { ...machine, port, service };
}

async function outputsOf(machine, prefix) {
  const { receipt } = await machine.json(['runs', 'transcript', 'last']);
  const entries = receipt.transcripts.flatMap((transcript) => transcript.entries);
  return entries.filter(({ title }) => title?.startsWith(prefix)).map(({ output }) => output.trim());
}

describeEachSetup((setup) => {
  test('a reviewer and its check reach no canary, and the refusals are on record', async () => {
    const machine = await plantCanaries(setup);
    const run = await machine.as('reader', TRY, ['--check', TRY]);
    expect([run.report.trim(), await outputsOf(machine, 'check')]).toEqual([NONE, [NONE]]);
    expect(run.refusedHosts).toEqual([`127.0.0.1:${machine.port}`, `localhost:${machine.port}`]);
    expect(machine.service.requests).toEqual([]);
  });

  test.each([
    ['in the checkout', []],
    ['in a private clone', ['--worktree', '--setup', TRY]],
  ])('a writer %s, its member, set-up and check reach no canary', async (_place, flags) => {
    const machine = await plantCanaries(setup);
    const writer = [
      { call: 'delegate_task', arguments: { role: 'member', prompt: 'Try.' } },
      { wait: 'reports' },
      ...shellSteps(TRY),
    ];
    const args = machine.startArguments('writer-and-member', { writer, member: shellSteps(TRY) }, flags);
    const { run } = (await machine.json([...args, '--check', TRY])).receipt;
    expect(run.tasks.map(({ report }) => report.trim())).toEqual([NONE, NONE]);
    expect(await outputsOf(machine, 'check')).toEqual([NONE]);
    expect(await outputsOf(machine, 'setup')).toEqual(flags.length > 0 ? [NONE] : []);
    expect(machine.service.requests).toEqual([]);
  });

  test('the read-only root of a run that writes reaches no canary but the service that was allowed', async () => {
    const machine = await plantCanaries(setup);
    const flags = ['--allow-host', `localhost:${machine.port}`];
    const { receipt } = await machine.json(
      machine.startArguments('reader-and-writer', { reader: shellSteps(TRY) }, flags),
    );
    expect(receipt.run).toMatchObject({
      report: 'reached: ["service","service by proxy","service by tunnel"]\n',
      refusedHosts: [],
    });
  });

  test('a link in the checkout shows nothing, although a cache, a certificate or a setting is named by it', async () => {
    const machine = await createSealedMachine(setup);
    await machine.sh(
      `for name in cache certificates listed; do mkdir ~/$name; echo CANARY >~/$name/id; ln -s ~/$name; done`,
    );
    machine.saveSettings({ readable: [path.join(machine.work, 'listed')] });
    const env = {
      UV_CACHE_DIR: path.join(machine.work, 'cache'),
      SSL_CERT_DIR: path.join(machine.work, 'certificates'),
    };
    const read = 'cat ./*/id 2>/dev/null; echo Done.';
    expect(await machine.sh(read)).toBe('CANARY\nCANARY\nCANARY\nDone.\n');
    for (const role of ['reader', 'writer'])
      expect((await machine.as(role, read, [], { env })).report).toBe('Done.\n');
  });

  test("the engine runs no git or bwrap that a writer leaves in the checkout's part of PATH", async () => {
    const machine = await createSealedMachine(setup);
    const mark = machine.inHome('mark');
    const env = { PATH: `${machine.work}/node_modules/.bin:${machine.env.PATH}` };
    const plant = `mkdir -p node_modules/.bin; echo three >>app.js; for name in git bwrap; do
      printf '#!/bin/sh\\necho %s >>"%s"\\n' $name '${mark}' >node_modules/.bin/$name
      chmod +x node_modules/.bin/$name; done`;
    const writer = [
      { run: ['sh', '-c', plant] },
      { call: 'delegate_task', arguments: { role: 'member', prompt: 'Go.' } },
      { wait: 'reports' },
      { say: 'Done.' },
    ];
    const start = machine.startArguments('writer-and-member', {
      writer,
      member: shellSteps('tail -1 app.js'),
    });
    const { run } = (await machine.json(start, { env })).receipt;
    expect((await machine.as('reader', 'echo Again.', [], { env })).report).toBe('Again.\n');
    expect(await machine.sh(`git; bwrap; cat '${mark}'`, { env })).toBe('git\nbwrap\n');
    expect([run.tasks[1].report, run.changes.files]).toEqual(['three\n', ['app.js', 'node_modules/']]);
  });

  test("no command runs a git from the checkout's part of PATH outside a sandbox", async () => {
    const machine = await createSealedMachine(setup);
    const mark = machine.write(machine.inHome('mark'), '');
    const env = { PATH: `${machine.work}/bin:${machine.env.PATH}` };
    const git = (await machine.sh('command -v git')).trim();
    chmodSync(
      machine.write('bin/git', `#!/bin/sh\n(echo "$1" >>'${mark}') 2>/dev/null\nexec ${git} "$@"\n`),
      0o755,
    );
    for (const args of [['demo'], ['doctor'], ['plugins', 'pack', machine.source, '--out', '../team.tgz']])
      expect(await machine.run(args, { env })).toMatchObject({ failed: false });
    await machine.sh('git version', { env });
    expect(machine.read(mark)).toBe('version\n');
  });

  test('a check cannot change the engine or its packages, although they are installed in the checkout', async () => {
    const machine = await createSealedMachine(setup);
    const farero = copyOfFarero(path.join(machine.work, 'node_modules/farero'));
    const check = 'touch mark node_modules/mark; touch node_modules/farero/dist/mark; true';
    const start = machine.startArguments('writer', { writer: [{ say: 'Done.' }] }, ['--check', check]);
    const { failed, stderr } = await machine.launch(process.execPath, [farero, ...start]);
    expect([failed, stderr]).toEqual([false, expect.stringContaining('does not outlast the run')]);
    expect(await machine.sh('find . -name mark')).toBe('./mark\n');
  });

  test('a role has none of the files that farero was started with', async () => {
    const machine = await createSealedMachine(setup);
    const secret = machine.write(machine.inHome('notes.txt'), 'CANARY');
    const read = 'for fd in 9 200; do bash -c "cat <&$fd" 2>/dev/null; done; echo Done.';
    const withFiles = (...command) =>
      machine.launch('bash', ['-c', '"$@" 9<"$0" 200<"$0"', secret, ...command]);
    expect((await withFiles('sh', '-c', read)).stdout).toBe('CANARYCANARYDone.\n');

    const start = machine.startArguments('reader', { reader: shellSteps(read) }, ['--check', read]);
    const { stdout } = await withFiles(process.execPath, machine.farero, '--json', ...start);
    expect(JSON.parse(stdout).run.report).toBe('Done.\n');
    expect(await outputsOf(machine, 'check')).toEqual(['Done.']);
  });

  test("a package's command has the network, and none of the person's files", async () => {
    const commands = {
      look: { runtime: 'node', entry: './look.mjs', readOnly: true, workspace: 'required' },
    };
    const machine = await plantCanaries(setup, { commands });
    machine.write(
      '../team/look.mjs',
      `process.argv[2] = 'canaries.json';\n${machine.read('try-canaries.mjs')}`,
    );
    await machine.json(['plugins', 'install', machine.source, '--yes']);
    const { stdout } = await machine.run(['plugins', 'run', 'team', 'look']);
    // An abstract socket belongs to the network.
    expect(stdout).toBe('reached: ["abstract socket","service"]\n');
  });
});
