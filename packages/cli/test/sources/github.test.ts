import { appendFileSync, chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import {
  createUpstream,
  expectGreeting,
  expectRefusal,
  revisionFolder,
  serveHttps,
  writeGreeter,
} from '../support/sources.ts';

const install = (source) => ['plugins', 'install', source, '--yes'];

async function setUp(root = '') {
  const machine = createMachine();
  const upstream = await createUpstream(machine, 'acme/tools');
  const folder = writeGreeter(machine, path.join(upstream.folder, root));
  const configure = (text) => appendFileSync(path.join(machine.env.HOME, '.gitconfig'), text);
  return { machine, upstream, folder, configure };
}

test.each(['', '/plugins/@team/greeter'])('an earlier commit installs from %j', async (root) => {
  const { machine, upstream, folder } = await setUp(root);
  chmodSync(path.join(folder, 'greet.mjs'), 0o755);
  const source = `github:acme/tools${root}@${await upstream.commit({ 'é 🙂.txt': 'x' })}`;
  const { digest } = await machine.ok(['plugins', 'validate', folder]);
  writeGreeter(machine, folder, { version: '2.0.0' });
  await upstream.commit();
  // As in a git hook.
  const env = { GIT_DIR: path.join(machine.root, 'other'), GIT_INDEX_FILE: path.join(machine.root, 'index') };
  expect(await machine.ok(install(source), { env })).toMatchObject({ version: '1.0.0', digest, source });
  expect(existsSync(env.GIT_INDEX_FILE)).toBe(false);
  await expectGreeting(machine);
});

test('a branch, a tag or a short commit is refused, and its commit offered', async () => {
  const { machine, upstream } = await setUp();
  const first = await upstream.commit();
  await upstream.git('tag', '--annotate', 'v1', '--message', 'One');
  const tip = await upstream.commit();
  for (const [ref, offer] of [
    ['', `github:acme/tools@${tip}`],
    ['@main', `github:acme/tools@${tip}`],
    ['@v1', `github:acme/tools@${first}`],
    [`@${await upstream.git('rev-parse', 'v1')}`, `github:acme/tools@${first}`],
    [`@${first.slice(0, 8)}`, `github:acme/tools@${first}`],
    ['@absent', 'could not find'],
  ]) {
    const { error } = await expectRefusal(machine, install(`github:acme/tools${ref}`), 4, 'commit-needed');
    expect(error.hint).toContain(offer);
  }
});

test('a wrong commit, folder or name is told apart', async () => {
  const { machine, upstream } = await setUp();
  const commit = await upstream.commit();
  await expectRefusal(machine, install(`github:acme/tools@${'1'.repeat(40)}`), 1, 'fetch-failed');
  await expectRefusal(machine, install(`github:acme/tools/absent@${commit}`), 2, 'no-such-folder');
  await expectRefusal(machine, install(`github:acme@${commit}`), 2, 'invalid-source');
});

test('no hook, filter or attribute runs or changes a byte', async () => {
  const { machine, upstream, folder, configure } = await setUp();
  const commit = await upstream.commit({
    '.gitattributes': '*.txt text eol=crlf ident filter=mark export-subst\n*.mjs export-ignore\n',
    'notes.txt': '$Id$ $Format:%H$\nline\n',
  });
  const mark = path.join(machine.root, 'ran');
  const script = `#!/bin/sh\ntouch ${mark}\n`;
  for (const hook of ['reference-transaction', 'post-index-change', 'post-checkout']) {
    chmodSync(machine.write(`hooks/${hook}`, script), 0o755);
  }
  configure(
    `[core]\nautocrlf = true\nhooksPath = ${machine.work}/hooks\n[filter "mark"]\nsmudge = touch ${mark}\n`,
  );
  const { digest } = await machine.ok(['plugins', 'validate', folder]);
  expect(await machine.ok(install(`github:acme/tools@${commit}`))).toMatchObject({ digest });
  expect(existsSync(mark)).toBe(false);
});

test('a link is copied in a portable package, and makes one with the extension invalid', async () => {
  const { machine, upstream, folder } = await setUp();
  symlinkSync('greet.mjs', path.join(folder, 'alias.mjs'));
  const refused = await expectRefusal(
    machine,
    install(`github:acme/tools@${await upstream.commit()}`),
    3,
    'invalid-package',
  );
  expect(refused.diagnostics).toMatchObject([{ code: 'link', file: 'alias.mjs' }]);

  const { extensions, ...portable } = JSON.parse(readFileSync(path.join(folder, 'plugin.json'), 'utf8'));
  const { digest } = await machine.ok(
    install(`github:acme/tools@${await upstream.commit({ 'plugin.json': portable })}`),
  );
  expect(readFileSync(path.join(revisionFolder(machine, digest), 'alias.mjs'), 'utf8')).toContain(
    'console.log',
  );
});

test('colliding names are refused, and a submodule is left out with a warning', async () => {
  const { machine, upstream, folder } = await setUp();
  const colliding = await upstream.commit({ 'Greet.mjs': '' });
  const refused = await expectRefusal(
    machine,
    install(`github:acme/tools@${colliding}`),
    3,
    'invalid-package',
  );
  expect(refused.diagnostics).toMatchObject([{ code: 'name-collision' }]);

  rmSync(path.join(folder, 'Greet.mjs'));
  await upstream.commit();
  await upstream.git('update-index', '--add', '--cacheinfo', `160000,${colliding},vendor`);
  await upstream.git('commit', '--message', 'Submodule');
  const { review } = await machine.ok(
    install(`github:acme/tools@${await upstream.git('rev-parse', 'HEAD')}`),
  );
  expect(review.diagnostics).toMatchObject([{ code: 'left-out', file: 'vendor' }]);
});

test('a server that wants a login fails without a prompt, and a token in insteadOf is not shown', async () => {
  const { machine, configure } = await setUp();
  const site = await serveHttps(machine);
  site.routes['/closed/tools/info/refs'] = (response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic realm="x"' }).end();
  const address = site.url.replace('//', '//hush-hush@');
  configure(`[url "${address}/closed/"]\ninsteadOf = https://github.com/closed/\n`);
  configure(`[http]\nsslCAInfo = ${machine.env.NODE_EXTRA_CA_CERTS}\n`);
  const { error } = await expectRefusal(
    machine,
    install(`github:closed/tools@${'1'.repeat(40)}`),
    1,
    'fetch-failed',
  );
  expect(error.message).toContain('prompts disabled');
  expect(error.message).not.toContain('hush');
});
