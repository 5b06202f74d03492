import { join } from 'node:path';
import { UserEnvironment } from '@farero/sandbox';
import { expect, test } from 'vitest';
import { folderWith } from '../../../../tools/testing/folder-with.ts';
import { keyFromCommand } from '../../src/keys/key-command.ts';

function keyFrom(script: string) {
  const home = folderWith({ 'work/key.sh': 'echo dummy', 'bin/key.sh': 'echo dummy' });
  const env = { PATH: process.env.PATH, HOME: home };
  new UserEnvironment(join(home, 'work'), env);
  const command = { name: 'helper', command: '/bin/sh', args: ['-c', script], cwd: home, env, lifetimeMs: 0 };
  return keyFromCommand(command, { secrets: { mask: () => undefined }, onExit: () => undefined });
}

test.each(['sh ~/work/key.sh', 'sh "$HOME/work/not-yet.sh"', 'sh work/key.sh', 'cd work && sh key.sh'])(
  "a key's command that uses the checkout is refused: %s",
  (script) => expect(() => keyFrom(script)).toThrow(/^helper runs outside the sandbox and uses .*\/work/),
);

test("a key's command may name a vault's entry after the checkout", async () => {
  expect(await keyFrom('sh ~/bin/key.sh work/anthropic work').read()).toBe('dummy');
});
