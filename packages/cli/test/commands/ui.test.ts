import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { openHome } from '../audit/support.ts';
import { filesHolding, KEY, withCommands } from '../support/commands.ts';
import { startConsole } from '../support/console.ts';
import { createMachine } from '../support/farero.ts';
import { scripted } from '../support/team.ts';

/** `fetch` would not let a test set Host. */
async function ask(url, { body, headers } = {}) {
  const sent = request(url, { method: body === undefined ? 'GET' : 'POST', headers }).end(body);
  const [response] = await once(sent, 'response');
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

test('the console answers only its own page, with the token of this launch', async () => {
  const machine = createMachine();
  const [first, second] = [await startConsole(machine), await startConsole(machine)];
  const { origin, port, hostname, pathname } = new URL(first.url);
  expect(hostname).toBe('127.0.0.1');

  for (const [path, body] of [[''], ['console.js'], ['api/templates', '{}']]) {
    const status = async (base, headers) => (await ask(base + path, { body, headers })).status;
    expect(await status(first.url, { origin })).toBe(200);
    expect(await status(`${origin}/`)).toBe(401);
    expect(await status(origin + new URL(second.url).pathname)).toBe(401);
    expect(await status(first.url, { origin: new URL(second.url).origin })).toBe(403);
    expect(await status(first.url, { origin: 'null' })).toBe(403);
    expect(await status(first.url, { host: `rebound.example:${port}` })).toBe(403);
  }
  expect((await ask(`${first.url}farero.js`)).status).toBe(404);
  expect((await ask(`${first.url}api/constructor`, { body: '{}' })).status).toBe(404);
  expect((await ask(origin + pathname.slice(0, -1))).headers.location).toBe(pathname);

  const { headers } = await ask(first.url);
  expect(headers['content-security-policy']).toMatch(/^default-src 'none';/);
  expect(headers['content-security-policy']).not.toContain('unsafe');
  expect(headers).toMatchObject({ 'referrer-policy': 'no-referrer', 'cache-control': 'no-store' });

  const taken = await machine.json(['ui', '--port', port]);
  expect([taken.exitCode, taken.receipt.error.code]).toEqual([5, 'port-unavailable']);
  expect((await first.stop()).exitCode).toBe(0);
});

test('a key goes in and never comes out, not even in a complaint', async () => {
  const machine = await withCommands();
  const { url } = await startConsole(machine);
  const setting = JSON.stringify({ name: 'team', key: 'token', value: KEY, seen: 'unset' });
  const calls = [
    ['changeKey', setting.slice(0, -1), 400],
    ['changeKey', setting.replace('sk-', 'x'.repeat(99)), 400],
    ['changeKey', setting, 200],
    ...['keys', 'review', 'config'].map((name) => [name, '{"name":"team"}', 200]),
    ['review', JSON.stringify({ name: machine.source }), 400],
  ];
  for (const [name, body, status] of calls) {
    const answer = await ask(`${url}api/${name}`, { body });
    expect([name, answer.status]).toEqual([name, status]);
    expect(answer.text).not.toContain('MARKED');
  }
  expect(filesHolding(machine.home, 'MARKED')).toEqual(['keys/team/token']);
});

test('a record that does not verify is a result, and an unknown run is refused', async () => {
  const machine = createMachine();
  const { run } = await machine.ok(scripted(machine, { lead: [{ say: 'Done.' }] }));
  const { runs, sql } = openHome(machine);
  sql(`UPDATE runs SET status = 'failed' WHERE id = ?`, run.id);
  const { url } = await startConsole(machine);
  const verify = async (run) =>
    JSON.parse((await ask(`${url}api/verify`, { body: JSON.stringify({ run }) })).text);
  expect(await verify('last')).toEqual({ result: { ...(await runs.verify(run.id)), verified: false } });
  expect(await verify('--help')).toMatchObject({ error: { code: 'unknown-run' } });
});
