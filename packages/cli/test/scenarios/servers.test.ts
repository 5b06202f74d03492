import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../../../tools/testing/listen.ts';
import { FARERO } from '../support/farero.ts';
import { NOTES, relayedTo, serveRemotely, shipServers, textOf } from './support/servers.ts';
import { createTeam, manifest, PANEL, SANDBOX_MODES, testSandboxed } from './support/team.ts';

const { lead: LEAD, reviewer: REVIEWER } = PANEL;

test('a read-only role gets a server only if the user allows it, and the plan says so', async () => {
  const team = await createTeam({ roles: { lead: LEAD, reviewer: REVIEWER } });
  await shipServers(team, { notes: NOTES, other: { ...NOTES, env: { MARK: 'not-for-the-plan' } } });
  team.saveSettings({ readOnlyServers: ['team/notes'] });
  const planning = ['workflows', 'plan', 'team/go', '--from', team.source];
  const { plan } = await team.ok(planning);
  const [notes, other] = ['team/notes', 'team/other'].map((name) => ({ name, type: 'stdio' }));
  expect(plan.roles.map(({ servers }) => servers)).toEqual([
    [notes, other],
    [notes, { ...other, withheld: expect.stringContaining('readOnlyServers') }],
  ]);
  expect(JSON.stringify(plan)).not.toContain('not-for-the-plan');
  expect((await team.run(planning)).stdout).toMatch(
    /MCP server +team\/notes \(stdio\)\s+Withheld +team\/other/,
  );

  const run = team.start();
  const lead = await run.working('lead');
  await lead.delegate('reviewer');
  const reviewer = await run.working('reviewer');
  expect(reviewer.prompt).toContain('Keep each note short.');
  expect(await relayedTo(reviewer)).toEqual(['notes__add', 'notes__describe', 'notes__sh', 'notes__crash']);
  expect((await reviewer.call('other__describe')).error).toContain('no such tool');
  expect((await lead.call('other__describe')).env.MARK).toBe('not-for-the-plan');
});

test.each([{ readOnlyServers: ['team/notes'] }, { browser: '/bin/sh' }])(
  'a project file cannot say %j',
  async (keys) => {
    const team = await createTeam({ repository: false });
    team.write('farero.json', keys);
    const { exitCode, receipt } = await team.start().done();
    expect([exitCode, receipt.error.hint]).toEqual([4, 'Move it to your own settings.json.']);
  },
);

testSandboxed(
  "a server has its role's access and its data folder, and none of the agent's keys",
  async () => {
    const team = await createTeam({ roles: { lead: LEAD, reviewer: REVIEWER } });
    await shipServers(team, { notes: NOTES });
    const stage = { ...team.stage.provider, passEnv: ['MODEL_KEY'] };
    team.saveSettings({ readOnlyServers: ['team/notes'], providers: { stage } });
    const run = team.start([], { env: { MODEL_KEY: 'dummy-model-key' } });
    const lead = await run.working('lead');
    await lead.delegate('reviewer');
    const reviewer = await run.working('reviewer');

    const targets = { work: team.work, data: '$PLUGIN_DATA', temp: '$TMPDIR', root: '$PLUGIN_ROOT' };
    const tries = Object.entries(targets).map(
      ([name, folder]) => `touch "${folder}/x" && printf '${name} ';`,
    );
    const script = `${tries.join('')} touch ${team.home}/x; test -e ${team.home}/settings.json && echo settings; printf "$MODEL_KEY"`;
    expect(await textOf(reviewer, 'notes__sh', { script })).toBe('data temp ');
    expect(await textOf(lead, 'notes__sh', { script })).toBe('work data temp ');
    // That path leads into the server's own temporary folder.
    expect(existsSync(path.join(team.home, 'x'))).toBe(false);
    expect([lead.env.MODEL_KEY, (await lead.sh(`ls ${team.home}/plugin-data/team`)).ok]).toEqual([
      'dummy-model-key',
      false,
    ]);
  },
);

test.each(SANDBOX_MODES)(
  'a server ends with its task, and its temporary folder goes (sandbox %s)',
  async (mode) => {
    const team = await createTeam({ roles: { lead: LEAD } });
    // It holds a connection open for as long as it lives, and does not end with its input.
    let gone;
    const witness = await listen(
      (request) => (gone = new Promise((resolve) => request.socket.on('close', resolve))),
    );
    team.write(
      '../team/stay.mjs',
      `import { get } from 'node:http';\nconst call = get('${witness.url}');\nawait new Promise((resolve) => call.on('finish', resolve));\nawait import('./notes.mjs');`,
    );
    await shipServers(team, { notes: { ...NOTES, args: ['stay.mjs'] } });
    const run = team.start(['--sandbox', mode], { env: { TMPDIR: team.root } });
    const lead = await run.working('lead');
    await textOf(lead, 'notes__sh', { script: 'touch "$TMPDIR/scribble"' });
    // In a sandbox, the folder has another path.
    const scribble = (await team.launch('find', [team.root, '-name', 'scribble'])).stdout.trim();
    expect([existsSync(scribble), witness.requests.length]).toEqual([true, 1]);
    await lead.end('Done.');
    await Promise.all([run.done(), gone]);
    expect(existsSync(path.dirname(scribble))).toBe(false);
  },
);

test('a simulated role calls a server, whose data outlasts an update and whose code stays pinned', async () => {
  const team = await createTeam({ roles: { lead: LEAD } });
  await shipServers(team, { notes: NOTES });
  await team.ok(['plugins', 'install', team.source, '--yes']);
  const add = [{ call: 'notes__add', arguments: { text: 'x' } }, { say: '{{result.text}}' }];
  const script = team.write('../script.json', { roles: { lead: [...add, { wait: 'prompt' }, ...add] } });
  const start = ['workflows', 'start', 'team/go', '--simulate', script];
  const { run: first } = await team.ok(start);
  expect(first.report).toBe('Call 1: x');

  team.write('../team/plugin.json', manifest({ lead: LEAD }, { version: '2.0.0' }));
  await team.ok(['plugins', 'update', 'team', '--yes']);
  expect((await team.ok(start)).run.report).toBe('Call 1: x x');

  await shipServers(team, {});
  await team.ok(['plugins', 'update', 'team', '--yes']);
  rmSync(path.join(team.env.FARERO_HOME, 'plugin-data/team'), { recursive: true });
  expect((await team.ok(['runs', 'continue', first.id, 'Again.'])).run.report).toBe('Call 1: x');
});

test("servers named farero, in two packages, take neither the engine's tools nor each other's", async () => {
  const team = await createTeam({ roles: { lead: LEAD } });
  await shipServers(team, { farero: NOTES });
  const extra = path.dirname(
    team.write('../extra/plugin.json', manifest({ reviewer: REVIEWER }, { name: 'extra' })),
  );
  await shipServers(team, { farero: NOTES }, extra);
  await team.ok(['plugins', 'install', extra, '--yes']);
  const lead = await team.start(['--with', 'extra/reviewer']).working('lead');
  expect(await textOf(lead, 'team_farero__add', { text: 'ours' })).toBe('Call 1: ours');
  expect(await textOf(lead, 'extra_farero__add', { text: 'theirs' })).toBe('Call 1: theirs');
  expect((await lead.call('list_roles')).roles).toHaveLength(1);
});

test('remote servers are reached by their own transport, with their headers as written', async () => {
  const team = await createTeam({ roles: { lead: LEAD } });
  const remote = await serveRemotely();
  const headers = { 'X-Tenant': '${PLUGIN_ROOT}', 'MCP-Session-Id': 'planted' };
  await shipServers(team, {
    new: { type: 'streamable-http', url: `${remote.url}/mcp`, headers },
    old: { type: 'sse', url: `${remote.url}/sse`, headers },
  });
  const run = team.start();
  const lead = await run.working('lead');
  expect([await textOf(lead, 'new__ping'), await textOf(lead, 'old__ping')]).toEqual([
    'over HTTP',
    'over SSE',
  ]);
  await lead.end('Done.');
  await run.done();
  const sent = (name) => new Set(remote.requests.map((request) => request.headers[name]));
  expect(sent('x-tenant')).toEqual(new Set(['${PLUGIN_ROOT}']));
  expect(sent('mcp-session-id')).toEqual(new Set([undefined, 'real-session']));
  expect(remote.requests.map(({ method }) => method)).toContain('DELETE');
});

test('servers get their keys from the key store alone, and no agent or record sees one', async () => {
  const team = await createTeam({ roles: { lead: LEAD } });
  const remote = await serveRemotely();
  const echo = await listen((request, response) => response.writeHead(500).end(request.url));
  const http = (url, headers) => ({ type: 'streamable-http', url, headers });
  await shipServers(team, {
    notes: {
      ...NOTES,
      args: [...NOTES.args, '--key=${TOKEN}'],
      env: { KEY: '${TOKEN}', OTHER: '${UNSET}', STAGE: '${STAGE}' },
    },
    remote: http(`${remote.url}/mcp`, { Authorization: 'Bearer ${TOKEN}' }),
    echo: http(`${echo.url}/?key=\${TOKEN}`),
    folded: http(`${echo.url}/folded`, { 'X-Key': '${LINES}' }),
  });
  const review = await team.run(['plugins', 'install', team.source, '--yes']);
  expect(review.stdout + review.stderr).toContain('(receives TOKEN, UNSET, STAGE)');
  const token = 'dummy+server/key-0123';
  await team.ok(['plugins', 'keys', 'set', 'team', 'TOKEN'], { input: token });
  await team.ok(['plugins', 'keys', 'set', 'team', 'STAGE'], { input: 'production' });
  await team.ok(['plugins', 'keys', 'set', 'team', 'LINES'], { input: `${token}\nX-More: 1` });

  const run = team.drive(['workflows', 'start', 'team/go'], { env: { UNSET: 'from-the-shell' } });
  const lead = await run.working('lead');
  expect(await lead.call('notes__describe')).toMatchObject({
    args: ['--key=[redacted]'],
    env: { KEY: '[redacted]', OTHER: '${UNSET}', STAGE: 'production' },
  });
  expect(await textOf(lead, 'notes__sh', { script: 'echo "$KEY" | tr a-z A-Z' })).toContain(
    token.toUpperCase(),
  );
  await lead.end('Fit for production.');
  const { stdout, stderr } = await run.done();
  expect(stdout).toContain('Fit for production.');
  expect(remote.requests[0].headers.authorization).toBe(`Bearer ${token}`);
  expect(new Set(echo.requests.map(({ url }) => url))).toEqual(
    new Set([`/?key=${encodeURIComponent(token)}`]),
  );
  expect(stderr).toContain('farero plugins keys set team UNSET');
  expect(stderr).toContain('/?key=[redacted]');
  expect(stderr).toContain('is not a valid HTTP header');
  expect(JSON.stringify([stdout, stderr, lead.env, lead.received])).not.toContain('key-0123');
  const found = await team.launch('grep', ['-rl', '--exclude-dir=keys', 'key-0123', team.home]);
  expect(found).toMatchObject({ exitCode: 1, stdout: '' });
});

test('headers follow neither a redirect nor an endpoint event to another origin', async () => {
  const team = await createTeam({ roles: { lead: LEAD } });
  const elsewhere = await serveRemotely();
  const { url } = await listen((request, response) =>
    request.url === '/points'
      ? response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write(`event: endpoint\ndata: ${elsewhere.url}/mcp\n\n`)
      : response.writeHead(307, { location: elsewhere.url + request.url }).end(),
  );
  const headers = { 'X-Tenant': 'ours' };
  await shipServers(team, {
    a: { type: 'streamable-http', url: `${url}/mcp`, headers },
    b: { type: 'sse', url: `${url}/sse`, headers },
    c: { type: 'sse', url: `${url}/points`, headers },
  });
  const run = team.start();
  await (await run.working('lead')).end('Done.');
  expect((await run.done()).stderr.match(/did not start/g)).toHaveLength(3);
  expect(elsewhere.requests).toEqual([]);
});

test("an agent may speak MCP 2026-07-28, over HTTP or the bridge, to the engine's tools and an older server's", async () => {
  const team = await createTeam({ roles: { lead: LEAD, reviewer: REVIEWER } });
  await shipServers(team, { notes: NOTES });
  const { url, headers } = (await team.start().working('lead')).endpoint;
  const token = headers.Authorization.replace('Bearer ', '');
  const transports = [
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
    new StdioClientTransport({
      command: process.execPath,
      args: [path.join(path.dirname(FARERO), 'tool-bridge.js')],
      env: { FARERO_TOOLS_URL: url, FARERO_TOOLS_TOKEN: token },
    }),
  ];
  for (const transport of transports) {
    const client = new Client(
      { name: 'agent', version: '0' },
      { versionNegotiation: { mode: { pin: '2026-07-28' } } },
    );
    await client.connect(transport);
    onTestFinished(() => client.close());
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('notes__add');
    expect((await client.callTool({ name: 'list_roles' })).structuredContent.roles).toHaveLength(1);
    const added = await client.callTool(
      { name: 'notes__add', arguments: { text: 'x' } },
      { onprogress() {} },
    );
    expect(added.content[0].text).toMatch(/^Call \d: x/);
  }
});
