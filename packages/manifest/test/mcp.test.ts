import { expect, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { expandRemoteServer, expandStdioServer, keysOfServer } from '../src/index.ts';
import { link, mcp, skill, statuses, validate } from './fixture.ts';

const stdio = (more = {}) => ({ type: 'stdio', command: 'node', ...more });
const http = (url, headers) => ({ type: 'streamable-http', url, headers });
const check = (server) =>
  validate({ 'mcp.json': mcp({ it: server, good: stdio() }), 'my server': '', out: link(emptyFolder()) });

test.each([
  stdio({ command: './bin/not-built-yet', cwd: './' }),
  stdio({ command: './my server', cwd: '${PLUGIN_ROOT}' }),
  stdio({ args: ['../anything'], cwd: '${PLUGIN_DATA}/out' }),
  http('https://example.com/@a', { 'X-Tenant': '${KEPT}' }),
  http('http://localhost:1/'),
  http('http://127.9.9.9/'),
  { type: 'sse', url: 'http://[::1]/' },
])('accepts %j', async (server) => {
  expect((await check(server)).package.mcpServers.it).toEqual(server);
});

test.each([
  ['', 'node'],
  ['/type', { type: 'websocket' }],
  ['/url', stdio({ url: 'https://example.com' })],
  ...['npx -y x', './run --x', '../x', './a/../../x', '/bin/sh', '${PLUGIN_ROOT}/x', './out/x'].map(
    (command) => ['/command', stdio({ command })],
  ),
  ...['data', './..', '${PLUGIN_DATA}/../x', '${PLUGIN_ROOT}x', './..${PLUGIN_ROOT}', './out'].map((cwd) => [
    '/cwd',
    stdio({ cwd }),
  ]),
  ['/env/PLUGIN_DATA', stdio({ env: { PLUGIN_DATA: 'x' } })],
  ...[
    'http://example.com',
    'http://127.0.0.1.example.com',
    'https://a:b@example.com',
    'https://example.com#',
    'https:example.com',
  ].map((url) => ['/url', http(url)]),
  ['/headers/A', http('https://example.com', { a: '1', A: '2' })],
  ['/headers/a', http('https://example.com', { a: '1\r\nB: 2' })],
])('skips only the server whose %s is wrong: %j', async (at, server) => {
  const report = await check(server);
  expect(statuses(report, 'mcpServer')).toEqual({ it: 'skipped', good: 'available' });
  expect(report.diagnostics.filter(({ file }) => file === 'mcp.json')).toMatchObject([
    { severity: 'warning', pointer: `/mcpServers/it${at}` },
  ]);
});

test.each([
  ["another vendor's schema", { ...mcp({ a: stdio() }), $schema: 'https://example.com/mcp.json' }],
  ['an unknown key', { ...mcp({ a: stdio() }), inputs: [] }],
  ['broken JSON', '{'],
])('%s disables the servers, and skills still load', async (_, content) => {
  const report = await validate({ 'mcp.json': content, 'skills/a/SKILL.md': skill('a') });
  expect(report.components).toEqual([{ kind: 'skill', name: 'a', status: 'available' }]);
  expect(report.diagnostics).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('disabled') },
  ]);
});

test('expands the two placeholders once, and nothing else', () => {
  const [root, data] = ['/r/${PLUGIN_DATA}/$&', '/d'];
  const server = stdio({
    command: './${PLUGIN_DATA}',
    args: ['${PLUGIN_ROOT}/a', '${HOME}'],
    env: { '${PLUGIN_DATA}': '${PLUGIN_DATA}${PLUGIN_DATA}' },
  });
  expect(expandStdioServer(server, { root, data })).toEqual({
    type: 'stdio',
    command: root + '/${PLUGIN_DATA}',
    args: [`${root}/a`, '${HOME}'],
    env: { '${PLUGIN_DATA}': '/d/d', PLUGIN_ROOT: root, PLUGIN_DATA: data },
    cwd: root,
  });
  expect(expandStdioServer(stdio({ cwd: '${PLUGIN_DATA}/x' }), { root, data }).cwd).toBe('/d/x');
});

test.each([
  ['sh', 'D=$(mktemp -d); exec server --dir ${D} --key ${KEY}', ['KEY']],
  ['bash', 'for f in a b; do echo ${f}; done; read -r LINE && echo ${LINE}', []],
  ['sh', 'KEY=${KEY} server; echo ${KEY}', ['KEY']],
  ['sh', 'export D=${DIR:-a}; server ${D} ${DIR}', ['DIR']],
  ['node', 'D=1; ${D}', ['D']],
])("a variable that a shell's script sets is no key: %s -c %j", (command, script, keys) => {
  expect(keysOfServer(stdio({ command, args: ['-c', script] })).map(({ name }) => name)).toEqual(keys);
});

test('a key fills its placeholder once, and with no key the text stays unless defaults are used', () => {
  const folders = { root: '/r', data: '/d' };
  const server = stdio({
    args: ['${TOKEN}', '${LEVEL:-info}', '${DB:-${PLUGIN_DATA}/db}', 'echo ${OWN} ${HOME} $BARE ${a.b}'],
    env: { AUTH: 'Bearer ${TOKEN:-none}', OWN: '1' },
  });
  const keys = { TOKEN: '$& ${PLUGIN_ROOT}' };
  expect(expandStdioServer(server, folders, keys)).toMatchObject({
    args: [keys.TOKEN, '${LEVEL:-info}', '${DB:-/d/db}', server.args[3]],
    env: { AUTH: `Bearer ${keys.TOKEN}` },
  });
  const lenient = { ...server, usesDefaults: true };
  expect(expandStdioServer(lenient, folders).args).toEqual(['${TOKEN}', 'info', '/d/db', server.args[3]]);
  expect(keysOfServer(lenient)).toEqual([
    { name: 'TOKEN', required: true },
    { name: 'LEVEL', required: false },
    { name: 'DB', required: false },
  ]);
});

test("a key in a URL's query is encoded, and elsewhere it is not", () => {
  const server = http('${BASE}/mcp?key=${KEY}', { 'X-Key': '${KEY} ${PLUGIN_ROOT}' });
  expect(expandRemoteServer(server, { BASE: 'https://example.com/a', KEY: 'a+b&c' })).toMatchObject({
    url: 'https://example.com/a/mcp?key=a%2Bb%26c',
    headers: { 'X-Key': 'a+b&c ${PLUGIN_ROOT}' },
  });
});
