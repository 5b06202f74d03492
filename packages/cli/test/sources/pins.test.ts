import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { createUpstream, serveHttps, writeGreeter } from '../support/sources.ts';

test('pins of an archive, a download and a commit sync in another home, which is told what is left to do', async () => {
  const machine = createMachine();
  await machine.git('init');
  const [site, upstream] = [await serveHttps(machine), await createUpstream(machine, 'acme/tools')];
  const pack = (name, out) =>
    machine.ok(['plugins', 'pack', writeGreeter(machine, name, { name }), '--out', out]);
  const [file, web] = await Promise.all([
    pack('file', 'file.tgz'),
    pack('web', path.join(site.folder, 'web.tgz')),
  ]);
  writeGreeter(machine, upstream.folder, {
    displayName: 'Warm Welcome',
    credentials: { token: { required: true } },
  });
  const commit = `github:acme/tools@${await upstream.commit()}`;
  const { digest } = await machine.ok(['plugins', 'install', commit, '--project', '--yes']);
  for (const source of ['file.tgz', `${site.url}/web.tgz#sha256=${web.sha256}`])
    await machine.ok(['plugins', 'install', source, '--project', '--yes']);

  const other = { env: { FARERO_HOME: path.join(machine.root, 'other') } };
  const { stdout, stderr } = await machine.run(['plugins', 'sync', '--yes'], other);
  expect(stdout.match(/sha256:\w+/g)).toEqual(
    [digest, file.digest, web.digest].map((full) => full.slice(0, 19)),
  );
  expect(stderr).toMatch(/Title +Warm Welcome/);
  expect(stderr).toContain('Set it: farero plugins keys set greeter token');
  expect((await machine.run(['plugins', 'update', 'web', '--project'], other)).stderr).toContain(
    'For another: farero plugins update web --project --source SOURCE',
  );
});
