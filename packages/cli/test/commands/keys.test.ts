import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { openDatabase, resolveHome } from '@farero/store';
import { expect, test } from 'vitest';
import { filesHolding, KEY, withCommands } from '../support/commands.ts';
import { onTerminal, terminalTest } from '../support/terminal.ts';

const SET = ['plugins', 'keys', 'set', 'team', 'token'];
const LIST = ['plugins', 'keys', 'list', 'team'];
const READ = `const text = fs.readFileSync(0, 'utf8'), key = JSON.parse(text).credentials.token;`;
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

test('a piped key is kept for its owner alone, and reaches the command whole on stdin', async () => {
  const { ok, run, code } = await withCommands();
  const digestOfStdin = `console.log(require('crypto').createHash('sha256').update(fs.readFileSync(0)).digest('hex'))`;
  expect(await code('keyed', digestOfStdin)).toMatchObject({
    exitCode: 4,
    receipt: { error: { code: 'missing-key' } },
  });

  for (const input of [`${KEY}\n`, `\uFEFF${KEY}\r\n`]) {
    expect((await run(SET, { input })).stderr).toContain('not encrypted');
    const { stdout } = (await code('keyed', digestOfStdin)).receipt;
    expect(stdout.trim()).toBe(sha256(JSON.stringify({ version: 1, credentials: { token: KEY } })));
  }
  const { keys } = await ok(LIST);
  expect(keys).toMatchObject([
    { key: 'token', set: true, store: 'file' },
    { key: 'spare', set: false },
  ]);
  expect([keys[0].file, path.dirname(keys[0].file)].map((file) => statSync(file).mode & 0o777)).toEqual([
    0o600, 0o700,
  ]);

  await ok(['plugins', 'keys', 'unset', 'team', 'token']);
  expect(existsSync(keys[0].file)).toBe(false);
  expect((await code('keyed', '')).exitCode).toBe(4);
});

test('a bad value is refused, and the earlier key stays', async () => {
  const { ok, json } = await withCommands();
  const { file } = await ok(SET, { input: `${'k'.repeat(64)}\r\n` });
  for (const [input, code] of [
    ['\n', 'empty-key'],
    ['é'.repeat(33), 'key-too-large'],
    ['k'.repeat(100_000), 'key-too-large'],
    [Buffer.from('key', 'utf16le'), 'not-utf8'],
  ]) {
    expect(await json(SET, { input })).toMatchObject({ exitCode: 4, receipt: { error: { code } } });
  }
  expect(readFileSync(file, 'utf8')).toBe('k'.repeat(64));
});

test('a value typed as an argument is not repeated, and begins no operation', async () => {
  const { json, env } = await withCommands();
  for (const words of [['token', KEY], [KEY], [`token=${KEY}`], ['token', `--value=${KEY}`], []]) {
    const { exitCode, stdout, stderr } = await json(['plugins', 'keys', 'set', 'team', ...words], {
      input: 'x',
    });
    expect(exitCode).toBe(2);
    expect(stdout + stderr).not.toMatch(/MARKED|op-/);
  }
  const database = openDatabase(resolveHome(env));
  const operations = database.statement('SELECT command FROM operations').all();
  database.close();
  expect(operations).toEqual([{ command: 'plugins install' }]);
});

test('a key is in no argument, variable, receipt or file, even when the command prints it', async () => {
  const { ok, code, home } = await withCommands();
  await ok(SET, { input: KEY });
  const seen = `const all = JSON.stringify([process.argv, process.execArgv, process.env]); console.log(all.includes(key.slice(0, 9)));`;
  const printed = `console.log(key, text, JSON.stringify(text), { key }); throw new Error(key);`;
  const byteByByte = `(async () => { for (const byte of Buffer.from(key)) await new Promise((done) => process.stdout.write(Buffer.of(byte), done)) })()`;
  const acrossTheCut = `process.stdout.write('.'.repeat(3984) + key)`;

  const results = [];
  for (const body of [seen, printed, byteByByte, acrossTheCut])
    results.push(await code('keyed', READ + body));
  expect(results.map(({ receipt }) => receipt.stdout)).toEqual([
    'false\n',
    expect.stringMatching(/^(.*?\[redacted\]){4}/s),
    '[redacted]',
    `${'.'.repeat(3984)}[redacted]`,
  ]);
  expect(results[1].receipt.stderr).toContain('Error: [redacted]');
  expect(results.map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain('MARKED');
  expect(filesHolding(home, 'MARKED')).toEqual(['keys/team/token']);
  expect(filesHolding(home, sha256(KEY))).toEqual([]);
});

test.skipIf(process.platform !== 'linux')(
  'with no Secret Service a key goes to a file, unless the keychain is demanded',
  async () => {
    const { json, ok, root } = await withCommands();
    // An address that nothing listens on, in place of the developer's own bus.
    const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${root}/no-bus` };
    const demanded = await json(SET, { input: KEY, env: { ...env, FARERO_KEY_STORE: 'keychain' } });
    expect([demanded.exitCode, demanded.receipt.error.code]).toEqual([4, 'keychain-failed']);
    expect((await ok(SET, { input: KEY, env: { ...env, FARERO_KEY_STORE: '' } })).store).toBe('file');
  },
);

terminalTest('the prompt shows nothing of the key', async () => {
  const machine = await withCommands();
  const terminal = onTerminal(machine, SET);
  await terminal.sees(/Paste the key/);
  terminal.type(`${KEY}\r`);
  const { exitCode, text } = await terminal.ended();
  expect([exitCode, text.includes('MARKED')]).toEqual([0, false]);
  expect(readFileSync((await machine.ok(LIST)).keys[0].file, 'utf8')).toBe(KEY);
});

test('removing a package removes its keys and data', async () => {
  const { ok, write, home } = await withCommands();
  await ok(SET, { input: KEY });
  const saved = ['plugin-data', 'cache'].map((folder) => write(path.join(home, folder, 'team/kept'), ''));
  await ok(['plugins', 'remove', 'team', '--yes']);
  expect([...saved, path.join(home, 'keys/team/token')].filter(existsSync)).toEqual([]);
});
