import path from 'node:path';
import { expect, test } from 'vitest';
import { manifest, PANEL } from '../../../packages/cli/test/scenarios/support/team.ts';
import { FARERO } from '../../../packages/cli/test/support/farero.ts';
import { labFolder } from '../folders.ts';
import { claude } from './agents/claude.ts';
import { codex } from './agents/codex.ts';
import { setUpBench } from './support/bench.ts';
import { startMockModel } from './support/mock-model.ts';

/** Claude Code itself, which the ACP adapter's SDK brings with it. */
const CLAUDE_CODE = path.join(
  labFolder,
  `node_modules/@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`,
);

test('Claude Code, as the chat, gets a second opinion from a listed role on Codex', async () => {
  const bench = await setUpBench([codex]);
  const onCodex = (role) => ({ ...role, models: [{ model: 'gpt-6-astra' }] });
  const roles = { lead: onCodex(PANEL.lead), reviewer: onCodex(PANEL.reviewer) };
  await bench.ok([
    'plugins',
    'install',
    path.dirname(bench.write('../team/plugin.json', manifest(roles))),
    '--yes',
  ]);

  const model = await startMockModel(claude.wire);
  const { shell, quiet } = claude.pointAt(model.url);
  const farero = { command: process.execPath, args: [FARERO, 'mcp', '--delegate', 'team/reviewer'] };
  const config = bench.write('../mcp.json', { mcpServers: { farero } });
  const chat = bench.launch(
    CLAUDE_CODE,
    [
      '-p',
      'Get a second opinion.',
      '--permission-mode=default',
      '--allowedTools=mcp__farero',
      `--mcp-config=${config}`,
    ],
    { env: { ...shell, ...quiet, ENABLE_TOOL_SEARCH: 'false' } },
  );
  const ended = Promise.resolve(chat);
  const early = ended.then(({ stdout, stderr }) =>
    Promise.reject(new Error(`The chat ended:\n${stdout}${stderr}`)),
  );
  const next = () => Promise.race([model.next(undefined), early]);
  let request = await next();
  const call = async (name, input) => {
    request.use(claude.tools.engine(name, input));
    request = await next();
    return request.latest;
  };

  expect(await call('list_roles', {})).toContain('team/reviewer');
  expect(await call('delegate_task', { role: 'team/lead', prompt: 'Edit.' })).toContain('not a role you may');
  const prompt = '/logout is what the change is about.';
  const given = await call('delegate_task', { role: 'reviewer', prompt });
  const reviewer = await bench.mocks.codex.next('reviewer');
  expect(reviewer.latest).toContain(prompt);
  reviewer.say('The second line is wrong.');
  expect(await call('list_delegations', { wait: true })).toContain('The second line is wrong.');
  request.say('Codex disagrees.');
  expect(await ended).toMatchObject({ exitCode: 0, stdout: 'Codex disagrees.\n' });

  const { runs } = await bench.ok(['runs', 'list']);
  expect(runs).toMatchObject([{ workflow: 'team/reviewer', status: 'completed', labels: { via: 'chat' } }]);
  expect(given).toContain(runs[0].id);
});
