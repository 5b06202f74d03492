import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { writeTeam } from '../support/team.ts';

/** A package in `team`, below the working folder. `pack` gives the files that it is refused for. */
function author(files) {
  const machine = createMachine();
  writeTeam(machine);
  for (const [file, text] of Object.entries(files)) machine.write(file, text);
  async function pack() {
    const { exitCode, receipt } = await machine.json(['plugins', 'pack', 'team', '--out', 'out.tgz']);
    expect(existsSync(path.join(machine.work, 'out.tgz'))).toBe(exitCode === 0);
    if (exitCode === 0) return [];
    expect([exitCode, receipt.error.code]).toEqual([4, 'private-files']);
    expect(receipt.error.message).toContain(receipt.files[0]);
    return receipt.files;
  }
  return { ...machine, pack };
}

test('files that git ignores are refused, unless they are tracked, built or installed', async () => {
  const { git, pack } = author({
    '.gitignore': '*.local\r\nprivate/\r\ndist/\r\nnode_modules/\r\n',
    'team/é.local': '',
    'team/private/notes': '',
    'team/lib/code.js': '',
    'team/lib/keys.local': '',
    'team/dist/built.js': '',
    'team/node_modules/dep/.env': '',
  });
  await git('init');
  expect(await pack()).toEqual(['lib/keys.local', 'private/notes', 'é.local']);
  await git('add', '--force', 'team/lib', 'team/private', 'team/é.local');
  expect(await pack()).toEqual([]);
});

test('a .gitignore counts in a folder that is in no repository, and in a nested repository', async () => {
  const { git, pack } = author({ 'team/inner/.gitignore': 'notes', 'team/inner/notes': '' });
  expect(await pack()).toEqual(['inner/notes']);
  await git('init');
  await git('init', 'team/inner');
  expect(await pack()).toEqual(['inner/notes']);
});

test('a package that git ignores whole is built output', async () => {
  const { git, pack } = author({ '.gitignore': 'team', 'team/code.js': '' });
  await git('init');
  expect(await pack()).toEqual([]);
});

test('the usual files of secrets are refused with no repository, in dist/ too', async () => {
  const { pack } = author({
    'team/.env': '',
    'team/.env.example': '',
    'team/.npmrc': '//registry.example/:_authToken=dummy',
    'team/dist/.env.production': '',
    'team/plain/.npmrc': 'save-exact=true\n//registry.example/:_authToken=${TOKEN}',
  });
  expect(await pack()).toEqual(['.env', '.npmrc', 'dist/.env.production']);
});

test('a directory is not signed while an archive holds a .env', async () => {
  const { launch, json, write, work } = author({ 'team/.env': '' });
  write('site/README', '');
  await launch('sh', ['-c', 'mv team package && tar czf site/team.tgz package']);
  const words = 'plugins directory sign site --url https://example.com/plugins --key key.pem';
  const { receipt } = await json(words.split(' '));
  expect(receipt.error).toMatchObject({
    code: 'private-files',
    message: expect.stringMatching(/team\.tgz.*\.env/),
  });
  expect(existsSync(path.join(work, 'site/index.json'))).toBe(false);
});
