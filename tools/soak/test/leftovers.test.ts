import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { hasSandbox } from '../../testing/sandbox.ts';
import { findLeftovers } from '../checks/leftovers.ts';
import { socketsOf } from '../checks/ports.ts';
import { findStrayFiles } from '../checks/stray-files.ts';
import { createSite, describeOnLinux } from './support.ts';

const IDLE = ['-c', 'echo; read -r end <&3'];
const LISTEN = `const server = net.createServer().listen(0, '127.0.0.1', () => console.log(server.address().port))`;

/** Gives the process once it has printed something, and what that was. */
async function started(child) {
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, printed: String(await once(child.stdout, 'data')).trim() };
}

describeOnLinux('what a story leaves', () => {
  test("its processes are found and ended, however they were started, and another's are spared", async () => {
    const [site, other] = [await createSite(), await createSite()];
    const idle = async (options, ...args) => {
      const stdio = ['ignore', 'pipe', 'ignore', 'pipe'];
      const bare = { env: {}, extendEnv: false, reject: false, stdio };
      return started(execa('/bin/sh', [...IDLE, ...args], { ...bare, ...options }));
    };
    const own = [
      await idle({ env: { HOME: site.at('user') } }),
      await idle({ argv0: site.at('bin/bwrap') }),
      await idle({}, 'farero', site.at('tmp/folder')),
    ].map(({ child }) => child);
    const { child: spared } = await idle({ env: { HOME: other.at('user') } });

    const faults = await findLeftovers(site.folder, [], 0);
    spared.kill('SIGTERM');

    const pids = faults.map((fault) => Number(/^Process (\d+) .* was left running/.exec(fault)[1]));
    expect(pids.sort()).toEqual(own.map(({ pid }) => pid).sort());
    const signals = (await Promise.all([...own, spared])).map(({ signal }) => signal);
    expect(signals).toEqual(['SIGKILL', 'SIGKILL', 'SIGKILL', 'SIGTERM']);
  });

  test("a port is found by the killed command's socket, even in a process that is not known as its own", async () => {
    const site = await createSite();
    const { child, printed } = await started(execa(process.execPath, ['-e', LISTEN], { reject: false }));
    const sockets = socketsOf(String(child.pid));
    expect(await findLeftovers(site.folder, [], 0)).toEqual([]);
    expect(await findLeftovers(site.folder, sockets, 0)).toEqual([`Port ${printed} was left listening.`]);
    child.kill('SIGKILL');
    await child;
    expect(await findLeftovers(site.folder, sockets, 0)).toEqual([]);
  });

  test.runIf(hasSandbox)('a mount is found', async () => {
    const site = await createSite();
    const look = `import('../checks/leftovers.ts').then((m) => m.findLeftovers(process.argv[1])).then((all) => console.log(...all))`;
    const mounts = ['--dev-bind', '/', '/', '--tmpfs', site.temporary];
    const node = [process.execPath, '--import', 'tsx', '-e', look, site.folder];
    const { stdout } = await execa('bwrap', [...mounts, ...node], { cwd: import.meta.dirname });
    expect(stdout).toBe(`${site.temporary} was left mounted.`);
  });

  test('stray files are found, and those that a run keeps are not', async () => {
    const site = await createSite();
    const strays = [
      ...['tmp/farero-probe', 'user/.cache', 'home/runs/other'],
      ...['process-1', 'post-1a-abc.sent', 'operation-1a.lock'].map((name) => `home/scratch/${name}`),
      ...['caches', 'frozen', 't1/scratch', 't1/clone', 't2/scratch.123', 't2/worktree/scratch/work-1'].map(
        ofRun,
      ),
      ...['kept-1', 'scratch-1', 'ledger.json.0123456789ab-0123456789ab'].map((name) =>
        ofRun(`checkout/${name}`),
      ),
      ...['index.lock', 'index.farero', 'refs/heads/a.lock', 'objects/1a/tmp_obj_1'].map(
        (name) => `work/.git/${name}`,
      ),
    ];
    const kept = [
      ...['home/scratch/checkout-1a.lock', 'work/yarn.lock'],
      ...['owner.lock', 'checkout/ledger.json', 'worktree/scratch/lfs', 't1/state/0123-0123456789ab'].map(
        ofRun,
      ),
    ];
    for (const name of [...strays, ...kept]) {
      mkdirSync(path.dirname(site.at(name)), { recursive: true });
      writeFileSync(site.at(name), '');
    }
    expect(findStrayFiles(site, 'abc').sort()).toEqual(
      strays.map((name) => `${name} was left behind.`).sort(),
    );
  });
});

function ofRun(name) {
  return `home/runs/abc/${name}`;
}
