import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { probeSandbox, runProcess } from '../src/index.ts';
import { programFolders } from '../src/toolchains/program-folders.ts';
import { confine, env, shell, temporaryFolder } from './support/files.ts';
import { describeSandboxed } from './support/sandbox.ts';

const onLinux = process.platform === 'linux';

describeSandboxed('a confined process', () => {
  test('reads only what is listed, and writes nothing by default', async () => {
    const folder = temporaryFolder({ 'shown/file': 'one', other: 'secret' }, '/var/tmp');
    const script = 'cat file ../other; echo two > file; touch ../new /new || echo " refused"';
    const result = await shell(script, join(folder, 'shown'), confine({ readable: [join(folder, 'shown')] }));
    expect(result.stdout).toBe('one refused\n');
    expect(readFileSync(join(folder, 'shown/file'), 'utf8')).toBe('one');
  });

  test.runIf(onLinux && process.getuid() === 0)(
    "cannot read root's own secrets in the system's folders",
    async () => {
      expect((await shell('cat /etc/shadow', '/')).stdout).toContain('root:');
      expect((await shell('cat /etc/shadow; head -c 5 /etc/passwd', '/', confine())).stdout).toBe('root:');
    },
  );

  test.runIf(onLinux)(
    'makes no mount point through a link that was planted in a private folder',
    async () => {
      const folder = temporaryFolder({
        'person/tools/bin/tool': 'shown',
        'private/.keep': '',
        'victim/.keep': '',
      });
      const [person, source] = [join(folder, 'person'), join(folder, 'private')];
      // Where an old bubblewrap has the machine's files while it sets a sandbox up.
      symlinkSync(`/oldroot${folder}/victim`, join(source, 'tools'));
      const confinement = confine({
        readable: [join(person, 'tools/bin')],
        mounts: [{ path: person, source, access: 'private' }],
      });
      expect((await shell('cat tools/bin/tool', person, confinement)).stdout).toBe('shown');
      expect(existsSync(join(folder, 'victim/bin'))).toBe(false);
    },
  );

  test('follows the deepest entry, and skips missing ones', async () => {
    const folder = temporaryFolder({ 'a/file': '', 'a/home/key': 'secret', 'a/home/state/file': '' });
    const confinement = confine({
      writable: [join(folder, 'a/home/state'), folder, '/no/such/folder'],
      readable: [join(folder, 'a'), '/no/such/folder'],
      hidden: [join(folder, 'a/home'), '/no/such/folder'],
    });
    const script = 'for d in . a a/home a/home/state; do touch $d/new && echo $d; done; cat a/home/key';
    expect((await shell(script, folder, confinement)).stdout).toBe('.\na/home/state\n');
    expect(existsSync(join(folder, 'a/home/state/new'))).toBe(true);
  });

  test('cannot see a hidden folder that is also listed otherwise, or named through a link', async () => {
    const folder = temporaryFolder({ 'home/key': 'secret', other: 'plain' });
    symlinkSync('home', join(folder, 'link'));
    const home = join(folder, 'home');
    const confinement = confine({
      readable: [folder, home],
      writable: [home],
      hidden: [join(folder, 'link')],
    });
    expect((await shell('cat other home/key link/key', folder, confinement)).stdout).toBe('plain');
  });

  test('cannot move a protected folder away by renaming one above it', async () => {
    const folder = temporaryFolder({ 'a/b/home/key': 'secret' });
    const confinement = confine({ writable: [folder], hidden: [join(folder, 'a/b/home')] });
    await shell('mv a/b a/c; mv a z; touch a/b/new', folder, confinement);
    expect(existsSync(join(folder, 'a/b/home/key'))).toBe(true);
    expect(existsSync(join(folder, 'a/b/new'))).toBe(true);
  });

  test('reaches a writable folder by the link that named it', async () => {
    const folder = temporaryFolder({ 'real/state/file': '' });
    symlinkSync('real', join(folder, 'link'));
    const state = join(folder, 'link/state');
    await shell(`touch '${state}/new'`, '/', confine({ writable: [state] }));
    expect(existsSync(join(folder, 'real/state/new'))).toBe(true);
  });

  test.runIf(onLinux)('holds no capability, even when started by root', async () => {
    const { stdout } = await shell('grep ^Cap /proc/self/status', '/', confine());
    expect(stdout).toMatch(/^CapPrm:\s+0+$/m);
    expect(stdout).toMatch(/^CapEff:\s+0+$/m);
  });

  test.runIf(onLinux)("has a /tmp of its own, without the host's sockets", async () => {
    const folder = temporaryFolder({}, '/tmp');
    const server = createServer().listen(join(folder, 'socket'));
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const script = `test -e '${folder}/socket' || echo unseen; mkdir -p '${folder}' && touch '${folder}/new'`;
    expect(await shell(script, '/', confine())).toMatchObject({ code: 0, stdout: 'unseen\n' });
    expect(existsSync(join(folder, 'new'))).toBe(false);
  });

  test.runIf(onLinux)('is refused with the reason when its program or folder is out of sight', async () => {
    const folder = temporaryFolder({ tool: '#!/bin/sh' }, '/tmp');
    const options = { command: join(folder, 'tool'), args: [], cwd: '/', env, confinement: confine() };
    await expect(runProcess(options)).rejects.toThrow('not visible inside the sandbox');
    await expect(shell(':', folder, confine())).rejects.toThrow(folder);
  });
});

describeSandboxed('programFolders', () => {
  function run(command, hidden) {
    const confinement = confine({ readable: programFolders(command), hidden });
    return runProcess({ command: command[0], args: command.slice(1), cwd: '/', env, confinement });
  }

  test('lets a linked program in a hidden folder load its dependencies, and nothing beside them', async () => {
    const home = temporaryFolder({
      key: 'secret',
      'package.json': '{}',
      'node_modules/agent/package.json': '{}',
      'node_modules/agent/bin/main.js': `#!${process.execPath}
        console.log(require('dependency'), require('fs').existsSync(__dirname + '/../../../key'))`,
      'node_modules/dependency/index.js': 'module.exports = "loaded"',
    });
    symlinkSync('node_modules/agent/bin/main.js', join(home, 'agent'));
    const command = [process.execPath, join(home, 'agent')];
    expect((await run(command, [home])).stdout).toBe('loaded false\n');
  });

  test('lets a script at the top of a hidden folder start without uncovering the folder', async () => {
    const home = temporaryFolder({ key: 'secret', agent: '#!/bin/sh\necho started; cat "${0%/*}/key"' });
    expect((await run([join(home, 'agent'), home], [home])).stdout).toBe('started\n');
  });

  test('never lists the temporary folder itself', () => {
    const folder = temporaryFolder({}, '/tmp');
    const script = `${folder}.sh`;
    writeFileSync(script, '');
    onTestFinished(() => rmSync(script));
    expect(programFolders([script])).toContain(script);
    expect(programFolders([script])).not.toContain('/tmp');
  });
});

describe.runIf(onLinux)('probeSandbox', () => {
  function probeWith(programs) {
    const options = { cwd: join(import.meta.dirname, 'fixtures'), env: { PATH: temporaryFolder(programs) } };
    return JSON.parse(String(execFileSync(process.execPath, ['--import', 'tsx', 'probe.ts'], options)));
  }

  test('runs once', () => {
    expect(probeSandbox()).toBe(probeSandbox());
  });

  test('says how to install bubblewrap when it is missing', () => {
    expect(probeWith({})).toMatchObject({
      available: false,
      fix: expect.stringContaining('install bubblewrap'),
    });
  });

  test('passes on the complaint of a bubblewrap that the host forbids', () => {
    expect(probeWith({ bwrap: '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1' })).toEqual({
      available: false,
      reason: expect.stringContaining('bwrap: No permissions'),
      fix: expect.stringContaining('user namespaces'),
    });
  });
});
