// `keys/home` is from store version 8, when keys went by name. It has `tracker` installed, with a key in a file and one
// in the keychain. `keys/farero.json` pins `notes`, which has a key too, and another source's `tracker`.
import { cpSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from '@farero/sandbox';
import { openFrontEnd } from '@farero/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { createMachine, watch } from '../../../packages/cli/test/support/farero.ts';

const SAVED = path.join(import.meta.dirname, 'keys');
const ACCOUNT = 'tracker/inKeychain (/tmp/farero-stored-keys/home)';
const hasKeychain = ['dbus-daemon', 'gnome-keyring-daemon'].every((name) => findProgram(name, process.env));

function restore() {
  const machine = createMachine();
  cpSync(path.join(SAVED, 'home'), machine.home, { recursive: true });
  const project = path.join(machine.root, 'project');
  mkdirSync(path.join(project, '.git'), { recursive: true });
  cpSync(path.join(SAVED, 'farero.json'), path.join(project, 'farero.json'));
  /** What a command was given. It prints each key reversed. */
  async function given(plugin, command, options) {
    const { keys, cached } = JSON.parse(
      (await machine.ok(['plugins', 'run', plugin, command], options)).stdout,
    );
    return { keys: keys.map((key) => [...key].reverse().join('')), cached };
  }
  return { ...machine, project, given };
}

test('keys and caches of store version 8 reach their own package, and no namesake', async () => {
  const { given, project: cwd } = restore();
  expect(await given('tracker', 'file')).toEqual({ keys: ['dummy-tracker-file'], cached: true });
  expect(await given('notes', 'file', { cwd })).toEqual({ keys: ['dummy-notes-file'], cached: true });
  expect(await given('tracker', 'file', { cwd })).toEqual({ keys: [], cached: false });
});

test.runIf(hasKeychain)('so does a key in the keychain', async () => {
  const { given, project: cwd, root, launch, home, work, ok } = restore();
  const address = `unix:path=${root}/bus`;
  const env = { DBUS_SESSION_BUS_ADDRESS: address, XDG_RUNTIME_DIR: root };
  const bus = launch('dbus-daemon', ['--session', '--nofork', '--print-address', `--address=${address}`]);
  await watch(bus.stdout)(/unix:/);
  launch('gnome-keyring-daemon', ['--unlock', '--foreground', '--components=secrets'], {
    env,
    input: 'dummy',
  });
  const ask = '--session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames'.split(
    ' ',
  );
  await expect.poll(async () => (await launch('dbus-send', ask, { env })).stdout).toContain('.secrets');
  const save = `new (require('@napi-rs/keyring').Entry)('farero', process.argv[1], { linux: { store: 'secret-service' } })
    .setPassword('dummy-tracker-keychain')`;
  const saved = await launch(process.execPath, ['-e', save, ACCOUNT], { env, cwd: import.meta.dirname });
  expect(saved.stderr).toBe('');

  expect((await given('tracker', 'keychain', { env })).keys).toEqual(['dummy-tracker-keychain']);
  expect((await given('tracker', 'keychain', { env, cwd })).keys).toEqual([]);

  // The console tells that it was replaced without the keychain, which this process cannot reach.
  const farero = openFrontEnd({ home, cwd: work });
  onTestFinished(() => farero.close());
  const status = async () =>
    (await farero.plugins.keyVersions('tracker')).find(({ store }) => store === 'keychain');
  for (const input of ['dummy-one', 'dummy-two']) {
    const { key, version } = await status();
    await ok(['plugins', 'keys', 'set', 'tracker', key], {
      input,
      env: { ...env, FARERO_KEY_STORE: 'keychain' },
    });
    expect(await status()).toMatchObject({ key, version: expect.not.stringContaining(version) });
  }
});
